"""The customer's link. All that it shows comes from the frozen document."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from planner.accounts.limits import limited
from planner.quotes import services
from planner.quotes.exports.display_text import document_text
from planner.quotes.exports.logo import data_address, logo_address
from planner.quotes.fields import PlainTextField
from planner.quotes.issuing import acceptance, links
from planner.quotes.models import Quote, QuoteStatus
from planner.quotes.schema.document import QuoteDocument
from planner.quotes.schema.limits import REASON_LENGTH
from planner.quotes.views.downloads import quote_download


class AnswerForm(forms.Form):
    def __init__(self, data: Any, text: dict[str, Any]) -> None:
        super().__init__(data)
        choices = [(o["id"], f"{o['name']}, {o['units']}: {o['total']}") for o in text["options"]]
        self.fields = {
            "option": forms.ChoiceField(
                label=_("Option"),
                choices=choices,
                widget=forms.RadioSelect,
                initial=choices[0][0] if len(choices) == 1 else None,
                required=not (data and "decline" in data),
            ),
            "name": PlainTextField(label=_("Name of the person who decides"), required=True),
            "note": PlainTextField(label=_("Order number or remark"), max_length=REASON_LENGTH),
        }

    def answer(self, quote: Quote) -> bool:
        if not self.is_valid():
            return False
        given = {key: self.cleaned_data[key] for key in ("name", "note")}
        today = services.seller_today()
        try:
            if "decline" in self.data:
                acceptance.decline_quote(quote=quote, today=today, **given)
            else:
                option_id = self.cleaned_data["option"]
                acceptance.accept_quote(quote=quote, option_id=option_id, today=today, **given)
        except ValidationError as error:
            self.add_error(None, error)
        return not self.errors


def document_context(document: QuoteDocument) -> dict[str, Any]:
    """What `quotes/document/quote.html` shows."""
    text = document_text(document)
    for system in filter(None, (option["system"] for option in text["options"])):
        system["drawing"] = data_address("image/svg+xml", system["drawing"].encode())
    return {"text": text, "logo": logo_address(document.logo), "language": document.language}


@login_not_required
@limited("compute")
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, key: str) -> HttpResponse:
    quote, today = get_object_or_404(Quote, link_key=key), services.seller_today()
    document = links.linked_document(quote)
    shown = document_context(document)
    form = AnswerForm(request.POST if request.method == "POST" else None, shown["text"])
    if form.answer(quote):
        if note := form.cleaned_data["note"]:
            messages.success(request, _("Recorded with your answer: %s") % note)
        return redirect("quotes:link", key)
    newest = links.newer_revision(quote)
    context = {
        "key": key,
        "form": form,
        "closed": acceptance.closed_reason(quote, today),
        "accepted": quote.state == QuoteStatus.ACCEPTED
        and document.option_name(quote.accepted_option),
        "answered_by": quote.answered_by,
        "newest_key": newest.link_key if newest else "",
    }
    return render(request, "quotes/customer_link.html", shown | context)


@login_not_required
@limited("compute")
@require_safe
def download(request: HttpRequest, key: str, format: str) -> HttpResponse:
    return quote_download(get_object_or_404(Quote, link_key=key), format, by_link=True)
