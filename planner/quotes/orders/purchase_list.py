"""What to buy for an accepted quote, and from whom. It holds costs, so only sales see it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from catalog.imports.costs import offers_of
from catalog.imports.models import Offer
from planner.quotes.drafts import storage
from planner.quotes.models import Quote
from planner.quotes.orders.accepted import accepted_option
from planner.quotes.orders.stock import product_of
from planner.quotes.pricing.money import ZERO, times
from planner.quotes.pricing.options import ordered_lines
from planner.quotes.schema.draft import Draft, DraftLine


@dataclass(frozen=True, kw_only=True)
class Purchase:
    """So many of one item from one supplier. A figure that is not known is `None`."""

    supplier: str = ""  # empty where none offers it
    sku: str = ""
    part: str = ""
    description: str
    part_number: str
    quantity: Decimal
    stock: int | None = None
    stock_date: date | None = None
    shortage: Decimal = ZERO  # the part of `quantity` that is beyond the known stock
    unit_cost: Decimal | None = None  # today's
    quoted_unit_cost: Decimal | None
    currency: str

    @property
    def cost(self) -> Decimal | None:
        return self._for_all(self.unit_cost)

    @property
    def quoted_cost(self) -> Decimal | None:
        return self._for_all(self.quoted_unit_cost)

    @property
    def difference(self) -> Decimal | None:
        if self.cost is None or self.quoted_cost is None:
            return None
        return self.cost - self.quoted_cost

    def _for_all(self, each: Decimal | None) -> Decimal | None:
        return None if each is None else times(self.currency, self.quantity, each)


@dataclass(frozen=True, kw_only=True)
class PurchaseList:
    """In the catalog's currency, and by supplier. What no supplier offers comes last."""

    quote: str
    order_number: str
    dated: date
    currency: str
    rows: tuple[Purchase, ...]

    @property
    def cost(self) -> Decimal:
        """Of the rows that have a supplier."""
        return sum((row.cost or ZERO for row in self.rows), ZERO)

    @property
    def difference(self) -> Decimal:
        """Of the rows that have both costs."""
        return sum((row.difference or ZERO for row in self.rows), ZERO)

    @property
    def shortages(self) -> list[Purchase]:
        return [row for row in self.rows if row.shortage]


def purchase_list_of(quote: Quote, *, today: date) -> PurchaseList:
    option, draft = accepted_option(quote), storage.current_draft(quote)
    wanted: dict[tuple[str, ...], list[Purchase]] = {}
    for group, line in ordered_lines(draft.option(option.id), option):
        if not line.is_owned and (line.price or 0) >= 0:
            slug = product_of(group, line)
            wanted.setdefault((slug,) if slug else (line.description, line.mpn), []).append(
                Purchase(
                    part=slug,
                    description=line.description,
                    part_number=line.mpn,
                    quantity=group.quantity_of(line),
                    quoted_unit_cost=_quoted_unit_cost(draft, line),
                    currency=draft.catalog_currency,
                )
            )
    items = list(map(_together, wanted.values()))
    offers = offers_of({item.part for item in items}, today=today)
    rows = [row for item in items for row in _sourced(item, offers.get(item.part, []), today)]
    return PurchaseList(
        quote=str(quote),
        order_number=quote.order_number,
        dated=today,
        currency=draft.catalog_currency,
        rows=tuple(sorted(rows, key=lambda row: (not row.supplier, row.supplier.casefold()))),
    )


def _quoted_unit_cost(draft: Draft, line: DraftLine) -> Decimal | None:
    """In the catalog's currency. A typed cost goes back at the quote's own rate."""
    if line.cost is None:
        return line.supplier_cost
    if line.cost_in:
        return line.cost if line.cost_in == draft.catalog_currency else None
    return draft.rate and line.cost / draft.rate


def _together(like: Sequence[Purchase]) -> Purchase:
    """One item that is on several lines, at the mean of their costs."""
    quantity = sum((each.quantity for each in like), ZERO)
    costs = [e.quantity * e.quoted_unit_cost for e in like if e.quoted_unit_cost is not None]
    mean = sum(costs, ZERO) / quantity if len(costs) == len(like) else None
    return replace(like[0], quantity=quantity, quoted_unit_cost=mean)


def _sourced(item: Purchase, offers: Sequence[Offer], today: date) -> Iterator[Purchase]:
    """From the cheapest supplier first. One whose stock is not known takes all that is left.

    What nobody has in stock is ordered from the cheapest, as a shortage.
    """
    if not offers:
        yield item
        return
    left, taken = item.quantity, []
    for offer in offers:
        taken.append(left if offer.stock is None else min(left, Decimal(offer.stock)))
        left -= taken[-1]
    shortages = [left] + [ZERO] * (len(offers) - 1)
    for offer, from_stock, shortage in zip(offers, taken, shortages, strict=True):
        if from_stock or shortage:
            yield replace(
                item,
                supplier=offer.supplier.name,
                sku=offer.sku,
                quantity=from_stock + shortage,
                stock=offer.stock,
                stock_date=offer.seen_on,
                shortage=shortage,
                unit_cost=offer.cost_on(today),
            )
