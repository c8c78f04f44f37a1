"""How offers become a selling price. A preview and an undo both go by this."""

from datetime import date, timedelta
from decimal import Decimal

from catalog.imports.models import Offer
from catalog.records.prices import converted

# A price that a load confirms gets the new date, but not on every load: each is a history entry.
REDATE_AFTER = timedelta(days=30)


def selling_price(new: Offer, rivals: list[Offer], currency: str) -> tuple[Decimal | None, Offer]:
    """From the best offer that has a rule, so that two suppliers' loads do not fight.

    A promotion is left out, or the price would be too low on the day after it.
    """
    if new.supplier.selling_price(new.cost) is None:
        return None, new
    ruled = [offer for offer in (new, *rivals) if offer.supplier.selling_price(offer.cost)]
    best = min(ruled, key=lambda offer: (offer.stock == 0, offer.cost, offer.supplier.name))
    price = best.supplier.selling_price(best.cost) or best.cost
    return round(converted(price, Decimal(1), currency), 2), best


def needs_new_date(dated: date | None, basis: str | None, today: date) -> bool:
    return basis != "supplier" or today - (dated or date.min) > REDATE_AFTER
