"""Changes the catalog's one currency."""

from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog import signals
from catalog.models import CatalogSettings, Part
from catalog.records.prices import PRICE_COLUMNS, DatedPrice, converted
from catalog.services import state
from catalog.services.batch_write import BatchWrite
from catalog.services.editing import price_records
from planner.common.money import currency_codes
from planner.common.text import excerpt

LOWEST_RATE, HIGHEST_RATE = Decimal("0.000001"), Decimal(1_000_000)


def check_change(settings: CatalogSettings, *, old: str, new: str, rate: Decimal) -> None:
    if new not in currency_codes():
        raise ValidationError(_("“%s” is not a currency code.") % excerpt(new))
    if settings.currency != old or new == old:
        raise ValidationError(_("The currency is already %s.") % settings.currency)
    if not all(
        LOWEST_RATE <= figure <= HIGHEST_RATE for figure in (rate, settings.usd_rate * rate)
    ):
        raise ValidationError(_("%s cannot be the exchange rate.") % rate)


def change_currency(*, old: str, new: str, rate: Decimal, user: Any = None) -> int:
    """Convert every price at `rate` units of `new` for one of `old`; gives how many there were.

    Stating `old` keeps a form that is sent twice from converting twice.
    """
    with state.writing() as settings:
        check_change(settings, old=old, new=new, rate=rate)
        priced = Part.objects.exclude(price=None).values_list("slug", *PRICE_COLUMNS)
        prices = {
            slug: DatedPrice(converted(amount, rate, new), *rest) for slug, amount, *rest in priced
        }
        # The history reads the new currency back from this name.
        batch = f"{old} to {new} at {rate.normalize():f}"[:64]
        BatchWrite(
            records=price_records(prices), user=user, batch=batch, action="converted"
        ).commit()
        CatalogSettings.objects.update(currency=new, usd_rate=round(settings.usd_rate * rate, 12))
        signals.currency_changed.send(sender=CatalogSettings, old=old, new=new, rate=rate)
    return len(prices)
