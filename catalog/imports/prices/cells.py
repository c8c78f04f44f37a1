"""Amounts, stock and dates as price files write them. What cannot be read is None."""

import re
import unicodedata
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from django.core.exceptions import ValidationError

from catalog.imports.tables.table import NumberCell
from planner.common.fields import DateField
from planner.common.money import currency_codes, parse_money

POINT, COMMA = ".", ","
# A sign that several currencies share stands for any of them; the first is the likeliest.
CURRENCY_SIGNS = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "TWD", "CLP", "COP", "ARS"),
    "US$": ("USD",),
    "C$": ("CAD",),
    "CA$": ("CAD",),
    "A$": ("AUD",),
    "AU$": ("AUD",),
    "NZ$": ("NZD",),
    "HK$": ("HKD",),
    "R$": ("BRL",),
    "€": ("EUR",),
    "EURO": ("EUR",),
    "£": ("GBP",),
    "¥": ("JPY", "CNY"),
    "₹": ("INR",),
    "₩": ("KRW",),
    "₽": ("RUB",),
    "₺": ("TRY",),
    "₪": ("ILS",),
    "₦": ("NGN",),
    "ZŁ": ("PLN",),
    "KČ": ("CZK",),
    "FT": ("HUF",),
    "FR": ("CHF",),
    "KR": ("SEK", "NOK", "DKK", "ISK"),
}
PLAIN = re.compile(r"[0-9]{1,12}(?:\.[0-9]{1,2})?")
SIGN = re.compile(r"[A-Za-z]{0,2}\$|[^\W\d_]+|[^\w\s]")
DAMAGED = re.compile(r"[0-9](?:[.,][0-9]+)?[Ee]\+[0-9]+")
EXPONENT = re.compile(r"[0-9](?:[.,][0-9]{1,17})?[Ee][-+]?[0-9]{1,2}")
DATE_FIELD = DateField(required=False)


class CellAmount(NamedTuple):
    value: Decimal
    currencies: tuple[str, ...] = ()


def currencies_of(text: str) -> tuple[str, ...]:
    """The currencies that a sign or a code may mean."""
    word = text.upper().rstrip(".")
    return CURRENCY_SIGNS.get(word) or ((word,) if word in currency_codes() else ())


def currencies_in(text: str) -> tuple[str, ...]:
    """The currency that an amount, or a heading such as `Price (EUR)`, names."""
    return next(filter(None, map(currencies_of, reversed(SIGN.findall(text)))), ())


def plain_number(cell: str) -> str:
    """Full-width digits as ordinary ones, and `1.8999E+03` written out unless it was rounded."""
    text = cell if cell.isascii() else unicodedata.normalize("NFKC", cell)
    if EXPONENT.fullmatch(text):
        number = Decimal(text.replace(COMMA, POINT))
        if number.same_quantum(1) or POINT in f"{number:f}":
            return NumberCell(f"{number:f}")
    return cell if text == cell else text


def plain_date(cell: str) -> str:
    """A date that has lost its format shows as the days since the spreadsheets' day zero."""
    if re.fullmatch(r"[3-9][0-9]{4}", text := plain_number(cell)):
        return (date(1899, 12, 30) + timedelta(days=int(text))).isoformat()
    return text


def amount_of(cell: str, mark: str) -> CellAmount | None:
    if mark == POINT and PLAIN.fullmatch(cell):
        return CellAmount(Decimal(cell))
    cell = plain_number(cell)
    try:
        value = parse_money(cell, POINT if isinstance(cell, NumberCell) else mark)
        return CellAmount(value, currencies_in(cell))
    except ValidationError:
        return None


def any_amount(cell: str) -> CellAmount | None:
    """With either decimal mark."""
    return amount_of(cell, POINT) or amount_of(cell, COMMA)


def date_of(cell: str) -> date | None:
    """None for 01/02/2027 too, which is two days."""
    try:
        return DATE_FIELD.to_python(plain_date(cell))
    except ValidationError:
        return None


def identifier_of(cell: str) -> str:
    """Without what people add to make a spreadsheet keep leading zeros: `="007"` or `'007`."""
    if cell[:1] == "'":
        return cell[1:]
    return cell[2:-1] if cell[:2] == '="' and cell[-1] == '"' else cell


def is_damaged(identifier: str) -> bool:
    """A spreadsheet has rewritten it as `4.00123E+12`, and the digits are gone."""
    return "+" in identifier and bool(DAMAGED.fullmatch(identifier))
