"""Reads currency codes, and amounts with or without a sign: `1.899,90 €` or `USD 1,899.90`."""

import re
import unicodedata
from decimal import Decimal
from functools import cache

from babel.numbers import get_currency_name, get_currency_symbol, list_currencies
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.common.numbers import MAX_NUMBER_LENGTH, NUMBER, not_a_number, parse_number
from planner.common.text import excerpt

MAX_MONEY = Decimal("999999999999.99")
_MONEY = re.compile(rf"([-−]?)([^0-9.,+−-]*?)\s*({NUMBER})(?:(?<=[.,])[-–])?\s*([^0-9]*)")
_LOCAL_SIGNS = {"kr", "kr.", "zł", "kč", "ft", "fr", "lei", "руб", "руб.", "円", "元", "rs", "r"}


@cache
def currency_codes() -> frozenset[str]:
    return frozenset(list_currencies())


def _is_sign_of(sign: str, currency: str) -> bool:
    own = get_currency_symbol(currency, "en_001")
    if sign == "$":
        return own.endswith(sign) or bool(
            re.search("Dollar|Peso", get_currency_name(currency, locale="en"))
        )
    if sign in "円元":
        return own.endswith("¥")
    # Babel knows the signs of the major currencies only; any other sign may be this one's.
    return own.endswith(sign.upper()) or (own == currency and sign[-1] not in "$€£¥")


def _check_sign(sign: str, text: str, currency: str | None) -> None:
    is_code = sign.upper() in currency_codes()
    is_symbol = len(sign) <= 3 and unicodedata.category(sign[-1]) == "Sc"
    if not (is_code or is_symbol or sign.casefold() in _LOCAL_SIGNS):
        raise not_a_number(text)
    if currency and not (sign.upper() == currency if is_code else _is_sign_of(sign, currency)):
        raise ValidationError(
            _("“%(text)s” is not in %(currency)s.") % {"text": excerpt(text), "currency": currency},
            code="currency",
        )


def parse_money(
    text: object, decimal_mark: str | None = None, currency: str | None = None
) -> Decimal:
    """An amount, unrounded. Given a `currency`, the sign or code of another is refused."""
    if not isinstance(text, str):
        return parse_number(text)
    match = len(text) <= MAX_NUMBER_LENGTH and _MONEY.fullmatch(text.strip())
    if not match or (match[1] and match[3][0] in "+-−"):
        raise not_a_number(text)
    for sign in filter(None, (match[2].strip(), match[4])):
        _check_sign(sign, text, currency)
    amount = parse_number(match[3], decimal_mark)
    return -amount if match[1] else amount
