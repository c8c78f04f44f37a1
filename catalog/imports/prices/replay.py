"""Works out a part's offers and selling price again from the price loads that remain."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from catalog.forms.base import Record
from catalog.imports.models import ImportLogEntry, Offer, PreviewRow, Supplier
from catalog.imports.prices.publishing import OfferValues, costs_of, written_offer
from catalog.imports.prices.selling import needs_new_date, selling_price
from catalog.imports.prices.stock import stock_after
from catalog.records.prices import PRICE_COLUMNS, DatedPrice, converted
from catalog.services.replay import PartReplay


@dataclass(frozen=True)
class PriceLoad:
    """`supplier` is 0 once it has been deleted. `suppliers` have the rules of that day."""

    supplier: int
    suppliers: dict[int, Supplier]
    roles: frozenset[str]
    day: date
    currency: str

    @classmethod
    def of(cls, entry: ImportLogEntry, supplier: int | None, roles: list[str]) -> "PriceLoad":
        suppliers = {
            int(key): Supplier(name=name, rule=rule, percent=percent and Decimal(percent))
            for key, (name, rule, percent) in entry.rules.items()
        }
        return cls(supplier or 0, suppliers, frozenset(roles), entry.day, entry.currency)


class OfferReplay:
    """One part's offers by supplier, as a staged row holds them, with their currency."""

    def __init__(self, part: PartReplay, now: dict[int, OfferValues]) -> None:
        self.part, self.now = part, now
        self.result: dict[int, OfferValues] = {}
        self.seen: set[int] = set()
        # The supplier whose offer the load being taken back wrote, and what became of its costs.
        self.supplier: int | None = None
        self.changed = self.changed_again = False

    def take(self, load: PriceLoad, row: PreviewRow, *, remains: bool, is_target: bool) -> None:
        if not (written := written_offer(row)):
            return
        before = row.data["before"]
        if before is None:
            # Any offer that earlier loads made had been deleted by hand.
            self.result.pop(load.supplier, None)
        elif load.supplier not in self.seen:
            self.result[load.supplier] = before | {"currency": load.currency}
        self.seen.add(load.supplier)
        if is_target:
            self.supplier, self.changed = load.supplier, costs_of(before) != costs_of(written)
            self.part.stated.add(PRICE_COLUMNS)
        elif load.supplier == self.supplier:
            self.changed_again |= costs_of(before) != costs_of(written)
        if remains:
            self._apply(load, row, written)

    def convert(self, rate: Decimal, currency: str) -> None:
        for offer in self.result.values():
            offer["currency"] = currency
            for name in ("cost", "promo_cost"):
                if offer[name]:
                    offer[name] = f"{converted(Decimal(offer[name]), rate, currency):.2f}"

    def _apply(self, load: PriceLoad, row: PreviewRow, written: OfferValues) -> None:
        old = self.result.get(load.supplier, {})
        stock = stock_after(old.get("stock"), _said("stock", load, row, written))
        if row.status == PreviewRow.Status.HELD:
            if old:
                old["stock"] = stock
            return
        sku = _said("sku", load, row, written) or old.get("sku", "")
        own = {"stock": stock, "sku": sku, "currency": load.currency}
        self.result[load.supplier] = written | own
        price, record = self._price(load, row), self.part.result
        if price and _is_news(price, record, date.fromisoformat(written["seen_on"])):
            record |= DatedPrice(None, None, "supplier").columns()
            record |= {"price": f"{price:.2f}", "price_date": load.day.isoformat()}

    def _price(self, load: PriceLoad, row: PreviewRow) -> Decimal | None:
        if "price" not in row.data and self.part.actual["price"] != row.data["old_price"]:
            # Someone set the price between the preview and the load, which left it alone.
            return None
        offers = {
            key: Offer(
                supplier=load.suppliers.get(key) or Supplier(),
                cost=Decimal(offer["cost"]),
                stock=offer["stock"],
            )
            for key, offer in self.result.items()
            if key == load.supplier or (key in self.now and offer["currency"] == load.currency)
        }
        new = offers.pop(load.supplier)
        price, setter = selling_price(new, list(offers.values()), load.currency)
        if setter is not new or (row.reason and price):
            return price
        # The row set the price alone then too, so its own record is better than the rule on file.
        if "price" in row.data:
            return Decimal(row.data["price"])
        return price if price == Decimal(row.data["old_price"] or 0) else None


def _said(role: str, load: PriceLoad, row: PreviewRow, written: OfferValues) -> Any:
    """The rows that 0.1.0 stored do not tell a cell's value from one that was carried over."""
    return row.data.get(role, written[role] if role in load.roles else None)


def _is_news(price: Decimal, record: Record, day: date) -> bool:
    dated = date.fromisoformat(record["price_date"]) if record["price_date"] else None
    return f"{price:.2f}" != record["price"] or needs_new_date(dated, record["price_basis"], day)
