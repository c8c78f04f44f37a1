"""The words for a report's verdict, cards and supplies, alike in drawings, sheets and files."""

from collections.abc import Iterable, Iterator

from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from catalog.kinds import KINDS
from planner.builds.adapter.overrides import IDENTITY_FIELDS
from planner.common.hidden_prices import prices_are_hidden
from planner.common.locales import format_money, format_number
from planner.common.text import UNPRINTABLE
from planner.engine.build import Site
from planner.engine.findings import Finding, Level
from planner.engine.parts import Part
from planner.engine.placement.layout import Seat
from planner.engine.power.values import Supply
from planner.engine.report import Price, Report, Verdict
from planner.engine.rules.margins import has_reference_tdp


def stated_facts(part: Part) -> list[str]:
    return sorted(part.overridden - IDENTITY_FIELDS)


def rests_on_assumptions(report: Report) -> bool:
    parts = (line.part for line in report.bom)
    return any(part.assumed or stated_facts(part) or has_reference_tdp(part) for part in parts)


def heading(report: Report) -> str:
    """Only a valid build is called validated."""
    if report.verdict is Verdict.VALID:
        if rests_on_assumptions(report):
            return _("Parts list, validated on stated assumptions")
        return _("Validated parts list")
    return {
        Verdict.INVALID: _("Parts list with errors"),
        Verdict.INCOMPLETE: _("Incomplete parts list"),
        Verdict.UNVERIFIED: _("Unverified parts list"),
    }[report.verdict]


def verdict_sentence(report: Report) -> str:
    return f"{_standing(report)} {outlet_sentence(report)}".strip()


def outlet_sentence(report: Report) -> str:
    """Empty unless the build names no site."""
    if report.outlets is None:
        return ""
    needs = _("At the wall it needs %s.") % report.outlets.text
    if report.outlets.starts_on_120v is False:
        return f"{needs} {_('It does not start on 120 V.')}"
    return needs


def _standing(report: Report) -> str:
    findings = report.findings
    if report.verdict is Verdict.INVALID:
        count = sum(finding.blocks for finding in findings)
        text = ngettext("%d error stands in the way.", "%d errors stand in the way.", count)
        return text % count
    if report.verdict is Verdict.INCOMPLETE:
        return _("A required part has not been chosen yet.")
    if report.verdict is Verdict.UNVERIFIED:
        return _("A fact that is not on file could hide an error.")
    if count := sum(finding.waived for finding in findings):
        text = ngettext("Valid, with %d error waived.", "Valid, with %d errors waived.", count)
        return text % count
    return _("Valid: no check found an error.")


def level_word(finding: Finding) -> str:
    if finding.waived:
        return _("Waived")
    return {
        Level.HARD: _("Error"),
        Level.WAIVABLE: _("Error, waivable"),
        Level.UNKNOWN: _("Unknown"),
        Level.WARNING: _("Warning"),
        Level.NOTE: _("Note"),
        Level.PASS: _("Passed"),
    }[finding.level]


def amount(value: float | None, unit: str, places: int = 0) -> str:
    return _("unknown") if value is None else f"{format_number(value, places)} {unit}"


def total_text(price: Price) -> str:
    total = format_money(price.amount, price.currency)
    return _("at least %s") % total if price.unpriced and not prices_are_hidden() else total


def price_caveats(price: Price) -> list[str]:
    caveats: list[str] = []
    if prices_are_hidden():
        return caveats
    if price.unpriced:
        text = ngettext(
            "%d line has no price and is left out of the total.",
            "%d lines have no price and are left out of the total.",
            price.unpriced,
        )
        caveats.append(text % price.unpriced)
    for share, text in (
        (price.estimated, _("%(amount)s (%(share)s%%) of the total rests on estimates.")),
        (price.stale, _("%(amount)s (%(share)s%%) rests on prices over 90 days old.")),
    ):
        if share:
            percent = format_number(100 * share / price.amount, 1)
            caveats.append(text % {"amount": format_money(share, price.currency), "share": percent})
    return caveats


def choice_text(part: Part, fact: str, value: str | None) -> str:
    """A choice as the catalog words it, such as “Open air” for `open_air`."""
    field = KINDS[part.kind].form.base_fields.get(fact)
    labels = dict(getattr(field, "choices", ()))
    return str(labels.get(value, value.replace("_", " "))) if value else ""


def card_label(seat: Seat) -> str:
    if seat.card:
        return _("GPU %d") % seat.card
    labels = {
        "bifurcation_adapter": _("Adapter"),
        "pcie_switch": _("Switch board"),
        "network_card": _("Network card"),
    }
    return labels.get(seat.part.role, _("Expansion card"))


def cards_label(numbers: Iterable[int]) -> str:
    return _("GPU %s") % ", ".join(map(str, numbers))


def link_text(seat: Seat) -> str:
    """PCIe 4.0 x16, or as much of that as is known."""
    if seat.lanes is None and seat.gen is None:
        return ""
    parts = ("PCIe", seat.gen and f"{seat.gen}.0", seat.lanes and f"x{seat.lanes}")
    return " ".join(part for part in parts if part)


def mount_label(style: str) -> str:
    """Empty for a card with no mount: the case may lack one, or not be chosen or on file."""
    labels = {"vertical": _("vertical mount"), "upright": _("upright mount"), "rail": _("rail")}
    return labels.get(style, "")


def is_on_riser(seat: Seat) -> bool:
    return seat.mount not in ("slot", "bay")


def where_text(seat: Seat) -> str:
    """What a seated card covers, or what holds it."""
    if is_on_riser(seat):
        return ", ".join(filter(None, (_("on a riser"), mount_label(seat.mount))))
    if seat.mount == "bay" or seat.position is None:
        return ""
    if seat.span == 1:
        return _("position %d") % seat.position
    span = {"first": seat.position, "last": seat.position + seat.span - 1}
    return _("positions %(first)d to %(last)d") % span


def seat_faults(seat: Seat) -> Iterator[str]:
    if seat.collides:
        yield _("collides with another card")
    if seat.overhang:
        yield overhang_text(seat.overhang)


def feeds_text(supply: Supply) -> str:
    fed = [_("board")] if supply.feeds_board else []
    return ", ".join([*fed, cards_label(supply.cards)] if supply.cards else fed)


def one_line(text: str) -> str:
    return " ".join(UNPRINTABLE.sub(" ", text).split())


def site_text(site: Site) -> str:
    circuits = ngettext("%d circuit", "%d circuits", site.circuits) % site.circuits
    return f"{site.volts} V {site.amps} A, {circuits}"


def file_stem(name: str) -> str:
    return slugify(name)[:60].strip("-_") or "build"


def overhang_text(slots: int) -> str:
    return ngettext("%d slot past the case’s last", "%d slots past the case’s last", slots) % slots
