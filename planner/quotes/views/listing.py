"""The list of quotes, and the ways to start one."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from planner.accounts.roles import SignedInRequest, sales_required
from planner.builds.access import readable_build_or_404
from planner.builds.services import keep
from planner.common.locales import format_money
from planner.common.paging import uncounted_page_of
from planner.quotes import services
from planner.quotes.drafts import storage
from planner.quotes.models import Company, Customer, OpenBuild, Quote, QuoteStatus
from planner.quotes.search import find_quotes

TONES = {
    QuoteStatus.ISSUED: "note",
    QuoteStatus.ACCEPTED: "success",
    QuoteStatus.DECLINED: "error",
    QuoteStatus.EXPIRED: "warning",
    QuoteStatus.WITHDRAWN: "warning",
}


def quote_rows(quotes: Iterable[Quote], today: date) -> list[dict[str, Any]]:
    return [
        {
            "quote": quote,
            "status": (status := quote.status_on(today)),
            "tone": TONES.get(status, ""),
            "value": _value(quote),
        }
        for quote in storage.fill_totals(quotes, today=today)
    ]


def _value(quote: Quote) -> str:
    """The accepted option's total, or else the span of the options'."""
    totals = sorted(
        Decimal(total)
        for option, total in quote.totals.items()
        if total is not None and quote.accepted_option in ("", option)
    )
    if not totals:
        return ""
    lowest, highest = (format_money(total, quote.currency) for total in (totals[0], totals[-1]))
    return lowest if lowest == highest else f"{lowest} – {highest}"


@sales_required
@require_safe
def index(request: SignedInRequest) -> HttpResponse:
    company = Company.current()
    today, asked = company.today(), request.GET.get("status", "")
    status = asked if asked in QuoteStatus.values else ""
    found = find_quotes(today=today, status=status, search=request.GET.get("q", ""))
    page = uncounted_page_of(request, found)
    context = {
        "page": page,
        "rows": quote_rows(page, today),
        "status": status,
        "statuses": QuoteStatus.choices,
        "company": company,
    }
    return render(request, "quotes/index.html", context)


@sales_required
@require_POST
def new(request: SignedInRequest, customer: int | None = None) -> HttpResponse:
    known = None if customer is None else get_object_or_404(Customer, pk=customer)
    today = services.seller_today()
    return redirect(services.create_quote(user=request.user, today=today, customer=known))


@sales_required
@require_POST
def create(request: SignedInRequest, key: str) -> HttpResponse:
    """A draft from a build; or the draft that the build is already in."""
    build = readable_build_or_404(request, key)
    if open_build := OpenBuild.objects.filter(build=build).first():
        return redirect(open_build.quote)
    keep(build)
    try:
        quote = services.create_quote(
            documents=[("", build.document)],
            user=request.user,
            today=services.seller_today(),
            title=build.name,
        )
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(build)
    return redirect(quote)


@sales_required
@require_safe
def builder_notice(request: SignedInRequest, key: str) -> HttpResponse:
    """For the builder's page: the way back to the draft that this build belongs to."""
    open_build = OpenBuild.objects.filter(build__key=key).first()
    context: dict[str, Any] = {"open_build": open_build}
    if open_build:
        context["option"] = storage.stored_draft(open_build.quote).option_of(open_build.system).id
    return render(request, "quotes/builder_notice.html", context)
