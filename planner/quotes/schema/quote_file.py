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

from planner.builds import buildfile
from planner.builds.adapter import to_build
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
from planner.quotes import fields
from planner.quotes.customer_form import CustomerForm
from planner.quotes.models import PAPERS
from planner.quotes.pricing.money import Discount, Tax
from planner.quotes.schema.details import DETAIL_FIELDS
from planner.quotes.schema.draft import Draft, DraftLine, DraftOption
from planner.quotes.schema.limits import (
    MAX_OPTION_LINES,
    MAX_OPTION_UNITS,
    MAX_QUOTE_OPTIONS,
    REASON_LENGTH,
    TEXT_LENGTH,
)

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


Name = Annotated[str, _text(fields.PlainTextField())]
FileDiscount = Annotated[Discount | None, _money(fields.DiscountField)]
FileTaxes = Annotated[tuple[Tax, ...] | None, form_field(fields.TaxesField(empty=None))]


class _QuoteFileMapping(InputSchema):
    blank_values = (None, "")


class FileLineSchema(_QuoteFileMapping):
    description: Annotated[str, _text(fields.PlainTextField(max_length=TEXT_LENGTH, required=True))]
    part_number: Name = ""
    quantity: Annotated[Decimal, form_field(fields.quantity_field(), float | str)] = Decimal(1)
    once: Flag = False
    unit_price: Annotated[Decimal | None, _money(fields.amount_field, signed=True)] = None
    cost: Annotated[Decimal | None, _money(fields.amount_field)] = None
    discount: FileDiscount = None
    tax: FileTaxes = None

    def draft_line(self) -> DraftLine:
        return DraftLine(
            description=self.description,
            mpn=self.part_number,
            quantity=self.quantity,
            once=self.once,
            price=self.unit_price,
            cost=self.cost,
            discount=self.discount or Discount(),
            taxes=self.tax,
        )


class FileOptionSchema(_QuoteFileMapping):
    name: Name = ""
    build: Annotated[buildfile.Document | None, BeforeValidator(_read_build, BuildFileSchema)] = (
        None
    )
    units: Annotated[int, number(1, MAX_OPTION_UNITS)] = 1
    discount: FileDiscount = None
    lines: Annotated[list[FileLineSchema | None], Field(max_length=MAX_OPTION_LINES)] = []

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if self.build is None and not self.lines:
            raise InputError(_("an option needs a build or lines."))
        return self

    def draft_option(self, default_name: str) -> DraftOption:
        return DraftOption(
            name=self.name or default_name,
            build=self.build,
            units=self.units,
            discount=self.discount or Discount(),
            lines=tuple(line.draft_line() for line in self.lines if line),
        )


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


_DETAIL_KEYS: dict[str, Any] = {
    name: (Annotated[Any, _detail(field)], None) for name, field in DETAIL_FIELDS.items()
}
QuoteFileSchema = create_model("QuoteFileSchema", __base__=_QuoteFileWithoutDetails, **_DETAIL_KEYS)
