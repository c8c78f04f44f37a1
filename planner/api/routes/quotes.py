from collections.abc import Iterable
from datetime import date
from typing import Any, Literal, cast

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from ninja import Field, Query, Router, Status
from ninja.errors import HttpError

from planner.api.auth import SALES
from planner.api.http import Paging, body_of, refuse_unknown
from planner.api.openapi import file_response, request_schema, response_schema
from planner.quotes import from_file, services
from planner.quotes.drafts import storage
from planner.quotes.exports import FORMATS
from planner.quotes.issuing import acceptance, issue
from planner.quotes.models import Quote, QuoteStatus
from planner.quotes.orders.purchase_files import PURCHASE_FORMATS, PurchaseListSchema
from planner.quotes.orders.purchase_list import purchase_list_of
from planner.quotes.schema.quote_file import QuoteFileSchema
from planner.quotes.schema.responses import (
    ListedQuoteSchema,
    PricedQuoteSchema,
    QuotePageSchema,
    ReviewSchema,
    StoredQuoteSchema,
)
from planner.quotes.search import find_quotes
from planner.quotes.views.downloads import (
    confirmation_download,
    pack_download,
    purchase_list_download,
    quote_download,
)

router = Router(auth=SALES, tags=["quotes"])
QUOTE_EXAMPLE = {
    "customer": {"name": "Example Lab"},
    "tax": "21",
    "options": [
        {
            "name": "Service",
            "units": 3,
            "discount": "5%",
            "lines": [{"description": "Assembly and burn-in", "unit_price": "450.00"}],
        }
    ],
}
QUOTE_REQUEST = request_schema(QuoteFileSchema, QUOTE_EXAMPLE)


class QuoteSearch(Paging):
    status: QuoteStatus | None = None
    q: str = Field("", description="Words in a number, the title, an option or the customer.")


def _stored(quote: Quote, today: date) -> StoredQuoteSchema:
    return StoredQuoteSchema.of_quote(quote, services.document_of(quote, today=today), today)


def _draft(id: int) -> Quote:
    quote = get_object_or_404(Quote, pk=id)
    if not quote.is_draft:
        raise HttpError(409, _("This quote has been issued. Revise it to get a draft."))
    return quote


@router.get("", response=response_schema(QuotePageSchema))
def list_quotes(request: HttpRequest, search: Query[QuoteSearch]) -> dict[str, Any]:
    """Newest first. `totals` has one figure for each option, in their order."""
    refuse_unknown(request.GET, QuoteSearch.model_fields)
    today = services.seller_today()
    found = find_quotes(today=today, status=search.status or "", search=search.q)

    def listed(rows: Iterable[Quote]) -> list[ListedQuoteSchema]:
        quotes = storage.fill_totals(rows, today=today)
        return [ListedQuoteSchema.of(each, storage.totals_in_order(each), today) for each in quotes]

    return search.of(found, listed)


@router.post("", response=response_schema(StoredQuoteSchema, 201), openapi_extra=QUOTE_REQUEST)
def create_quote(request: HttpRequest) -> Status[StoredQuoteSchema]:
    """Store a quote file as a draft. Its builds are given inline."""
    today = services.seller_today()
    priced = from_file.read_quote(body_of(request), today=today)
    quote = from_file.store_quote_file(priced=priced, user=cast(User, request.user))
    return Status(201, _stored(quote, today))


@router.post("/price", response=response_schema(PricedQuoteSchema), openapi_extra=QUOTE_REQUEST)
def price_quote(request: HttpRequest) -> PricedQuoteSchema:
    """Price a quote file without storing it, as `rigplan quote --json` does."""
    priced = from_file.read_quote(body_of(request), today=services.seller_today())
    return PricedQuoteSchema.of(priced.document)


@router.get("/{id}", response=response_schema(StoredQuoteSchema))
def get_quote(request: HttpRequest, id: int) -> StoredQuoteSchema:
    return _stored(get_object_or_404(Quote, pk=id), services.seller_today())


@router.put("/{id}", response=response_schema(StoredQuoteSchema), openapi_extra=QUOTE_REQUEST)
def replace_draft(request: HttpRequest, id: int, version: int) -> StoredQuoteSchema:
    """`version` is the one that was read. An option that keeps its name keeps its parts' prices."""
    quote, today = _draft(id), services.seller_today()
    priced = from_file.read_quote(body_of(request), today=today)
    from_file.replace_with_file(quote=quote, priced=priced, version=version)
    return _stored(quote, today)


@router.delete("/{id}", response=response_schema(None, 204))
def discard_draft(request: HttpRequest, id: int) -> HttpResponse:
    storage.discard(quote=_draft(id))
    return HttpResponse(status=204)


