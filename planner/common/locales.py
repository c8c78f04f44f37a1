"""Numbers and money, written the way the reader's locale writes them."""

from decimal import Decimal
from functools import cache

from babel import Locale, UnknownLocaleError, numbers
from django.utils import translation

from planner.common.hidden_prices import prices_are_hidden


@cache
def _locale_of(language: str) -> Locale:
    try:
        return Locale.parse(translation.to_locale(language))
    except (UnknownLocaleError, ValueError):
        return Locale("en")


def current_locale() -> Locale:
    return _locale_of(translation.get_language() or "en")


def format_number(value: float | Decimal, places: int = 2) -> str:
    """Grouped, with at most `places` decimals."""
    pattern = "#,##0." + "#" * places if places else "#,##0"
    return numbers.format_decimal(value, pattern, locale=current_locale())


def format_money(amount: Decimal, currency: str) -> str:
    if prices_are_hidden():
        return translation.gettext("price on request")
    return numbers.format_currency(amount, currency, locale=current_locale())
