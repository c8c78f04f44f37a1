"""One quote, for sales: its editor or its issued page, the review, and what follows an issue."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseBase
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from planner.accounts.roles import SignedInRequest, sales_required
from planner.quotes import services
from planner.quotes.drafts import storage
from planner.quotes.fields import PlainTextField
from planner.quotes.issuing import acceptance, links
from planner.quotes.issuing.issue import issue_quote, unconfirmed_acceptance
from planner.quotes.issuing.review import font_warnings, review
from planner.quotes.models import Company, Issue, Quote, QuoteStatus
from planner.quotes.pricing.options import margin_of
from planner.quotes.schema.document import QuoteDocument
from planner.quotes.schema.draft import Draft
from planner.quotes.schema.limits import REASON_LENGTH
from planner.quotes.views.customer_link import AnswerForm, document_context
from planner.quotes.views.downloads import quote_download
from planner.quotes.views.editor import actions
from planner.quotes.views.editor.page import editor_page
from planner.quotes.views.listing import quote_rows

LOCAL = ("localhost", "127.0.0.1", "[::1]")


def _confirmation(label: Any) -> forms.BooleanField:
    """Shown only when it is needed, and never ticked: what it confirms may have changed."""
    widget = forms.CheckboxInput({"required": True}, check_test=lambda value: False)
    return forms.BooleanField(label=label, required=False, widget=widget)


class IssueForm(forms.Form):
    fingerprint = forms.CharField(widget=forms.HiddenInput)
    confirm_prices = _confirmation(gettext_lazy("I confirm these prices"))
    confirm_accepted = _confirmation(gettext_lazy("Supersede the accepted revision"))
    override_reason = PlainTextField(
        label=gettext_lazy("Reason for quoting it anyway"),
        help_text=gettext_lazy("The quote states this."),
        max_length=REASON_LENGTH,
    )


@sales_required
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SignedInRequest, pk: int) -> HttpResponseBase:
    if request.method == "POST":
        return actions.autosave(request, pk) if request.htmx else actions.save(request, pk)
    quote = get_object_or_404(Quote, pk=pk)
    return editor_page(request, quote) if quote.is_draft else _issued(request, quote)


@sales_required
@require_POST
def answer(request: SignedInRequest, pk: int) -> HttpResponse:
    """Record an answer that came by letter or telephone."""
    quote = get_object_or_404(Quote.objects.exclude(state=QuoteStatus.DRAFT), pk=pk)
    return _issued(request, quote)


def _issued(request: SignedInRequest, quote: Quote) -> HttpResponse:
    today = services.seller_today()
    document = services.document_of(quote, today=today)
    shown = document_context(document)
    form = AnswerForm(request.POST if request.method == "POST" else None, shown["text"])
    if form.answer(quote):
        return redirect(quote)
    path = reverse("quotes:link", args=[quote.link_key])
    context = {
        **quote_rows([quote], today)[0],
        "form": form,
        "zone": Company.current().zone,
        "issue": Issue.objects.values("issued_by", "issued_at").get(pk=quote.pk),
        "link": settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path),
        "link_is_local": not settings.SITE_URL
        and split_domain_port(request.get_host())[0] in LOCAL,
        "accepted": document.option_name(quote.accepted_option),
        "revisions": quote_rows(services.revisions_of(quote), today),
        "follows_other_customer": links.follows_other_customer(quote),
        **_margins(storage.stored_draft(quote), document),
    }
    return render(request, "quotes/issued.html", shown | context)


def _margins(draft: Draft, document: QuoteDocument) -> dict[str, object]:
    """On the document's own nets, so that an issued quote is never priced again."""
    floor = Company.current().margin_floor
    pairs = zip(draft.options, document.options, strict=True)
    margins = [(option.name, margin_of(draft, option, quoted)) for option, quoted in pairs]
    return {
        "margins": [(name, margin, margin.is_under(floor)) for name, margin in margins],
        "floor": floor,
        "currency": draft.currency,
    }


@sales_required
@require_http_methods(["GET", "HEAD", "POST"])
def issue(request: SignedInRequest, pk: int) -> HttpResponse:
    quote, today = get_object_or_404(Quote, pk=pk), services.seller_today()
    if not quote.is_draft:
        return redirect(quote)
    priced = storage.priced_draft_of(quote, today=today)
    found = review(priced)
    form = IssueForm(request.POST if request.method == "POST" else None)
    if form.is_valid() and not found.problems_on_pages:
        try:
            quote = issue_quote(quote=quote, user=request.user, today=today, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error.messages)
        else:
            messages.success(request, _("Issued as %s.") % quote)
            return redirect(quote)
    warnings = [*found.warnings, *font_warnings(priced)]
    if quote.revises_accepted:
        warnings.append(_("The customer has accepted the revision that this one replaces."))
    context = {
        "quote": quote,
        "form": form,
        "review": found,
        "warnings": warnings,
        "acceptance": unconfirmed_acceptance(quote, quote.previous),
        "fingerprint": priced.fingerprint,
        **_margins(priced.draft, priced.document),
    }
    return render(request, "quotes/review.html", document_context(priced.document) | context)


@sales_required
@require_POST
def revise(request: SignedInRequest, pk: int) -> HttpResponse:
    quote = get_object_or_404(Quote, pk=pk)
    revision = services.revise_quote(quote=quote, user=request.user, today=services.seller_today())
    return redirect(revision)


@sales_required
@require_POST
def copy(request: SignedInRequest, pk: int) -> HttpResponse:
    return actions.to_new_copy(request, get_object_or_404(Quote, pk=pk))


@sales_required
@require_POST
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    quote = get_object_or_404(Quote, pk=pk)
    try:
        acceptance.withdraw_quote(quote=quote, user=request.user)
    except acceptance.QuoteClosed as error:
        messages.error(request, " ".join(error.messages))
    return redirect(quote)


@sales_required
@require_POST
def renew_link(request: SignedInRequest, pk: int) -> HttpResponse:
    quote = get_object_or_404(Quote, pk=pk)
    services.renew_link(quote=quote)
    messages.success(request, _("The old link no longer works. Send the customer the new one."))
    return redirect(quote)


@sales_required
@require_safe
def download(request: SignedInRequest, pk: int, format: str) -> HttpResponse:
    return quote_download(get_object_or_404(Quote, pk=pk), format)
