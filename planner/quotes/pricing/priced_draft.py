"""A draft priced on one day, with its customer and seller. It gives the customer's document."""

import hashlib
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

from django.conf import settings
from django.utils import translation

from planner.quotes.issuing.revision_changes import changes_between
from planner.quotes.models import Company
from planner.quotes.pricing.compliance import compliance_rows
from planner.quotes.pricing.data_sheet import data_sheet_of
from planner.quotes.pricing.money import is_zero_rated
from planner.quotes.pricing.options import PricedOption, price_option
from planner.quotes.pricing.part_lines import CheckedDraft, check_builds
from planner.quotes.schema.document import (
    DOCUMENT_JSON,
    DocumentOption,
    DocumentSystem,
    Party,
    QuoteDocument,
)
from planner.quotes.schema.draft import Draft, DraftOption, DraftSystem
from planner.quotes.site.loads import circuits_of, site_items
from planner.quotes.site.sheet import site_sheet_of


@dataclass(frozen=True, kw_only=True)
class PricedDraft:
    typed: Draft
    customer: Party
    company: Company
    today: date
    previous: QuoteDocument | None = None  # the revision that it is to replace
    lost_revision: int = 0  # the last one that a restore took away
    belongs_to: str = ""  # that revision's customer, if this draft is for anyone else
    for_customer: bool = True  # Editing goes faster without the search for room to grow.

    @cached_property
    def checked(self) -> CheckedDraft:
        with translation.override(settings.LANGUAGE_CODE):
            return check_builds(self.typed, today=self.today, growth=self.for_customer)

    @property
    def draft(self) -> Draft:
        return self.checked.draft

    @cached_property
    def prices(self) -> dict[str, PricedOption]:
        return {option.id: price_option(self.draft, option) for option in self.draft.options}

    @property
    def valid_until(self) -> date:
        return self.draft.valid_until or self.today + timedelta(days=self.company.valid_days)

    @property
    def uses_catalog_prices(self) -> bool:
        listed = (line.list_price for line in self.draft.lines if line.price is None)
        return any(price and price.amount for price in listed)

    @cached_property
    def document(self) -> QuoteDocument:
        """In the site's language, whichever one the sales engineer's browser asks for."""
        with translation.override(settings.LANGUAGE_CODE):
            return self._document()

    @property
    def fingerprint(self) -> str:
        """Changes with anything that the customer would see."""
        return hashlib.sha256(DOCUMENT_JSON.dump_json(self.document)).hexdigest()

    def _quoted_system(self, system: DraftSystem, priced: DocumentSystem) -> DocumentSystem:
        report = self.checked.reports.get(system.id)
        return replace(
            priced,
            sheet=data_sheet_of(report, system, self.draft.currency) if report else None,
            compliance=compliance_rows(system, report),
        )

    def _quoted_option(self, option: DraftOption) -> DocumentOption:
        priced, reports = price_option(self.draft, option).quoted, self.checked.reports
        circuits = circuits_of(option, reports)
        return replace(
            priced,
            systems=tuple(map(self._quoted_system, option.systems, priced.systems)),
            circuits=circuits,
            site=site_sheet_of(site_items(option, reports), circuits),
            compliance=compliance_rows(option, None),
        )

    def _document(self) -> QuoteDocument:
        draft, previous = self.draft, self.previous
        zero_rated = any(is_zero_rated(draft.taxes_on(line)) for line in draft.lines)
        foreign = draft.currency != draft.catalog_currency
        document = QuoteDocument(
            number=previous.number if previous else None,
            revision=max(previous.revision, self.lost_revision) + 1 if previous else 1,
            dated=self.today,
            valid_until=self.valid_until,
            language=settings.LANGUAGE_CODE,
            seller=self.company.party(),
            logo=self.company.logo_id or "",
            accent=self.company.accent,
            customer=self.customer,
            currency=draft.currency,
            catalog_currency=draft.catalog_currency,
            exchange_rate=draft.exchange_rate if foreign else None,
            paper=draft.paper,
            options=tuple(map(self._quoted_option, draft.options)),
            **draft.details(),
        )
        if not zero_rated:
            document = replace(document, zero_rate_reason="")
        if previous and not self.belongs_to:
            return replace(document, changes=changes_between(previous, document))
        return document
