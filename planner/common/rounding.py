"""How an amount is rounded for parts lists and quotes alike."""

from decimal import ROUND_HALF_UP, Decimal, localcontext

from babel.numbers import get_currency_precision

# Wide enough that no product of figures within the limits is rounded before its turn.
DIGITS = 80


def rounded(amount: Decimal, currency: str) -> Decimal:
    """To the currency's smallest unit, halves away from zero, and never minus zero."""
    smallest = Decimal(1).scaleb(-get_currency_precision(currency))
    with localcontext(prec=DIGITS):
        return amount.quantize(smallest, ROUND_HALF_UP) + 0
