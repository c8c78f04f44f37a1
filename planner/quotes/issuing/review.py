"""The review of a draft: what stops it from being issued, and what sales should know first."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import pairwise

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from catalog.records.prices import is_stale
from planner.common.locales import format_number
from planner.engine.report import Verdict
from planner.quotes.drafts.edits import tier_names
from planner.quotes.exports.display_text import document_text
from planner.quotes.exports.fonts import missing_characters
from planner.quotes.exports.labels import date_label
from planner.quotes.issuing.customer_identity import other_customer_message
from planner.quotes.pricing.data_sheet import verdict_summary
from planner.quotes.pricing.priced_draft import PricedDraft
from planner.quotes.schema.draft import DraftLine, DraftOption, PriceSource


@dataclass(frozen=True)
class PriceToConfirm:
    """A price that someone must confirm or retype."""

    description: str
    price: Decimal
    reason: str


@dataclass(frozen=True)
class Review:
    faults: list[str]  # The figures cannot be worked out as typed.
    gaps: list[str]  # Something that a quote needs is missing.
    prices_to_confirm: list[PriceToConfirm]
    unvalidated: list[str]  # These need an override.
    warnings: list[str]
    unexplained_zero_rate: bool

    @property
    def problems(self) -> list[str]:
        return [*self.faults, *self.gaps]

    @property
    def problems_on_pages(self) -> list[str]:
        """The pages insist on the reason for a zero rate, where a quote file gets a warning."""
        zero_rate = [_("Give the reason for the zero rate.")] if self.unexplained_zero_rate else []
        return self.problems + zero_rate


def review(priced: PricedDraft) -> Review:
    draft, reports = priced.draft, priced.checked.reports
    prices_to_confirm = (
        PriceToConfirm(line.description, price, reason)
        for line in draft.lines
        if (reason := reason_to_confirm(line, priced.today))
        and (price := draft.unit_price(line)) is not None
    )
    zero_rated = any(not tax.rate for line in draft.lines for tax in draft.taxes_on(line))
    return Review(
        faults=list(_faults(priced)),
        gaps=list(_gaps(priced)),
        prices_to_confirm=list(dict.fromkeys(prices_to_confirm)),
        unvalidated=[
            f"{option.name}: {verdict_summary(reports[option.id])}"
            for option in draft.options
            if option.id in reports and reports[option.id].verdict is not Verdict.VALID
        ],
        warnings=list(_warnings(priced)),
        unexplained_zero_rate=zero_rated and not draft.zero_rate_reason,
    )


def all_warnings(priced: PricedDraft) -> list[str]:
    """The warnings of the command line and the API. One may name the margin: show only sales."""
    found = review(priced)
    warnings = list(found.unvalidated)
    if found.unexplained_zero_rate:
        warnings.append(_("A zero rate of tax has no zero_rate_reason."))
    return [*warnings, *found.warnings, *font_warnings(priced)]


def font_warnings(priced: PricedDraft) -> list[str]:
    printed = json.dumps(document_text(priced.document), ensure_ascii=False)
    if missing := missing_characters(printed):
        message = _(
            "No font has these characters, so the PDF shows boxes for them: %s. "
            "An administrator can upload a font that has them."
        )
        return [message % " ".join(missing[:60])]
    return []


def reason_to_confirm(line: DraftLine, today: date) -> str:
    """Why a line's price needs confirming, if it does. A confirmation ages as a price does."""
    listed = line.list_price
    if line.price is not None:
        return _("typed in %s") % line.typed_in if line.typed_in else ""
    if listed is None or listed.amount is None:
        return ""
    if line.confirmed_on and not is_stale(line.confirmed_on, today):
        return ""
    if listed.basis is PriceSource.CATALOG:
        return _("stale price") if is_stale(listed.dated, today) else ""
    return {
        PriceSource.STARTER: _("starter price"),
        PriceSource.ESTIMATE: _("estimated price"),
        PriceSource.BUILD_FILE: _("price set in the build"),
        PriceSource.OWNED: "",
    }[listed.basis]


