"""The price policy: every price has a date and a basis, and goes stale."""

from datetime import date as Date
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from babel.numbers import get_currency_precision
from django.utils.translation import gettext as _

from catalog.forms.base import Record
from planner.common.rounding import round_half_up

STALE_AFTER = timedelta(days=90)
PRICE_COLUMNS = ("price", "price_date", "price_basis", "price_method", "starter_price")


class DatedPrice(NamedTuple):
    amount: Decimal | None
    date: Date | None
    basis: str | None
    method: str = ""
    starter: bool = False

    def columns(self) -> Record:
        return dict(zip(PRICE_COLUMNS, self, strict=True))


NO_PRICE = DatedPrice(None, None, None).columns()


def is_stale(price_date: Date | None, today: Date) -> bool:
    """A price with no date counts as stale."""
    return price_date is None or today - price_date > STALE_AFTER


def date_fault(price_date: Date, today: Date) -> str:
    """Such a price would not go stale. Tomorrow passes, since it is today somewhere."""
    is_future = price_date > today + timedelta(days=1)
    return _("%s is in the future.") % price_date.isoformat() if is_future else ""


def new_date_fault(before: Record | None, after: Record, today: Date) -> str:
    dated = after["price_date"]
    is_new = dated and dated != (before or NO_PRICE)["price_date"]
    return date_fault(Date.fromisoformat(dated), today) if is_new else ""


def converted(amount: Decimal, rate: Decimal, currency: str) -> Decimal:
    """In the smallest unit of `currency` (hundredths at the finest), and never down to zero."""
    places = min(get_currency_precision(currency), 2)
    smallest = Decimal(1).scaleb(-places)
    return max(round_half_up(amount * rate, places), smallest) if amount else amount


def restamped(before: Record | None, after: Record, today: Date) -> Record:
    """`after`, in which a new price does not keep the old one's date, basis and method."""
    old = before or NO_PRICE
    if after["price"] is None:
        return after | NO_PRICE
    if after["price"] == old["price"]:
        is_redated = after["price_date"] != old["price_date"]
        return after | {"starter_price": False} if is_redated else after
    stamped = {**after, "starter_price": after["starter_price"] and before is None}
    if after["price_date"] in (None, old["price_date"]):
        stamped["price_date"] = today.isoformat()
    if after["price_method"] == old["price_method"]:
        if after["price_basis"] in (None, old["price_basis"]):
            stamped["price_basis"] = "typed"
        if stamped["price_basis"] != "estimate":
            stamped["price_method"] = ""
    return stamped
