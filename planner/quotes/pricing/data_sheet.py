"""What a quote says about a build, read from the engine's report."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from planner.builds.drawing import standalone_svg
from planner.builds.sheets.facilities import facilities_of
from planner.builds.sheets.parts_list import stated_assumptions
from planner.builds.sheets.wording import (
    amount,
    outlet_sentence,
    rests_on_assumptions,
    verdict_sentence,
)
from planner.common.locales import format_money, format_number
from planner.common.text import first_few
from planner.engine.findings import Finding, Level
from planner.engine.parts import Case, Cpu, Gpu, Part, Server, Storage
from planner.engine.power.sites import standby_circuits
from planner.engine.power.values import Circuit
from planner.engine.report import Report, Verdict
from planner.engine.workloads.speed import wording
from planner.quotes.schema.document import DataSheet, DocumentFinding, TextTable
from planner.quotes.schema.draft import DraftSystem


def data_sheet_of(report: Report, system: DraftSystem, currency: str) -> DataSheet:
    speeds = _speeds(report)
    return DataSheet(
        valid=report.verdict is Verdict.VALID,
        standing=verdict_summary(report),
        highlights=highlights(report),
        requirement=circuits_needed([(report, system.units)]),
        drawing=standalone_svg(report),
        checks=tuple(
            DocumentFinding(
                level=f.level.word, title=f.title, message=f.message, waiver=f.waiver or ""
            )
            for f in report.findings
            if _binds_customer(f)
        ),
        conditions=(*_conditions(report), *unchecked_parts(system)),
        facilities=_facilities(report, currency),
        circuits=_circuits(report),
        speeds=speeds,
        speed_basis=_speed_basis(report) if speeds else "",
    )


def unchecked_parts(system: DraftSystem) -> Iterator[str]:
    """Catalog parts under a system's heading would otherwise share its "Validated"."""
    if names := [n.description[:80] for n in system.lines if n.loose and not n.equipment]:
        yield _("Not part of the build, and not checked with it: %s.") % first_few(names, 6)


def doubts(report: Report) -> list[Finding]:
    """What sales should know, and the customer's sheet leaves out."""
    notes = (f for f in report.findings if f.level is not Level.PASS and f.rule != "expansion")
    return [finding for finding in notes if not _binds_customer(finding)]


def _binds_customer(finding: Finding) -> bool:
    """Warnings, errors and their waivers, and whatever keeps a build from being validated."""
    if finding.level is Level.NOTE:
        # This rule's notes say what work the cards cannot share.
        return finding.rule == "gpu-parallel" and not finding.asks
    return finding.level is not Level.PASS


def _conditions(report: Report) -> Iterator[str]:
    site = report.build.site
    circuits = circuits_needed([(report, 1)])
    if circuits and site and site.other_load_w:
        sentence = _("Each machine needs %(circuits)s, with other loads of at most %(load)s each.")
        yield sentence % {"circuits": circuits, "load": amount(site.other_load_w, "W")}
    elif circuits:
        yield _("Each machine needs circuits of its own: %s.") % circuits
    if site and site.ups_w:
        yield _("The site’s UPS delivers at least %s.") % amount(site.ups_w, "W")
    if caps := facilities_of(report).caps:
        values = {"caps": "; ".join(caps), "watts": amount(report.uncapped_wall_w, "W")}
        yield (
            _(
                "These power caps must be set at every start: %(caps)s. Without them the machine "
                "draws up to %(watts)s."
            )
            % values
        )
    yield from stated_assumptions(report)


def verdict_summary(report: Report) -> str:
    if report.verdict is not Verdict.VALID:
        return _("Not validated. %s") % verdict_sentence(report)
    passed = sum(finding.level is Level.PASS for finding in report.findings)
    checks = ngettext("%d check passed", "%d checks passed", passed) % passed
    if waived := sum(finding.waived for finding in report.findings):
        checks += ", " + _("%d waived") % waived
    if rests_on_assumptions(report):
        standing = _("Validated on stated assumptions: %s.") % checks
    else:
        standing = _("Validated: %s.") % checks
    return f"{standing} {outlet_sentence(report)}".strip()


