"""Clears away a first start that was cut short, whose tables would block its migrations."""

from django.db import connection, transaction

from planner.ops.migration_state import applied_migrations, known_migrations, tables_after

# Django fills these by itself.
_BOOKKEEPING = {"django_migrations", "django_content_type", "auth_permission"}


def drop_tables_if_empty() -> None:
    """A first start that finished has loaded the starter parts, so its tables are never empty."""
    tables = _our_tables()
    if not tables:
        return
    with connection.constraint_checks_disabled(), transaction.atomic():
        if not any(map(_has_rows, tables - _BOOKKEEPING)):
            _drop(tables)


def _has_rows(table: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
        return bool(cursor.fetchall())


def _drop(tables: set[str]) -> None:
    names = [connection.ops.quote_name(table) for table in tables]
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            for name in names:
                cursor.execute(f"DROP TABLE {name}")
        else:
            # Together, because they refer to each other.
            cursor.execute(f"DROP TABLE {', '.join(names)}")


def _our_tables() -> set[str]:
    """Rigplan's tables in the database, which may also hold another program's."""
    present = set(connection.introspection.table_names())
    if "django_migrations" not in present:
        return set()
    known = known_migrations()
    initial = {(app, name) for app, name in known if name == "0001_initial"}
    models = [
        model for stage in (initial, applied_migrations(), known) for model in tables_after(stage)
    ]
    return present & {"django_migrations", *(model._meta.db_table for model in models)}
