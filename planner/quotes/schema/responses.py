"""The JSON of `rigplan quote` and the API. Only the review, which is for sales, holds costs."""

import datetime
from typing import Annotated, Self

from django.urls import reverse
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from planner.common.schema import DecimalString, Money, OptionalText, OutputSchema, taken_from
from planner.quotes.issuing.issue import unconfirmed_acceptance
from planner.quotes.issuing.review import all_warnings, doubts_for_sales, review
from planner.quotes.models import Company, Quote, QuoteStatus
from planner.quotes.orders.accepted import as_accepted
from planner.quotes.pricing.money import Discount
from planner.quotes.pricing.priced_draft import PricedDraft
from planner.quotes.schema.document import ComplianceRow, Party, QuoteDocument


def _discount_text(discount: Discount | None) -> str | None:
    if not discount:
        return None
    return f"{discount.value:f}%" if discount.percent else f"{discount.value:f}"


class QuoteLineSchema(OutputSchema):
    """`quantity` and `net` are for all the units. An `optional` line counts once it is `chosen`."""

    number: OptionalText
    description: str
    part_number: str = taken_from("mpn")
    quantity: Annotated[DecimalString, AfterValidator(lambda number: number.normalize())]
    unit_price: DecimalString | None
    discount: Annotated[str | None, BeforeValidator(_discount_text)]
    taxes: Annotated[list[DecimalString], BeforeValidator(lambda taxes: [t.rate for t in taxes])]
    net: DecimalString | None
    included: bool
    optional: bool
    chosen: bool


class QuoteSystemSchema(OutputSchema):
    """`unit_net` is for one machine, `net` for all. Both are before the option's discount."""

    name: str
    units: int
    valid: bool | None = taken_from("sheet.valid", default=None)
    circuits: OptionalText = taken_from("sheet.requirement", default=None)
    lines: list[QuoteLineSchema] = taken_from("rows")
    unit_net: Money | None
    net: Money | None
    compliance: list[ComplianceRow]
    fully_priced: bool = Field(exclude=True)

    @model_validator(mode="after")
    def _hide_partial_figures(self) -> Self:
        if not self.fully_priced:
            self.unit_net = self.net = None
        return self


class SiteCheckSchema(OutputSchema):
    level: str
    title: str
    message: str


class SiteSheetSchema(OutputSchema):
    totals: Annotated[dict[str, str], BeforeValidator(dict)]
    checks: list[SiteCheckSchema]


class TaxAmountSchema(OutputSchema):
    rate: DecimalString = taken_from("tax.rate")
    name: str = taken_from("tax.name")
    base: DecimalString | None
    amount: DecimalString | None


class QuoteOptionSchema(OutputSchema):
    """While a line has no price, the figures are null, and `total_at_least` adds up the rest.

    `units`, `valid`, `circuits` and `lines` cover all its systems.
    """

    name: str
    units: int
    valid: bool | None
    circuits: OptionalText
    systems: list[QuoteSystemSchema]
    lines: list[QuoteLineSchema] = taken_from("all_rows")
    site: SiteSheetSchema | None
    compliance: list[ComplianceRow]
    subtotal: DecimalString | None = taken_from("totals.subtotal")
    discount: DecimalString | None = taken_from("totals.discount")
    net: DecimalString | None = taken_from("totals.net")
    taxes: list[TaxAmountSchema] = taken_from("totals.taxes")
    total: DecimalString | None = taken_from("totals.total")
    total_at_least: DecimalString = taken_from("totals.total")
    fully_priced: bool = Field(exclude=True)

    @model_validator(mode="after")
    def _hide_partial_figures(self) -> Self:
        if not self.fully_priced:
            self.subtotal = self.discount = self.net = self.total = None
            for tax in self.taxes:
                tax.base = tax.amount = None
        return self


class PricedQuoteSchema(OutputSchema):
    """A quote as its customer sees it."""

    number: str | None
    revision: int
    date: datetime.date = taken_from("dated")
    valid_until: datetime.date
    title: str
    reference: str
    customer: Party
    ship_to: str
    currency: str
    exchange_rate: DecimalString | None
    lead_time: str
    payment_terms: str
    note: str
    terms: str
    paper: str
    zero_rate_reason: str
    override_reason: str
    changes: list[str]
    options: list[QuoteOptionSchema]

    @classmethod
    def of(cls, document: QuoteDocument, **values: object) -> Self:
        number = document.number if document.issued else None
        return cls.from_object(document, document.currency, number=number, **values)


class CustomerAnswerSchema(OutputSchema):
    name: str
    note: str
    date: datetime.date


class StoredQuoteSchema(PricedQuoteSchema):
    """`answers` has the customer's answer, then each repeat that brought a new remark."""

    id: int
    version: int
    accepted_option: OptionalText
    order_number: OptionalText
    answers: list[CustomerAnswerSchema]
    status: QuoteStatus
    url: str
    customer_url: str | None

    @classmethod
    def of_quote(cls, quote: Quote, document: QuoteDocument, today: datetime.date) -> Self:
        return cls.of(
            as_accepted(quote, document),
            order_number=quote.order_number,
            id=quote.pk,
            version=quote.version,
            accepted_option=document.option_name(quote.accepted_option),
            answers=_customer_answers(quote),
            status=quote.status_on(today),
            url=quote.get_absolute_url(),
            customer_url=quote.link_key and reverse("quotes:link", args=[quote.link_key]),
        )


def _customer_answers(quote: Quote) -> list[CustomerAnswerSchema]:
    if quote.answered_at is None:
        return []
    company = Company.current()
    first = (quote.answered_by, quote.answer_note, quote.answered_at)
    return [
        CustomerAnswerSchema(name=name, note=note, date=company.today(moment))
        for name, note, moment in (first, *quote.remarks.values_list("name", "note", "made_at"))
    ]


class ListedQuoteSchema(OutputSchema):
    id: int
    number: OptionalText
    revision: int
    status: QuoteStatus
    title: str
    customer: OptionalText = taken_from("customer_name")
    currency: str
    totals: list[DecimalString | None]

    @classmethod
    def of(cls, quote: Quote, totals: list[str | None], today: datetime.date) -> Self:
        return cls.from_object(quote, status=quote.status_on(today), totals=totals)


class QuotePageSchema(OutputSchema):
    items: list[ListedQuoteSchema]
    next_offset: int | None


class PriceToConfirmSchema(OutputSchema):
    description: str
    unit_price: DecimalString = taken_from("price")
    reason: str


class MarginSchema(OutputSchema):
    option: str = taken_from("quoted.name")
    cost: DecimalString | None = taken_from("margin.cost")
    margin: DecimalString | None = taken_from("margin.amount")


class ReviewSchema(OutputSchema):
    problems: list[str]
    needs_override: bool
    prices_to_confirm: list[PriceToConfirmSchema]
    acceptance_to_confirm: OptionalText
    warnings: list[str]
    doubts: list[str]
    margins: list[MarginSchema]

    @classmethod
    def of(cls, quote: Quote, priced: PricedDraft) -> Self:
        found = review(priced)
        return cls.from_object(
            found,
            needs_override=bool(found.unvalidated),
            acceptance_to_confirm=unconfirmed_acceptance(quote, quote.previous),
            warnings=all_warnings(priced),
            doubts=doubts_for_sales(priced),
            margins=list(priced.prices.values()),
        )