def highlights(report: Report) -> tuple[tuple[str, str], ...]:
    """The figures of one machine by which options are compared."""

    def listed(*kinds: type[Part]) -> str:
        names = Counter(part.full_name for kind in kinds for part in report.build.units(kind))
        return "\n".join(name if n == 1 else f"{n} × {name}" for name, n in names.items())

    pairs = (
        (_("GPUs"), listed(Gpu)),
        (_("GPU memory"), amount(report.vram_gb, "GB") if report.vram_gb != 0 else ""),
        (_("Processor"), listed(Cpu)),
        (_("CPU cores"), format_number(cores) if (cores := cpu_cores(report)) else ""),
        (_("System memory"), amount(report.ram_gb, "GB") if report.ram_gb != 0 else ""),
        (_("Storage"), listed(Storage)),
        (_("Chassis"), listed(Server, Case)),
        (_("Power at the wall"), amount(report.power.wall_w, "W")),
    )
    return tuple(pair for pair in pairs if pair[1])


def cpu_cores(report: Report) -> int | None:
    cores = [cpu.cores for cpu in report.build.units(Cpu)]
    return None if None in cores else sum(filter(None, cores))


def circuits_needed(machines: Iterable[tuple[Report, int]]) -> str:
    """Such as 3 × 230 V 16 A, for so many units of each. None is assumed to share a circuit."""
    kinds: Counter[str] = Counter()
    for report, units in machines:
        for circuit in _with_standby(report):
            kinds[_rating(circuit)] += units
    return " + ".join(f"{count} × {rating}" for rating, count in kinds.items())


def _with_standby(report: Report) -> list[Circuit]:
    circuits = list(report.power.circuits)
    for _each in range(standby_circuits(report.build, report.power)):
        circuits.append(replace(circuits[0], number=len(circuits) + 1, wall_w=0, draw_a=0))
    return circuits


def _rating(circuit: Circuit) -> str:
    if circuit.amps is None:
        return _("%(volts)d V, rated for a steady %(amps)s") % {
            "volts": circuit.volts,
            "amps": amount(circuit.draw_a, "A", 1),
        }
    return f"{circuit.volts} V {circuit.amps} A"


def _facilities(report: Report, currency: str) -> tuple[tuple[str, str], ...]:
    sheet, power = facilities_of(report), report.power
    pairs = [
        (_("Load"), amount(power.load_w, "W")),
        (_("Supply capacity"), amount(power.capacity_w, "W")),
        (_("At the wall"), amount(power.wall_w, "W")),
        (_("Typical at the wall (estimate)"), amount(report.typical_wall_w, "W")),
        (_("Heat"), amount(power.btu_per_hour, "BTU/h")),
        (_("Work, each day"), _("%s hours") % format_number(sheet.hours)),
        (_("Energy a year"), amount(sheet.yearly_kwh, "kWh")),
    ]
    # The tariff is in the catalog's currency, and a quote speaks only its own.
    if sheet.yearly_cost is not None and report.price.currency == currency:
        tariff = format_money(sheet.tariff, currency)
        pairs.append((_("A year at %s a kWh") % tariff, format_money(sheet.yearly_cost, currency)))
    if report.growth:
        pairs.append((_("Room for more GPUs"), format_number(report.growth.more_cards)))
    return tuple(pairs)


def _speeds(report: Report) -> tuple[tuple[str, str], ...]:
    """None for work that does not fit, whose figures the machine would not reach."""
    if report.speed is None or report.speed.fits is False:
        return ()
    return tuple(
        (row.label, _("about %(value)s (%(spread)s)") % row._asdict())
        for row in wording.rows(report.speed)
    )


def _speed_basis(report: Report) -> str:
    basis = _(
        "This is an estimate and no guarantee. About four in five published measurements fall in "
        "such ranges."
    )
    return " ".join([*(wording.assumed(report.speed) if report.speed else ()), basis])


def _circuits(report: Report) -> TextTable:
    return TextTable(
        heads=(_("Circuit"), _("Rating"), _("Load"), _("Current"), _("Plug")),
        rows=tuple(
            (str(c.number), _rating(c), amount(c.wall_w, "W"), amount(c.draw_a, "A", 1), c.plug)
            for c in _with_standby(report)
        ),
    )
