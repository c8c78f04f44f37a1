"""A column's value in words, with its unit."""

from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from catalog.models.columns import ListOf, OneOf
from planner.common.locales import format_number
from planner.common.units import convert, unit_symbol

# Fans and radiators are sold by their metric size everywhere.
_NOMINAL = {"radiator_mm", "size_mm", "max_mm"}


def shown(column: Any, value: Any, *, inches: bool = False) -> str | None:
    """None where the fact is not on file."""
    if value in (None, ""):
        return None
    if isinstance(column, ListOf):
        return ", ".join(str(shown(column.item, item)) for item in value) or _("none")
    if isinstance(column, OneOf):
        return str(column.words.get(value, value))
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, str):
        return value
    if column.name and column.name.startswith("output_") and not value:
        return _("does not run")
    if inches and is_length(column):
        return f"{format_number(convert(Decimal(str(value)), 'mm', 'inch'))}\xa0in"
    return f"{format_number(value)}\xa0{unit_symbol(column.unit)}".strip()


def is_length(column: Any) -> bool:
    return column.unit == "mm" and column.name not in _NOMINAL
