"""Works out a build's power figures."""

from collections.abc import Sequence
from dataclasses import replace

from planner.engine.build import Build, Card, Site
from planner.engine.parts import Psu, Server
from planner.engine.power.cables import cable_plan
from planner.engine.power.circuits import fewest_circuits, spread, totals, whole_watts
from planner.engine.power.load import Load, load_of
from planner.engine.power.outlets import ASSUMED_AMPS, ASSUMED_VOLTS, OUTLETS, outlet_at
from planner.engine.power.ratings import (
    ASSUMED_EFFICIENCY,
    TIERS,
    efficiency_at,
    output_at,
    supply_count,
)
from planner.engine.power.split import share_out
from planner.engine.power.values import (
    MAX_CIRCUIT_LOAD,
    MAX_SUPPLY_LOAD,
    Cable,
    Circuit,
    Power,
    Supply,
)
from planner.engine.text import _, times

BTU_PER_WATT_HOUR = 3.412


def power_of(build: Build) -> Power:
    load = load_of(build)
    volts = build.site.volts if build.site else ASSUMED_VOLTS
    known_w = whole_watts(load.cards_w + load.rest_w)
    cables: list[Cable] = []
    if build.server:
        supplies = _barebone_supplies(build, build.server, load, volts)
    else:
        supplies, cables = _ordinary_supplies(build, load, volts)
    outputs = [supply.capacity_w for supply in supplies]
    power = Power(
        lines=load.lines,
        capacity_w=sum(w or 0 for w in outputs) if supplies and None not in outputs else None,
        supplies=tuple(supplies),
        cables=tuple(cables),
        volts=volts,
        known_load_w=known_w,
        gaps=load.gaps,
        gap_w=load.gap_w,
        efficiency_assumed=not supplies or any(s.part.efficiency not in TIERS for s in supplies),
    )
    if load.gaps:
        return power
    wall = [supply.wall_w or 0 for supply in supplies] or [known_w / ASSUMED_EFFICIENCY]
    site = build.site or _assumed_site(wall, build)
    placed = spread(wall, site.circuits if site else len(wall))
    wall_w = whole_watts(sum(wall))
    return replace(
        power,
        load_w=known_w,
        wall_w=wall_w,
        btu_per_hour=round(wall_w * BTU_PER_WATT_HOUR),
        supplies=tuple(replace(s, circuit=placed[s.number - 1] + 1) for s in supplies),
        circuits=_circuits(build, site, wall, placed, len(supplies)) if known_w else (),
        outlets_that_would_do=() if build.site else _outlets_that_would_do(build, supplies),
    )


def _lifted_w(cards: Sequence[Card]) -> int:
    """What these cards would add if their caps were lifted."""
    return sum(max((card.gpu.tdp_w or 0) - (card.watts or 0), 0) for card in cards)


def _ordinary_supplies(build: Build, load: Load, volts: int) -> tuple[list[Supply], list[Cable]]:
    psus = sorted(build.units(Psu), key=lambda psu: psu.identity)
    shares = share_out(build, psus, load.rest_w, volts) if psus else []
    supplies, cables = [], []
    for number, share in enumerate(sorted(shares, key=lambda s: not s.feeds_board), 1):
        efficiency = efficiency_at(share.psu, volts, share.load_w)
        supplies.append(
            Supply(
                number=number,
                name=share.psu.full_name,
                part=share.psu,
                cards=tuple(card.number for card in share.cards),
                feeds_board=share.feeds_board,
                load_w=None if load.gaps else share.load_w,
                known_load_w=share.load_w,
                stock_load_w=share.load_w + _lifted_w(share.cards),
                capacity_w=output_at(share.psu, volts),
                wall_w=None if load.gaps else share.load_w / efficiency,
                inlet=share.psu.inlet,
                wiring=share.wiring,
            )
        )
        if share.feeds_board and build.board:
            cables.append(Cable(supply=number, cable=_("24-pin cable"), socket=_("Board, 24-pin")))
        cables.extend(cable_plan(number, share.wiring, share.sockets))
    return supplies, cables


def _barebone_supplies(build: Build, server: Server, load: Load, volts: int) -> list[Supply]:
    count = supply_count(server)
    each_w = (load.cards_w + load.rest_w) / (count or 1)
    efficiency = efficiency_at(server, volts, each_w)
    first = Supply(
        number=1,
        name=_("{server} supply", server=server.full_name),
        part=server,
        cards=tuple(card.number for card in build.cards),
        feeds_board=True,
        load_w=None if load.gaps else each_w,
        known_load_w=whole_watts(each_w),
        stock_load_w=whole_watts(each_w + _lifted_w(build.cards) / (count or 1)),
        capacity_w=output_at(server, volts) if count else None,
        wall_w=None if load.gaps else each_w / efficiency,
    )
    return [replace(first, number=number) for number in range(1, (count or 1) + 1)]


def _failover_share(build: Build, supplies: int) -> float | None:
    """How much more each of a barebone's supplies draws once another has failed."""
    return supplies / (supplies - 1) if build.server and supplies > 1 else None


def _assumed_site(wall: list[float], build: Build) -> Site | None:
    """The fewest of the smallest circuits that carry the machine, even with a supply lost."""
    share = _failover_share(build, len(wall)) or 1
    for amps in ASSUMED_AMPS:
        rated_w = ASSUMED_VOLTS * amps
        fewest = fewest_circuits(wall, rated_w * build.policy[MAX_CIRCUIT_LOAD] / 100)
        for circuits in range(fewest, len(wall) + 1) if fewest else ():
            busiest = max(totals(wall, spread(wall, circuits)).values())
            if min(busiest * share, sum(wall)) <= rated_w:
                return Site(ASSUMED_VOLTS, amps, circuits)
    return None


def _circuits(
    build: Build, site: Site | None, wall: list[float], placed: Sequence[int], supplies: int
) -> tuple[Circuit, ...]:
    volts = site.volts if site else ASSUMED_VOLTS
    outlet = outlet_at(site.volts, site.amps) if site else None
    share = _failover_share(build, supplies)
    return tuple(
        Circuit(
            number=index + 1,
            volts=volts,
            amps=site.amps if site else None,
            wall_w=watts,
            draw_a=round(watts / volts, 2),
            plug=outlet.plug if outlet else "",
            supplies=tuple(n + 1 for n in range(supplies) if placed[n] == index),
            failover_w=whole_watts(min(watts * share, sum(wall))) if share else None,
        )
        for index, watts in totals(wall, placed).items()
    )


def _outlets_that_would_do(build: Build, supplies: list[Supply]) -> tuple[str, ...]:
    """The smallest of each region and voltage at which every supply keeps its headroom."""
    policy, percent = build.policy, build.policy[MAX_SUPPLY_LOAD]
    wall_at: dict[int, list[float]] = {}
    for volts in {outlet.volts for outlet in OUTLETS}:
        loads = [(supply.part, supply.known_load_w) for supply in supplies]
        if loads and all(w * 100 <= (output_at(psu, volts) or -1) * percent for psu, w in loads):
            wall_at[volts] = [w / efficiency_at(psu, volts, w) for psu, w in loads]
    found: dict[tuple[str, int, int], str] = {}
    for outlet in sorted(OUTLETS, key=lambda outlet: outlet.watts):
        usable_w = outlet.watts * policy[MAX_CIRCUIT_LOAD] / 100
        if outlet.volts in wall_at and (count := fewest_circuits(wall_at[outlet.volts], usable_w)):
            found.setdefault((outlet.region, outlet.volts, count), times(count, outlet.rating))
    return tuple(found[key] for key in sorted(found, key=lambda key: key[2]))
