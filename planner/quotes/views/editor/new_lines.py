"""The editor's forms for a new line: a typed one, one from the catalog, or a kept service."""

from decimal import Decimal

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext as _

from catalog.search import search
from planner.builds.adapter import parts_by_slug
from planner.quotes import fields
from planner.quotes.drafts import edits
from planner.quotes.models import Service
from planner.quotes.pricing.part_lines import loose_line
from planner.quotes.schema.draft import Draft, DraftLine, DraftOption
from planner.quotes.schema.equipment import EQUIPMENT_FIELDS, Equipment
from planner.quotes.schema.limits import TEXT_LENGTH

PARTS_OFFERED = 10
EACH_MACHINE, WHOLE_ORDER = "machine", "order"


class _NewLineForm(forms.Form):
    def __init__(self, data: QueryDict | None, shown: str) -> None:
        super().__init__(data, use_required_attribute=False)
        self.shown = shown

    def add_ticks(self) -> None:
        ticks = {"optional": _("Optional"), "only_here": _("Only in the option shown")}
        for name, label in ticks.items():
            self.fields[name] = forms.BooleanField(label=label, required=False)

    def added(self, draft: Draft, line: DraftLine, target: str) -> Draft:
        """`target` is each machine, the whole order, or one system's id."""
        if target not in (EACH_MACHINE, WHOLE_ORDER):
            return edits.add_line(draft, line, [target])
        options: tuple[DraftOption, ...]
        if draft.options and self.cleaned_data["only_here"]:
            options = (draft.option(self.shown),)
        else:
            draft = draft if draft.options else edits.add_option(draft, None)
            options = draft.options
        return edits.add_line(
            draft, line, edits.groups_for_line(options, once=target == WHOLE_ORDER)
        )


class LineForm(_NewLineForm):
    prefix = "line"

    def __init__(self, data: QueryDict | None, draft: Draft, shown: str) -> None:
        super().__init__(data, shown)
        self.notices: list[str] = []
        currency = draft.currency
        systems = [s for o in draft.options if o.id == shown and o.systems[1:] for s in o.systems]
        targets = [(EACH_MACHINE, _("Each machine")), (WHOLE_ORDER, _("The whole order"))]
        targets += [(system.id, _("Each %s") % system.title) for system in systems]
        self.fields = {
            "description": fields.PlainTextField(
                label=_("Service or free text"), required=True, max_length=TEXT_LENGTH
            ),
            "target": forms.ChoiceField(label=_("For"), choices=targets),
            "quantity": fields.quantity_field(label=_("Quantity"), initial="1"),
            "price": fields.amount_field(label=_("Unit price"), currency=currency, signed=True),
            "cost": fields.amount_field(label=_("Unit cost"), currency=currency),
            **EQUIPMENT_FIELDS,
        }
        self.add_ticks()
        self.fields["remember"] = forms.BooleanField(
            label=_("Keep for other quotes"), required=False
        )
        self.fields["description"].widget.attrs["list"] = "usual-services"

    @property
    def equipment_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in EQUIPMENT_FIELDS]

    @property
    def describes_equipment(self) -> bool:
        return any(field.data for field in self.equipment_fields)

    def has_changed(self) -> bool:
        typed = any(self[name].data for name in ("description", "price", "cost"))
        return typed or self.describes_equipment

    def apply(self, draft: Draft) -> Draft:
        typed = self.cleaned_data
        if typed["remember"]:
            self._remember(draft)
        figures = {name: typed[name] for name in EQUIPMENT_FIELDS if typed[name] is not None}
        line = DraftLine(
            **{name: typed[name] for name in ("description", "quantity", "price", "cost")},
            optional=typed["optional"],
            equipment=Equipment(**figures) if figures else None,
        )
        return self.added(draft, line, typed["target"])

    def _remember(self, draft: Draft) -> None:
        if draft.currency != draft.catalog_currency:
            raise ValidationError(_("Services are kept in %s.") % draft.catalog_currency)
        kept = {name: self.cleaned_data[name] for name in ("price", "cost")}
        kept["once"] = self.cleaned_data["target"] == WHOLE_ORDER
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


class CatalogLineForm(_NewLineForm):
    """For the whole order. A part that the words name beyond doubt is added at once."""

    prefix = "part"

    def __init__(self, data: QueryDict | None, shown: str) -> None:
        super().__init__(data, shown)
        self.fields["words"] = fields.PlainTextField(label=_("Catalog part"))
        self.fields["words"].widget.attrs["placeholder"] = _("Switch, rack, PDU, UPS or a spare")
        self.fields["quantity"] = fields.units_field(label=_("How many"), initial="1")
        self.add_ticks()
        words = self["words"].data or ""
        hits = [hit for hit in search(None, words, limit=PARTS_OFFERED) if hit.has_every_word]
        hits = [hit for hit in hits if hit.score == 1] or hits
        self.matches = parts_by_slug(hit.slug for hit in hits) if hits else {}
        if len(self.matches) > 1:
            choices = [(slug, part.full_name) for slug, part in self.matches.items()]
            self.fields["chosen"] = forms.Field(
                label=_("Matches"), required=False, widget=forms.RadioSelect(choices=choices)
            )

    def has_changed(self) -> bool:
        return bool(self["words"].data)

    def apply(self, draft: Draft) -> Draft:
        typed = self.cleaned_data
        if not self.matches:
            raise ValidationError(_("No part has all these words. Try fewer, or type the line."))
        if (part := self.matches.get(typed.get("chosen", next(iter(self.matches))))) is None:
            raise ValidationError(_("Several parts match. Choose one, or type more."))
        line = loose_line(part, quantity=Decimal(typed["quantity"]), optional=typed["optional"])
        return self.added(draft, line, WHOLE_ORDER)


def service_line(draft: Draft, service: Service) -> DraftLine:
    if draft.rate is None and (service.price or service.cost):
        raise ValidationError(_("Enter the exchange rate before adding a kept service."))
    return DraftLine(
        description=service.description,
        price=draft.converted(service.price),
        cost=draft.converted(service.cost),
    )
