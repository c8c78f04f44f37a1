from collections.abc import Iterable
from datetime import date
from typing import Any, Literal, cast

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from ninja import Field, Query, Router
from ninja.errors import HttpError

from planner.api.auth import SALES
from planner.api.http import Paging, body_of, refuse_unknown
from planner.api.openapi import file_response, request_schema, response_schema
from planner.api.shapes import quotes as shapes
from planner.quotes import from_file, services
from planner.quotes.drafts import storage
from planner.quotes.exports import FORMATS
from planner.quotes.exports.json import quote_json
from planner.quotes.issuing import issue
from planner.quotes.issuing.acceptance import withdraw_quote as withdraw
from planner.quotes.issuing.review_json import review_json
from planner.quotes.models import Company, Quote
from planner.quotes.search import find_quotes
from planner.quotes.views.downloads import quote_download

router = Router(auth=SALES, tags=["quotes"])
TAKES_QUOTE = request_schema(shapes.QuoteFile, shapes.QUOTE_EXAMPLE)


class Search(Paging):
    status: shapes.Status | None = None
    q: str = Field("", description="Words in the number, title, an option's name or the customer.")


def _answer(quote: Quote, today: date, status: int = 200) -> JsonResponse:
    document = services.document_of(quote, today=today)
    own = {
        "id": quote.pk,
        "version": quote.version,
        "accepted_option": services.accepted_name(quote, document) or None,
        "answers": _customer_answers(quote),
        "status": quote.status_on(today).value,
        "url": quote.get_absolute_url(),
        "customer_url": quote.link_key and reverse("quotes:link", args=[quote.link_key]),
    }
    return JsonResponse(own | quote_json(document), status=status)


def _customer_answers(quote: Quote) -> list[dict[str, str]]:
    """The answer, then each repeat of it that brought a new order number or remark."""
    if quote.answered_at is None:
        return []
    company = Company.current()
    first = (quote.answered_by, quote.answer_note, quote.answered_at)
    return [
        {"name": name, "note": note, "date": company.today(moment).isoformat()}
        for name, note, moment in (first, *quote.remarks.values_list("name", "note", "made_at"))
    ]


def _draft(id: int) -> Quote:
    quote = get_object_or_404(Quote, pk=id)
    if not quote.is_draft:
        raise HttpError(409, _("This quote has been issued. Revise it to get a draft."))
    return quote


def _listed(quote: Quote, today: date) -> dict[str, Any]:
    return {
        "id": quote.pk,
        "number": quote.number or None,
        "revision": quote.revision,
        "status": quote.status_on(today).value,
        "title": quote.title,
        "customer": quote.customer_name or None,
        "currency": quote.currency,
        "totals": list(quote.totals.values()),
    }


@router.get("", response=response_schema(shapes.Quotes))
def list_quotes(request: HttpRequest, search: Query[Search]) -> JsonResponse:
    """Newest first. `totals` has one figure for each option."""
    refuse_unknown(request.GET, Search.model_fields)
    today = services.seller_today()
    found = find_quotes(today=today, status=search.status or "", search=search.q)

    def listed(rows: Iterable[Quote]) -> list[dict[str, Any]]:
        return [_listed(quote, today) for quote in storage.fill_totals(rows, today=today)]

    return JsonResponse(search.of(found, listed))


@router.post("", response=response_schema(shapes.Quote, 201), openapi_extra=TAKES_QUOTE)
def create_quote(request: HttpRequest) -> JsonResponse:
    """Store a quote file as a draft. Its builds are given inline."""
    today = services.seller_today()
    file = from_file.read_quote(body_of(request), today=today)
    quote = from_file.store_quote_file(file=file, user=cast(User, request.user))
    return _answer(quote, today, 201)


@router.post("/price", response=response_schema(shapes.PricedQuote), openapi_extra=TAKES_QUOTE)
def price_quote(request: HttpRequest) -> JsonResponse:
    """Price a quote file without storing it, as `rigplan quote --json` does."""
    file = from_file.read_quote(body_of(request), today=services.seller_today())
    return JsonResponse(quote_json(file.priced.document))


@router.get("/{id}", response=response_schema(shapes.Quote))
def get_quote(request: HttpRequest, id: int) -> JsonResponse:
    return _answer(get_object_or_404(Quote, pk=id), services.seller_today())


@router.put("/{id}", response=response_schema(shapes.Quote), openapi_extra=TAKES_QUOTE)
def replace_draft(request: HttpRequest, id: int, version: int) -> JsonResponse:
    """`version` is the one that was read. An option that keeps its name keeps its parts' prices."""
    quote, today = _draft(id), services.seller_today()
    file = from_file.read_quote(body_of(request), today=today)
    from_file.replace_with_file(quote=quote, file=file, version=version)
    return _answer(quote, today)


@router.delete("/{id}", response=response_schema(None, 204))
def discard_draft(request: HttpRequest, id: int) -> HttpResponse:
    storage.discard(quote=_draft(id))
    return HttpResponse(status=204)


@router.get("/{id}/review", response=response_schema(shapes.Review))
def review_draft(request: HttpRequest, id: int) -> JsonResponse:
    """What stands in the way of issuing, the warnings, and each option's cost and margin."""
    quote = _draft(id)
    priced = storage.priced_draft_of(quote, today=services.seller_today())
    return JsonResponse(review_json(quote, priced))


@router.post("/{id}/issue", response=response_schema(shapes.Quote))
def issue_quote(
    request: HttpRequest,
    id: int,
    confirm_prices: bool = False,
    confirm_accepted: bool = False,
    override_reason: str = "",
) -> JsonResponse:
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
    return _answer(quote, today)


@router.post("/{id}/revise", response=response_schema(shapes.Quote))
def revise_quote(request: HttpRequest, id: int) -> JsonResponse:
    """The next revision, as a draft with an id of its own; or the newest, if there is one."""
    quote, today = get_object_or_404(Quote, pk=id), services.seller_today()
    if not quote.is_draft:
        quote = services.revise_quote(quote=quote, user=cast(User, request.user), today=today)
    return _answer(quote, today)


@router.post("/{id}/copy", response=response_schema(shapes.Quote, 201))
def copy_quote(request: HttpRequest, id: int) -> JsonResponse:
    """A new draft with the same options and prices, and no customer, number or history."""
    quote, today = get_object_or_404(Quote, pk=id), services.seller_today()
    copy = services.copy_quote(quote=quote, user=cast(User, request.user), today=today)
    return _answer(copy, today, 201)


@router.post("/{id}/withdraw", response=response_schema(shapes.Quote))
def withdraw_quote(request: HttpRequest, id: int) -> JsonResponse:
    """Take back an issued quote that has no answer; for any other, the status is 409."""
    quote = get_object_or_404(Quote, pk=id)
    withdraw(quote=quote, user=cast(User, request.user))
    return _answer(quote, services.seller_today())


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
