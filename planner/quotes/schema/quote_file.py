"""The quote file. The command line reads one from disk, and the API takes the same as JSON."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Self

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import (
    BeforeValidator,
    Field,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)

from catalog.search import search
from planner.builds import buildfile
from planner.builds.adapter import parts_by_slug, to_build
from planner.builds.buildfile import BuildFileSchema
from planner.common.fields import CurrencyField, DateField
from planner.common.schema import (
    Flag,
    InputError,
    InputSchema,
    errors_at,
    expected,
    form_field,
    number,
    one_of,
    read_text,
)
from planner.common.text import excerpt
from planner.quotes import fields
from planner.quotes.customer_form import CustomerForm
from planner.quotes.models import PAPERS
from planner.quotes.pricing.money import Discount, Tax
from planner.quotes.pricing.part_lines import loose_line
from planner.quotes.schema.details import DETAIL_FIELDS
from planner.quotes.schema.draft import Draft, DraftLine, DraftOption, DraftSystem
from planner.quotes.schema.equipment import EQUIPMENT_FIELDS, Equipment, weight_field
from planner.quotes.schema.limits import (
    MAX_OPTION_LINES,
    MAX_OPTION_REQUIREMENTS,
    MAX_OPTION_SYSTEMS,
    MAX_QUOTE_OPTIONS,
    MAX_SYSTEM_UNITS,
    REASON_LENGTH,
    TEXT_LENGTH,
)
from planner.quotes.schema.requirements import MINIMUM_FIELDS, REDUNDANT_POWER, Requirement

MAX_PATH_LENGTH = 1000


@dataclass
class QuoteFileContext:
    """What the validators of a file need to know."""

    folder: Path | None  # where the paths of builds start; with none, no file is opened
    catalog_currency: str
    currency: str  # of amounts: the catalog's, until the file names another


def _money(make_field: Callable[..., forms.Field], **options: bool) -> BeforeValidator:
    def field(info: ValidationInfo[Any]) -> forms.Field:
        return make_field(currency=info.context.currency, in_file=True, **options)

    return form_field(field)


def _text(field: Any) -> BeforeValidator:
    """Unlike a form, a file is refused for a control character, or a value that is not text."""

    def clean(value: object) -> str:
        with errors_at():
            return field.clean(read_text(value, field.max_length, required=field.required))

    return BeforeValidator(clean, json_schema_input_type=str)


def _detail(field: forms.Field) -> BeforeValidator:
    return _text(field) if isinstance(field, forms.CharField) else form_field(field)


def _read_build(value: object, info: ValidationInfo[QuoteFileContext]) -> buildfile.Document:
    with errors_at():
        if isinstance(value, str) and info.context.folder is not None:
            path = info.context.folder / read_text(value, MAX_PATH_LENGTH).replace("\\", "/")
            try:
                document, source = buildfile.read_path(path), str(path)
            except OSError as error:
                raise InputError(f"{path}: {error.strerror}.") from None
        elif isinstance(value, Mapping):
            document, source = buildfile.normalise(value), ""
        else:
            raise expected(_("the build itself, as a mapping"), value)
        to_build(document, source)  # Refuses what the catalog does not know.
    return document


def _read_part(value: object) -> str:
    slug = read_text(value, MAX_PATH_LENGTH)
    if parts_by_slug([slug]):
        return slug
    cause = _("the catalog has no part “%s”.") % excerpt(slug)
    if nearest := search(None, slug, limit=3):
        cause += " " + _("Did you mean %s?") % ", ".join(hit.slug for hit in nearest)
    raise InputError(cause)


def _keys_read_by(form_fields: Mapping[str, forms.Field]) -> dict[str, Any]:
    return {name: (Annotated[Any, _detail(field)], None) for name, field in form_fields.items()}


Name = Annotated[str, _text(fields.PlainTextField())]
FileDiscount = Annotated[Discount | None, _money(fields.DiscountField)]
FileTaxes = Annotated[tuple[Tax, ...] | None, form_field(fields.TaxesField(empty=None))]


class _QuoteFileMapping(InputSchema):
    blank_values = (None, "")


FileEquipmentSchema = create_model(
    "FileEquipmentSchema", __base__=_QuoteFileMapping, **_keys_read_by(EQUIPMENT_FIELDS)
)


class FileLineSchema(_QuoteFileMapping):
    description: Annotated[str, _text(fields.PlainTextField(max_length=TEXT_LENGTH))] = ""
    part: Annotated[str, BeforeValidator(_read_part)] = ""
    part_number: Name = ""
    quantity: Annotated[Decimal, form_field(fields.quantity_field(), float | str)] = Decimal(1)
    once: Flag = False
    optional: Flag = False
    unit_price: Annotated[Decimal | None, _money(fields.amount_field, signed=True)] = None
    cost: Annotated[Decimal | None, _money(fields.amount_field)] = None
    discount: FileDiscount = None
    tax: FileTaxes = None
    equipment: FileEquipmentSchema | None = None  # type: ignore[valid-type]

    @model_validator(mode="after")
    def _says_what_it_is(self) -> Self:
        if not (self.description or self.part):
            raise InputError(_("description is missing."))
        if self.part and self.equipment:
            raise InputError(_("a part’s figures come from the catalog, so leave out equipment."))
        return self

    def draft_line(self) -> DraftLine:
        texts = {"description": self.description, "mpn": self.part_number}
        typed: dict[str, Any] = {
            **{key: text for key, text in texts.items() if text},
            "quantity": self.quantity,
            "once": self.once,
            "optional": self.optional,
            "price": self.unit_price,
            "cost": self.cost,
            "discount": self.discount or Discount(),
            "taxes": self.tax,
        }
        if self.part:
            return loose_line(parts_by_slug([self.part])[self.part], **typed)
        figures: Any = self.equipment
        return DraftLine(
            **typed, equipment=figures and Equipment(**figures.model_dump(exclude_none=True))
        )


class _RequirementWithoutMinimums(_QuoteFileMapping):
    shorthand_key = "text"

    text: Annotated[str, _text(fields.PlainTextField(max_length=REASON_LENGTH))] = ""
    redundant_power: Flag = False
    offered: Annotated[str, _text(fields.PlainTextField(max_length=REASON_LENGTH))] = ""
    complies: Flag | None = None

    def _asked(self) -> list[str]:
        return [key for key in (*MINIMUM_FIELDS, REDUNDANT_POWER, "text") if getattr(self, key)]

    @model_validator(mode="after")
    def _asks_for_one_thing(self) -> Self:
        if len(self._asked()) != 1:
            keys = ", ".join((*MINIMUM_FIELDS, REDUNDANT_POWER, "text"))
            raise InputError(_("give exactly one of %s.") % keys)
        return self

    def requirement(self) -> Requirement:
        [kind] = self._asked()
        return Requirement(
            kind=kind,
            minimum=getattr(self, kind) if kind in MINIMUM_FIELDS else 0,
            text=self.text,
            offered=self.offered,
            complies=self.complies,
        )


FileRequirementSchema = create_model(
    "FileRequirementSchema", __base__=_RequirementWithoutMinimums, **_keys_read_by(MINIMUM_FIELDS)
)


class FileSystemSchema(_QuoteFileMapping):
    name: Name = ""
    build: Annotated[buildfile.Document | None, BeforeValidator(_read_build, BuildFileSchema)] = (
        None
    )
    units: Annotated[int, number(1, MAX_SYSTEM_UNITS)] = 1
    weight_kg: Annotated[float | None, form_field(weight_field(None), float | str)] = None
    lines: Annotated[list[FileLineSchema | None], Field(max_length=MAX_OPTION_LINES)] = []
    requirements: Annotated[
        list[FileRequirementSchema | None],  # type: ignore[valid-type]
        Field(max_length=MAX_OPTION_REQUIREMENTS),
    ] = []

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.build is None and not any(self.lines):
            raise InputError(_("a system needs a build or lines."))
        return self

    def _contents(self) -> dict[str, Any]:
        asked: list[Any] = self.requirements
        return {
            "lines": tuple(line.draft_line() for line in self.lines if line),
            "requirements": tuple(each.requirement() for each in asked if each),
        }

    def draft_system(self) -> DraftSystem:
        return DraftSystem(
            name=self.name,
            build=self.build,
            units=self.units,
            weight_kg=self.weight_kg,
            **self._contents(),
        )


class FileOptionSchema(FileSystemSchema):
    """With a system's keys, such as `build`, it is short for an option of that one system."""

    discount: FileDiscount = None
    systems: Annotated[list[FileSystemSchema | None], Field(max_length=MAX_OPTION_SYSTEMS)] = []

    @property
    def _system_keys(self) -> list[str]:
        return [key for key in ("build", "units", "weight_kg") if key in self.model_fields_set]

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if any(self.systems) and self._system_keys:
            cause = _("beside systems, %s belongs in one of them.")
            raise InputError(cause % self._system_keys[0])
        if self.build is None and not (any(self.lines) or any(self.systems)):
            raise InputError(_("an option needs a build or lines, or systems."))
        return self

    def draft_option(self, default_name: str) -> DraftOption:
        option = DraftOption(name=self.name or default_name, discount=self.discount or Discount())
        if self._system_keys:
            return replace(option, systems=(replace(self.draft_system(), name=""),))
        systems = tuple(system.draft_system() for system in self.systems if system)
        return replace(option, systems=systems, **self._contents())


