"""The quote as its customer sees it: one value behind the screen, PDF, XLSX, CSV and JSON.

It has no field for a cost or a margin, so no output can leak one. Issued quotes store it as
JSON, so a field that is added later needs a default.
"""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from pydantic import TypeAdapter

from planner.quotes.pricing.money import ZERO, Discount, Tax, Totals, is_zero_rated
from planner.quotes.schema.details import QuoteDetails


@dataclass(frozen=True, kw_only=True)
class Party:
    name: str = ""
    contact: str = ""
    address: str = ""
    email: str = ""
    phone: str = ""
    tax_id: str = ""


@dataclass(frozen=True, kw_only=True)
class DocumentLine:
    """A line as printed. With no `net` it still lacks a price, unless it is `included`."""

    id: str = ""  # that of the draft's line
    number: str = ""  # such as 2.3, once in its option; quotes of 0.1.0 have none
    description: str
    mpn: str = ""
    quantity: Decimal
    unit_price: Decimal | None = None
    discount: Discount | None = None
    taxes: tuple[Tax, ...] = ()
    net: Decimal | None = None
    included: bool = False  # in the system price above it
    once: bool = False  # not multiplied by its system's units
    optional: bool = False
    chosen: bool = False  # an optional line that the customer has ticked

    @property
    def counts(self) -> bool:
        """Whether it is in the total."""
        return self.chosen or not self.optional

    @property
    def is_priced(self) -> bool:
        return self.included or self.net is not None


@dataclass(frozen=True, kw_only=True)
class DocumentFinding:
    level: str
    title: str
    message: str
    waiver: str = ""
    of_optional_lines: bool = False  # a site check that holds only if they are ordered


@dataclass(frozen=True, kw_only=True)
class TextTable:
    heads: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, kw_only=True)
class DataSheet:
    """What the engine said about a system's build."""

    valid: bool
    standing: str
    highlights: tuple[tuple[str, str], ...]
    requirement: str  # the mains circuits for all the units
    drawing: str  # SVG
    checks: tuple[DocumentFinding, ...]  # those that bind the customer
    facilities: tuple[tuple[str, str], ...]
    circuits: TextTable
    speeds: tuple[tuple[str, str], ...] = ()  # estimates, each with its range
    speed_basis: str = ""
    conditions: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class SiteSheet:
    """What a whole order needs from its site."""

    items: TextTable
    totals: tuple[tuple[str, str], ...]
    checks: tuple[DocumentFinding, ...]
    basis: str


@dataclass(frozen=True, kw_only=True)
class ComplianceRow:
    requirement: str
    offered: str
    complies: bool | None  # `None` until sales have answered
    measured: bool = False  # read from the build


@dataclass(frozen=True, kw_only=True)
class DocumentSystem:
    id: str
    number: str = ""
    name: str
    units: int
    rows: tuple[DocumentLine, ...]  # with the quantities of all the units
    sheet: DataSheet | None = None
    compliance: tuple[ComplianceRow, ...] = ()

    @property
    def fully_priced(self) -> bool:
        return all(row.is_priced for row in self.rows if row.counts)

    @property
    def net(self) -> Decimal:
        """Before the option's discount."""
        return sum((row.net or ZERO for row in self.rows if row.counts), ZERO)

    @property
    def unit_net(self) -> Decimal:
        """One machine's share of the lines that multiply, not yet rounded."""
        nets = (row.net or ZERO for row in self.rows if row.counts and not row.once)
        return sum(nets, ZERO) / self.units


@dataclass(frozen=True, kw_only=True)
class DocumentOption:
    """One whole order. Options are alternatives, so nothing adds them up."""

    id: str
    name: str
    systems: tuple[DocumentSystem, ...]
    rows: tuple[DocumentLine, ...]  # for the order as a whole
    discount: Discount
    totals: Totals
    circuits: str = ""
    site: SiteSheet | None = None
    compliance: tuple[ComplianceRow, ...] = ()

    @property
    def all_rows(self) -> list[DocumentLine]:
        return [row for group in self.groups for row in group.rows]

    @property
    def groups(self) -> "tuple[DocumentSystem | DocumentOption, ...]":
        return (*self.systems, self)

    @property
    def optional_rows(self) -> list[DocumentLine]:
        return [row for row in self.all_rows if row.optional]

    @property
    def units(self) -> int:
        return sum(system.units for system in self.systems) or 1

    @property
    def valid(self) -> bool | None:
        """`None` with no build."""
        verdicts = [system.sheet.valid for system in self.systems if system.sheet]
        return all(verdicts) if verdicts else None

    @property
    def needs_override(self) -> bool:
        checks = self.site.checks if self.site else ()
        return self.valid is False or any(check.level == "error" for check in checks)

    @property
    def has_zero_rate(self) -> bool:
        return any(is_zero_rated(row.taxes) for row in self.all_rows if not row.included)

    @property
    def has_subtotals(self) -> bool:
        """Whether a system's subtotal differs from the option's."""
        return len(self.systems) + any(row.counts for row in self.rows) > 1

    @property
    def fully_priced(self) -> bool:
        return all(row.is_priced for row in self.all_rows if row.counts)

    def label_of(self, system: DocumentSystem) -> str:
        return f"{self.name}, {system.name}" if len(self.systems) > 1 else self.name


@dataclass(frozen=True, kw_only=True)
class Acceptance:
    name: str
    dated: date
    order_number: str


@dataclass(frozen=True, kw_only=True)
class QuoteDocument(QuoteDetails):
    number: str | None = None
    revision: int = 1
    issued: bool = False
    dated: date
    valid_until: date
    language: str
    seller: Party
    logo: str = ""  # the digest of a stored `Logo`
    accent: str = ""
    customer: Party
    currency: str
    catalog_currency: str
    exchange_rate: Decimal | None = None  # quote currency for one of the catalog's
    paper: str = "a4"
    override_reason: str = ""
    changes: tuple[str, ...] = ()
    options: tuple[DocumentOption, ...] = ()
    acceptance: Acceptance | None = None  # only in an order confirmation

    def option(self, option_id: str) -> DocumentOption | None:
        return next((option for option in self.options if option.id == option_id), None)

    def option_name(self, option_id: str) -> str:
        return option.name if (option := self.option(option_id)) else ""

    @property
    def is_numbered(self) -> bool:
        """The files of a quote that 0.1.0 issued keep their columns."""
        return all(row.number for option in self.options for row in option.all_rows)


DOCUMENT_JSON = TypeAdapter(QuoteDocument)
