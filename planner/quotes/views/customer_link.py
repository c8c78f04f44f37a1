"""The customer's link. All that it shows comes from the frozen document."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from planner.accounts.limits import limited
from planner.common.hidden_prices import showing_prices
from planner.quotes import services
from planner.quotes.exports.display_text import document_text
from planner.quotes.exports.logo import data_address, logo_address
from planner.quotes.issuing import acceptance, links
from planner.quotes.mail import letters
from planner.quotes.models import Quote, QuoteStatus
from planner.quotes.schema.document import QuoteDocument
from planner.quotes.views.addresses import site_address
from planner.quotes.views.answer_form import AnswerForm
from planner.quotes.views.downloads import confirmation_download, quote_download


def document_context(document: QuoteDocument) -> dict[str, Any]:
    """What `quotes/document/quote.html` shows."""
    text = document_text(document)
    for option in text["options"]:
        option["heads"] = [(key, text["labels"][key]) for key in option["columns"]]
        for row in (*option["rows"], *option["optional"]):
            row["cells"] = [(key, head, row[key]) for key, head in option["heads"]]
        for sheet in option["sheets"]:
            sheet["drawing"] = data_address("image/svg+xml", sheet["drawing"].encode())
    return {"text": text, "logo": logo_address(document.logo), "language": document.language}


@login_not_required
@showing_prices
@limited("compute")
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, key: str) -> HttpResponse:
    quote, today = get_object_or_404(Quote, link_key=key), services.seller_today()
    document = links.linked_document(quote)
    form = AnswerForm(request.POST if request.method == "POST" else None, quote, document)
    if question := form.question_before_declining(request, back=request.path):
        return question
    if form.is_bound and _answered(request, quote, form):
        given = [form.cleaned_data[name] for name in ("order_number", "note")]
        if recorded := "; ".join(filter(None, given)):
            messages.success(request, _("Recorded with your answer: %s") % recorded)
        return redirect("quotes:link", key)
    newest = links.newer_revision(quote)
    context = {
        "key": key,
        "form": form,
        "closed": acceptance.closed_reason(quote, today),
        "accepted": quote.state == QuoteStatus.ACCEPTED
        and document.option_name(quote.accepted_option),
        "answered_by": quote.answered_by,
        "order_number": quote.order_number,
        "newest_key": newest.link_key if newest else "",
    }
    return render(request, "quotes/customer_link.html", document_context(form.document) | context)


@transaction.atomic
def _answered(request: HttpRequest, quote: Quote, form: AnswerForm) -> bool:
    recorded = form.answer()
    if recorded and form.brought_news:
        letters.tell_of_answer(quote=quote, site=site_address(request))
    return recorded


@login_not_required
@showing_prices
@limited("compute")
@require_safe
def download(request: HttpRequest, key: str, format: str) -> HttpResponse:
    return quote_download(get_object_or_404(Quote, link_key=key), format, by_link=True)


@login_not_required
@showing_prices
@limited("compute")
@require_safe
def confirmation(request: HttpRequest, key: str, format: str) -> HttpResponse:
    quote = get_object_or_404(Quote, link_key=key, state=QuoteStatus.ACCEPTED)
    return confirmation_download(quote, format)
