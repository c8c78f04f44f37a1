"""Column arithmetic that settles a constraint before any of its rules is run."""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from planner.engine.build import Build
from planner.engine.findings import Level
from planner.engine.parts import Accessory, Case, Gpu, Motherboard, Other, Slot
from planner.engine.placement.links import WIDEST
from planner.engine.placement.mounts import rail_slots, reaches
from planner.engine.placement.slots import link_policy
from planner.engine.placement.spacing import shape_of
from planner.engine.search import constraints as c
from planner.engine.search.judge import Judge
from planner.engine.search.options import Role, RoleOption
from planner.engine.totals import ram_of, vram_of

_MOST_BRANCHES = 4


class _Rigging(NamedTuple):
    """Of the PCIe cards: the widths of those in slots, and the others' risers."""

    widths: list[int]
    risers: list[Accessory]
    thinnest: Gpu | None  # on a riser
    adapters: int


def _rigging(option: RoleOption) -> _Rigging:
    cards = [card for card in option.build.cards if card.gpu.form == "pcie"]
    return _Rigging(
        [shape_of(card.gpu).solid for card in cards if not card.riser],
        [card.riser for card in cards if card.riser],
        min((k.gpu for k in cards if k.riser), key=lambda gpu: gpu.slot_width or 1, default=None),
        len(option.build.accessories("bifurcation_adapter")),
    )


def _has_switch(option: RoleOption) -> bool:
    return bool(option.build.accessories("pcie_switch"))


def can_skip(
    constraint: c.Constraint, chosen: Mapping[Role, RoleOption], build: Build, judge: Judge
) -> bool:
    """Whether the rules can have nothing to object to. A slip here only makes a search slower."""
    if constraint is c.BAYS or constraint is c.CORES:
        plain = all(card.gpu.form == "pcie" for card in build.cards)
        counted = constraint is c.BAYS or (
            "cpu-cores" not in judge.targets
            and all(getattr(line.part, "cores", None) for line in chosen[Role.CPU].lines)
        )
        return plain and counted and chosen[Role.HOST].build.server is None
    if constraint is c.ENOUGH_RAM:
        return "vram-workload" not in judge.targets and _ram_to_spare(chosen, build) > 0
    if constraint is c.DRIVES:
        # A card may hold the drives that the host cannot, which only `LANES` sees.
        return any(part.role == "expansion_card" for part in build.units(Other))
    if constraint is c.DUCTS:
        return all(card.gpu.cooling not in (None, "passive") for card in build.cards)
    if constraint.rules == ("riser",):
        return not any(line.riser for line in chosen[Role.CARDS].lines)
    if constraint is c.CLEARANCE and (case := chosen[Role.CASE].build.case):
        return not judge.targets and all(
            card.gpu.cooling != "aio"
            and (card.gpu.length_mm or inf) <= (case.max_gpu_length_mm or 0)
            and (card.gpu.height_mm or inf) <= (case.max_gpu_height_mm or 0)
            for card in build.cards
        )
    return False


def could_pass(
    constraint: c.Constraint, chosen: Mapping[Role, RoleOption], build: Build, judge: Judge
) -> bool:
    """False only where the rules are sure to find a fault."""
    case = chosen[Role.CASE].build.case if Role.CASE in constraint.facets else None
    if constraint is c.MOUNTS and case:
        return could_mount(chosen[Role.CARDS], case, judge)
    if constraint is c.ENOUGH_RAM and judge.is_strict("ram-covers-vram"):
        return _ram_to_spare(chosen, build) > -1
    if constraint is c.SUPPLY_BAYS and case and judge.is_strict("psu-fit"):
        return len(chosen[Role.SUPPLY].psus) <= (case.psu_bays or 1)
    if constraint is c.RADIATORS and case and judge.is_strict("radiator-fit"):
        return _could_cool(chosen[Role.LOOP], build, case)
    if constraint is c.CONNECTORS or constraint is c.SLOTS:
        host, cards = chosen[Role.HOST].build, chosen[Role.CARDS]
        if host.server:
            return not any(line.riser for line in cards.lines) or not judge.is_strict("riser")
        if cards.facet(_has_switch):
            # A switch board gives wide links from any slot, so counting slots proves nothing.
            return True
        if host.board and host.board.slots is not None and judge.is_strict("slot-fit"):
            policy = link_policy(build)
            lanes = policy.lanes if judge.is_strict("pcie-link") and not policy.only_warns else 1
            last_slot = case.expansion_slots if case else None
            # A card that bulges against the next one is a warning, which may be the fault to clear.
            apart = judge.targets.get("slot-fit") is Level.WARNING and all(
                shape_of(card.gpu).bulges for card in build.cards
            )
            return _could_link(cards, host.board, lanes) and _could_seat(
                cards.facet(_rigging), host.board.slots, lanes, last_slot, gap=apart
            )
    return True


