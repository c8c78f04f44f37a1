"""Turns a price file's rows into values, one row at a time."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from operator import itemgetter

from django.utils.translation import gettext as _

from catalog.imports.prices.cells import (
    COMMA,
    POINT,
    amount_of,
    currencies_of,
    date_of,
    identifier_of,
)
from catalog.imports.prices.headings import ROLES
from catalog.imports.prices.layout import FileLayout
from catalog.imports.prices.stock import StockLevel, stock_of
from catalog.imports.tables.table import NumberCell, TableRow

CENTS = re.compile(r"[.,]([0-9]{1,2})\D*$")
_USED = (
    r"refurb\w*|recertified|renewed|open[ -]box|[bc][ -](?:stock|grade|ware)|ex[ -]demo"
    r"|pre-owned|damaged (?:box|packaging)|gebraucht|reconditionné"
)
# Nothing, a dash, or a quantity that starts at one or none: `1`, `1.00`, `1+`, `1-9`, `1 pc`.
SINGLE = re.compile(r"[-–]?|(?:[>≥]=?|ab|from)?\s*[01](?:[.,]0{1,2})?(?![.,\s]?[0-9]).*")
USED = re.compile(rf"\b(?:{_USED})\b|\(used\)", re.IGNORECASE)
USED_CONDITION = re.compile(rf"\b(?:{_USED}|used|demo|grade [abc])\b", re.IGNORECASE)


@dataclass(slots=True)
class PriceLine:
    """A row's cells by role, as written. `broken` says why they cannot be trusted."""

    number: int
    mpn: str
    maker: str
    sku: str
    barcode: str
    description: str
    cost: str
    stock: str
    currency: str
    promo_cost: str
    promo_ends: str
    promo_starts: str
    condition: str
    min_quantity: str
    broken: str = ""

    @property
    def used_wording(self) -> str:
        """The words that mark it as used goods. Those have the same part number as new ones."""
        said = USED.search(self.description) or USED_CONDITION.search(self.condition)
        return said[0] if said else ""

    @property
    def is_bulk(self) -> bool:
        """Whether its cost may hold only for more than one piece."""
        return not SINGLE.fullmatch(self.min_quantity)


@dataclass(slots=True)
class QuotedPrice:
    """What a row offers, in the file's currency. `doubt` holds the row; `fault` rejects it."""

    cost: Decimal | None = None
    promo_cost: Decimal | None = None
    promo_ends: date | None = None
    stock: StockLevel = None
    doubt: str = ""
    fault: str = ""


def lines_of(
    rows: Iterable[TableRow], layout: FileLayout, *, usual_rows: int
) -> Iterator[PriceLine]:
    """`usual_rows` is the length of the supplier's last file, or 0."""
    span = max(layout.columns.values()) + 1
    pick = itemgetter(*(layout.columns.get(role, -1) for role in ROLES))
    blanks = [""] * span
    cost_index = layout.columns["cost"]
    earlier: list[str] = []
    count = whole_rows = 0
    for row in rows:
        cells, width = row.cells, len(row.cells)
        if cells == layout.headings or cells[0].startswith("# "):
            continue
        line = PriceLine(row.line, *pick(cells + blanks))
        line.mpn, line.sku, line.barcode = map(identifier_of, (line.mpn, line.sku, line.barcode))
        if row.unterminated and count:
            shrunk = count < usual_rows * 0.75
            short = width < layout.width and (whole_rows == count or width <= cost_index + 1)
            lost_digits = width == cost_index + 1 and _lost_digits(line.cost, earlier, shrunk)
            if short or lost_digits or line.cost.startswith('"'):
                line.broken = _("The file ends in the middle of this row.")
        if width > layout.width and not line.broken:
            line.broken = _(
                "The row has %(found)d cells where %(expected)d are expected; a separator may be "
                "inside a value."
            ) % {"found": width, "expected": layout.width}
        if not (line.broken or line.mpn or line.sku or line.barcode):
            # Section titles, notes and totals name no product.
            if not (line.cost and line.description and line.maker):
                continue
        elif width <= cost_index and not line.broken:
            line.broken = _("The row ends before its cost.")
        count += 1
        whole_rows += width == layout.width
        if len(earlier) < 200 and line.cost[-1:].isdigit():
            earlier.append(line.cost)
        yield line


def _lost_digits(last: str, earlier: list[str], shrunk: bool) -> bool:
    """`18` at the very end, after prices that all have their cents, was perhaps `1899.00`."""
    places = {_places(cost) for cost in earlier}
    enough = len(earlier) >= (1 if shrunk else 2)
    return enough and places == {2} and bool(re.search(r"\d[.,]?$", last)) and _places(last) < 2


def _places(cost: str) -> int:
    cents = CENTS.search(cost)
    return len(cents[1]) if cents else 0


def quoted_by(line: PriceLine, mark: str, currency: str, today: date) -> QuotedPrice:
    quoted = QuotedPrice(stock=stock_of(line.stock))
    if not line.cost:
        quoted.doubt = _("The cost is blank.")
    elif not any(character.isdigit() for character in line.cost):
        quoted.doubt = _("The cost reads “%s”.") % line.cost[:40]
    else:
        quoted.cost, quoted.fault = _money(line.cost, line.currency, mark, currency)
        if quoted.cost == 0:
            quoted.doubt = _("The cost is zero.")
        elif not quoted.fault and any(character.isdigit() for character in line.promo_cost):
            _add_promotion(quoted, line, mark, currency, today)
    if quoted.cost and line.is_bulk:
        text = _("The cost holds from a quantity of “%s”, not for one piece.")
        quoted.doubt = text % line.min_quantity[:40]
    if quoted.cost and line.used_wording:
        quoted.doubt = _("The row is not for new goods: “%s”.") % line.used_wording
    return quoted


def _add_promotion(
    quoted: QuotedPrice, line: PriceLine, mark: str, currency: str, today: date
) -> None:
    promo_cost, quoted.fault = _money(line.promo_cost, line.currency, mark, currency)
    starts = date_of(line.promo_starts) if line.promo_starts else today
    if quoted.fault or not (promo_cost and quoted.cost) or promo_cost >= quoted.cost:
        return
    if starts is None or starts > today:
        # A later file brings it, once it has surely begun.
        return
    if not line.promo_ends:
        quoted.promo_cost = promo_cost
    elif ends := date_of(line.promo_ends):
        quoted.promo_cost, quoted.promo_ends = promo_cost, ends
    else:
        quoted.doubt = (
            _(
                "The promotion’s end, “%s”, is not one clear day; write it as 2027-01-31. "
                "Releasing the row takes the cost without the promotion."
            )
            % line.promo_ends[:40]
        )


def _money(cell: str, stated: str, mark: str, currency: str) -> tuple[Decimal | None, str]:
    """The amount, and what is wrong with it."""
    amount = amount_of(cell, mark or POINT)
    about = {"text": cell[:40], "currency": currency}
    if amount is None:
        if isinstance(cell, NumberCell) or not amount_of(cell, POINT if mark == COMMA else COMMA):
            return None, _("“%(text)s” is not a price.") % about
        if mark == COMMA:
            return None, _("“%(text)s” is not a price with a decimal comma.") % about
        return None, _("“%(text)s” is not a price with a decimal point.") % about
    if amount.value < 0:
        return None, _("“%(text)s” is negative.") % about
    for currencies in (amount.currencies, currencies_of(stated) if stated else ()):
        if currencies and currency not in currencies:
            about["other"] = currencies[0]
            return None, _("“%(text)s” is in %(other)s, but the file is in %(currency)s.") % about
    return amount.value, ""
