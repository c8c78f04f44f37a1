"""What an editor has typed: a record whose values are still text, and may be wrong.

A field of a child row is named by its path, such as `sharing-1-effects-2-lanes`, counting from 1.
"""

from typing import Any

from django.http import QueryDict

from catalog.forms.base import Record, RecordForm
from planner.common.fields import MAX_LIST_ITEMS


def read(form: type[RecordForm], data: QueryDict, prefix: str = "") -> Record:
    typed: Record = {name: data.get(prefix + name) for name in form.base_fields}
    if "unconfirmed" in typed:
        typed["unconfirmed"] = data.getlist("unconfirmed")
    for key, rows in form.rows.items():
        listed: list[Record] = []
        # Every row sends all its fields, so the rows end where the first field is absent.
        first = next(iter(rows.form.base_fields))
        while (row := f"{prefix}{key}-{len(listed) + 1}-") + first in data:
            listed.append(read(rows.form, data, row))
        unknown = rows.optional and not listed and f"{prefix}{key}-none" not in data
        typed[key] = None if unknown else listed
    return typed


def without_blank_rows(form: type[RecordForm], typed: Record) -> Record:
    """A row that was added and never filled in is no row, and says nothing about having none."""
    kept = dict(typed)
    for key, rows in form.rows.items():
        if typed.get(key):
            tidied = (without_blank_rows(rows.form, row) for row in typed[key])
            filled = [row for row in tidied if not _is_blank(rows.form, row)]
            kept[key] = filled or (None if rows.optional else [])
    return kept


def _is_blank(form: type[RecordForm], row: Record) -> bool:
    return not any(row.get(key) for key in form.rows) and all(
        row.get(name) in (None, "", field.prepare_value(field.initial))
        for name, field in form.base_fields.items()
    )


def change_rows(form: type[RecordForm], typed: Record, path: list[str]) -> list[str]:
    """Add a row to the list at `path`, or remove the row there; gives the path to focus next."""
    if not path or path[0] not in form.rows:
        return []
    key, inner = path[0], form.rows[path[0]].form
    listed: list[Any] = typed[key] or []
    if len(path) == 1:
        typed[key] = [*listed, {name: [{}] for name in inner.rows}][:MAX_LIST_ITEMS]
        return [key, str(len(typed[key]))]
    row = {str(number): row for number, row in enumerate(listed, 1)}.get(path[1])
    if row is None:
        return []
    if len(path) > 2:
        return [*path[:2], *change_rows(inner, row, path[2:])]
    typed[key] = [other for other in listed if other is not row]
    if form.rows[key].optional and not typed[key]:
        typed[key] = None
    return [key]
