"""Everything in an option that stands somewhere or draws power."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import ceil

from django.utils.translation import gettext as _

from planner.engine.power.feeds import cords_of
from planner.engine.power.sites import upses_of
from planner.engine.report import Report
from planner.quotes.pricing.data_sheet import circuits_needed
from planner.quotes.schema.draft import DraftOption, DraftSystem
from planner.quotes.schema.equipment import Equipment


@dataclass(frozen=True, kw_only=True)
class SiteItem:
    """Figures are for one piece, and `None` where they are not known."""

    name: str
    count: int
    watts: float | None = None  # the ceiling at the wall
    typical_watts: float | None = None
    cords: tuple[float, ...] = ()  # the watts on each
    volts: int | None = None  # that a machine was checked for
    in_rack: bool = False
    rack_units: int | None = 0
    weight_kg: float | None = None
    weight_is_partial: bool = False  # only the chassis
    mission_critical: bool = False
    has_own_ups: bool = False
    equipment: Equipment | None = None  # `None` for a machine
    optional: bool = False
    in_build: bool = False  # of equipment

    @property
    def category(self) -> str:
        return self.equipment.category if self.equipment else "machine"


def site_items(option: DraftOption, reports: Mapping[str, Report]) -> list[SiteItem]:
    items = []
    for system in option.systems:
        if report := reports.get(system.id):
            items += [_machine(system, report), *_beside_machine(system, report)]
        elif system.lines and not _is_described_by_a_line(system):
            items.append(_machine_without_build(system))
    for group in option.groups:
        items += [
            _equipment(
                line.description,
                ceil(group.quantity_of(line)),
                line.equipment,
                optional=line.optional,
            )
            for line in group.lines
            if line.equipment
        ]
    return items


def circuits_of(option: DraftOption, reports: Mapping[str, Report]) -> str:
    """For all its machines. Those of a system with no build are not known."""
    machines = [(reports[each.id], each.units) for each in option.systems if each.id in reports]
    circuits = circuits_needed(machines)
    return (
        _("at least %s") % circuits
        if circuits and len(machines) < len(option.systems)
        else circuits
    )


def _is_described_by_a_line(system: DraftSystem) -> bool:
    lines = (line for line in system.lines if not (line.optional or line.once))
    return any(line.equipment and line.equipment.draws_power for line in lines)


def _machine_without_build(system: DraftSystem) -> SiteItem:
    """It takes an outlet and may belong in the rack, so no check passes without its figures."""
    return SiteItem(
        name=system.title,
        count=system.units,
        cords=(0,),
        in_rack=True,
        rack_units=None,
        weight_kg=system.weight_kg,
    )


def _machine(system: DraftSystem, report: Report) -> SiteItem:
    build, power = report.build, report.power
    chassis = build.server or build.case
    in_rack = chassis is not None and chassis.style == "rack"
    cords: list[float] = []
    for supply in power.supplies:
        cords += [(supply.wall_w or 0) / cords_of([supply])] * cords_of([supply])
    return SiteItem(
        name=system.title,
        count=system.units,
        watts=power.wall_w,
        typical_watts=report.typical_wall_w,
        cords=tuple(cords),
        volts=power.volts,
        in_rack=in_rack,
        rack_units=chassis.rack_units if chassis and in_rack else 0,
        weight_kg=system.weight_kg or (chassis.weight_kg if chassis else None),
        weight_is_partial=not system.weight_kg,
        mission_critical=build.mission_critical,
        has_own_ups=bool(upses_of(build)),
    )


def _beside_machine(system: DraftSystem, report: Report) -> Iterator[SiteItem]:
    for line in report.bom:
        if equipment := Equipment.of(line.part):
            count = line.count * system.units
            yield _equipment(line.part.full_name, count, equipment, in_build=True)


def _equipment(
    name: str, count: int, facts: Equipment, *, optional: bool = False, in_build: bool = False
) -> SiteItem:
    watts = facts.power_w if facts.draws_power else 0
    is_rack = facts.category == "rack"
    return SiteItem(
        name=name,
        count=count,
        watts=watts,
        typical_watts=watts,
        cords=(watts or 0,) if watts != 0 else (),
        # With no height on file it may belong in the rack, so the rack's check stays open.
        in_rack=not is_rack and facts.rack_units != 0,
        rack_units=0 if is_rack else facts.rack_units,
        weight_kg=facts.weight_kg,
        equipment=facts,
        optional=optional,
        in_build=in_build,
    )
