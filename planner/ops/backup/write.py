"""Writes a backup from one consistent view of the database, without stopping anyone's work."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from planner.ops.backup.rows import lines_of
from planner.ops.migration_state import applied_migrations, tables_after

FORMAT = 1
MANIFEST = "rigplan-backup.json"


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.in_atomic_block:
            # A restore, which has locked every table.
            yield
        elif connection.vendor == "sqlite":
            # Django's transactions here are IMMEDIATE, which would hold up every writer.
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
        else:
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield


def write_automatic_backup(occasion: str) -> Path:
    """Write a backup into the data folder."""
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    path = folder / f"{timezone.now():%Y%m%d-%H%M%S-%f}-{occasion}.zip"
    write_backup(path)
    return path


def write_backup(path: Path) -> None:
    """The file appears whole, and only its owner can read it."""
    try:
        _write_then_rename(path)
    except OSError as error:
        cause = _("%s. No backup was written.") % error.strerror
        raise OSError(error.errno, cause, str(path)) from error


def _write_then_rename(path: Path) -> None:
    handle, draft = tempfile.mkstemp(dir=path.parent, suffix=".partial")
    try:
        with os.fdopen(handle, "wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED) as archive, _snapshot():
                _fill(archive)
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    _flush_folder(path.parent)


def _flush_folder(folder: Path) -> None:
    """A restore deletes what its safety backup holds, so the name must outlast a power cut too."""
    # Windows, some network disks and a folder that can only be written to do not allow it.
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _fill(archive: ZipFile) -> None:
    migrations = applied_migrations()
    for model in tables_after(migrations):
        name = f"{model._meta.db_table}.jsonl"
        # If the disk fills, the table's cursor has to close before the transaction ends.
        with archive.open(name, "w", force_zip64=True) as member, closing(lines_of(model)) as lines:
            for line in lines:
                member.write(line)
    manifest = {
        "format": FORMAT,
        "made_at": timezone.now().isoformat(timespec="seconds"),
        "migrations": sorted(migrations),
    }
    archive.writestr(MANIFEST, json.dumps(manifest))
