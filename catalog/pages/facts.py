"""Parts laid out for reading: a row of a list, one part's facts, or several side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.forms.base import ChildRows, Record
from catalog.kinds import Kind
from catalog.pages.display import is_length, shown
from catalog.pages.list_columns import PER_GB
from catalog.records.prices import is_stale
from planner.common.hidden_prices import prices_are_hidden
from planner.common.locales import format_money


@dataclass(frozen=True)
class FactCell:
    text: str | None
    numeric: bool = False
    remark: str = ""
    inherited: bool = False


def cell(part: Any, name: str, *, currency: str, inches: bool) -> FactCell:
    value = getattr(part, name)
    if name == "price":
        value = None if prices_are_hidden() else value
        price = _("on request") if value is None else format_money(value, currency)
        return FactCell(price, numeric=True, remark=price_remark(part))
    if name == PER_GB:
        per_gb = None if value is None else format_money(Decimal(value), currency)
        return FactCell(per_gb, numeric=True)
    column = part._meta.get_field(name)
    text = shown(column, value, inches=inches)
    remark = _("unconfirmed") if text and name in part.unconfirmed else ""
    inherited = name in getattr(part, "inherited", ())
    return FactCell(text, numeric=is_numeric(part, name), remark=remark, inherited=inherited)


def shown_columns(kind: Kind) -> list[str]:
    """The page says in words that a GPU is a model, or which model it has."""
    return [name for name in kind.own_columns if name not in ("generic", "model")]


def is_numeric(model: Any, name: str) -> bool:
    return name in ("price", PER_GB) or hasattr(model._meta.get_field(name), "low")


def price_remark(part: Any) -> str:
    if part.price is None or prices_are_hidden():
        return ""
    if part.price_basis == "estimate":
        return _("estimate")
    return _("over 90 days old") if is_stale(part.price_date, timezone.localdate()) else ""


def sections(kind: Kind, part: Any) -> list[tuple[str, list[tuple[str, FactCell]]]]:
    """The part's own facts under the editor's headings. A missing one shows if checks need it."""
    columns, found = shown_columns(kind), []
    for heading, names in kind.sections():
        facts = [
            (kind.label_of(name), fact)
            for name in names
            if name in columns
            if (fact := _with_inches(part, name)).text or name in kind.form.needed
        ]
        if facts:
            found.append((heading, facts))
    return found


def _with_inches(part: Any, name: str) -> FactCell:
    fact = cell(part, name, currency="", inches=False)
    if fact.text and is_length(column := part._meta.get_field(name)):
        in_inches = shown(column, getattr(part, name), inches=True)
        return replace(fact, text=f"{fact.text} ({in_inches})", numeric=False)
    return fact


def row_tables(kind: Kind, record: Record) -> Iterator[dict[str, Any]]:
    """Slots, sharing rules and mounts, each as a table without its empty columns."""
    for key, rows in kind.rows.items():
        if record[key] or rows.optional:
            names = rows.form.labels()
            texts = [
                {name: _row_text(rows, row, name) for name in names} for row in record[key] or ()
            ]
            used = [name for name in names if any(row[name] for row in texts)]
            yield {
                "label": rows.label,
                "on_file": record[key] is not None,
                "unconfirmed": any(f.partition(".")[0] == key for f in record["unconfirmed"]),
                "headings": [names[name] for name in used],
                "rows": [[row[name] for name in used] for row in texts],
            }


def _row_text(rows: ChildRows, row: Record, name: str) -> str | None:
    if name == "cabled" and not row[name]:
        return None
    if not (inner := rows.form.rows.get(name)):
        return shown(rows.form.model._meta.get_field(name), row[name]) if row[name] != [] else None
    return "; ".join(
        ", ".join(
            f"{label} {text}"
            for key, label in inner.form.labels().items()
            if (text := _row_text(inner, child, key))
        )
        for child in row[name]
    )


def side_by_side(
    parts: Sequence[Any], labels: dict[str, Any], *, currency: str, inches: bool
) -> Iterator[dict[str, Any]]:
    for name, label in labels.items():
        cells = [cell(part, name, currency=currency, inches=inches) for part in parts]
        if any(each.text for each in cells):
            yield {"label": label, "cells": cells, "differs": len({c.text for c in cells}) > 1}
