"""The review of a draft: what stops it from being issued, and what sales should know first."""

import json
import re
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
from planner.quotes.drafts.option_names import tier_names
from planner.quotes.exports.display_text import document_text
from planner.quotes.exports.fonts import missing_characters
from planner.quotes.exports.labels import date_label
from planner.quotes.issuing.customer_identity import other_customer_message
from planner.quotes.orders.stock import stock_warnings
from planner.quotes.pricing.compliance import compliance_rows
from planner.quotes.pricing.data_sheet import doubts, unchecked_parts, verdict_summary
from planner.quotes.pricing.options import with_chosen
from planner.quotes.pricing.priced_draft import PricedDraft
from planner.quotes.schema.draft import DraftLine, DraftOption, DraftSystem, LineGroup, PriceSource
from planner.quotes.site.checks import site_checks
from planner.quotes.site.loads import site_items

# A typed line with such a word is likely to belong on the site sheet.
_EQUIPMENT_WORDS = re.compile(r"\b(switch|racks?|PDUs?|UPS)\b", re.IGNORECASE)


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
        if not self.unexplained_zero_rate:
            return self.problems
        return [*self.problems, _("Set the tax, or give the reason for the zero rate.")]


def review(priced: PricedDraft) -> Review:
    draft = priced.draft
    # A credit, such as a deposit, may bear no tax on a quote that has one.
    charges = (line for line in draft.lines if (line.price or 0) >= 0)
    zero_rated = any(not draft.taxes_on(line) for line in charges) or any(
        not tax.rate for line in draft.lines for tax in draft.taxes_on(line)
    )
    return Review(
        faults=list(_faults(priced)),
        gaps=list(_gaps(priced)),
        prices_to_confirm=list(dict.fromkeys(_prices_to_confirm(priced))),
        unvalidated=list(_unvalidated(priced)),
        warnings=list(_warnings(priced)),
        unexplained_zero_rate=zero_rated and not draft.zero_rate_reason,
    )


def doubts_for_sales(priced: PricedDraft) -> list[str]:
    """The builds' notes, which the customer's data sheets leave out."""
    found = (
        f"{system.title}: {finding.message}"
        for system in priced.draft.systems
        if (report := priced.checked.reports.get(system.id))
        for finding in doubts(report)
    )
    return list(dict.fromkeys(found))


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


def _prices_to_confirm(priced: PricedDraft) -> Iterator[PriceToConfirm]:
    draft = priced.draft
    for line in draft.lines:
        reason, price = reason_to_confirm(line, priced.today), draft.unit_price(line)
        if reason and price is not None:
            yield PriceToConfirm(line.description, price, reason)
    discounts = [(line.description, line.discount, line.discount_in) for line in draft.lines]
    discounts += [(option.name, option.discount, option.discount_in) for option in draft.options]
    for name, discount, typed_in in discounts:
        if typed_in:
            reason = _("typed in %s") % typed_in
            yield PriceToConfirm(_("Discount on %s") % name, discount.value, reason)


def _unvalidated(priced: PricedDraft) -> Iterator[str]:
    reports = priced.checked.reports
    for option in priced.draft.options:
        for system in option.systems:
            if system.id in reports and reports[system.id].verdict is not Verdict.VALID:
                yield f"{option.label_of(system)}: {verdict_summary(reports[system.id])}"
        for check in site_checks(site_items(option, reports)):
            if check.level == "error":
                yield f"{option.name}: {check.title}. {check.message}"


def _faults(priced: PricedDraft) -> Iterator[str]:
    draft = priced.draft
    if draft.rate is None and priced.uses_catalog_prices:
        yield _("Catalog prices are in %(old)s, so a quote in %(new)s needs an exchange rate.") % {
            "old": draft.catalog_currency,
            "new": draft.currency,
        }
    for option in draft.options:
        figures, unreadable = priced.prices[option.id], priced.checked.unreadable
        for (group_id, line_id), refusal in figures.refusals.items():
            line = line_id and f"{figures.rows[group_id, line_id].description[:80]}: "
            yield f"{option.label_of(draft.group(group_id))}: {line}{refusal}"
        for system in option.systems:
            if system.id in unreadable:
                yield f"{option.label_of(system)}: {unreadable[system.id]}"
        credits = [row.number for row in figures.quoted.optional_rows if (row.net or 0) < 0]
        least = with_chosen(figures.quoted, credits, draft.currency)
        if least.fully_priced and least.totals.net < 0:
            yield f"{option.name}: " + _("The credits come to more than the rest of the option.")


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
        if not option.all_lines:
            yield _("%s has no lines.") % option.name
        for group in option.groups:
            yield from _group_gaps(priced, option, group)


