"""The inputs of the editor that have a stored value: how each is read, and where it goes."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.utils.translation import gettext as _

from planner.common.fields import CurrencyField, DateField
from planner.quotes import fields
from planner.quotes.drafts import edits
from planner.quotes.issuing.customer_identity import other_customer_message
from planner.quotes.models import PAPERS, Customer, Quote
from planner.quotes.pricing.options import price_option
from planner.quotes.schema.details import DETAIL_FIELDS
from planner.quotes.schema.draft import Draft, DraftLine, DraftOption, DraftSystem, LineGroup
from planner.quotes.schema.equipment import EQUIPMENT_FIELDS, Equipment, weight_field
from planner.quotes.schema.limits import MAX_EDITED_EQUIPMENT, REASON_LENGTH, TEXT_LENGTH
from planner.quotes.schema.requirements import Requirement

RECENT_CUSTOMERS = 300
# A browser's date field passes through the years 2, 20 and 202 as 2027 is typed.
_EARLIEST_DAY = date(2000, 1, 1)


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
    """By input name: the fields of the quote, its options and systems, and the option `shown`."""
    inputs = dict(_quote_inputs(quote, draft))
    for option in draft.options:
        inputs |= _option_inputs(option, draft.currency)
        for system in option.systems:
            inputs |= _system_inputs(system)
        for group in option.groups if option.id == shown else ():
            for line in group.lines:
                inputs |= _line_inputs(group, line, draft.currency)
            for requirement in group.requirements:
                inputs |= _answer_inputs(group, requirement)
        if option.id == shown:
            typed = [(g, n) for g in option.groups for n in g.lines if n.equipment and not n.part]
            for group, line in typed[:MAX_EDITED_EQUIPMENT]:
                inputs |= _equipment_inputs(group, line)
    return inputs


def refuse_large_discount(draft: Draft, group_id: str, line_id: str = "") -> None:
    refusals = price_option(draft, draft.option_of(group_id)).refusals
    if refusal := refusals.get((group_id, line_id)):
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
            label=_("Valid until"),
            required=False,
            help_text=_("Empty: the usual period."),
            validators=[MinValueValidator(_EARLIEST_DAY, _("Give the year with four digits."))],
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


def _group_inputs(
    group: LineGroup, group_fields: dict[str, forms.Field]
) -> Iterator[tuple[str, StoredInput]]:
    def put(name: str, draft: Draft, value: Any) -> Draft:
        changes = {name: value, "discount_in": ""} if name == "discount" else {name: value}
        draft = draft.with_group(replace(draft.group(group.id), **changes))
        if name == "discount":
            refuse_large_discount(draft, group.id)
        return draft

    for name, field in group_fields.items():
        yield f"{group.id}-{name}", StoredInput(field, getattr(group, name), partial(put, name))


def _option_inputs(option: DraftOption, currency: str) -> Iterator[tuple[str, StoredInput]]:
    option_fields: dict[str, forms.Field] = {
        "name": fields.PlainTextField(label=_("Name"), required=True),
        "discount": fields.DiscountField(label=_("Discount"), currency=currency),
    }
    return _group_inputs(option, option_fields)


def _system_inputs(system: DraftSystem) -> Iterator[tuple[str, StoredInput]]:
    system_fields: dict[str, forms.Field] = {
        "name": fields.PlainTextField(label=_("System")),
        "units": fields.units_field(label=_("Units")),
        "weight_kg": weight_field(_("Weight (kg)")),
    }
    return _group_inputs(system, system_fields)


def _answer_inputs(group: LineGroup, asked: Requirement) -> Iterator[tuple[str, StoredInput]]:
    def put(name: str, draft: Draft, value: Any) -> Draft:
        current = draft.group(group.id)
        answered = (
            replace(each, **{name: value}) if each.id == asked.id else each
            for each in current.requirements
        )
        return draft.with_group(replace(current, requirements=tuple(answered)))

    answer_fields: dict[str, forms.Field] = {
        "offered": fields.PlainTextField(label=_("Offered"), max_length=REASON_LENGTH),
        "complies": forms.TypedChoiceField(
            label=_("Complies"),
            choices=[("", "—"), (True, _("Yes")), (False, _("No"))],
            coerce=lambda text: text == "True",
            empty_value=None,
            required=False,
        ),
    }
    for name, field in answer_fields.items():
        stored = StoredInput(field, getattr(asked, name), partial(put, name))
        yield f"{group.id}-{asked.id}-{name}", stored


def _equipment_inputs(group: LineGroup, line: DraftLine) -> Iterator[tuple[str, StoredInput]]:
    def put(name: str, draft: Draft, value: Any) -> Draft:
        current = draft.group(group.id)
        stored = current.line(line.id)
        figure = {name: getattr(Equipment(), name) if value is None else value}
        equipment = replace(stored.equipment or Equipment(), **figure)
        return draft.with_group(current.with_line(replace(stored, equipment=equipment)))

    for name, field in EQUIPMENT_FIELDS.items():
        stored = StoredInput(field, getattr(line.equipment, name), partial(put, name))
        yield f"{group.id}-{line.id}-{name}", stored


def _line_inputs(
    group: LineGroup, line: DraftLine, currency: str
) -> Iterator[tuple[str, StoredInput]]:
    def put(name: str, draft: Draft, value: Any) -> Draft:
        current = draft.group(group.id)
        if name == "cost":
            return edits.with_cost(draft, current.line(line.id), value)
        # A figure that is typed again is in today's currency.
        retyped = {"price": {"typed_in": ""}, "discount": {"discount_in": ""}}.get(name, {})
        changes: dict[str, Any] = {name: value, **retyped}
        draft = draft.with_group(current.with_line(replace(current.line(line.id), **changes)))
        if name == "discount":
            refuse_large_discount(draft, group.id, line.id)
        return draft

    line_fields: dict[str, forms.Field] = {
        "price": fields.amount_field(label=_("Unit price"), currency=currency, signed=True),
        "discount": fields.DiscountField(label=_("Discount"), currency=currency),
        "taxes": fields.TaxesField(label=_("Tax"), empty=None),
        "cost": fields.amount_field(label=_("Unit cost"), currency=currency),
    }
    if not line.in_build:
        line_fields["quantity"] = fields.quantity_field(label=_("Quantity"))
        line_fields["description"] = fields.PlainTextField(
            label=_("Description"), required=True, max_length=TEXT_LENGTH, widget=forms.Textarea
        )
    for name, field in line_fields.items():
        stored = StoredInput(field, getattr(line, name), partial(put, name))
        yield f"{group.id}-{line.id}-{name}", stored