def _ram_to_spare(chosen: Mapping[Role, RoleOption], build: Build) -> float:
    """Beyond what covers the VRAM; 0 if either is not known."""
    ram, vram = ram_of(chosen[Role.MEMORY].build), vram_of(build)
    return ram - vram * build.policy.ram_per_vram if ram and vram else 0


def _could_cool(loop: RoleOption, build: Build, case: Case) -> bool:
    if case.radiator_mounts is None:
        return True
    sizes = [part.size_mm or 0 for part in loop.build.units(Accessory)]
    sizes += [card.gpu.radiator_mm or 0 for card in build.cards if card.gpu.cooling == "aio"]
    mounts = [mount.max_mm for mount in case.radiator_mounts]
    return sum(sizes) <= sum(mounts) and all(
        sum(other >= size for other in sizes) <= sum(mount // size for mount in mounts)
        for size in set(sizes) - {0}
    )


def _could_link(option: RoleOption, board: Motherboard, lanes: int) -> bool:
    """Whether there could be a link of `lanes` for each card, with no new adapter to spare."""
    widths, risers, _thinnest, adapters = option.facet(_rigging)
    cards = len(widths) + len(risers)
    wide = [slot for slot in board.slots or () if (slot.lanes or WIDEST) >= lanes]
    branches = min(WIDEST // lanes, _MOST_BRANCHES)
    if option.kept or not adapters:
        return cards <= len(wide) + adapters * (branches - 1)
    splitting = sum(bool(slot.bifurcation) for slot in wide)
    effects = (effect for sharing in board.sharing or () for effect in sharing.effects)
    narrowed = {e.slot for e in effects if e.lanes is not None and e.lanes < WIDEST // 2}
    sure = sum(
        s.physical == WIDEST
        and not s.cabled
        and s.source == "cpu"
        and (s.lanes or 0) >= max(lanes, WIDEST // 2)
        and s.name not in narrowed
        for s in wide
    )
    others = sum(n.count for n in option.lines if n.part.role in ("network_card", "expansion_card"))
    useful = min(splitting, cards + others - sure)
    return adapters <= useful and cards <= len(wide) + adapters * (branches - 1)


def _could_seat(
    rigging: _Rigging, slots: tuple[Slot, ...], lanes: int, last_slot: int | None, *, gap: int
) -> bool:
    """As if every card were as thin as the thinnest. A card covers the connectors below it."""
    widths, risers, _thinnest, adapters = rigging
    plugs = 0 if adapters else len(risers)
    plug = min((riser.pcie_lanes or WIDEST for riser in risers), default=WIDEST)
    wide = [slot for slot in slots if (slot.lanes or WIDEST) >= lanes]
    usable = [slot for slot in wide if not slot.cabled and (slot.physical or WIDEST) >= plug]
    plugs = max(0, plugs - sum(slot.cabled for slot in wide))
    positions = {slot.position for slot in usable}
    if not widths or None in positions or len(positions) < len(usable):
        return len(widths) + plugs <= len(usable)
    width = min(widths)
    # By the number of cards seated and of plugs put in, the first position that is still free.
    free = {(0, 0): 0}
    for slot in sorted(usable, key=lambda slot: slot.position or 0):
        position = slot.position or 0
        holds = slot.physical in (None, WIDEST) and position + width - 1 <= (
            inf if last_slot is None else last_slot
        )
        for (seated, plugged), first in list(free.items()):
            if position >= first and holds and seated < len(widths):
                free.setdefault((seated + 1, plugged), position + width + gap)
            if position >= first and plugged < plugs:
                state = seated, plugged + 1
                free[state] = min(free.get(state, position + 1), position + 1)
    return (len(widths), plugs) in free


def could_mount(option: RoleOption, case: Case, judge: Judge) -> bool:
    widths, risers, thinnest, _adapters = option.facet(_rigging)
    slots = case.expansion_slots
    if slots is not None and sum(widths) > slots and judge.is_strict("slot-fit"):
        return False
    if not risers or (option.kept and not judge.is_strict("riser")):
        return True
    if case.riser_mounts is None:
        return option.kept
    room = 0
    for mount in case.riser_mounts:
        # The rule only notes a short riser, but a fix should never buy one.
        in_reach = option.kept or all(reaches(riser, mount.style) for riser in risers)
        if not in_reach or (widths and mount.blocks_horizontal_slots):
            continue
        if mount.style == "rail":
            length = rail_slots(mount)
            room += length // shape_of(thinnest).solid if length and thinnest else len(risers)
        elif thinnest and (thinnest.slot_width or 1) <= (mount.max_slot_width or inf):
            room += mount.count
    return len(risers) <= room