def _group_gaps(priced: PricedDraft, option: DraftOption, group: LineGroup) -> Iterator[str]:
    name = option.label_of(group)
    if group is not option and option.all_lines and not group.lines:
        yield _("%s has a system with no lines.") % option.name
    if unpriced := [line.description[:80] for line in group.lines if _is_unpriced(line)]:
        values = {"option": name, "lines": "; ".join(unpriced)}
        yield _("%(option)s has no price for: %(lines)s.") % values
    rows = compliance_rows(group, priced.checked.reports.get(group.id))
    if unanswered := [row.requirement[:80] for row in rows if row.complies is None]:
        values = {"option": name, "requirements": "; ".join(unanswered)}
        yield _("Say whether %(option)s complies with: %(requirements)s.") % values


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
    yield from _uneven_requirements(priced)
    yield from stock_warnings(priced.draft, today=priced.today)
    for option in priced.draft.options:
        yield from (f"{option.name}: {text}" for text in _option_warnings(priced, option))


def _uneven_requirements(priced: PricedDraft) -> Iterator[str]:
    """Every alternative answers the same tender."""
    counts = [(o.name, sum(len(g.requirements) for g in o.groups)) for o in priced.draft.options]
    most = max((count for _name, count in counts), default=0)
    for name in (name for name, count in counts if count < most):
        yield _("%s answers fewer requirements than another option.") % name


def _mixed_voltages(priced: PricedDraft) -> Iterator[str]:
    """An example brings its own site, and may not be valid on the customer's."""
    volts = [
        (option.label_of(system), report.power.circuits[0].volts)
        for option in priced.draft.options
        for system in option.systems
        if (report := priced.checked.reports.get(system.id)) and report.power.circuits
    ]
    if len({each for _name, each in volts}) > 1:
        listed = "; ".join(f"{name} {each} V" for name, each in volts)
        yield _("The builds are checked for different mains voltages: %s.") % listed


def _tiers_out_of_order(priced: PricedDraft) -> Iterator[str]:
    options = (each.quoted for each in priced.prices.values())
    by_name = {option.name: option for option in options if option.fully_priced}
    for lower, higher in pairwise(by_name[name] for name in tier_names() if name in by_name):
        # A mean of unlike machines says nothing, so orders of several systems compare whole.
        is_mixed = len(lower.systems) > 1 or len(higher.systems) > 1
        low_units, high_units = (1, 1) if is_mixed else (lower.units, higher.units)
        if higher.totals.subtotal * low_units < lower.totals.subtotal * high_units:
            names = {"higher": higher.name, "lower": lower.name}
            yield _("%(higher)s is cheaper than %(lower)s. Move it earlier, or rename it.") % names


def _option_warnings(priced: PricedDraft, option: DraftOption) -> Iterator[str]:
    floor = priced.company.margin_floor
    if priced.prices[option.id].margin.is_under(floor):
        yield _("The margin is under the floor of %s%%.") % format_number(floor)
    reports = priced.checked.reports
    for group in option.groups:
        for row in compliance_rows(group, reports.get(group.id)):
            if row.complies is False:
                name = group.title if isinstance(group, DraftSystem) else _("The order")
                yield _("%(name)s does not meet “%(what)s”.") % {
                    "name": name,
                    "what": row.requirement[:80],
                }
    for check in site_checks(site_items(option, reports)):
        if check.level in ("warning", "unknown"):
            yield f"{check.title}. {check.message}"
    for system in option.systems:
        if system.id in reports:
            yield from (f"{system.title}. {text}" for text in unchecked_parts(system))
    for line in option.all_lines:
        name = line.description[:80]
        if line.part in priced.checked.retired:
            remedy = _("Edit the build to remove or replace it.") if line.in_build else ""
            yield f"{_('%s is retired.') % name} {remedy}".strip()
        is_typed = not (line.part or line.equipment)
        if is_typed and option.systems and _EQUIPMENT_WORDS.search(name):
            yield (
                _("“%s” has no figures, so the site sheet leaves it out. Add it again with them.")
                % name
            )
        if not line.part and line.equipment and line.equipment.lacks_category:
            yield _("Say whether “%s” is a rack, a PDU or a UPS, to have it checked.") % name
        if line.price is not None and (price := priced.draft.unit_price(line)) != line.price:
            values = {"line": name, "typed": line.price, "price": price}
            yield _("%(line)s: the unit price %(typed)s is rounded to %(price)s.") % values
