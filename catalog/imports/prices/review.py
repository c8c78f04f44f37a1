"""Sets a matched row against what the catalog has: changed, unchanged or held."""

from datetime import date
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from catalog.imports.models import Offer, PreviewRow, Supplier
from catalog.imports.prices.lines import PriceLine, QuotedPrice
from catalog.imports.prices.matching import PartMatch
from catalog.imports.prices.selling import needs_new_date, selling_price
from catalog.imports.prices.stock import UNREADABLE_STOCK, stock_after
from catalog.models import Part
from catalog.records.prices import PRICE_COLUMNS, DatedPrice, converted
from planner.common.locales import format_number

LARGEST_COST = Decimal(10**9)
# With no earlier cost to compare, only a slip as gross as a lost digit shows: starter prices may
# well be out by half.
FIRST_PRICE_FACTOR = 4
COSTS = ("cost", "promo_cost", "promo_ends")
OFFER_FIELDS = (*COSTS, "sku", "stock", "seen_on")


def _offer_values(offer: Offer | None) -> dict[str, Any] | None:
    return {name: getattr(offer, name) for name in OFFER_FIELDS} if offer else None


class PriceReviewer:
    def __init__(self, supplier: Supplier, *, rate: Decimal, currency: str, today: date) -> None:
        self.supplier, self.rate, self.currency, self.today = supplier, rate, currency, today
        self.offers: dict[int, Offer] = {}
        self.rivals: dict[int, list[Offer]] = {}
        suppliers = Supplier.objects.in_bulk()
        for offer in Offer.objects.all():
            if offer.supplier_id == supplier.pk:
                self.offers[offer.part_id] = offer
            elif offer.supplier_id in suppliers:
                offer.supplier = suppliers[offer.supplier_id]
                self.rivals.setdefault(offer.part_id, []).append(offer)
        priced = Part.objects.exclude(price=None).values_list("pk", *PRICE_COLUMNS)
        self.selling = {key: DatedPrice(*price) for key, *price in priced}

    def converted(self, amount: Decimal | None) -> Decimal | None:
        """With two places in any currency, as the database gives it back."""
        return None if amount is None else round(converted(amount, self.rate, self.currency), 2)

    def review(self, line: PriceLine, match: PartMatch, quoted: QuotedPrice) -> PreviewRow:
        assert match.part
        old = self.offers.get(match.part.id)
        selling = self.selling.get(match.part.id, DatedPrice(None, None, None))
        cost = self.converted(quoted.cost)
        row = PreviewRow(line=line.number, slug=match.part.slug, label=match.part.full_name)
        row.data = {
            "part": match.part.id,
            "before": _offer_values(old),
            "old_cost": old and old.cost_on(self.today),
            "old_price": selling.amount,
            "cost": cost,
            "code": line.sku or line.mpn or line.barcode,
            "text": line.cost,
            "side_offer": bool(line.used_wording) or line.is_bulk,
            # What the row itself says, which an undo needs apart from what it carries over.
            "sku": line.sku[:120],
            "stock": quoted.stock,
        }
        if quoted.fault or (cost and cost >= LARGEST_COST):
            row.status = PreviewRow.Status.REJECTED
            row.reason = quoted.fault or _("“%s” is not a price.") % line.cost[:40]
        elif not cost:
            row.status, row.reason = PreviewRow.Status.HELD, quoted.doubt
            if old and quoted.stock is not None and not (match.problem or line.used_wording):
                row.data["stock_only"] = stock_after(old.stock, quoted.stock)
        else:
            new = Offer(
                supplier=self.supplier,
                sku=line.sku[:120] or (old.sku if old else ""),
                cost=cost,
                promo_cost=self.converted(quoted.promo_cost),
                promo_ends=quoted.promo_ends,
                stock=stock_after(old.stock if old else None, quoted.stock),
                seen_on=self.today,
            )
            self._compare(row, old, new, selling, match.problem or quoted.doubt)
        if quoted.stock == UNREADABLE_STOCK:
            note = _("The stock reads “%s”, which is not understood.") % line.stock[:40]
            row.reason = f"{row.reason} {note}".strip()
        return row

    def _compare(
        self, row: PreviewRow, old: Offer | None, new: Offer, selling: DatedPrice, doubt: str
    ) -> None:
        price, setter = selling_price(new, self.rivals.get(row.data["part"], []), self.currency)
        row.data |= {"after": _offer_values(new), "cost": new.cost_on(self.today)}
        redate = needs_new_date(selling.date, selling.basis, self.today)
        if price and (price != selling.amount or redate):
            row.data["price"] = price
        same_cost = old and all(getattr(old, name) == getattr(new, name) for name in COSTS)
        same = same_cost and price in (None, selling.amount)
        notes = []
        if setter is not new:
            notes.append(_("The selling price follows %s.") % setter.supplier.name)
        if (final := price or selling.amount) and final < new.cost_on(self.today):
            row.below_cost = True
            notes.append(_("The selling price is below this cost."))
        # What the row is when nothing holds it.
        row.data["free"] = PreviewRow.Status.UNCHANGED if same else PreviewRow.Status.CHANGED
        doubt = doubt or self._sharp_move(old, new, selling.amount, price)
        row.status = PreviewRow.Status.HELD if doubt else row.data["free"]
        row.reason = " ".join(filter(None, [doubt, *notes]))

    def _sharp_move(
        self, old: Offer | None, new: Offer, old_price: Decimal | None, price: Decimal | None
    ) -> str:
        if old is None:
            factor = max(price / old_price, old_price / price) if price and old_price else 1
            if factor > FIRST_PRICE_FACTOR:
                return _("This first cost would move the selling price more than fourfold.")
            return ""
        for before, after in ((old.cost, new.cost), (old.promo_cost or old.cost, new.promo_cost)):
            change = Decimal(0) if after is None else (after - before) / before * 100
            if abs(change) > self.supplier.hold_percent:
                text = _("The cost rises by %s%%.") if change > 0 else _("The cost falls by %s%%.")
                return text % format_number(abs(change), 1)
        return ""
