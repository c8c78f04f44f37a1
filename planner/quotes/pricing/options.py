"""From an option as typed to the rows and totals that the customer sees, and to its margin."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal

from django.utils.translation import gettext as _

from planner.common.locales import format_money
from planner.common.rounding import rounded
from planner.quotes.pricing import money
from planner.quotes.pricing.money import ZERO, Discount, DiscountTooLarge, Tax, Totals
from planner.quotes.schema.document import DocumentLine, DocumentOption, DocumentSystem
from planner.quotes.schema.draft import (
    Draft,
    DraftLine,
    DraftOption,
    DraftSystem,
    LineGroup,
)

# A group's id and a line's. Two systems with the same part have a line of the same id.
LineKey = tuple[str, str]


@dataclass(frozen=True)
class Margin:
    """Unknown while a line lacks its cost or its price."""

    cost: Decimal | None
    amount: Decimal | None
    percent: Decimal | None  # of the net; there is none of a net of zero
    uncosted: int

    def is_under(self, floor: Decimal) -> bool:
        if self.percent is None:
            return self.amount is not None and self.amount < 0
        return self.percent < floor


@dataclass(frozen=True)
class PricedOption:
    """A discount that is too large is left out of the figures, and named in `refusals`."""

    quoted: DocumentOption
    rows: dict[LineKey, DocumentLine]  # whether or not the customer sees each price
    refusals: dict[LineKey, str]  # that of the option's own discount has no line's id
    margin: Margin


def price_option(draft: Draft, option: DraftOption) -> PricedOption:
    currency, refusals, rows = draft.currency, {}, {}
    for group in option.groups:
        for line in group.lines:
            try:
                rows[group.id, line.id] = _row(draft, group, line)
            except DiscountTooLarge as error:
                refusals[group.id, line.id] = _too_large(line.discount, error, currency)
                rows[group.id, line.id] = _row(draft, group, replace(line, discount=Discount()))
    discount = option.discount
    try:
        totals = _totals(rows.values(), discount, currency)
    except DiscountTooLarge as error:
        if all(row.is_priced for row in rows.values() if row.counts):
            refusals[option.id, ""] = _too_large(discount, error, currency)
            discount = Discount()
        else:
            # The missing prices may make room for it, and "at least" has to stay true.
            discount = Discount(error.most)
        totals = _totals(rows.values(), discount, currency)
    own_rows = [rows[option.id, line.id] for line in option.lines]
    quoted = DocumentOption(
        id=option.id,
        name=option.name,
        systems=tuple(_system(draft, s, n, rows) for n, s in enumerate(option.systems, 1)),
        rows=_numbered(own_rows, first=len(option.systems) + 1),
        discount=discount,
        totals=totals,
    )
    return PricedOption(quoted, rows, refusals, margin_of(draft, option, quoted))


def with_chosen(
    option: DocumentOption, numbers: Collection[str], currency: str, totals: Totals | None = None
) -> DocumentOption:
    """With these optional lines in its totals, which are worked out unless they are given."""
    if not numbers:
        return option

    def ticked(rows: Iterable[DocumentLine]) -> tuple[DocumentLine, ...]:
        return tuple(replace(row, chosen=row.optional and row.number in numbers) for row in rows)

    systems = tuple(replace(system, rows=ticked(system.rows)) for system in option.systems)
    option = replace(option, systems=systems, rows=ticked(option.rows))
    return replace(option, totals=totals or _totals(option.all_rows, option.discount, currency))


def ordered_lines(option: DraftOption, quoted: DocumentOption) -> list[tuple[LineGroup, DraftLine]]:
    """Those that are in the total: all but the optional lines that were not chosen."""
    chosen = {(group.id, row.id) for group in quoted.groups for row in group.rows if row.chosen}
    return [
        (group, line)
        for group in option.groups
        for line in group.lines
        if not line.optional or (group.id, line.id) in chosen
    ]


def _totals(rows: Iterable[DocumentLine], discount: Discount, currency: str) -> Totals:
    nets = [(row.net or ZERO, row.taxes) for row in rows if row.counts and not row.included]
    return money.totals_of(nets, discount, currency)


def _system(
    draft: Draft, system: DraftSystem, number: int, rows: dict[LineKey, DocumentLine]
) -> DocumentSystem:
    shown = [rows[system.id, line.id] for line in system.lines]
    if not draft.itemised:
        shown = _as_one_price(system, shown, draft.currency)
    return DocumentSystem(
        id=system.id,
        number=str(number),
        name=system.title,
        units=system.units,
        rows=_numbered(shown, prefix=f"{number}."),
    )


def _numbered(
    rows: list[DocumentLine], *, prefix: str = "", first: int = 1
) -> tuple[DocumentLine, ...]:
    """Optional lines come last, so that the others' numbers have no gaps."""
    in_order = sorted(rows, key=lambda row: row.optional)
    return tuple(replace(row, number=f"{prefix}{n}") for n, row in enumerate(in_order, first))