class FileCustomerSchema(_QuoteFileMapping):
    shorthand_key = "name"

    name: Annotated[str, _text(CustomerForm.base_fields["name"])]
    contact: Annotated[str, _text(CustomerForm.base_fields["contact"])] = ""
    email: Annotated[str, _text(CustomerForm.base_fields["email"])] = ""
    phone: Annotated[str, _text(CustomerForm.base_fields["phone"])] = ""
    tax_id: Annotated[str, _text(CustomerForm.base_fields["tax_id"])] = ""
    address: Annotated[str, _text(CustomerForm.base_fields["address"])] = ""


class _QuoteFileWithoutDetails(_QuoteFileMapping):
    customer: FileCustomerSchema | None = None
    currency: Annotated[str | None, form_field(CurrencyField())] = None
    exchange_rate: Annotated[Decimal | None, form_field(fields.exchange_rate_field())] = None
    tax: FileTaxes = None
    valid_until: Annotated[date | None, form_field(DateField(required=False))] = None
    itemised: Flag = True
    paper: Annotated[str | None, one_of(dict(PAPERS), gettext_lazy("paper"))] = None
    override_reason: Annotated[str, _text(fields.PlainTextField(max_length=REASON_LENGTH))] = ""
    options: Annotated[list[FileOptionSchema | None], Field(max_length=MAX_QUOTE_OPTIONS)]

    @field_validator("currency")
    @classmethod
    def _applies_to_amounts(cls, currency: str, info: ValidationInfo[QuoteFileContext]) -> str:
        info.context.currency = currency
        return currency

    @field_validator("exchange_rate")
    @classmethod
    def _converts_something(
        cls, rate: Decimal | None, info: ValidationInfo[QuoteFileContext]
    ) -> Decimal | None:
        currency = info.context.catalog_currency
        # A currency that was refused is not in `data`, and has an error of its own.
        if rate not in (None, 1) and info.data.get("currency", "") in (None, currency):
            cause = _("the catalog is in %s too, so there is nothing to convert.")
            raise InputError(cause % currency)
        return rate

    @field_validator("options")
    @classmethod
    def _has_an_option(cls, options: list[Any]) -> list[Any]:
        if not any(options):
            raise InputError(_("a quote needs at least one option."))
        return options

    def draft_without_options(self, usual: Draft) -> Draft:
        """What the file leaves out is as in `usual`."""
        given = {key: value for key, value in self if value is not None}
        given.pop("customer", None)
        given["taxes"] = given.pop("tax", usual.taxes)
        given["options"] = ()
        return replace(usual, **given)


QuoteFileSchema = create_model(
    "QuoteFileSchema", __base__=_QuoteFileWithoutDetails, **_keys_read_by(DETAIL_FIELDS)
)
