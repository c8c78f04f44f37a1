"""What stands between a draft and its issue."""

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
from planner.quotes.customer_identity import other_customer_message
from planner.quotes.draft import Basis, Line, Option
from planner.quotes.edits import tier_names
from planner.quotes.exports.pdf import unprintable
from planner.quotes.proposal import Proposal
from planner.quotes.system import standing
from planner.quotes.wording import date_label


@dataclass(frozen=True)
class Doubt:
    """A price that someone must confirm or retype."""

    description: str
    price: Decimal
    reason: str


@dataclass(frozen=True)
class Review:
    faults: list[str]  # The figures cannot be worked out as typed.
    gaps: list[str]  # Something that a quote needs is missing.
    doubts: list[Doubt]
    unvalidated: list[str]  # These need an override.
    warnings: list[str]
    unexplained_zero_rate: bool

    @property
    def problems(self) -> list[str]:
        return [*self.faults, *self.gaps]


def review(proposal: Proposal) -> Review:
    draft, reports = proposal.draft, proposal.checked.reports
    lines = [line for option in draft.options for line in option.lines]
    doubts = (
        Doubt(line.description, price, reason)
        for line in lines
        if (reason := doubt_about(line, proposal.today))
        and (price := draft.unit_price(line)) is not None
    )
    zero_rated = any(not tax.rate for line in lines for tax in draft.taxes_on(line))
    return Review(
        faults=list(_faults(proposal)),
        gaps=list(_gaps(proposal)),
        doubts=list(dict.fromkeys(doubts)),
        unvalidated=[
            f"{option.name}: {standing(reports[option.id])}"
            for option in draft.options
            if option.id in reports and reports[option.id].verdict is not Verdict.VALID
        ],
        warnings=list(_warnings(proposal)),
        unexplained_zero_rate=zero_rated and not draft.zero_rate_reason,
    )


def script_warnings(proposal: Proposal) -> list[str]:
    """All that the command line and the API let pass. For sales: one may be about the margin."""
    found = review(proposal)
    zero_rate = [_("A zero rate of tax has no zero_rate_reason.")] * found.unexplained_zero_rate
    return [*found.unvalidated, *zero_rate, *found.warnings, *font_warnings(proposal)]


def font_warnings(proposal: Proposal) -> list[str]:
    if missing := unprintable(proposal.document):
        message = _(
            "No font has these characters, so the PDF shows boxes for them: %s. "
            "An administrator can upload a font that has them."
        )
        return [message % " ".join(missing[:60])]
    return []


def doubt_about(line: Line, today: date) -> str:
    """Why a line's price needs confirming, if it does. A confirmation ages as a price does."""
    listed = line.list_price
    if line.price is not None:
        return _("typed in %s") % line.typed_in if line.typed_in else ""
    if listed is None or listed.amount is None:
        return ""
    if line.confirmed_on and not is_stale(line.confirmed_on, today):
        return ""
    if listed.basis is Basis.CATALOG:
        return _("stale price") if is_stale(listed.dated, today) else ""
    return {
        Basis.STARTER: _("starter price"),
        Basis.ESTIMATE: _("estimated price"),
        Basis.BUILD_FILE: _("price set in the build"),
        Basis.OWNED: "",
    }[listed.basis]


def _faults(proposal: Proposal) -> Iterator[str]:
    draft = proposal.draft
    if draft.rate is None and proposal.uses_catalog_prices:
        yield _("Catalog prices are in %(old)s, so a quote in %(new)s needs an exchange rate.") % {
            "old": draft.catalog_currency,
            "new": draft.currency,
        }
    for option in draft.options:
        priced = proposal.prices[option.id]
        causes = [
            refusal if key == option.id else f"{priced.rows[key].description[:80]}: {refusal}"
            for key, refusal in priced.refusals.items()
        ]
        if option.id in proposal.checked.unreadable:
            causes.append(proposal.checked.unreadable[option.id])
        if priced.offer.fully_priced and priced.offer.totals.net < 0:
            causes.append(_("The credits come to more than the rest of the option."))
        yield from (f"{option.name}: {cause}" for cause in causes)


def _gaps(proposal: Proposal) -> Iterator[str]:
    if proposal.belongs_to:
        yield other_customer_message(proposal.belongs_to)
    elif not proposal.customer.name:
        yield _("Choose or add the customer.")
    if not proposal.draft.options:
        yield _("Add an option.")
    if proposal.valid_until < proposal.today:
        yield _("The last valid day, %s, has passed.") % date_label(proposal.valid_until)
    for option in proposal.draft.options:
        if not option.lines:
            yield _("%s has no lines.") % option.name
        if unpriced := [line.description[:80] for line in option.lines if _is_unpriced(line)]:
            values = {"option": option.name, "lines": "; ".join(unpriced)}
            yield _("%(option)s has no price for: %(lines)s.") % values


def _is_unpriced(line: Line) -> bool:
    return line.price is None and (line.list_price is None or line.list_price.amount is None)


def _warnings(proposal: Proposal) -> Iterator[str]:
    if not proposal.company.name:
        yield _("The quote names no seller: an administrator can add the company details.")
    if count := len(proposal.checked.outdated()):
        text = ngettext(
            "The catalog’s price has changed for %d part.",
            "The catalog’s prices have changed for %d parts.",
            count,
        )
        yield text % count
    yield from _mixed_voltages(proposal)
    yield from _tiers_out_of_order(proposal)
    for option in proposal.draft.options:
        yield from (f"{option.name}: {text}" for text in _option_warnings(proposal, option))


def _mixed_voltages(proposal: Proposal) -> Iterator[str]:
    """An example brings its own site, and may not be valid on the customer's."""
    volts = [
        (option.name, report.power.circuits[0].volts)
        for option in proposal.draft.options
        if (report := proposal.checked.reports.get(option.id)) and report.power.circuits
    ]
    if len({each for _name, each in volts}) > 1:
        listed = ", ".join(f"{name} {each} V" for name, each in volts)
        yield _("The options are checked for different mains voltages: %s.") % listed


def _tiers_out_of_order(proposal: Proposal) -> Iterator[str]:
    offers = {p.offer.name: p.offer for p in proposal.prices.values() if p.offer.fully_priced}
    for lower, higher in pairwise(offers[name] for name in tier_names() if name in offers):
        if higher.totals.subtotal * lower.units < lower.totals.subtotal * higher.units:
            names = {"higher": higher.name, "lower": lower.name}
            yield _("%(higher)s is cheaper than %(lower)s. Move it earlier, or rename it.") % names


def _option_warnings(proposal: Proposal, option: Option) -> Iterator[str]:
    floor = proposal.company.margin_floor
    if proposal.prices[option.id].margin.is_under(floor):
        yield _("The margin is under the floor of %s%%.") % format_number(floor)
    report = proposal.checked.reports.get(option.id)
    for part in (line.part for line in report.bom) if report else ():
        if part.retired:
            yield _("%s is retired. Edit the build to remove or replace it.") % part.full_name
    for line in option.lines:
        if line.price is not None and (price := proposal.draft.unit_price(line)) != line.price:
            values = {"line": line.description[:80], "typed": line.price, "price": price}
            yield _("%(line)s: the unit price %(typed)s is rounded to %(price)s.") % values
