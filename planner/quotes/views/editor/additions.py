"""The parts of the editor's form that add something. Any button applies those that are filled."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext as _

from planner.builds.access import builds_of
from planner.builds.buildfile import Document
from planner.builds.examples import examples, offered_examples
from planner.quotes import fields
from planner.quotes.customer_form import CustomerForm
from planner.quotes.drafts import edits
from planner.quotes.models import Customer, Service
from planner.quotes.schema.draft import Draft, DraftLine
from planner.quotes.schema.limits import TEXT_LENGTH
from planner.quotes.search import find_customers
from planner.quotes.views.editor.inputs import refuse_large_discount

OWN_BUILDS_OFFERED = 50
MATCHES_OFFERED = 20


class AllOptionsForm(forms.Form):
    prefix = "all"

    def __init__(self, data: QueryDict | None, currency: str) -> None:
        super().__init__(data)
        self.fields["units"] = fields.units_field(label=_("Units"), required=False)
        self.fields["discount"] = fields.DiscountField(label=_("Discount"), currency=currency)
        self.fields["discount"].widget.attrs["placeholder"] = _("5% or amount")

    def has_changed(self) -> bool:
        return any(self[name].data for name in self.fields)

    def apply(self, draft: Draft) -> Draft:
        typed = {name: self.cleaned_data[name] for name in self.fields if self[name].data}
        typed = {name: value for name, value in typed.items() if value is not None}
        draft = draft.map_options(lambda option: replace(option, **typed))
        for option in draft.options if "discount" in typed else ():
            refuse_large_discount(draft, option.id, option.id)
        return draft


class LineForm(forms.Form):
    prefix = "line"

    def __init__(self, data: QueryDict | None, currency: str, shown: str) -> None:
        super().__init__(data, use_required_attribute=False)
        self.shown = shown
        self.notices: list[str] = []
        self.fields = {
            "description": fields.PlainTextField(
                label=_("Service or free text"), required=True, max_length=TEXT_LENGTH
            ),
            "quantity": fields.quantity_field(label=_("Quantity"), initial="1"),
            "price": fields.amount_field(label=_("Unit price"), currency=currency, signed=True),
            "cost": fields.amount_field(label=_("Unit cost"), currency=currency),
            "once": forms.BooleanField(label=_("Once per order, not per unit"), required=False),
            "only_here": forms.BooleanField(label=_("Only in the option below"), required=False),
            "remember": forms.BooleanField(label=_("Keep for other quotes"), required=False),
        }
        self.fields["description"].widget.attrs["list"] = "usual-services"

    def has_changed(self) -> bool:
        return any(self[name].data for name in ("description", "price", "cost"))

    def apply(self, draft: Draft) -> Draft:
        typed = dict(self.cleaned_data)
        only_here = typed.pop("only_here")
        if typed.pop("remember"):
            self._remember(draft)
        if not draft.options:
            draft, only_here = edits.add_option(draft, None), False
        targets = [self.shown] if only_here else [option.id for option in draft.options]
        return edits.add_line(draft, DraftLine(**typed), targets)

    def _remember(self, draft: Draft) -> None:
        if draft.currency != draft.catalog_currency:
            raise ValidationError(_("Services are kept in %s.") % draft.catalog_currency)
        kept = {name: self.cleaned_data[name] for name in ("price", "cost", "once")}
        description = self.cleaned_data["description"]
        Service(description=description, **kept).full_clean(validate_unique=False)
        # Every quote draws on a service, so one quote's figures never replace the kept ones.
        service, _created = Service.objects.get_or_create(description=description, defaults=kept)
        typed = {name: value for name, value in kept.items() if value is not None}
        if any(getattr(service, name) != value for name, value in typed.items()):
            message = _(
                "“%s” is already kept with other figures, which stay as they are. Use another "
                "name to keep yours too, or ask an administrator to change the service."
            )
            self.notices.append(message % description)


class NewCustomerForm(CustomerForm):
    prefix = "customer"
    use_required_attribute = False

    def apply(self, draft: Draft) -> Draft:
        return replace(draft, customer_id=Customer.with_details(**self.cleaned_data).pk)


class FindCustomerForm(forms.Form):
    """Reaches the customers who are too old for the editor's list. One match is chosen at once."""

    prefix = "find"

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        self.fields["words"] = fields.PlainTextField(label=_("Name, contact person or email"))
        words = self["words"].data
        found = find_customers(words or "").filter(archived=False)[:MATCHES_OFFERED]
        self.matches = {str(customer.pk): customer for customer in found} if words else {}
        if len(self.matches) > 1:
            choices = [(key, f"{c} {c.email}".strip()) for key, c in self.matches.items()]
            self.fields["chosen"] = forms.Field(
                label=_("Matches"), required=False, widget=forms.RadioSelect(choices=choices)
            )

    def has_changed(self) -> bool:
        return bool(self["words"].data)

    def apply(self, draft: Draft) -> Draft:
        if not self.matches:
            raise ValidationError(_("No customer matches."))
        chosen = self.cleaned_data.get("chosen", next(iter(self.matches)))
        if chosen not in self.matches:
            raise ValidationError(_("Several customers match. Choose one, or type more."))
        return replace(draft, customer_id=int(chosen))


