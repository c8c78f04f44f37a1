"""The answer to an issued quote, as the customer gives it or sales record it."""

from dataclasses import replace
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _

from planner.common.locales import format_money
from planner.quotes import services
from planner.quotes.exports.option_text import optional_name, order_summary, total_text
from planner.quotes.fields import PlainTextField
from planner.quotes.issuing import acceptance
from planner.quotes.models import Quote, QuoteStatus
from planner.quotes.orders.accepted import as_accepted
from planner.quotes.pricing.options import with_chosen
from planner.quotes.schema.document import DocumentOption, QuoteDocument
from planner.quotes.schema.limits import REASON_LENGTH
from planner.quotes.views.confirmation import confirmation_page, is_confirmed


class AnswerForm(forms.Form):
    """A tick is `lines-OPTION=NUMBER`. With `update`, the ticks are only priced."""

    def __init__(self, data: QueryDict | None, quote: Quote, issued: QuoteDocument) -> None:
        self.sent = data or QueryDict()
        if "update" in self.sent:
            super().__init__(initial=self.sent.dict())
        else:
            super().__init__(data)
        self.quote, self.issued, self.brought_news = quote, issued, False
        self.fields = {
            "option": forms.ChoiceField(
                choices=[(option.id, option.name) for option in issued.options],
                required="decline" not in self.sent,
                error_messages=dict.fromkeys(
                    ("required", "invalid_choice"), _("Choose one of the options.")
                ),
            ),
            "name": PlainTextField(label=_("Name of the person who decides"), required=True),
            "order_number": PlainTextField(label=_("Order number")),
            "note": PlainTextField(label=_("Remark"), max_length=REASON_LENGTH),
        }

    @property
    def document(self) -> QuoteDocument:
        """With the optional lines that were accepted, or else those that are ticked."""
        if self.quote.state != QuoteStatus.ISSUED:
            return as_accepted(self.quote, self.issued)
        options = (
            with_chosen(option, self._ticks(option.id), self.issued.currency)
            for option in self.issued.options
        )
        return replace(self.issued, options=tuple(options))

    @property
    def ordered(self) -> str:
        option = self.document.option(self.quote.accepted_option)
        return order_summary(option, self.issued.currency) if option else ""

    @property
    def offers(self) -> list[dict[str, Any]]:
        return list(map(self._offer, self.document.options))

    def question_before_declining(self, request: HttpRequest, *, back: str) -> HttpResponse | None:
        is_open = self.quote.state == QuoteStatus.ISSUED
        if is_confirmed(request) or not (is_open and "decline" in self.sent and self.is_valid()):
            return None
        return confirmation_page(
            request,
            question=_("Decline %s?") % self.quote,
            effect=_("The quote can then no longer be accepted."),
            button=_("Decline the quote"),
            back=back,
            carried={"decline": "", **{key: self.cleaned_data[key] for key in ("name", "note")}},
        )

    def answer(self) -> bool:
        """Record it, or else give the form its errors."""
        if not self.is_valid():
            return False
        typed = self.cleaned_data
        given = {"name": typed["name"], "note": typed["note"], "today": services.seller_today()}
        try:
            if "decline" in self.sent:
                self.brought_news = acceptance.decline_quote(quote=self.quote, **given)
            else:
                self.brought_news = acceptance.accept_quote(
                    quote=self.quote,
                    option_id=typed["option"],
                    lines=self._ticks(typed["option"]),
                    order_number=typed["order_number"],
                    **given,
                )
        except ValidationError as error:
            self.add_error(None, error)
        return not self.errors

    def _ticks(self, option_id: str) -> list[str]:
        return self.sent.getlist(f"lines-{option_id}")

    def _offer(self, option: DocumentOption) -> dict[str, Any]:
        currency = self.issued.currency
        return {
            "id": option.id,
            "name": option.name,
            "selected": len(self.issued.options) == 1 or self.sent.get("option") == option.id,
            "total": total_text(option, currency),
            "lines": [
                {
                    "row": row,
                    "name": optional_name(option, row),
                    "amount": format_money(row.net, currency) if row.net is not None else "",
                }
                for row in option.optional_rows
            ],
        }
