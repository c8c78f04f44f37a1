"""What sales have typed into a quote, as one value. It holds costs, so no customer sees it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Any, Self, TypeVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from pydantic import TypeAdapter

from planner.common.rounding import rounded
from planner.quotes.pricing.money import Discount, Tax, times
from planner.quotes.schema.details import QuoteDetails
from planner.quotes.schema.equipment import Equipment
from planner.quotes.schema.ids import new_id
from planner.quotes.schema.limits import (
    MAX_OPTION_LINES,
    MAX_OPTION_REQUIREMENTS,
    MAX_OPTION_SYSTEMS,
    MAX_QUOTE_OPTIONS,
    MAX_QUOTE_SYSTEMS,
)
from planner.quotes.schema.requirements import Requirement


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
    """A catalog part, if `part` is set; otherwise a service or free text."""

    id: str = field(default_factory=new_id)
    description: str
    quantity: Decimal = Decimal(1)
    once: bool = False  # not multiplied by its system's units
    optional: bool = False  # priced outside the total, until the customer chooses it
    price: Decimal | None = None  # typed, in the quote's currency
    typed_in: str = ""  # an earlier currency of the quote, until the price is confirmed
    cost: Decimal | None = None  # typed, in the quote's currency unless `cost_in` names another
    cost_in: str = ""
    discount: Discount = field(default_factory=Discount)
    discount_in: str = ""  # as `typed_in`, for a discount that is an amount
    taxes: tuple[Tax, ...] | None = None  # `None` follows the quote
    part: str = ""
    loose: bool = False  # a part that is sold beside the builds, and is in none
    mpn: str = ""
    list_price: ListPrice | None = None  # `price` wins over it
    supplier_cost: Decimal | None = None  # in the catalog's currency
    confirmed_on: date | None = None
    equipment: Equipment | None = None

    @property
    def in_build(self) -> bool:
        return bool(self.part) and not self.loose

    @property
    def is_owned(self) -> bool:
        return self.list_price is not None and self.list_price.basis is PriceSource.OWNED


@dataclass(frozen=True, kw_only=True)
class LineGroup:
    """What holds lines and requirements: a system, or an option for its order as a whole."""

    id: str = field(default_factory=new_id)
    name: str = ""
    lines: tuple[DraftLine, ...] = ()
    requirements: tuple[Requirement, ...] = ()

    def quantity_of(self, line: DraftLine) -> Decimal:
        return line.quantity

    def line(self, line_id: str) -> DraftLine:
        for line in self.lines:
            if line.id == line_id:
                return line
        raise ValidationError(_("That line is no longer on this quote."))

    def with_line(self, changed: DraftLine) -> Self:
        return replace(self, lines=tuple(changed if n.id == changed.id else n for n in self.lines))


@dataclass(frozen=True, kw_only=True)
class DraftSystem(LineGroup):
    """Some like machines. Its lines are for one of them."""

    build: dict[str, Any] | None = None
    units: int = 1
    weight_kg: float | None = None  # of one machine, as sales typed it

    @property
    def title(self) -> str:
        return self.name or (self.build or {}).get("name") or _("System")

    def quantity_of(self, line: DraftLine) -> Decimal:
        return line.quantity if line.once else line.quantity * self.units


@dataclass(frozen=True, kw_only=True)
class DraftOption(LineGroup):
    """A whole order. A quote's options are alternatives."""

    discount: Discount = field(default_factory=Discount)
    discount_in: str = ""
    systems: tuple[DraftSystem, ...] = ()

    @property
    def groups(self) -> tuple[LineGroup, ...]:
        return (*self.systems, self)

    @property
    def all_lines(self) -> list[DraftLine]:
        return [line for group in self.groups for line in group.lines]

    def label_of(self, group: LineGroup) -> str:
        """Names a group in a message. An option's only system goes by the option's name."""
        if isinstance(group, DraftSystem) and len(self.systems) > 1:
            return f"{self.name}, {group.title}"
        return self.name


G = TypeVar("G", bound=LineGroup)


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
        limits = [
            (len(self.options), MAX_QUOTE_OPTIONS, _("A quote holds at most %d options.")),
            (len(self.systems), MAX_QUOTE_SYSTEMS, _("A quote holds at most %d systems.")),
        ]
        for option in self.options:
            asked = sum(len(group.requirements) for group in option.groups)
            limits += [
                (len(option.systems), MAX_OPTION_SYSTEMS, _("An option holds at most %d systems.")),
                (len(option.all_lines), MAX_OPTION_LINES, _("An option holds at most %d lines.")),
                (asked, MAX_OPTION_REQUIREMENTS, _("An option holds at most %d requirements.")),
            ]
        for count, most, message in limits:
            if count > most:
                raise ValidationError(message % most)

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

    @property
    def systems(self) -> list[DraftSystem]:
        return [system for option in self.options for system in option.systems]

    @property
    def lines(self) -> list[DraftLine]:
        return [line for option in self.options for line in option.all_lines]

    def option(self, option_id: str) -> DraftOption:
        return _with_id(self.options, option_id, _("That option is no longer on this quote."))

    def system(self, system_id: str) -> DraftSystem:
        return _with_id(self.systems, system_id, _("That system is no longer on this quote."))

    def group(self, group_id: str) -> LineGroup:
        return next((o for o in self.options if o.id == group_id), None) or self.system(group_id)

    def option_of(self, group_id: str) -> DraftOption:
        group = self.group(group_id)
        return next(o for o in self.options if any(each is group for each in o.groups))

    def with_group(self, changed: LineGroup) -> Self:
        return self.map_groups(lambda group: changed if group.id == changed.id else group)

    def map_options(self, change: Callable[[DraftOption], DraftOption]) -> Self:
        return replace(self, options=tuple(map(change, self.options)))

    def map_systems(self, change: Callable[[DraftSystem], DraftSystem]) -> Self:
        return self.map_options(lambda o: replace(o, systems=tuple(map(change, o.systems))))

    def map_groups(self, change: Callable[[Any], Any]) -> Self:
        """`change` gives back the kind of group that it was given."""
        return self.map_systems(change).map_options(change)

    def map_lines(self, change: Callable[[DraftLine], DraftLine]) -> Self:
        return self.map_groups(lambda each: replace(each, lines=tuple(map(change, each.lines))))


def _with_id(groups: Iterable[G], wanted: str, refusal: str) -> G:
    for group in groups:
        if group.id == wanted:
            return group
    raise ValidationError(refusal)


DRAFT_JSON = TypeAdapter(Draft)
