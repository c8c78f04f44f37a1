"""How figures are rounded, in the catalog, parts lists and quotes alike."""

from decimal import ROUND_HALF_UP, Decimal, localcontext

from babel.numbers import get_currency_precision

# Wide enough that no product of figures within the limits is rounded before its turn.
DIGITS = 80


def round_half_up(number: Decimal, places: int) -> Decimal:
    """Halves go away from zero, and the result is never minus zero."""
    with localcontext(prec=DIGITS):
        return number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0


def rounded(amount: Decimal, currency: str) -> Decimal:
    """To the currency's smallest unit."""
    return round_half_up(amount, get_currency_precision(currency))
