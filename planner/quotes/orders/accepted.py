"""An accepted quote as an order: the option and the optional lines that the customer chose."""

from dataclasses import replace

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from pydantic import TypeAdapter

from planner.quotes.drafts import storage
from planner.quotes.models import Company, Quote, QuoteStatus
from planner.quotes.pricing.money import Totals
from planner.quotes.pricing.options import ordered_lines, with_chosen
from planner.quotes.schema.document import Acceptance, DocumentOption, QuoteDocument
from planner.quotes.schema.draft import Draft

TOTALS_JSON = TypeAdapter(Totals)


class NotAnOrder(ValidationError):
    def __init__(self) -> None:
        super().__init__(_("Only an accepted quote is an order."))


def as_accepted(quote: Quote, document: QuoteDocument) -> QuoteDocument:
    """With any optional lines that were accepted, at the totals that were frozen then."""
    if not quote.accepted_lines:
        return document
    totals = TOTALS_JSON.validate_python(quote.accepted_totals)
    options = (
        with_chosen(option, quote.accepted_lines, document.currency, totals)
        if option.id == quote.accepted_option
        else option
        for option in document.options
    )
    return replace(document, options=tuple(options))


def accepted_option(quote: Quote) -> DocumentOption:
    if quote.state != QuoteStatus.ACCEPTED:
        raise NotAnOrder
    options = as_accepted(quote, storage.issued_document(quote.pk)).options
    return next(option for option in options if option.id == quote.accepted_option)


def order_confirmation(quote: Quote) -> QuoteDocument:
    """Only what was ordered. The quote keeps the site sheet and the compliance table."""
    option = accepted_option(quote)
    systems = (
        replace(system, rows=tuple(row for row in system.rows if row.counts), compliance=())
        for system in option.systems
    )
    rows = tuple(row for row in option.rows if row.counts)
    ordered = replace(option, systems=tuple(systems), rows=rows, compliance=())
    if option.site and not _has_optional_equipment(quote, option):
        checks = tuple(check for check in option.site.checks if not check.of_optional_lines)
        ordered = replace(ordered, site=replace(option.site, checks=checks))
    document = storage.issued_document(quote.pk)
    return replace(
        document,
        options=(ordered,),
        # These reasons may have been given for another option, or for a line that was left.
        override_reason=document.override_reason if ordered.needs_override else "",
        zero_rate_reason=document.zero_rate_reason if ordered.has_zero_rate else "",
        changes=(),
        note="",
        acceptance=Acceptance(
            name=quote.answered_by,
            dated=Company.current().today(quote.answered_at),
            order_number=quote.order_number,
        ),
    )


def _has_optional_equipment(quote: Quote, option: DocumentOption) -> bool:
    lines = ordered_lines(storage.stored_draft(quote).option(option.id), option)
    return any(line.optional and line.equipment for _group, line in lines)


def with_accepted_lines(quote: Quote, draft: Draft) -> Draft:
    """A revision of an order starts with the lines that were ordered, no longer as optional."""
    if not (quote.state == QuoteStatus.ACCEPTED and quote.accepted_lines):
        return draft
    option = accepted_option(quote)
    for group, line in ordered_lines(draft.option(option.id), option):
        if line.optional:
            included = replace(line, optional=False)
            draft = draft.with_group(draft.group(group.id).with_line(included))
    return draft
