"""Replaces the whole database with a backup, in one transaction."""

import json
import os
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.utils.translation import gettext as _

from planner.ops.backup.numbers import advance_ids, quote_numbers_kept
from planner.ops.backup.rows import insert
from planner.ops.backup.write import FORMAT, MANIFEST, write_automatic_backup
from planner.ops.migration_state import (
    Migration,
    applied_migrations,
    known_migrations,
    tables_after,
)
from planner.ops.write_gate import writers_stopped

_UNREADABLE = (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError)


def _refusal(path: Path, cause: str) -> ValidationError:
    return ValidationError(_("%(path)s: %(cause)s") % {"path": path, "cause": cause})


def migrations_in(path: Path) -> set[Migration]:
    try:
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
        migrations = {(app, name) for app, name in manifest["migrations"]}
        newer = manifest["format"] > FORMAT or migrations - known_migrations()
    except _UNREADABLE as error:
        raise _refusal(path, _("this is not a Rigplan backup, or it is cut short.")) from error
    if newer:
        raise _refusal(path, _("a newer Rigplan made this backup. Upgrade first."))
    return migrations


def restore_backup(path: Path) -> Path:
    """Returns the path of a safety backup of the site as it was just before the restore."""
    if migrations_in(path) == applied_migrations():
        return _replace_site(path)
    with tempfile.TemporaryDirectory() as folder:
        return _replace_site(_upgraded(path, Path(folder)))


def _replace_site(path: Path) -> Path:
    # The transaction also holds back the writers that skip the gate: imports and housekeeping.
    with writers_stopped(), transaction.atomic():
        _lock_tables()
        safety_backup = write_automatic_backup("before-restore")
        with quote_numbers_kept():
            load_backup(path)
    return safety_backup


def _lock_tables() -> None:
    """Readers go on seeing the old rows until the end. On SQLite, any transaction is this lock."""
    if connection.vendor == "postgresql":
        tables = (model._meta.db_table for model in tables_after(applied_migrations()))
        names = ", ".join(map(connection.ops.quote_name, tables))
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {names} IN EXCLUSIVE MODE")


def _upgraded(path: Path, folder: Path) -> Path:
    """Migrate an older backup in a scratch database, so that the site's is never half way."""
    upgraded = folder / "upgraded.zip"
    result = subprocess.run(
        [sys.executable, "-m", "planner.ops.backup.upgrade", str(path), str(upgraded)],
        env=os.environ | {"RIGPLAN_DATA_DIR": str(folder), "DATABASE_URL": ""},
        capture_output=True,
        text=True,
    )
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2]
        raise _refusal(path, _("the backup could not be upgraded: %s") % cause)
    return upgraded


def load_backup(path: Path) -> None:
    """Load a backup that has had the same migrations as the database."""
    models = tables_after(applied_migrations())
    tables = [model._meta.db_table for model in models]
    try:
        with (
            ZipFile(path) as archive,
            transaction.atomic(savepoint=False),
            connection.cursor() as cursor,
        ):
            for table in tables:
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
            for model, table in zip(models, tables, strict=True):
                with archive.open(f"{table}.jsonl") as lines:
                    insert(model, lines)
            connection.check_constraints()
            advance_ids(models)
    except (*_UNREADABLE, DataError, IntegrityError) as error:
        cause = _("the backup is damaged (%s). Nothing was changed.") % error
        raise _refusal(path, cause) from error
