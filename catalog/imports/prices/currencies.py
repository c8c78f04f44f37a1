"""Which currency a price file is in, and at what rate its costs convert."""

import re
from collections import Counter
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from catalog.imports.models import Supplier
from catalog.imports.prices.cells import CURRENCY_SIGNS, any_amount, currencies_in, currencies_of
from catalog.imports.prices.layout import FileLayout, SettingNeeded
from catalog.imports.tables.table import TableFile, TableRow

TITLE = re.compile(
    r"\b(?:(?:pri[cjx]|prei|prec|prez|cost)\w*\b.{0,40}?\b(?:in|en)|currency|währung|devise)"
    r"[\s:]+([^\s.,;()]+)",
    re.IGNORECASE,
)
# Many codes are words too, as in "prices in ALL regions".
USUAL = {code for codes in CURRENCY_SIGNS.values() for code in codes}


def stated_currencies(head: list[TableRow], layout: FileLayout) -> tuple[str, ...]:
    """What the cost's heading, or most of the first rows, say that the currency is."""
    index = layout.columns["cost"]
    if named := currencies_in("".join(layout.headings[index : index + 1])):
        return named
    stated: Counter[tuple[str, ...]] = Counter()
    for row in head:
        amount = any_amount(layout.cell(row, "cost"))
        if amount and row.line >= layout.first_line:
            stated[currencies_of(layout.cell(row, "currency")) or amount.currencies] += 1
    return stated.most_common(1)[0][0] if stated else ()


def hinted_currencies(
    head: list[TableRow], layout: FileLayout, table: TableFile
) -> tuple[str, ...]:
    """What a title or the cells' formats suggest. They may be about other columns than the cost."""
    titles = (r.cells for r in head if r.line < layout.first_line and r.cells != layout.headings)
    words = [word for cells in titles for word in TITLE.findall(" ".join(cells)[:500])]
    for signs in (words, table.money_signs):
        if codes := [code for sign in signs for code in currencies_of(sign) if code in USUAL]:
            return tuple(codes)
    return ()


def currency_of(supplier: Supplier, shown: tuple[str, ...], catalog_currency: str) -> str:
    if supplier.currency:
        return supplier.currency
    return shown[0] if shown and catalog_currency not in shown else catalog_currency


def rate_of(
    name: str, supplier: Supplier, stated: tuple[str, ...], found: dict[str, Any]
) -> Decimal:
    about = {"file": name, "currency": found["currency"], "ours": found["catalog_currency"]}
    if stated and found["currency"] not in stated:
        about["stated"] = found["currency"] = stated[0]
        question = _("%(file)s is in %(stated)s, but this supplier’s currency is %(currency)s.")
    elif found["currency"] == found["catalog_currency"]:
        if supplier.currency or not supplier.rate:
            return Decimal(1)
        question = _("%(file)s does not say which currency the exchange rate is for.")
    elif supplier.rate:
        return supplier.rate
    else:
        question = _(
            "%(file)s is in %(currency)s and needs an exchange rate: %(ours)s per %(currency)s."
        )
    raise SettingNeeded("rate", question, **about)
