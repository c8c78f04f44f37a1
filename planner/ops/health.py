"""`/healthz`, for load balancers and monitors: can the site read, and could it save?"""

import tempfile
import time
import uuid
from functools import lru_cache
from pathlib import Path

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection, transaction
from django.http import HttpRequest, HttpResponse

# About what issuing one quote writes.
TRIAL_BYTES = 256 * 1024
SECONDS_BETWEEN_TRIAL_TABLES = 5


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    if fault := _fault():
        return HttpResponse(f"{fault}\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


def _fault() -> str | None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return "The database does not answer."
    if connection.vendor == "sqlite":
        fault = _sqlite_write_fault()
    else:
        fault = _postgresql_write_fault(int(time.monotonic() / SECONDS_BETWEEN_TRIAL_TABLES))
    return fault or _temporary_folder_fault()


def _sqlite_write_fault() -> str | None:
    """Writes a trial file. A real write would wait for an import, and might just fit."""
    database = Path(connection.settings_dict["NAME"]).resolve()
    try:
        # Writing where the WAL ends also meets a limit on the size of files.
        _write_trial_file(database.parent, offset=Path(f"{database}-wal").stat().st_size)
    except OSError as error:
        return f"The database cannot be written: {error.strerror}."
    return None


@lru_cache(maxsize=1)
def _postgresql_write_fault(_period: int) -> str | None:
    """Writes a trial table. Anyone may call `/healthz`, so the answer is cached for a period."""
    table = f"rigplan_health_{uuid.uuid4().hex}"
    rows = TRIAL_BYTES // 1000
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(
                f"CREATE UNLOGGED TABLE {table} AS "
                f"SELECT repeat('x', 1000)::char(1000) FROM generate_series(1, {rows})"
            )
            transaction.set_rollback(True)
    except DatabaseError:
        return "The database cannot be written: it is full or read-only."
    return None


def _temporary_folder_fault() -> str | None:
    """Uploads and PDFs need room in the temporary folder."""
    try:
        _write_trial_file(Path(tempfile.gettempdir()), offset=0)
    except OSError as error:
        return f"The temporary folder cannot be written: {error.strerror}."
    return None


def _write_trial_file(folder: Path, *, offset: int) -> None:
    with tempfile.TemporaryFile(dir=folder) as file:
        file.seek(offset)
        file.write(bytes(TRIAL_BYTES))
