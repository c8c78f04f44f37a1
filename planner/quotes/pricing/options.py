"""From an option as typed to the rows and totals that the customer sees, and to its margin."""

from dataclasses import dataclass, replace
from decimal import Decimal

from django.utils.translation import gettext as _

from planner.common.locales import format_money
from planner.common.rounding import rounded
from planner.quotes.pricing import money
from planner.quotes.pricing.money import ZERO, Discount, DiscountTooLarge, Tax
from planner.quotes.schema.document import DocumentLine, DocumentOption
from planner.quotes.schema.draft import Draft, DraftLine, DraftOption, PriceSource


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
    rows: dict[str, DocumentLine]  # by line id, whether or not the customer sees each price
    refusals: dict[str, str]  # by the id of the line or the option
    margin: Margin


def price_option(draft: Draft, option: DraftOption) -> PricedOption:
    currency, refusals, rows = draft.currency, {}, {}
    for line in option.lines:
        try:
            rows[line.id] = _row(draft, option, line)
        except DiscountTooLarge as error:
            refusals[line.id] = _too_large(line.discount, error, currency)
            rows[line.id] = _row(draft, option, replace(line, discount=Discount()))
    nets = [(row.net or ZERO, row.taxes) for row in rows.values()]
    discount = option.discount
    try:
        totals = money.totals_of(nets, discount, currency)
    except DiscountTooLarge as error:
        if all(row.net is not None for row in rows.values()):
            refusals[option.id] = _too_large(discount, error, currency)
            discount = Discount()
        else:
            # The missing prices may make room for it, and "at least" has to stay true.
            discount = Discount(error.most)
        totals = money.totals_of(nets, discount, currency)
    shown = list(rows.values()) if draft.itemised else _as_one_system(option, rows, currency)
    quoted = DocumentOption(
        id=option.id,
        name=option.name,
        units=option.units,
        rows=tuple(shown),
        discount=discount,
        totals=totals,
    )
    return PricedOption(quoted, rows, refusals, margin_of(draft, option, quoted))


def _too_large(discount: Discount, error: DiscountTooLarge, currency: str) -> str:
    return _("The discount of %(discount)s is more than the %(most)s that it comes off.") % {
        "discount": format_money(discount.value, currency),
        "most": format_money(error.most, currency),
    }


def _row(draft: Draft, option: DraftOption, line: DraftLine) -> DocumentLine:
    quantity, price, discount = option.quantity_of(line), draft.unit_price(line), line.discount
    if not discount.percent:
        discount = Discount(rounded(discount.value, draft.currency))
    owned = line.list_price is not None and line.list_price.basis is PriceSource.OWNED
    return DocumentLine(
        description=_("%s (the customer’s own)") % line.description if owned else line.description,
        mpn=line.mpn,
        quantity=quantity,
        unit_price=price,
        discount=discount or None,
        taxes=draft.taxes_on(line),
        net=None if price is None else money.line_net(quantity, price, discount, draft.currency),
    )


def _as_one_system(
    option: DraftOption, rows: dict[str, DocumentLine], currency: str
) -> list[DocumentLine]:
    """The parts under one price for each tax rate, to the same totals as when itemised.

    A part that is credited stays a line of its own, because the discount does not come off it.
    """
    groups: dict[tuple[Tax, ...], list[DocumentLine]] = {}
    separate = []
    for line in option.lines:
        row = rows[line.id]
        if line.part and (row.net or ZERO) >= 0:
            groups.setdefault(row.taxes, []).append(row)
        else:
            separate.append(row)
    name = (option.build or {}).get("name")
    shown = []
    for taxes, parts in groups.items():
        system = DocumentLine(
            description=_("System: %s") % name if name else _("System"),
            quantity=Decimal(option.units),
            taxes=taxes,
        )
        if all(row.net is not None for row in parts):
            gross = sum((row.quantity * (row.unit_price or ZERO) for row in parts), ZERO)
            net = sum((row.net or ZERO for row in parts), ZERO)
            price = rounded(gross / option.units, currency)
            system = replace(
                system, unit_price=price, discount=Discount(gross - net) or None, net=net
            )
        shown.append(system)
        shown += [
            DocumentLine(
                description=row.description, mpn=row.mpn, quantity=row.quantity, included=True
            )
            for row in parts
        ]
    return [*shown, *separate]


def margin_of(draft: Draft, option: DraftOption, quoted: DocumentOption) -> Margin:
    costs = [(option.quantity_of(line), draft.unit_cost(line)) for line in option.lines]
    known = [money.times(draft.currency, count, each) for count, each in costs if each is not None]
    if len(known) < len(costs):
        return Margin(None, None, None, len(costs) - len(known))
    cost, net = sum(known, ZERO), quoted.totals.net
    if not quoted.fully_priced:
        return Margin(cost, None, None, 0)
    return Margin(cost, net - cost, (net - cost) / net * 100 if net > 0 else None, 0)
