"""Reading and writing drafts. Each write compares and swaps the quote's version."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.services import state
from planner.common.text import search_text
from planner.quotes.drafts import option_builds
from planner.quotes.drafts.catalog_currency import in_catalog_currency
from planner.quotes.drafts.quoted_parts import lock_catalog, record_parts, require_parts
from planner.quotes.fields import TaxesField
from planner.quotes.issuing.customer_identity import Recipient, other_customer_message, recipient_of
from planner.quotes.models import Company, Customer, Issue, LostRevision, Quote, QuoteStatus, Step
from planner.quotes.pricing.options import price_option, with_chosen
from planner.quotes.pricing.priced_draft import PricedDraft
from planner.quotes.schema.document import DOCUMENT_JSON, Party, QuoteDocument
from planner.quotes.schema.draft import DRAFT_JSON, Draft

DRAFT_UNDO_STEPS = 30


class StaleDraft(ValidationError):
    def __init__(self) -> None:
        message = _("This quote has just been changed elsewhere. Look at it again, then retry.")
        super().__init__(message, code="stale")


def blank_draft(company: Company) -> Draft:
    currency = state.current().currency
    return Draft(
        currency=currency,
        catalog_currency=currency,
        taxes=TaxesField().clean(company.taxes),
        lead_time=company.lead_time,
        payment_terms=company.payment_terms,
        terms=company.terms,
        paper=company.paper,
    )


def stored_draft(quote: Quote) -> Draft:
    """The content as last saved; of an issued quote, as it was frozen."""
    step = quote.steps.order_by("-pk").first()
    if step is None:
        raise StaleDraft
    return DRAFT_JSON.validate_python(step.draft)


def draft_in(step: Step) -> Draft:
    return in_catalog_currency(DRAFT_JSON.validate_python(step.draft))


def current_draft(quote: Quote) -> Draft:
    """The content to work on, with each system's stored build, in today's catalog currency."""
    draft = in_catalog_currency(stored_draft(quote))
    builds = dict(quote.open_builds.values_list("system", "build__document"))
    return draft.map_systems(lambda each: replace(each, build=builds.get(each.id, each.build)))


def issued_document(quote_id: int) -> QuoteDocument:
    stored = Issue.objects.values_list("document", flat=True).get(pk=quote_id)
    return DOCUMENT_JSON.validate_python(stored)


def _as_answered(quote_id: int) -> QuoteDocument:
    """A revision of an order is compared with what was ordered."""
    document = issued_document(quote_id)
    option_id, lines = Quote.objects.values_list("accepted_option", "accepted_lines").get(
        pk=quote_id
    )
    options = (
        with_chosen(o, lines if o.id == option_id else (), document.currency)
        for o in document.options
    )
    return replace(document, options=tuple(options))


def price_draft(
    draft: Draft, *, today: date, previous_id: int | None = None, for_customer: bool = True
) -> PricedDraft:
    customer = Customer.objects.filter(pk=draft.customer_id).first() if draft.customer_id else None
    party, belongs_to = customer.party() if customer else Party(), ""
    if previous_id:
        earlier = recipient_of(previous_id)
        if not earlier.is_same_as(Recipient(draft.customer_id, party)):
            belongs_to = earlier.party.name
    previous = _as_answered(previous_id) if previous_id and for_customer else None
    return PricedDraft(
        typed=draft if customer else replace(draft, customer_id=None),
        customer=party,
        company=Company.current(),
        today=today,
        previous=previous,
        lost_revision=LostRevision.of(previous.number) if previous else 0,
        belongs_to=belongs_to,
        for_customer=for_customer,
    )


def priced_draft_of(quote: Quote, *, today: date, for_customer: bool = True) -> PricedDraft:
    draft = current_draft(quote)
    return price_draft(draft, today=today, previous_id=quote.previous_id, for_customer=for_customer)


def store_draft(
    *, draft: Draft, user: User | None, today: date, may_lack_parts: bool = False, **columns: Any
) -> Quote:
    """A new, unnumbered quote; or, given `previous` and its number, the next revision.

    `may_lack_parts` is for builds that were stored earlier. The review names what they lack.
    """
    draft = price_draft(draft, today=today, for_customer=False).draft
    summary = summary_of(draft, columns.get("number", ""))
    with transaction.atomic():
        _lock_catalog_for(draft)
        if not may_lack_parts:
            require_parts(draft)
        quote = Quote.objects.create(author=user, **summary, **columns)
        add_step(quote, draft)
    return quote


def save_draft(*, quote: Quote, draft: Draft, today: date) -> None:
    """Store the next undoable step, or raise StaleDraft if the quote changed since it was read."""
    priced = price_draft(draft, today=today, previous_id=quote.previous_id, for_customer=False)
    draft = priced.draft
    if priced.belongs_to and draft.customer_id != quote.customer_id:
        raise ValidationError(other_customer_message(priced.belongs_to))
    if draft == in_catalog_currency(stored_draft(quote)):
        return
    summary = summary_of(draft, quote.number)
    with transaction.atomic():
        _lock_catalog_for(draft)
        require_parts(draft, quote=quote)
        compare_and_swap(quote, **summary)
        add_step(quote, draft)
        option_builds.store(quote=quote, draft=draft)


def undo(*, quote: Quote, today: date) -> None:
    """Take back the last edit; a run of edits in the builder counts as one."""
    steps = list(quote.steps.order_by("-pk")[:2])
    if len(steps) < 2:
        return
    dropped, restored = steps
    draft = price_draft(draft_in(restored), today=today, for_customer=False).draft
    summary = summary_of(draft, quote.number)
    with transaction.atomic():
        _lock_catalog_for(draft)
        compare_and_swap(quote, **summary)
        dropped.delete()
        record_parts(quote, draft)
        option_builds.store(quote=quote, draft=draft)


@transaction.atomic
def discard(*, quote: Quote) -> None:
    compare_and_swap(quote)
    option_builds.release(open_builds=quote.open_builds.all())
    quote.delete()


def compare_and_swap(quote: Quote, **columns: Any) -> None:
    """Write columns only if the quote is still the draft that was read; this locks its row."""
    lock_catalog()
    columns |= {"version": quote.version + 1, "updated_at": timezone.now()}
    row = Quote.objects.filter(pk=quote.pk, version=quote.version, state=QuoteStatus.DRAFT)
    if not row.update(**columns):
        raise StaleDraft
    for name, value in columns.items():
        setattr(quote, name, value)


def summary_of(draft: Draft, number: str) -> dict[str, Any]:
    """The columns that lists show and search. The draft's lines must match its builds."""
    words = (number, draft.title, draft.reference, *(option.name for option in draft.options))
    return {
        "customer_id": draft.customer_id,
        "title": draft.title,
        "search": search_text(*words),
        "currency": draft.currency,
        "totals": option_totals(draft),
    }


