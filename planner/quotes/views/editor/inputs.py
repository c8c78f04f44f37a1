"""The inputs of the editor that have a stored value: how each is read, and where it goes."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.common.fields import CurrencyField, DateField
from planner.quotes import fields
from planner.quotes.drafts import edits
from planner.quotes.issuing.customer_identity import other_customer_message
from planner.quotes.models import PAPERS, Customer, Quote
from planner.quotes.pricing.options import price_option
from planner.quotes.schema.details import DETAIL_FIELDS
from planner.quotes.schema.draft import Draft, DraftLine, DraftOption
from planner.quotes.schema.limits import TEXT_LENGTH

RECENT_CUSTOMERS = 300


@dataclass(frozen=True)
class StoredInput:
    field: forms.Field
    value: Any
    put: Callable[[Draft, Any], Draft]

    @property
    def text(self) -> str:
        prepared = self.field.prepare_value(self.value)
        return "" if prepared is None else str(prepared)

    @property
    def digest(self) -> str:
        """Names the value that a choice in a clash overrules, in case it changes once more."""
        return hashlib.sha256(self.text.encode()).hexdigest()[:12]

    @property
    def choices(self) -> list[tuple[str, str]]:
        return [(str(key), label) for key, label in getattr(self.field, "choices", ())]

    def reads_as_value(self, text: str) -> bool:
        try:
            return text == self.text or self.field.clean(text) == self.value
        except ValidationError:
            return False


def stored_inputs(quote: Quote, draft: Draft, shown: str) -> dict[str, StoredInput]:
    """By input name: the quote's fields, each option's, and the lines of the option `shown`."""
    inputs = dict(_quote_inputs(quote, draft))
    for option in draft.options:
        inputs |= _option_inputs(option, draft.currency)
        for line in option.lines if option.id == shown else ():
            inputs |= _line_inputs(option, line, draft.currency)
    return inputs


def refuse_large_discount(draft: Draft, option_id: str, owner_id: str) -> None:
    if refusal := price_option(draft, draft.option(option_id)).refusals.get(owner_id):
        raise ValidationError(refusal)


def _customer_field(quote: Quote, current: int | None) -> forms.Field:
    field = forms.TypedChoiceField(
        label=_("Customer"), coerce=int, empty_value=None, required=False
    )
    rows = Customer.objects.values_list("pk", "name", "contact")
    offered = set(rows.filter(pk=current or 0))
    if previous := quote.previous:
        offered.update(rows.filter(pk=previous.customer_id or 0))
        # Django fills in a template, where a name's own per cent sign would be a placeholder.
        refusal = other_customer_message(previous.customer_name).replace("%", "%%")
        field.error_messages["invalid_choice"] = refusal
    else:
        offered.update(rows.filter(archived=False).order_by("-pk")[:RECENT_CUSTOMERS])
    customers = sorted(offered, key=lambda row: (row[1].casefold(), row[0]))
    choices = [(pk, f"{name} ({contact})" if contact else name) for pk, name, contact in customers]
    # A revision stays with its customer, so it cannot go back to having none.
    field.choices = choices if previous and current else [("", _("Not chosen")), *choices]
    return field


def _quote_inputs(quote: Quote, draft: Draft) -> Iterator[tuple[str, StoredInput]]:
    rate_help = _("What one %s buys.") % draft.catalog_currency
    quote_fields: dict[str, forms.Field] = {
        "customer_id": _customer_field(quote, draft.customer_id),
        "taxes": fields.TaxesField(label=_("Tax"), help_text=_("VAT 21, or GST 5 + QST 9.975")),
        "currency": CurrencyField(label=_("Currency")),
        "exchange_rate": fields.exchange_rate_field(label=_("Exchange rate"), help_text=rate_help),
        "valid_until": DateField(
            label=_("Valid until"), required=False, help_text=_("Empty: the usual period.")
        ),
        "itemised": forms.TypedChoiceField(
            label=_("Prices shown"),
            choices=[(True, _("For each part")), (False, _("One system price"))],
            coerce=lambda text: text == "True",
        ),
        "paper": forms.ChoiceField(label=_("Paper"), choices=PAPERS),
        **DETAIL_FIELDS,
    }

    def put(name: str, draft: Draft, value: Any) -> Draft:
        if name == "currency":
            return edits.with_currency(draft, value)
        return replace(draft, **{name: value})

    for name, field in quote_fields.items():
        yield name, StoredInput(field, getattr(draft, name), partial(put, name))


def _option_inputs(option: DraftOption, currency: str) -> Iterator[tuple[str, StoredInput]]:
    def put(name: str, draft: Draft, value: Any) -> Draft:
        draft = draft.with_option(replace(draft.option(option.id), **{name: value}))
        if name == "discount":
            refuse_large_discount(draft, option.id, option.id)
        return draft

    for name, field in (
        ("name", fields.PlainTextField(label=_("Name"), required=True)),
        ("units", fields.units_field(label=_("Units"))),
        ("discount", fields.DiscountField(label=_("Discount"), currency=currency)),
    ):
        yield f"{option.id}-{name}", StoredInput(field, getattr(option, name), partial(put, name))


def _line_inputs(
    option: DraftOption, line: DraftLine, currency: str
) -> Iterator[tuple[str, StoredInput]]:
    def put(name: str, draft: Draft, value: Any) -> Draft:
        current = draft.option(option.id)
        if name == "cost":
            return edits.with_cost(draft, next(n for n in current.lines if n.id == line.id), value)
        changes = {name: value, "typed_in": ""} if name == "price" else {name: value}
        lines = tuple(replace(n, **changes) if n.id == line.id else n for n in current.lines)
        draft = draft.with_option(replace(current, lines=lines))
        if name == "discount":
            refuse_large_discount(draft, option.id, line.id)
        return draft

    line_fields: dict[str, forms.Field] = {
        "price": fields.amount_field(label=_("Unit price"), currency=currency, signed=True),
        "discount": fields.DiscountField(label=_("Discount"), currency=currency),
        "taxes": fields.TaxesField(label=_("Tax"), empty=None),
        "cost": fields.amount_field(label=_("Unit cost"), currency=currency),
    }
    if not line.part:
        line_fields["quantity"] = fields.quantity_field(label=_("Quantity"))
        line_fields["description"] = fields.PlainTextField(
            label=_("Description"), required=True, max_length=TEXT_LENGTH, widget=forms.Textarea
        )
    for name, field in line_fields.items():
        stored = StoredInput(field, getattr(line, name), partial(put, name))
        yield f"{option.id}-{line.id}-{name}", stored
