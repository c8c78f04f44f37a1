"""The one calculation behind every figure on a quote. docs/quotes.md states its policy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext

from babel.numbers import get_currency_precision

from planner.common.rounding import DIGITS, rounded

ZERO = Decimal(0)


@dataclass(frozen=True)
class Tax:
    rate: Decimal  # per cent
    name: str = ""


def is_zero_rated(taxes: tuple[Tax, ...]) -> bool:
    return not taxes or not all(tax.rate for tax in taxes)


@dataclass(frozen=True)
class Discount:
    value: Decimal = ZERO
    percent: bool = False

    def __bool__(self) -> bool:
        return bool(self.value)


@dataclass(frozen=True)
class TaxGroup:
    """The lines that bear the same taxes, with their share of the option's discount."""

    taxes: tuple[Tax, ...]
    subtotal: Decimal
    share: Decimal
    # The sum of its negative lines, where they are kept out of a discount. A quote that 0.1.0
    # issued states none, since its discount came off them too.
    credits: Decimal = ZERO

    @property
    def discountable(self) -> Decimal:
        return self.subtotal - self.credits


@dataclass(frozen=True)
class TaxAmount:
    tax: Tax
    base: Decimal
    amount: Decimal


@dataclass(frozen=True, kw_only=True)
class Totals:
    subtotal: Decimal
    discount: Decimal
    net: Decimal
    groups: tuple[TaxGroup, ...]
    taxes: tuple[TaxAmount, ...]
    total: Decimal

    @property
    def discountable(self) -> Decimal:
        """What the option's discount comes off."""
        return sum((group.discountable for group in self.groups), ZERO)


class DiscountTooLarge(ValueError):
    def __init__(self, most: Decimal) -> None:
        super().__init__(most)
        self.most = most


def times(currency: str, *factors: Decimal) -> Decimal:
    """An exact product, rounded once."""
    with localcontext(prec=DIGITS):
        return rounded(math.prod(factors, start=Decimal(1)), currency)


def line_net(quantity: Decimal, unit_price: Decimal, discount: Discount, currency: str) -> Decimal:
    """`unit_price` is already converted and rounded. An amount comes off the whole line."""
    if discount.percent:
        return times(currency, quantity, unit_price, 1 - discount.value / 100)
    gross = times(currency, quantity, unit_price)
    return gross - _amount_off(gross, discount, currency)


def totals_of(
    lines: Sequence[tuple[Decimal, tuple[Tax, ...]]], discount: Discount, currency: str
) -> Totals:
    """Add up an option from each line's net and taxes. Its discount leaves credits whole."""
    zero = rounded(ZERO, currency)
    nets: dict[tuple[Tax, ...], Decimal] = {}
    credits: dict[tuple[Tax, ...], Decimal] = {}
    for net, taxes in lines:
        nets[taxes] = nets.get(taxes, zero) + net
        credits[taxes] = credits.get(taxes, zero) + min(net, zero)
    charges = [nets[taxes] - credits[taxes] for taxes in nets]
    subtotal = sum(nets.values(), zero)
    off = _amount_off(sum(charges, zero), discount, currency)
    shares = _shares(off, charges, currency)
    groups = tuple(map(TaxGroup, nets, nets.values(), shares, credits.values()))
    bases: dict[Tax, Decimal] = {}
    for group in groups:
        for tax in group.taxes:
            bases[tax] = bases.get(tax, zero) + group.subtotal - group.share
    amounts = tuple(
        TaxAmount(tax, base, times(currency, base, tax.rate / 100)) for tax, base in bases.items()
    )
    return Totals(
        subtotal=subtotal,
        discount=off,
        net=subtotal - off,
        groups=groups,
        taxes=amounts,
        total=sum((tax.amount for tax in amounts), subtotal - off),
    )


def _amount_off(amount: Decimal, discount: Discount, currency: str) -> Decimal:
    if discount.percent:
        return times(currency, max(amount, ZERO), discount.value / 100)
    off = rounded(discount.value, currency)
    if off and off > amount:
        raise DiscountTooLarge(max(amount, ZERO))
    return off


def _shares(amount: Decimal, weights: list[Decimal], currency: str) -> list[Decimal]:
    """Share by weight. Leftover units go to the largest remainders, the earlier of equals first."""
    places = get_currency_precision(currency)
    whole, *parts = (int(value.scaleb(places)) for value in (amount, *weights))
    shares = [0] * len(parts)
    if whole:
        total = sum(parts)
        shares = [whole * part // total for part in parts]
        by_remainder = sorted(range(len(parts)), key=lambda i: -(whole * parts[i] % total))
        for index in by_remainder[: whole - sum(shares)]:
            shares[index] += 1
    return [Decimal(share).scaleb(-places) for share in shares]
