"""What sales have typed into a quote, as one value. It holds costs, so no customer sees it."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from pydantic import TypeAdapter

from planner.common.rounding import rounded
from planner.quotes.pricing.money import Discount, Tax, times
from planner.quotes.schema.details import QuoteDetails
from planner.quotes.schema.limits import MAX_OPTION_LINES, MAX_QUOTE_OPTIONS


def new_id() -> str:
    return secrets.token_hex(5)


class PriceSource(StrEnum):
    """Where a part's price came from."""

    CATALOG = "catalog"
    STARTER = "starter"
    ESTIMATE = "estimate"
    BUILD_FILE = "build_file"
    OWNED = "owned"


@dataclass(frozen=True, kw_only=True)
class ListPrice:
    """A part's price in the catalog's currency, as it was when its line was last repriced."""

    amount: Decimal | None
    basis: PriceSource = PriceSource.CATALOG
    dated: date | None = None


@dataclass(frozen=True, kw_only=True)
class DraftLine:
    """A part of the option's build, if `part` is set; otherwise a service or free text."""

    id: str = field(default_factory=new_id)
    description: str
    quantity: Decimal = Decimal(1)
    once: bool = False  # not multiplied by the option's units
    price: Decimal | None = None  # typed, in the quote's currency
    typed_in: str = ""  # an earlier currency of the quote, until the price is confirmed
    cost: Decimal | None = None  # typed, in the quote's currency unless `cost_in` names another
    cost_in: str = ""
    discount: Discount = field(default_factory=Discount)
    taxes: tuple[Tax, ...] | None = None  # `None` follows the quote
    part: str = ""
    mpn: str = ""
    list_price: ListPrice | None = None  # `price` wins over it
    supplier_cost: Decimal | None = None  # in the catalog's currency
    confirmed_on: date | None = None


@dataclass(frozen=True, kw_only=True)
class DraftOption:
    id: str = field(default_factory=new_id)
    name: str
    build: dict[str, Any] | None = None
    units: int = 1
    discount: Discount = field(default_factory=Discount)
    lines: tuple[DraftLine, ...] = ()

    def quantity_of(self, line: DraftLine) -> Decimal:
        return line.quantity if line.once else line.quantity * self.units


@dataclass(frozen=True, kw_only=True)
class Draft(QuoteDetails):
    customer_id: int | None = None
    currency: str
    catalog_currency: str
    exchange_rate: Decimal | None = None
    taxes: tuple[Tax, ...] = ()
    valid_until: date | None = None  # `None` counts the company's usual days from the issue
    itemised: bool = True
    paper: str = "a4"
    override_reason: str = ""  # from a quote file, for its next issue alone
    options: tuple[DraftOption, ...] = ()

    def __post_init__(self) -> None:
        if len(self.options) > MAX_QUOTE_OPTIONS:
            raise ValidationError(_("A quote holds at most %d options.") % MAX_QUOTE_OPTIONS)
        if any(len(option.lines) > MAX_OPTION_LINES for option in self.options):
            raise ValidationError(_("An option holds at most %d lines.") % MAX_OPTION_LINES)

    @property
    def rate(self) -> Decimal | None:
        return Decimal(1) if self.currency == self.catalog_currency else self.exchange_rate

    def converted(self, amount: Decimal | None) -> Decimal | None:
        """A catalog amount in the quote's currency."""
        if amount is None or (amount and self.rate is None):
            return None
        return times(self.currency, amount, self.rate or Decimal(1))

    def unit_price(self, line: DraftLine) -> Decimal | None:
        if line.price is not None:
            return rounded(line.price, self.currency)
        return self.converted(line.list_price.amount if line.list_price else None)

    def unit_cost(self, line: DraftLine) -> Decimal | None:
        """In the quote's currency. A cost typed in another is converted, or else unknown."""
        if line.cost is None:
            return self.converted(line.supplier_cost)
        if line.cost_in == self.catalog_currency:
            return self.converted(line.cost)
        return None if line.cost_in else line.cost

    def taxes_on(self, line: DraftLine) -> tuple[Tax, ...]:
        """A line's bare `21` is the quote's `VAT 21`, so that one rate is rounded only once."""
        if line.taxes is None:
            return self.taxes
        named = {Tax(tax.rate): tax for tax in self.taxes if tax not in line.taxes}
        taxes = tuple(named.get(tax, tax) for tax in line.taxes)
        return self.taxes if set(taxes) == set(self.taxes) else taxes

    def option(self, option_id: str) -> DraftOption:
        for option in self.options:
            if option.id == option_id:
                return option
        raise ValidationError(_("That option is no longer on this quote."))

    @property
    def lines(self) -> list[DraftLine]:
        return [line for option in self.options for line in option.lines]

    def with_option(self, changed: DraftOption) -> Self:
        return self.map_options(lambda option: changed if option.id == changed.id else option)

    def map_options(self, change: Callable[[DraftOption], DraftOption]) -> Self:
        return replace(self, options=tuple(map(change, self.options)))

    def map_lines(self, change: Callable[[DraftLine], DraftLine]) -> Self:
        return self.map_options(lambda each: replace(each, lines=tuple(map(change, each.lines))))


DRAFT_JSON = TypeAdapter(Draft)
