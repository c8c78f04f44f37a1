"""The form in which an editor describes a product and ticks its choices."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.services import state
from planner.builds.adapter import MAX_BUILD_GPUS, parts_by_slug
from planner.builds.buildfile import MAX_LINE_COUNT
from planner.builds.choices import build_choices, chosen_build
from planner.builds.models import NAME_LENGTH
from planner.common.fields import ListField, MoneyField, QuantityField
from planner.common.pictures import PictureField
from planner.common.uploads import KeepsUploads
from planner.engine.build import Item
from planner.engine.configuring.menu import PART_GROUPS, main_line
from planner.engine.parts import Part
from planner.products.candidates import candidates, usual_count
from planner.products.choices import (
    MAX_ALTERNATIVES,
    SERVICE_GROUPS,
    Choices,
    PartChoice,
    ServiceChoice,
)
from planner.products.models import SLUG_LENGTH, Product
from planner.products.offering import Offering
from planner.products.services import as_standard
from planner.quotes.fields import PlainTextField

MAX_DESCRIPTION = 2000
SPARE_SERVICE_ROWS = 3
_SOLD_BY_NUMBER = ("memory", "storage")


@dataclass(frozen=True)
class PartRow:
    part: Part
    is_stored: bool
    own_count: int | None  # in the standard build
    ticked: bool
    counts: forms.BoundField | None

    @property
    def is_standard(self) -> bool:
        return self.own_count is not None


def _counts(label: str, most: int, **options: Any) -> ListField:
    item = QuantityField(whole=True, low=1, high=most, required=False)
    return ListField(label=label, item=item, required=False, **options)


class ProductForm(KeepsUploads, forms.Form):
    """A tick is `part=SLUG`."""

    use_required_attribute = False

    version = forms.IntegerField(widget=forms.HiddenInput)
    name = PlainTextField(label=gettext_lazy("Name"), required=True, max_length=NAME_LENGTH)
    slug = forms.SlugField(label=gettext_lazy("Address"), max_length=SLUG_LENGTH)
    description = PlainTextField(
        label=gettext_lazy("Description"),
        max_length=MAX_DESCRIPTION,
        widget=forms.Textarea({"rows": 4}),
    )
    picture = PictureField(label=gettext_lazy("Picture"), required=False)
    remove_picture = forms.BooleanField(label=gettext_lazy("Remove the picture"), required=False)
    build = forms.CharField(label=gettext_lazy("Replace it with"), required=False)

    def __init__(
        self,
        data: Any,
        files: Any,
        *,
        product: Product,
        offering: Offering,
        user: User,
        found: Mapping[str, str],
    ) -> None:
        """`found` has the words by which the catalog was searched for each kind."""
        texts = {
            name: getattr(product, name) for name in ("version", "name", "slug", "description")
        }
        super().__init__(data, files, initial=texts)
        self.product, self.user, self.stored = product, user, product.choices
        self.fields["slug"].help_text = _("It ends the page’s address. A change breaks links.")
        builds = [("", _("Keep this build")), *build_choices(user)]
        self.fields["build"].widget = forms.Select(choices=builds)
        self.fields["counts"] = _counts(
            _("Other numbers of cards"),
            MAX_BUILD_GPUS,
            initial=self.stored.counts,
            help_text=_("Such as 1, 2, 4."),
        )
        self.part_rows: dict[str, list[PartRow]] = {}
        if offering.is_readable:
            self._add_parts(offering, found)
        currency = state.current().currency
        self.service_rows = {g: list(self._add_services(g, currency)) for g in SERVICE_GROUPS}

    def _add_parts(self, offering: Offering, found: Mapping[str, str]) -> None:
        build, stored = offering.standard.build, defaultdict(list)
        for choice in self.stored.parts:
            stored[choice.part].append(choice.count)
        sent: Any = self.data
        ticked = sent.getlist("part")[: MAX_ALTERNATIVES + 1] if self.is_bound else list(stored)
        standards = [line for kind in PART_GROUPS if (line := main_line(build, kind))]
        listed = [
            slug
            for line in standards
            for slug in candidates(build, line.part, found.get(line.part.kind, ""))
        ]
        parts = parts_by_slug(dict.fromkeys([*stored, *ticked, *listed]), drafts=True)
        for standard in standards:
            own = standard.part
            others = (p for p in parts.values() if p.kind == own.kind and p.id != own.id)
            self.part_rows[own.kind] = [
                PartRow(
                    part,
                    is_stored=part is own or part.id in stored,
                    own_count=standard.count if part is own else None,
                    ticked=part is own or part.id in ticked,
                    counts=self._add_counts(part, standard, stored.get(part.id)),
                )
                for part in (own, *others)
            ]

    def _add_counts(self, part: Part, standard: Item, stored: list[int] | None) -> Any:
        if part.kind not in _SOLD_BY_NUMBER:
            return None
        usual = usual_count(part, standard)
        initial = sorted({usual, *(stored or ())}) if part is standard.part else stored or [usual]
        label = _("Quantities of %s") % part.full_name
        self.fields[f"counts-{part.id}"] = _counts(label, MAX_LINE_COUNT, initial=initial)
        return self[f"counts-{part.id}"]

    def _add_services(self, group: str, currency: str) -> Iterator[list[forms.BoundField]]:
        offered = getattr(self.stored, group)
        rows = len(offered) + SPARE_SERVICE_ROWS
        while rows < MAX_ALTERNATIVES and f"{group}-{rows}-name" in self.data:
            rows += 1
        for row in range(rows):
            known = vars(offered[row]) if row < len(offered) else {}
            fields = {
                "name": PlainTextField(label=_("Name")),
                "price": MoneyField(label=_("Price"), currency=currency, required=False),
            }
            for name, field in fields.items():
                field.initial = known.get(name)
                self.fields[f"{group}-{row}-{name}"] = field
            yield [self[f"{group}-{row}-{name}"] for name in fields]

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"].lower()
        if Product.objects.filter(slug=slug).exclude(pk=self.product.pk).exists():
            raise ValidationError(_("Another product has this address."))
        return slug

    def clean_build(self) -> Any:
        choice = self.cleaned_data["build"]
        return as_standard(chosen_build(self.user, choice)) if choice else self.product.document

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        services: dict[str, Any] = {g: tuple(self._services(g)) for g in SERVICE_GROUPS}
        # A build that cannot be read shows no parts, and keeps those that it has.
        parts = tuple(self._parts()) if self.part_rows else self.stored.parts
        counts = tuple(sorted(data.get("counts") or ()))
        data["choices"] = Choices(parts=parts, counts=counts, **services)
        if len(data["choices"]) > MAX_ALTERNATIVES:
            raise ValidationError(_("A product has at most %d choices.") % MAX_ALTERNATIVES)
        return data

    def _parts(self) -> Iterator[PartChoice]:
        for row in (row for rows in self.part_rows.values() for row in rows if row.ticked):
            if row.counts is None:
                yield from () if row.is_standard else [PartChoice(row.part.id)]
            elif counts := self.cleaned_data.get(row.counts.name):
                others = sorted(count for count in counts if count != row.own_count)
                yield from (PartChoice(row.part.id, count) for count in others)
            elif not (row.is_standard or row.counts.name in self._errors):  # type: ignore[attr-defined]
                self.add_error(row.counts.name, _("Say how many."))

    def _services(self, group: str) -> Iterator[ServiceChoice]:
        keys = set()
        for name, price in self.service_rows[group]:
            if {name.name, price.name} - self.cleaned_data.keys():
                continue
            service = ServiceChoice(self.cleaned_data[name.name], self.cleaned_data[price.name])
            if service.name and self.cleaned_data[price.name] is None:
                self.add_error(price.name, _("Give its price, or 0 if it is included."))
            elif not service.name and service.price:
                self.add_error(name.name, _("Name it, or empty its price to remove it."))
            elif service.name and service.key in keys:
                self.add_error(name.name, _("This is on the list already."))
            elif service.name:
                keys.add(service.key)
                yield service

    def changes(self) -> dict[str, Any]:
        """For `update_product`."""
        data = self.cleaned_data
        changes = {
            name: data[name] for name in ("version", "name", "slug", "description", "choices")
        }
        if picture := data["picture"]:
            changes |= {"picture": picture.content, "picture_digest": picture.digest}
        elif data["remove_picture"]:
            changes |= {"picture": b"", "picture_digest": ""}
        return changes | {"document": data["build"]}
