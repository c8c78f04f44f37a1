"""A record's values as spreadsheet cells, and back.

A list is `a, b`. Child rows take one line each in their cell: `name: PCIE1, position: 1`.
`none` is an empty list, and a blank cell is a fact that is not on file.
"""

import re
from decimal import Decimal
from typing import Any

import yaml

from catalog.imports.prices.cells import identifier_of, plain_date, plain_number
from catalog.imports.tables.table import NumberCell
from catalog.kinds import Kind
from planner.common import safe_yaml
from planner.common.fields import DateField, ListField, MoneyField, QuantityField
from planner.common.numbers import NUMBER
from planner.common.spreadsheet_text import plain_cell

DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
CellValue = str | int | float | Decimal


def cell_of(kind: Kind, column: str, value: Any) -> CellValue:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    if not isinstance(value, list):
        return Decimal(value) if column == "price" else value
    if column in kind.rows:
        return "\n".join(_flow(row)[1:-1] for row in value) or "none"
    field = kind.form.base_fields[column]
    assert isinstance(field, ListField)
    breaks = r"^\[|^none$" if field.lines else r"^\[|^none$|[,;|]"
    if any(re.search(breaks, str(item), re.IGNORECASE) for item in value):
        return _flow(value)
    return str(field.prepare_value(value))


def is_measured(field: object) -> bool:
    return isinstance(field, MoneyField) or (isinstance(field, QuantityField) and bool(field.unit))


def value_of(kind: Kind, column: str, cell: str, unit: str) -> Any:
    """What `clean_record` takes for the cell. `unit` is the one that its column states."""
    field = kind.form.base_fields.get(column)
    if isinstance(field, DateField):
        return plain_date(cell)
    if isinstance(field, QuantityField | MoneyField):
        cell = plain_number(cell)
    if unit and is_measured(field) and re.fullmatch(NUMBER, cell):
        return f"{cell} {unit}"
    if isinstance(cell, NumberCell):
        return Decimal(cell) if column == "price" else str(cell)
    text = plain_cell(cell)
    if column in kind.rows:
        if text.lower() in ("", "none"):
            return text.lower()
        lines = ",\n".join(f"{{{line}}}" for line in text.splitlines() if line.strip())
        return safe_yaml.load(f"[{lines}]", source=column)
    if text.startswith("[") and isinstance(field, ListField):
        return safe_yaml.load(text, source=column)
    return identifier_of(cell) if column == "barcode" else text


def _flow(value: Any) -> str:
    return yaml.dump(
        value,
        Dumper=DUMPER,
        default_flow_style=True,
        sort_keys=False,
        allow_unicode=True,
        width=1_000_000,
    ).strip()
