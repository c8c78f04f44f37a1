"""The values that a row of a parts file gives, without what a spreadsheet has done to them."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.forms.base import Record
from catalog.imports.match_keys import code_key, maker_key
from catalog.imports.parts.cells import cell_of, value_of
from catalog.imports.parts.matching import lost_zeros
from catalog.imports.parts.reading import PartInput
from catalog.imports.parts.spreadsheets import DateOrder, is_error, is_respelt, readings_of
from catalog.imports.prices.cells import is_damaged
from catalog.imports.tables.table import NumberCell
from catalog.kinds import Kind
from planner.common.text import excerpt


def values_of(
    kind: Kind, entry: PartInput, known: Record | None, days: DateOrder
) -> dict[str, Any]:
    """`known` is the part as it was exported or, failing that, as it is."""
    values = _from_cells(kind, entry, known or {}, days) if entry.cells else dict(entry.values)
    if known is None:
        return values
    if not values.get("slug"):
        # What found the part may be spelt another way, and is not meant to respell it.
        for column, key in (("maker", maker_key), ("mpn", code_key), ("name", str.casefold)):
            if key(str(values.get(column) or "")) in ("", key(known[column])):
                values.pop(column, None)
    return {
        column: value
        for column, value in values.items()
        if value not in (None, "") or _can_be_cleared(kind, column)
    }


def _can_be_cleared(kind: Kind, column: str) -> bool:
    """A part always has a state, and a price its date. A blank cell leaves those as they are."""
    field = kind.form.base_fields.get(column)
    has_default = field is not None and field.initial not in (None, "", [])
    return not has_default and column not in ("price_date", "price_basis")


def _from_cells(kind: Kind, entry: PartInput, known: Record, days: DateOrder) -> dict[str, Any]:
    """A file of several kinds has blank cells under the other kinds' columns."""
    values: dict[str, Any] = {}
    for column, cell in entry.values.items():
        if column not in kind.form.labels():
            values |= {column: cell} if cell else {}
        elif entry.is_export and known and _is_untouched(kind, entry, column, known[column]):
            values[column] = known[column]
        else:
            _check(entry, column, known.get(column))
            text = days.plain(cell) if column == "price_date" else cell
            values[column] = value_of(kind, column, text, entry.units.get(column, ""))
    return values


def _is_untouched(kind: Kind, entry: PartInput, column: str, value: Any) -> bool:
    cell = entry.values[column]
    if not cell or column in kind.rows or entry.units.get(column):
        return False
    if column == "price_date":
        return value in readings_of(cell).values()
    exported = str(cell_of(kind, column, value))
    return cell == exported or (not _is_typed_text(entry, cell) and is_respelt(cell, exported))


def _is_typed_text(entry: PartInput, cell: str) -> bool:
    """A workbook's text cell holds what was typed. Its dates arrive as year-month-day."""
    return entry.in_workbook and not isinstance(cell, NumberCell) and cell[4:5] != "-"


def _check(entry: PartInput, column: str, old: Any) -> None:
    cell = entry.values[column]
    if cell == old:
        return
    about = {"column": column, "text": excerpt(cell)}
    if is_error(cell):
        text = _("%(column)s: The cell holds no value, but “%(text)s”. Mend its formula.")
        raise ValidationError(text % about)
    if column in ("mpn", "barcode") and (
        is_damaged(cell) or (lost_zeros(cell, old or "") and not _is_typed_text(entry, cell))
    ):
        text = _("%(column)s: A spreadsheet has turned it into “%(text)s”. Format it as text.")
        raise ValidationError(text % about)