class Additions:
    def __init__(self, data: QueryDict | None, draft: Draft, shown: str) -> None:
        def all_forms(data: QueryDict | None) -> list[Any]:
            currency = draft.currency
            return [
                LineForm(data, currency, shown),
                AllOptionsForm(data, currency),
                FindCustomerForm(data),
                NewCustomerForm(data),
            ]

        pairs = zip(all_forms(data), all_forms(None), strict=True)
        self.forms = [bound if data and bound.has_changed() else blank for bound, blank in pairs]
        self.line, self.all_options, self.find_customer, self.customer = self.forms

    def apply(self, draft: Draft) -> Draft | None:
        """`None` if a form has errors, which it then shows."""
        filled = [form for form in self.forms if form.is_bound]
        if not all(form.is_valid() for form in filled):
            return None
        for form in filled:
            try:
                draft = form.apply(draft)
            except ValidationError as error:
                form.add_error(None, error.messages)
                return None
        return draft


def service_line(draft: Draft, service: Service) -> DraftLine:
    if draft.rate is None and (service.price or service.cost):
        raise ValidationError(_("Enter the exchange rate before adding a kept service."))
    return DraftLine(
        description=service.description,
        once=service.once,
        price=draft.converted(service.price),
        cost=draft.converted(service.cost),
    )


def build_choices(user: User) -> list[tuple[str, list[tuple[str, str]]]]:
    own = builds_of(user).only("key", "name")[:OWN_BUILDS_OFFERED]
    groups = [
        (_("Examples"), [(f"example:{e.slug}", e.document["name"]) for e in offered_examples()]),
        (_("My builds"), [(f"build:{build.key}", str(build)) for build in own]),
        (_("Other"), [("none", _("No build, only lines"))]),
    ]
    return [group for group in groups if group[1]]


def with_chosen_builds(draft: Draft, user: User, data: QueryDict) -> Draft:
    """Each option with the build that was chosen under “Another build”, if any."""
    for option in draft.options:
        if choice := data.get(f"build-{option.id}"):
            draft = draft.with_option(replace(option, build=chosen_build(user, choice)))
    return draft


def chosen_build(user: User, choice: str) -> Document | None:
    kind, _colon, key = choice.partition(":")
    if kind == "none":
        return None
    if kind == "build" and key.isalnum() and (build := builds_of(user).filter(key=key).first()):
        return dict(build.document)
    for example in examples():
        if (kind, key) == ("example", example.slug):
            return example.document
    raise ValidationError(_("Choose a build from the list."))
