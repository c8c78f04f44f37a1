"""Reads and writes thousands of rows in a few statements."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import CASCADE, SET_NULL, DateField, DecimalField, JSONField, Model, QuerySet
from django.db.models.expressions import RawSQL

# Well under the number of parameters that either database takes.
_CHUNK = 10_000

T = TypeVar("T")


def chunks(items: Iterable[T]) -> Iterator[list[T]]:
    listed = list(items)
    return (listed[start : start + _CHUNK] for start in range(0, len(listed), _CHUNK))


def among(items: Iterable[str | int]) -> Iterator[RawSQL]:
    """Chunks of ids for `__in`. Given a list, Django inspects each value in every statement."""
    for some in chunks(items):
        yield RawSQL(", ".join(["%s"] * len(some)), some)


def rows_in(rows: QuerySet[Any, Any], column: str, ids: Iterable[str | int]) -> Iterator[Any]:
    """`rows.filter(column__in=ids)`, for any number of ids."""
    for some in among(ids):
        yield from rows.filter(**{f"{column}__in": some})


def purge(rows: QuerySet[Any]) -> None:
    """Delete with one statement for each table. `QuerySet.delete` loads every object first.

    It sends no signals, and leaves it to the database to refuse a row that is protected.
    """
    meta, connection = rows.model._meta, connections[rows.db]
    table, key = map(connection.ops.quote_name, (meta.db_table, str(meta.pk.column)))
    for keys in among(rows.order_by().values_list("pk", flat=True)):
        for link in meta.get_fields(include_parents=False, include_hidden=True):
            if link.auto_created and not link.concrete and not link.many_to_many:
                linked = link.related_model._base_manager.filter(**{f"{link.field.name}__in": keys})
                if link.on_delete is CASCADE:
                    purge(linked)
                elif link.on_delete is SET_NULL:
                    linked.update(**{link.field.name: None})
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {table} WHERE {key} IN ({keys.sql})", keys.params)


class BulkInsert:
    """Rows for one table, made ready before the transaction that writes them.

    `bulk_create` refuses child tables, and prepares its values while holding SQLite's write lock.
    """

    def __init__(self, model: type[Model], *, update_on: str = "") -> None:
        self.connection = connections[DEFAULT_DB_ALIAS]
        self.meta, self.update_on = model._meta, update_on
        self.fields = [
            field
            for field in self.meta.concrete_fields
            if field.model is model and not field.primary_key
        ]
        self.names = [field.name for field in self.fields]
        self.to_adapt = [
            (index, field)
            for index, field in enumerate(self.fields)
            if isinstance(field, DateField | DecimalField | JSONField)
        ]
        self.rows: list[list[Any]] = []

    def add(self, values: Mapping[str, Any]) -> None:
        """Numbers, text and truth values must already be of their column's type."""
        row = [values[name] for name in self.names]
        for index, field in self.to_adapt:
            if row[index] is not None:
                row[index] = field.get_db_prep_save(row[index], self.connection)
        self.rows.append(row)

    def discard(self, name: str, values: Container[Any]) -> None:
        """Leave out the rows that have one of the values in this column."""
        index = self.names.index(name)
        self.rows = [row for row in self.rows if row[index] not in values]

    def run(self, primary_keys: list[int] | None = None) -> None:
        """A child table needs its parents' `primary_keys`, in the order of the rows."""
        if not self.rows:
            return
        quote = self.connection.ops.quote_name
        columns, rows = [quote(str(field.column)) for field in self.fields], self.rows
        updates = ", ".join(f"{column} = EXCLUDED.{column}" for column in columns)
        if primary_keys is not None:
            columns.append(quote(str(self.meta.pk.column)))
            rows = [[*row, key] for row, key in zip(rows, primary_keys, strict=True)]
        statement = (
            f"INSERT INTO {quote(self.meta.db_table)} ({', '.join(columns)}) "
            f"VALUES ({', '.join(['%s'] * len(columns))})"
        )
        if self.update_on:
            statement += f" ON CONFLICT ({quote(self.update_on)}) DO UPDATE SET {updates}"
        with self.connection.cursor() as cursor:
            cursor.executemany(statement, rows)
