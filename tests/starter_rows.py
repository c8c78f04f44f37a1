"""Loads the starter catalog through its forms once per process, then replays the rows."""

import sqlite3
from contextlib import closing

from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models.sql import InsertQuery

from planner.ops.prepare import load_starter_data

COPY = settings.DATA_DIR / "starter-rows.sqlite3"
_statements = []


@transaction.atomic
def install():
    if not _statements:
        load_starter_data()
        _statements.extend(_record())
        return
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            _attach_copy(cursor)
        for statement in _statements:
            cursor.execute(*statement)


def _record():
    models = [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label in ("catalog", "reference") and not model._meta.proxy
    ]
    fill = _from_copy if connection.vendor == "sqlite" else _from_values
    for model in models:
        yield (f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}",)
        fields = [field for field in model._meta.local_concrete_fields if not field.generated]
        yield from fill(model, fields)
    yield from ((sql,) for sql in connection.ops.sequence_reset_sql(no_style(), models))


def _from_values(model, fields):
    if rows := list(model._base_manager.all()):
        query = InsertQuery(model)
        query.insert_values(fields, rows, raw=True)
        yield from query.get_compiler(connection=connection).as_sql()


def _from_copy(model, fields):
    """SQLite reads rows from a second file three times as fast as it takes them from Python."""
    table = model._meta.db_table
    columns = ", ".join(connection.ops.quote_name(field.column) for field in fields)
    # With the unary plus a value has no declared type, so it comes as it is stored.
    stored = ", ".join(f"+{connection.ops.quote_name(field.column)}" for field in fields)
    with connection.cursor() as cursor, closing(sqlite3.connect(COPY)) as copy, copy:
        rows = cursor.execute(f"SELECT {stored} FROM {table}").fetchall()
        copy.execute("PRAGMA synchronous=OFF")
        copy.execute(f"CREATE TABLE copy_{table} ({columns})")
        copy.executemany(f"INSERT INTO copy_{table} VALUES ({','.join('?' * len(fields))})", rows)
    yield (f"INSERT INTO {table} ({columns}) SELECT * FROM starter.copy_{table}",)


def _attach_copy(cursor):
    if not cursor.execute("SELECT 1 FROM pragma_database_list WHERE name = 'starter'").fetchone():
        cursor.execute("ATTACH %s AS starter", [f"{COPY.as_uri()}?immutable=1"])