def option_totals(draft: Draft) -> dict[str, str | None]:
    quoted_options = (price_option(draft, option).quoted for option in draft.options)
    return {o.id: f"{o.totals.total:f}" if o.fully_priced else None for o in quoted_options}


def fill_totals(quotes: Iterable[Quote], *, today: date) -> list[Quote]:
    """The quotes, with any totals that an upgrade left open. A migration cannot price a build."""
    quotes = list(quotes)
    for quote in quotes:
        if quote.totals is None:
            priced = priced_draft_of(quote, today=today, for_customer=False)
            quote.totals = option_totals(priced.draft)
            Quote.objects.filter(pk=quote.pk, version=quote.version).update(totals=quote.totals)
    return quotes


def totals_in_order(quote: Quote) -> list[str | None]:
    """In the options' order, which PostgreSQL does not keep among the column's keys."""
    if len(quote.totals) < 2:
        return list(quote.totals.values())
    return [quote.totals.get(option.id) for option in stored_draft(quote).options]


def add_step(quote: Quote, draft: Draft, *, builder_system: str = "") -> None:
    stored = DRAFT_JSON.dump_python(draft, mode="json")
    Step.objects.create(quote=quote, draft=stored, builder_system=builder_system)
    old = quote.steps.order_by("-pk").values_list("pk", flat=True)[DRAFT_UNDO_STEPS + 1 :]
    Step.objects.filter(pk__in=list(old)).delete()
    record_parts(quote, draft)


def _lock_catalog_for(draft: Draft) -> None:
    if lock_catalog() != draft.catalog_currency:
        raise StaleDraft