def _too_large(discount: Discount, error: DiscountTooLarge, currency: str) -> str:
    return _("The discount of %(discount)s is more than the %(most)s that it comes off.") % {
        "discount": format_money(discount.value, currency),
        "most": format_money(error.most, currency),
    }


def _row(draft: Draft, group: LineGroup, line: DraftLine) -> DocumentLine:
    quantity, price, discount = group.quantity_of(line), draft.unit_price(line), line.discount
    if not discount.percent:
        discount = Discount(rounded(discount.value, draft.currency))
    name = _("%s (the customer’s own)") % line.description if line.is_owned else line.description
    return DocumentLine(
        id=line.id,
        once=line.once,
        optional=line.optional,
        description=name,
        mpn=line.mpn,
        quantity=quantity,
        unit_price=price,
        discount=discount or None,
        taxes=draft.taxes_on(line),
        net=None if price is None else money.line_net(quantity, price, discount, draft.currency),
    )


def _as_one_price(
    system: DraftSystem, rows: list[DocumentLine], currency: str
) -> list[DocumentLine]:
    """The parts under one price for each tax rate, to the same totals as when itemised.

    A part that is credited stays a line of its own, because the discount does not come off it.
    """
    groups: dict[tuple[Tax, ...], list[DocumentLine]] = {}
    separate = []
    for line, row in zip(system.lines, rows, strict=True):
        if line.in_build and (row.net or ZERO) >= 0:
            groups.setdefault(row.taxes, []).append(row)
        else:
            separate.append(row)
    name = system.name or (system.build or {}).get("name")
    shown = []
    for taxes, parts in groups.items():
        whole = DocumentLine(
            description=_("System: %s") % name if name else _("System"),
            quantity=Decimal(system.units),
            taxes=taxes,
        )
        if all(row.net is not None for row in parts):
            gross = sum((row.quantity * (row.unit_price or ZERO) for row in parts), ZERO)
            net = sum((row.net or ZERO for row in parts), ZERO)
            price = rounded(gross / system.units, currency)
            whole = replace(
                whole, unit_price=price, discount=Discount(gross - net) or None, net=net
            )
        shown.append(whole)
        shown += [
            DocumentLine(
                description=row.description, mpn=row.mpn, quantity=row.quantity, included=True
            )
            for row in parts
        ]
    return [*shown, *separate]


def margin_of(draft: Draft, option: DraftOption, quoted: DocumentOption) -> Margin:
    lines = ordered_lines(option, quoted)
    costs = [(group.quantity_of(line), draft.unit_cost(line)) for group, line in lines]
    known = [money.times(draft.currency, count, each) for count, each in costs if each is not None]
    if len(known) < len(costs):
        return Margin(None, None, None, len(costs) - len(known))
    cost, net = sum(known, ZERO), quoted.totals.net
    if not quoted.fully_priced:
        return Margin(cost, None, None, 0)
    return Margin(cost, net - cost, (net - cost) / net * 100 if net > 0 else None, 0)
