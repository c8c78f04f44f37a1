"""What quotes tell the catalog about its parts, and how they follow its currency."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from planner.builds.catalog_hooks.edit_impact import Subject, Uses
from planner.builds.services import slugs_in
from planner.quotes.drafts.storage import current_draft
from planner.quotes.models import Conversion, Quote, QuotedPart, QuoteRequest, QuoteStatus, Service
from planner.quotes.pricing.money import times


def draft_quotes(slug: str, limit: int) -> Uses:
    """Editors may not be sales, so a draft goes by its number and an option by its place."""
    saved = QuotedPart.objects.filter(slug=slug).values("quote")
    drafts = Quote.objects.filter(state=QuoteStatus.DRAFT).filter(
        Q(pk__in=saved) | Q(open_builds__build__part_uses__slug=slug)
    )
    drafts = drafts.distinct().order_by("-pk")
    subjects: list[Subject] = []
    unread = 0
    for read, quote in enumerate(drafts[:limit], 1):
        subjects += [
            Subject(_("%(quote)s, option %(n)d") % {"quote": quote, "n": n}, system.build)
            for n, option in enumerate(current_draft(quote).options, 1)
            for system in option.systems
            if system.build and slug in slugs_in(system.build)
        ]
        if len(subjects) >= limit or read == limit:
            unread = drafts.count() - read
            break
    return Uses(_("Draft quotes"), len(subjects) + unread, subjects[:limit])


def quoted_parts(*, slugs: Iterable[str], **signal: Any) -> set[str]:
    return set(QuotedPart.objects.values_list("slug", flat=True).distinct()) & set(slugs)


def record_conversion(*, old: str, new: str, rate: Decimal, **signal: Any) -> None:
    Conversion.objects.update_or_create(old=old, defaults={"new": new, "rate": f"{rate:f}"})


def convert_services(*, new: str, rate: Decimal, **signal: Any) -> None:
    for service in Service.objects.all():
        service.price = service.price and times(new, service.price, rate)
        service.cost = service.cost and times(new, service.cost, rate)
        service.save(update_fields=["price", "cost"])
    for asked in QuoteRequest.objects.filter(quote=None).only("services"):
        for line in asked.services:
            line["price"] = f"{times(new, Decimal(line['price']), rate):f}"
        if asked.services:
            asked.save(update_fields=["services"])