def _faults(priced: PricedDraft) -> Iterator[str]:
    draft = priced.draft
    if draft.rate is None and priced.uses_catalog_prices:
        yield _("Catalog prices are in %(old)s, so a quote in %(new)s needs an exchange rate.") % {
            "old": draft.catalog_currency,
            "new": draft.currency,
        }
    for option in draft.options:
        figures = priced.prices[option.id]
        causes = [
            refusal if key == option.id else f"{figures.rows[key].description[:80]}: {refusal}"
            for key, refusal in figures.refusals.items()
        ]
        if option.id in priced.checked.unreadable:
            causes.append(priced.checked.unreadable[option.id])
        if figures.quoted.fully_priced and figures.quoted.totals.net < 0:
            causes.append(_("The credits come to more than the rest of the option."))
        yield from (f"{option.name}: {cause}" for cause in causes)


def _gaps(priced: PricedDraft) -> Iterator[str]:
    if priced.belongs_to:
        yield other_customer_message(priced.belongs_to)
    elif not priced.customer.name:
        yield _("Choose or add the customer.")
    if not priced.draft.options:
        yield _("Add an option.")
    if priced.valid_until < priced.today:
        yield _("The last valid day, %s, has passed.") % date_label(priced.valid_until)
    for option in priced.draft.options:
        if not option.lines:
            yield _("%s has no lines.") % option.name
        if unpriced := [line.description[:80] for line in option.lines if _is_unpriced(line)]:
            values = {"option": option.name, "lines": "; ".join(unpriced)}
            yield _("%(option)s has no price for: %(lines)s.") % values


def _is_unpriced(line: DraftLine) -> bool:
    return line.price is None and (line.list_price is None or line.list_price.amount is None)


def _warnings(priced: PricedDraft) -> Iterator[str]:
    if not priced.company.name:
        yield _("The quote names no seller: an administrator can add the company details.")
    if count := len(priced.checked.outdated()):
        text = ngettext(
            "The catalog’s price has changed for %d part.",
            "The catalog’s prices have changed for %d parts.",
            count,
        )
        yield text % count
    yield from _mixed_voltages(priced)
    yield from _tiers_out_of_order(priced)
    for option in priced.draft.options:
        yield from (f"{option.name}: {text}" for text in _option_warnings(priced, option))


def _mixed_voltages(priced: PricedDraft) -> Iterator[str]:
    """An example brings its own site, and may not be valid on the customer's."""
    volts = [
        (option.name, report.power.circuits[0].volts)
        for option in priced.draft.options
        if (report := priced.checked.reports.get(option.id)) and report.power.circuits
    ]
    if len({each for _name, each in volts}) > 1:
        listed = ", ".join(f"{name} {each} V" for name, each in volts)
        yield _("The options are checked for different mains voltages: %s.") % listed


def _tiers_out_of_order(priced: PricedDraft) -> Iterator[str]:
    options = (each.quoted for each in priced.prices.values())
    by_name = {option.name: option for option in options if option.fully_priced}
    for lower, higher in pairwise(by_name[name] for name in tier_names() if name in by_name):
        if higher.totals.subtotal * lower.units < lower.totals.subtotal * higher.units:
            names = {"higher": higher.name, "lower": lower.name}
            yield _("%(higher)s is cheaper than %(lower)s. Move it earlier, or rename it.") % names


def _option_warnings(priced: PricedDraft, option: DraftOption) -> Iterator[str]:
    floor = priced.company.margin_floor
    if priced.prices[option.id].margin.is_under(floor):
        yield _("The margin is under the floor of %s%%.") % format_number(floor)
    report = priced.checked.reports.get(option.id)
    for part in (line.part for line in report.bom) if report else ():
        if part.retired:
            yield _("%s is retired. Edit the build to remove or replace it.") % part.full_name
    for line in option.lines:
        if line.price is not None and (price := priced.draft.unit_price(line)) != line.price:
            values = {"line": line.description[:80], "typed": line.price, "price": price}
            yield _("%(line)s: the unit price %(typed)s is rounded to %(price)s.") % values
