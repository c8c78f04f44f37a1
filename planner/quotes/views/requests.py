"""A visitor asks for a quote on their build, and sales pick the request up."""

import json
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from planner.accounts.limits import limited
from planner.accounts.roles import SignedInRequest, sales_required
from planner.builds.access import readable_build_or_404
from planner.builds.page.summaries import summaries
from planner.builds.services import keep
from planner.common.paging import uncounted_page_of
from planner.engine.report import Report
from planner.quotes import services
from planner.quotes.models import Company, QuoteRequest
from planner.quotes.pricing.data_sheet import verdict_summary
from planner.quotes.requesting import RequestForm


@limited("create", methods=("POST",))
@require_http_methods(["GET", "HEAD", "POST"])
def ask(request: HttpRequest, key: str) -> HttpResponse:
    build = readable_build_or_404(request, key)
    form = RequestForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "quotes/request_form.html", {"build": build, "form": form})
    form.send(request, build.document)
    keep(build)
    return redirect(build)


@sales_required
@require_safe
def index(request: SignedInRequest) -> HttpResponse:
    dismissed = "dismissed" in request.GET
    waiting = QuoteRequest.objects.filter(quote=None, dismissed=dismissed).order_by("-pk")
    page = uncounted_page_of(request, waiting)
    found = summaries([asked.document for asked in page], _summary)
    rows = list(map(_row, page, found))
    context = {"page": page, "rows": rows, "dismissed": dismissed, "zone": Company.current().zone}
    return render(request, "quotes/requests.html", context)


def _summary(report: Report) -> dict[str, Any]:
    parts = [(f"{line.count} × {line.part.full_name}", line.owned) for line in report.bom]
    return {"tone": report.verdict.value, "verdict": verdict_summary(report), "parts": parts}


def _row(asked: QuoteRequest, summary: dict[str, Any] | ValidationError | None) -> dict[str, Any]:
    row = {"asked": asked, "document": json.dumps(asked.document)}
    if summary is None:
        later = _("Not checked yet. Reload this page, or open a copy of the build.")
        return row | {"tone": "unknown", "verdict": later}
    if isinstance(summary, ValidationError):
        return row | {"tone": "error", "verdict": " ".join(summary.messages)}
    return row | summary


@sales_required
@require_POST
def answer(request: SignedInRequest, pk: int) -> HttpResponse:
    get_object_or_404(QuoteRequest, pk=pk)
    if "dismiss" in request.POST:
        QuoteRequest.objects.filter(pk=pk).update(dismissed=True)
        return redirect("quotes:requests")
    today = services.seller_today()
    return redirect(services.quote_request(request_id=pk, user=request.user, today=today))
