"""Seats cards in a barebone, whose bays are all alike."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from planner.engine.parts import Accessory, Gpu, Server
from planner.engine.placement.bridges import bridges_per_pair, may_join, model_of
from planner.engine.placement.layout import Seat
from planner.engine.placement.links import UNLIMITED, Hop, PcieLink
from planner.engine.placement.spacing import shape_of


def bay_names(server: Server) -> tuple[str, ...]:
    return tuple(f"Bay {number}" for number in range(1, (server.gpu_bays or 0) + 1))


def other_slot_names(server: Server) -> tuple[str, ...]:
    return tuple(f"Slot {number}" for number in range(1, (server.other_slots or 0) + 1))


def _pitch(server: Server) -> int:
    """Bays are taken to stand side by side, one bay's width apart."""
    return math.ceil(server.bay_max_slot_width or 2)


def _spread(bays: tuple[str, ...], cards: int) -> list[str]:
    """The bays, starting with those that leave this many cards furthest apart."""
    step = (len(bays) - 1) / max(cards - 1, 1)
    apart = [bays[round(number * step)] for number in range(cards)] if bays else []
    return list(dict.fromkeys([*apart, *bays]))


def fill_bays(
    server: Server, seats: Sequence[Seat], cpu: Hop, *, bridged: bool
) -> dict[int, dict[str, Any]]:
    """What to set on each seat that finds a place. Other cards go in a bay once slots run out."""
    bays = bay_names(server)
    others = other_slot_names(server)
    free = [*others, *bays]
    source = {"direct": "cpu", "switch": "switch"}.get(server.bay_topology or "")
    placed: dict[int, dict[str, Any]] = {}
    gpus = [seat.part for seat in seats if seat.card]
    need_air = not bridged and any(shape_of(gpu).needs_air for gpu in gpus)
    preferred = _spread(bays, len(gpus)) if need_air else list(bays)
    order = sorted(range(len(seats)), key=lambda i: (seats[i].pin is None, seats[i].card is None))
    for index in order:
        seat, part = seats[index], seats[index].part
        if isinstance(part, Gpu):
            usable = preferred if server.bay_form in (None, part.form) else []
        else:
            usable = [*others, *(bays if server.bay_form == "pcie" else ())]
        name = next((n for n in usable if n in free and seat.pin in (None, n)), None)
        if name is None:
            continue
        free.remove(name)
        placed[index] = {"slot": name, "mount": "bay"}
        if name in bays:
            slot = Hop(server.bay_lanes, server.bay_gen)
            link = PcieLink(Hop(part.pcie_lanes, part.pcie_gen), slot, UNLIMITED, cpu)
            placed[index].update(position=bays.index(name) + 1, link=link, source=source)
    row = sorted((found["position"], i) for i, found in placed.items() if "position" in found)
    for (position, index), (following, _next) in pairwise(row):
        placed[index]["gap"] = max(0, (following - position) * _pitch(server) - seats[index].span)
    return placed


def bridge_bays(
    server: Server, seats: Sequence[Seat], bridges: list[Accessory]
) -> tuple[list[tuple[int, int]], list[Accessory]]:
    """Bays come in neighbouring pairs, 1 with 2 and 3 with 4."""
    pitch = _pitch(server)
    in_bay = {seat.position: index for index, seat in enumerate(seats) if seat.position}
    pairs, left = [], list(bridges)
    for first in range(1, server.gpu_bays or 0, 2):
        if first not in in_bay or first + 1 not in in_bay:
            continue
        gpu, other = seats[in_bay[first]].part, seats[in_bay[first + 1]].part
        if isinstance(gpu, Gpu) and isinstance(other, Gpu) and model_of(gpu) == model_of(other):
            spanning = (bridge for bridge in left if bridge.slot_spacing == pitch)
            fitting = [b for b in spanning if may_join(b, gpu) and may_join(b, other)]
            for bridge in fitting[: bridges_per_pair(gpu)]:
                left.remove(bridge)
            if fitting:
                pairs.append((in_bay[first], in_bay[first + 1]))
    return pairs, left
