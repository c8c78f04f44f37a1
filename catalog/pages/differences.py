"""What differs between two records, in words."""

from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from catalog.forms.base import Record, RecordForm
from catalog.kinds import Kind
from catalog.pages.display import shown
from catalog.records.row_pairs import row_pairs
from planner.common.locales import format_money


class Difference(NamedTuple):
    label: str
    before: str
    after: str


def differences(
    kind: Kind, before: Record | None, after: Record | None, currencies: tuple[str, str]
) -> list[Difference]:
    """The fields that differ, in the form's order. None is a part that does not exist."""
    old, new, found = before or {}, after or {}, []
    for key in kind.form.labels():
        was, now = old.get(key), new.get(key)
        # The starter mark is no field of the editor, and goes without saying beside a new price.
        if was == now or (key == "starter_price" and old.get("price") != new.get("price")):
            continue
        if key in kind.rows and now and (was or not before):
            found += _row_differences(kind, key, was or [], now)
        else:
            old_text = _text(kind.form, key, was, currencies[0]) if before else ""
            new_text = _text(kind.form, key, now, currencies[1]) if after else ""
            found.append(Difference(kind.label_of(key), old_text, new_text))
    return found


def _row_differences(
    kind: Kind, key: str, old: list[Record], new: list[Record]
) -> list[Difference]:
    """Cell by cell for the rows that stay, then the rows that went and came."""
    rows, pairs = kind.rows[key], row_pairs(old, new)

    def title(listed: list[Record], index: int) -> str:
        return f"{rows.label}, {listed[index].get('name') or f'{rows.singular} {index + 1}'}"

    def whole(row: Record) -> str:
        return _row_text(rows.form, row | {"name": ""}) or row.get("name", "")

    changed = [
        Difference(
            f"{title(old, was)}: {str(label).lower()}",
            _text(rows.form, name, old[was].get(name)),
            _text(rows.form, name, new[now].get(name)),
        )
        for was, now in sorted(pairs.items())
        for name, label in rows.form.labels().items()
        if old[was].get(name) != new[now].get(name)
    ]
    gone = [
        Difference(title(old, was), whole(row), _("removed"))
        for was, row in enumerate(old)
        if was not in pairs
    ]
    come = [
        Difference(title(new, now), _("none") if old else "", whole(row))
        for now, row in enumerate(new)
        if now not in pairs.values()
    ]
    return changed + gone + come


def _text(form: type[RecordForm], key: str, value: Any, currency: str = "") -> str:
    if value is None:
        return _("not on file")
    if value in ("", []):
        return _("none")
    if key in form.rows:
        return "\n".join(_row_text(form.rows[key].form, row) for row in value)
    if key == "price":
        return format_money(Decimal(value), currency)
    if key == "price_date":
        return date_format(date.fromisoformat(value))
    return shown(form.model._meta.get_field(key), value) or ""


def _row_text(form: type[RecordForm], row: Record) -> str:
    facts = [
        f"{field.label}: {_text(form, key, row[key])}"
        for key, field in form.base_fields.items()
        if row.get(key) not in (None, "", [], field.initial)
    ]
    for key, rows in form.rows.items():
        facts += [f"{rows.label} ({_row_text(rows.form, child)})" for child in row.get(key, ())]
    return "; ".join(facts)
