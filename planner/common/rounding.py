"""How figures are rounded, in the catalog, parts lists and quotes alike."""

from decimal import ROUND_HALF_UP, Context, Decimal

from babel.numbers import get_currency_precision

# Wide enough that no product of figures within the limits is rounded before its turn.
DIGITS = 80
_WIDE = Context(prec=DIGITS)


def round_half_up(number: Decimal, places: int) -> Decimal:
    """Halves go away from zero, and the result is never minus zero."""
    return _WIDE.plus(number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, _WIDE))


def rounded(amount: Decimal, currency: str) -> Decimal:
    """To the currency's smallest unit."""
    return round_half_up(amount, get_currency_precision(currency))
