"""Locks between processes, on either database. A lock is released if its process dies."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from enum import Enum
from pathlib import Path

from django.db import DatabaseError, OperationalError, connection, transaction

from planner.config.private_files import create_private, give_to_owner

_LOCK_NOT_AVAILABLE = "55P03"


class LockBusy(Exception):
    """Someone else has the lock."""


class SiteLock(Enum):
    """Each is a file beside the SQLite database, or an advisory lock in PostgreSQL."""

    PREPARE = (".lock", b"rigplan")
    RESTORE = (".restore-lock", b"rigplanR")
    WRITE = (".write-lock", b"rigplanW")

    def __init__(self, suffix: str, key: bytes) -> None:
        self.suffix, self.key = suffix, int.from_bytes(key)


def exclusive(lock: SiteLock, *, wait_seconds: float) -> AbstractContextManager[None]:
    if connection.vendor == "sqlite":
        return _file_lock(lock, "BEGIN EXCLUSIVE", wait_seconds)
    return _exclusive_advisory_lock(lock, wait_seconds)


def shared(lock: SiteLock) -> AbstractContextManager[None]:
    """Raises `LockBusy` at once if someone has the lock exclusively."""
    if connection.vendor == "sqlite":
        return _file_lock(lock, "BEGIN; SELECT count(*) FROM sqlite_master", wait_seconds=0)
    return _shared_advisory_lock(lock)


@contextmanager
def _file_lock(lock: SiteLock, statements: str, wait_seconds: float) -> Iterator[None]:
    """A transaction on an empty database is a file lock that works on every system."""
    database = Path(connection.settings_dict["NAME"]).resolve()
    path = Path(f"{database}{lock.suffix}")
    if not path.exists():
        create_private(path)
        give_to_owner(path, of=database)
    with closing(sqlite3.connect(path, timeout=wait_seconds, isolation_level=None)) as file:
        try:
            # With no journal, the lock can be had on a full disk.
            file.executescript(f"PRAGMA journal_mode=OFF; {statements}")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise LockBusy from error
            raise OperationalError(f"{path}: {error}") from error
        yield


@contextmanager
def _exclusive_advisory_lock(lock: SiteLock, wait_seconds: float) -> Iterator[None]:
    try:
        # The time limit ends with this transaction, while the lock outlives it.
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT set_config('lock_timeout', %s, true)", [f"{wait_seconds}s"])
            cursor.execute("SELECT pg_advisory_lock(%s)", [lock.key])
    except OperationalError as error:
        if getattr(error.__cause__, "sqlstate", "") == _LOCK_NOT_AVAILABLE:
            raise LockBusy from error
        raise
    try:
        yield
    finally:
        _release("pg_advisory_unlock", lock)


@contextmanager
def _shared_advisory_lock(lock: SiteLock) -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock_shared(%s)", [lock.key])
        [(granted,)] = cursor.fetchall()
    if not granted:
        raise LockBusy
    try:
        yield
    finally:
        _release("pg_advisory_unlock_shared", lock)


def _release(function: str, lock: SiteLock) -> None:
    # A connection that has broken has lost its locks already.
    with suppress(DatabaseError), connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [lock.key])