@router.get("/{id}/review", response=response_schema(ReviewSchema))
def review_draft(request: HttpRequest, id: int) -> ReviewSchema:
    """What stands in the way of issuing, the warnings, and each option's cost and margin."""
    quote = _draft(id)
    priced = storage.priced_draft_of(quote, today=services.seller_today())
    return ReviewSchema.of(quote, priced)


@router.post("/{id}/issue", response=response_schema(StoredQuoteSchema))
def issue_quote(
    request: HttpRequest,
    id: int,
    confirm_prices: bool = False,
    confirm_accepted: bool = False,
    override_reason: str = "",
) -> StoredQuoteSchema:
    """Take the next number and freeze the quote. Calling again changes nothing.

    The status is 409, with the causes, if the draft cannot be issued as it is.
    `confirm_accepted` supersedes a revision that was accepted after this one began.
    """
    refuse_unknown(request.GET, ("confirm_prices", "confirm_accepted", "override_reason"))
    if request.content_type == "application/json" and request.body.strip(b"{} \r\n"):
        raise ValidationError(_("Give the choices in the address, as in ?confirm_prices=true."))
    today = services.seller_today()
    quote = issue.issue_quote(
        quote=get_object_or_404(Quote, pk=id),
        user=cast(User, request.user),
        today=today,
        confirm_prices=confirm_prices,
        confirm_accepted=confirm_accepted,
        override_reason=override_reason or None,
    )
    return _stored(quote, today)


@router.post("/{id}/revise", response=response_schema(StoredQuoteSchema))
def revise_quote(request: HttpRequest, id: int) -> StoredQuoteSchema:
    """The next revision, as a draft with an id of its own; or the newest, if there is one."""
    quote, today = get_object_or_404(Quote, pk=id), services.seller_today()
    quote = services.revise_quote(quote=quote, user=cast(User, request.user), today=today)
    return _stored(quote, today)


@router.post("/{id}/copy", response=response_schema(StoredQuoteSchema, 201))
def copy_quote(request: HttpRequest, id: int) -> Status[StoredQuoteSchema]:
    """A new draft with the same options and prices, and no customer, number or history."""
    quote, today = get_object_or_404(Quote, pk=id), services.seller_today()
    copy = services.copy_quote(quote=quote, user=cast(User, request.user), today=today)
    return Status(201, _stored(copy, today))


@router.post("/{id}/withdraw", response=response_schema(StoredQuoteSchema))
def withdraw_quote(request: HttpRequest, id: int) -> StoredQuoteSchema:
    """Take back an issued quote that has no answer; for any other, the status is 409."""
    quote = get_object_or_404(Quote, pk=id)
    acceptance.withdraw_quote(quote=quote, user=cast(User, request.user))
    return _stored(quote, services.seller_today())


@router.get(
    "/{id}/export/{format}",
    response=response_schema(None),
    openapi_extra=file_response(*(each.content_type for each in FORMATS.values())),
)
def export_quote(
    request: HttpRequest, id: int, format: Literal["pdf", "xlsx", "csv"]
) -> HttpResponse:
    """The customer's files. An issued quote's PDF is the one that was frozen."""
    return quote_download(get_object_or_404(Quote, pk=id), format)


@router.get(
    "/{id}/confirmation/{format}",
    response=response_schema(None),
    openapi_extra=file_response(*(each.content_type for each in FORMATS.values())),
)
def export_confirmation(
    request: HttpRequest, id: int, format: Literal["pdf", "xlsx", "csv"]
) -> HttpResponse:
    """What the customer ordered. The status is 409 until the quote is accepted."""
    return confirmation_download(get_object_or_404(Quote, pk=id), format)


@router.get("/{id}/purchase-list", response=response_schema(PurchaseListSchema))
def get_purchase_list(request: HttpRequest, id: int) -> PurchaseListSchema:
    """What to buy from whom, at today's costs and stock."""
    quote = get_object_or_404(Quote, pk=id)
    return PurchaseListSchema.of(purchase_list_of(quote, today=services.seller_today()))


@router.get(
    "/{id}/purchase-list/{format}",
    response=response_schema(None),
    openapi_extra=file_response(*(FORMATS[name].content_type for name in PURCHASE_FORMATS)),
)
def export_purchase_list(
    request: HttpRequest, id: int, format: Literal["xlsx", "csv"]
) -> HttpResponse:
    return purchase_list_download(get_object_or_404(Quote, pk=id), format)


@router.get(
    "/{id}/handover/{system}",
    response=response_schema(None),
    openapi_extra=file_response("application/zip"),
)
def export_pack(request: HttpRequest, id: int, system: int) -> HttpResponse:
    """The hand-over pack, as it was quoted, of the accepted option's system 1, 2 and so on."""
    return pack_download(get_object_or_404(Quote, pk=id), system)
