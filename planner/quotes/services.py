"""Starting, revising, copying and exporting a quote, for pages, API and command line alike."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet

from planner.builds.buildfile import Document
from planner.builds.models import new_key
from planner.quotes.drafts import edits, storage
from planner.quotes.exports import FORMATS
from planner.quotes.fields import plain_text
from planner.quotes.models import (
    Company,
    Customer,
    Issue,
    LostRevision,
    Mail,
    Quote,
    QuoteRequest,
    QuoteStatus,
)
from planner.quotes.orders.accepted import with_accepted_lines
from planner.quotes.schema.document import QuoteDocument
from planner.quotes.schema.draft import DraftLine
from planner.quotes.schema.limits import NAME_LENGTH


def seller_today() -> date:
    """Today where the seller is: the date that quotes are issued and expire by."""
    return Company.current().today()


def create_quote(
    *,
    documents: Sequence[tuple[str, Document | None]] = (),
    user: User | None,
    today: date,
    customer: Customer | None = None,
    title: str = "",
    units: int = 1,
    lines: tuple[DraftLine, ...] = (),
    may_lack_parts: bool = False,
) -> Quote:
    """A draft with one option for each named build. An empty name becomes Good, Better or Best."""
    draft = storage.blank_draft(Company.current())
    for name, document in documents:
        draft = edits.add_option(draft, document, name)
    draft = draft.map_systems(lambda system: replace(system, units=units, lines=lines))
    draft = replace(draft, title=title[:NAME_LENGTH], customer_id=customer.pk if customer else None)
    return storage.store_draft(draft=draft, user=user, today=today, may_lack_parts=may_lack_parts)


@transaction.atomic
def quote_request(*, request_id: int, user: User, today: date) -> Quote:
    """The draft that answers a visitor's request. Asking twice gives the same one."""
    asked = QuoteRequest.objects.select_for_update().get(pk=request_id)
    if asked.quote is None:
        name = plain_text(str(asked))
        known = Customer.objects.filter(name=name, email__iexact=asked.email, archived=False)
        contact = plain_text(asked.contact) if asked.organisation else ""
        asked.quote = create_quote(
            documents=[("", asked.document)],
            user=user,
            today=today,
            customer=known.first()
            or Customer.objects.create(name=name, email=asked.email, contact=contact),
            title=asked.document.get("name", ""),
            units=asked.units,
            lines=tuple(
                DraftLine(description=line["description"], price=Decimal(line["price"]))
                for line in asked.services
            ),
            may_lack_parts=True,
        )
        asked.save(update_fields=["quote"])
    return asked.quote


def revise_quote(*, quote: Quote, user: User | None, today: date) -> Quote:
    """The next revision, at the issued prices. The old one stands until that is issued."""
    if quote.is_draft:
        return quote
    later = Quote.objects.filter(number=quote.number, revision__gt=quote.revision)
    if newest := later.order_by("-revision").first():
        return newest
    draft = with_accepted_lines(quote, storage.current_draft(quote))
    if draft.valid_until and draft.valid_until < today:
        draft = replace(draft, valid_until=None)
    try:
        return storage.store_draft(
            draft=draft,
            user=user,
            today=today,
            may_lack_parts=True,
            previous=quote,
            number=quote.number,
            revision=max(quote.revision, LostRevision.of(quote.number)) + 1,
            revises_accepted=quote.state == QuoteStatus.ACCEPTED,
        )
    except IntegrityError:
        return Quote.objects.get(previous=quote)


def copy_quote(*, quote: Quote, user: User | None, today: date) -> Quote:
    """A first draft with the same options and prices, and no customer, number or history."""
    draft = replace(
        storage.current_draft(quote),
        customer_id=None,
        reference="",
        ship_to="",
        valid_until=None,
        zero_rate_reason="",
        override_reason="",
    )
    return storage.store_draft(draft=draft, user=user, today=today, may_lack_parts=True)


@transaction.atomic
def renew_link(*, quote: Quote) -> None:
    """Close the customer's link to every revision, and give each a new one."""
    for pk in revisions_of(quote).exclude(state=QuoteStatus.DRAFT).values_list("pk", flat=True):
        Quote.objects.filter(pk=pk).update(link_key=new_key())
        # Sent again, these would carry the old link.
        Mail.objects.filter(quote=pk, for_customer=True, sent_at=None).delete()


def revisions_of(quote: Quote) -> QuerySet[Quote]:
    same = Q(number=quote.number) if quote.number else Q(pk=quote.pk)
    return Quote.objects.filter(same).order_by("revision")


def requests_behind(quote: Quote) -> QuerySet[QuoteRequest]:
    """The visitors' requests that this quote, in any revision, answers."""
    return QuoteRequest.objects.filter(quote__in=revisions_of(quote)).defer("document")


def document_of(quote: Quote, *, today: date) -> QuoteDocument:
    if quote.is_draft:
        return storage.priced_draft_of(quote, today=today).document
    return storage.issued_document(quote.pk)


def export(quote: Quote, format: str, *, today: date) -> bytes:
    """A file in one of `FORMATS`. An issued quote's PDF is the one that was frozen."""
    if format == "pdf" and not quote.is_draft:
        return bytes(Issue.objects.values_list("pdf", flat=True).get(pk=quote.pk))
    return FORMATS[format].render(document_of(quote, today=today))
