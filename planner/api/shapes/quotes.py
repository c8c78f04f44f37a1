"""Quote files and quotes."""

from typing import Literal, Required

from typing_extensions import TypedDict

from planner.builds.buildfile.schema import BuildFileSchema
from planner.common.schema import DecimalString as Money

Status = Literal["draft", "issued", "accepted", "declined", "expired", "superseded", "withdrawn"]


class Customer(TypedDict, total=False):
    name: Required[str]
    contact: str
    email: str
    phone: str
    tax_id: str
    address: str


class QuoteFileLine(TypedDict, total=False):
    description: Required[str]
    quantity: float | str
    unit_price: Money
    discount: str
    tax: str
    part_number: str
    cost: Money
    once: bool


class QuoteFileOption(TypedDict, total=False):
    name: str
    build: BuildFileSchema
    units: int
    discount: str
    lines: list[QuoteFileLine]


class QuoteFile(TypedDict, total=False):
    customer: Customer
    title: str
    currency: str
    exchange_rate: str
    tax: str
    zero_rate_reason: str
    valid_until: str
    lead_time: str
    note: str
    terms: str
    itemised: bool
    paper: Literal["a4", "letter"]
    override_reason: str
    options: Required[list[QuoteFileOption]]


QUOTE_EXAMPLE = {
    "customer": {"name": "Example Lab"},
    "tax": "21",
    "options": [
        {
            "name": "Service",
            "units": 3,
            "discount": "5%",
            "lines": [{"description": "Assembly and burn-in", "unit_price": "450.00"}],
        }
    ],
}


class QuoteLine(TypedDict):
    description: str
    part_number: str
    quantity: str
    unit_price: Money | None
    discount: str | None
    taxes: list[str]
    net: Money | None
    included: bool


class Tax(TypedDict):
    rate: str
    name: str
    base: Money | None
    amount: Money | None


class QuoteOption(TypedDict):
    name: str
    units: int
    valid: bool | None
    circuits: str | None
    lines: list[QuoteLine]
    subtotal: Money | None
    discount: Money | None
    net: Money | None
    taxes: list[Tax]
    total: Money | None
    total_at_least: Money


class PricedQuote(TypedDict):
    number: str | None
    revision: int
    date: str
    valid_until: str
    title: str
    customer: Customer
    currency: str
    exchange_rate: str | None
    zero_rate_reason: str
    override_reason: str
    changes: list[str]
    options: list[QuoteOption]


class Answer(TypedDict):
    name: str
    note: str
    date: str


class Quote(PricedQuote):
    id: int
    version: int
    status: Status
    accepted_option: str | None
    answers: list[Answer]
    url: str
    customer_url: str | None


class PriceToConfirm(TypedDict):
    description: str
    unit_price: Money
    reason: str


class Margin(TypedDict):
    option: str
    cost: Money | None
    margin: Money | None


class Review(TypedDict):
    problems: list[str]
    needs_override: bool
    prices_to_confirm: list[PriceToConfirm]
    acceptance_to_confirm: str | None
    warnings: list[str]
    margins: list[Margin]


class ListedQuote(TypedDict):
    id: int
    number: str | None
    revision: int
    status: Status
    title: str
    customer: str | None
    currency: str
    totals: list[Money | None]


class Quotes(TypedDict):
    items: list[ListedQuote]
    next_offset: int | None
