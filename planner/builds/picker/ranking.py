"""Puts the parts that are likely to fit first, by comparing columns.

These tests only decide which rows are shown. What a row says comes from the engine.
"""

import math
from collections.abc import Callable, Iterator
from operator import contains, eq, ge, le
from typing import Any

from planner import workers
from planner.builds.picker.index import entries_by_relevance
from planner.engine.build import Build
from planner.engine.parts import Cooler, Cpu, Memory, Psu
from planner.engine.power.compute import power_of
from planner.engine.power.values import MAX_SUPPLY_LOAD
from planner.engine.rules.cpus import MIN_CPU_CORES
from planner.engine.rules.memory import RAM_PER_VRAM
from planner.engine.totals import ram_of, vram_of

# A column, a comparison, and what to compare its value with. A value that is not on file fails.
ColumnTest = tuple[str, Callable[[Any, Any], bool], Any]


def ranked_slugs(
    build: Build, kind: str, query: str, *, count: int, first: int
) -> tuple[list[str], int]:
    """The `first` best matches for `count` more parts of a kind, and how many match in all."""
    groups = entries_by_relevance(kind, query)
    if kind == "accessory":
        # A riser belongs to a card, and is chosen in that card's options.
        groups = [[entry for entry in group if entry.purpose != "riser"] for group in groups]
    tests = list(filter(_applies, _TESTS[kind](build, count))) if kind in _TESTS else []
    slugs: list[str] = []
    for group in filter(None, groups):
        if len(slugs) < first:
            slugs += _likeliest(group, tests, first - len(slugs))
    return slugs, sum(map(len, groups))


def _likeliest(found: list[Any], named_tests: list[ColumnTest], first: int) -> list[str]:
    """Those that fail the fewest tests, and otherwise in the order given."""
    columns = found[0]._fields
    tests = [(columns.index(name), compare, wanted) for name, compare, wanted in named_tests]
    by_misses: list[list[str]] = [[] for _ in range(len(tests) + 1)]
    # A row with more misses than this can no longer be among the first.
    most = len(tests)
    for entry in found:
        misses = 0
        for column, compare, wanted in tests:
            if entry[column] is None or not compare(entry[column], wanted):
                misses += 1
                if misses > most:
                    break
        else:
            by_misses[misses].append(entry.slug)
            if len(by_misses[misses]) == first:
                most = misses - 1
                if most < 0:
                    break
    return [slug for slugs in by_misses for slug in slugs][:first]


def _applies(test: ColumnTest) -> bool:
    """Not if the build's own figure is unknown, or it needs none of something."""
    _column, compare, wanted = test
    return bool(wanted) if compare is ge else wanted is not None


def _is_in(value: Any, allowed: Any) -> bool:
    return value in allowed


def _is_not_in(value: Any, refused: Any) -> bool:
    return value not in refused


def _positions_taken(build: Build) -> int:
    return sum(math.ceil(card.gpu.slot_width or 2) for card in build.cards if not card.riser)


def _gpu(build: Build, count: int) -> Iterator[ColumnTest]:
    if (server := build.server) and server.gpu_bays == 0:
        # No card fits, so the cheapest come first and each row says why.
        return
    if server:
        yield "form", eq, server.bay_form
        yield "slot_width", le, server.bay_max_slot_width
        yield "length_mm", le, server.bay_max_length_mm
        yield "tdp_w", le, server.bay_max_w
        takes_fans = "active" in (server.gpu_cooling_accepted or ())
        yield "cooling", _is_in, ("passive", "blower") if takes_fans else ("passive",)
        return
    yield "form", eq, "pcie"
    yield "cooling", _is_not_in, ("passive", "water_block")
    if count + len(build.cards) > 2:
        yield "cooling", _is_not_in, ("open_air", "flow_through")
    if (case := build.case) and not case.is_open_frame:
        yield "length_mm", le, case.max_gpu_length_mm
        if case.expansion_slots:
            room = case.expansion_slots - _positions_taken(build)
            yield "slot_width", le, room // count
    if supplies := build.units(Psu):
        plugs = sum(supply.plugs_8pin or 0 for supply in supplies)
        yield "plugs_8pin", le, plugs // count
        power = workers.run_if_slow(power_of, build)
        if power.capacity_w and power.load_w:
            usable = power.capacity_w * build.policy[MAX_SUPPLY_LOAD] / 100
            yield "tdp_w", le, (usable - power.load_w) / count


def _platform(build: Build) -> Iterator[ColumnTest]:
    if cpu := build.first(Cpu):
        yield "socket", eq, cpu.socket
        yield "cpu_families", contains, cpu.family
        yield "memory_type", _is_in, _memory_types(cpu)
    if kit := build.first(Memory):
        yield "memory_type", eq, kit.memory_type
        yield "memory_modules", contains, kit.module
    covering = (vram_of(build) or 0) * build.policy[RAM_PER_VRAM]
    yield "memory_max_gb", ge, max(covering, ram_of(build) or 0)


def _motherboard(build: Build, count: int) -> Iterator[ColumnTest]:
    yield from _platform(build)
    yield "long_slots", ge, len(build.cards)
    if len(build.cards) > 2:
        # Thick cards cover the slots between them, so boards full of slots come first.
        yield "long_slots", ge, min(7, _positions_taken(build) - 1)
    if build.case:
        yield "form_factor", _is_in, build.case.board_form_factors


def _server(build: Build, count: int) -> Iterator[ColumnTest]:
    yield from _platform(build)
    if build.cards:
        yield "bay_form", eq, build.cards[0].gpu.form
        yield "gpu_bays", ge, len(build.cards)


def _cpu(build: Build, count: int) -> Iterator[ColumnTest]:
    if platform := build.platform:
        yield "socket", eq, platform.socket
        yield "family", _is_in, platform.cpu_families
    elif cooler := build.first(Cooler):
        yield "socket", _is_in, cooler.sockets
    if len(build.cards) > 1:
        yield "cores", ge, build.policy[MIN_CPU_CORES]


def _cooler(build: Build, count: int) -> Iterator[ColumnTest]:
    if holder := build.first(Cpu) or build.platform:
        yield "sockets", contains, holder.socket
    if build.case:
        yield "height_mm", le, build.case.max_cooler_height_mm


def _memory(build: Build, count: int) -> Iterator[ColumnTest]:
    if platform := build.platform:
        yield "memory_type", eq, platform.memory_type
        yield "module", _is_in, platform.memory_modules
    elif cpu := build.first(Cpu):
        yield "memory_type", _is_in, _memory_types(cpu)
        yield "module", _is_in, cpu.memory_modules


def _memory_types(cpu: Cpu) -> tuple[str | None, ...] | None:
    return (cpu.memory_type, cpu.second_memory_type) if cpu.memory_type else None


def _storage(build: Build, count: int) -> Iterator[ColumnTest]:
    if not (server := build.server):
        yield "interface", eq, "m2_nvme"
        return
    places = {"m2_nvme": server.m2_slots, "u2_nvme": server.u2_ports, "e3s_nvme": server.e3s_bays}
    yield "interface", _is_in, [name for name, free in places.items() if free] or ["u2_nvme"]


def _psu(build: Build, count: int) -> Iterator[ColumnTest]:
    power = workers.run_if_slow(power_of, build)
    column = _output_column(power.volts)
    needed = (power.load_w or 0) * 100 / build.policy[MAX_SUPPLY_LOAD]
    each = max(1, (needed - (power.capacity_w or 0)) / count)
    yield column, ge, each
    # Of those whose output at this voltage is not on file, only these could be large enough.
    yield "output_230v_w", ge, each
    yield column, ge, ((power.load_w or 0) - (power.capacity_w or 0)) / count


def _output_column(volts: int) -> str:
    """The rating that a supply is sure to reach at this voltage."""
    if volts < 200:
        return "output_100v_w" if volts < 115 else "output_115v_w"
    return "output_208v_w" if volts < 220 else "output_230v_w"


def _case(build: Build, count: int) -> Iterator[ColumnTest]:
    if build.board:
        yield "board_form_factors", contains, build.board.form_factor
    if any(card.riser for card in build.cards):
        yield "style", eq, "open_frame"
        return
    yield "expansion_slots", ge, _positions_taken(build)
    lengths = (card.gpu.length_mm or 0 for card in build.cards)
    yield "max_gpu_length_mm", ge, max(lengths, default=0)
    if cooler := build.first(Cooler):
        yield "max_cooler_height_mm", ge, cooler.height_mm


def _accessory(build: Build, count: int) -> Iterator[ColumnTest]:
    yield "purpose", eq, "case_fan"


_TESTS: dict[str, Callable[[Build, int], Iterator[ColumnTest]]] = {
    "gpu": _gpu,
    "motherboard": _motherboard,
    "server": _server,
    "cpu": _cpu,
    "cooler": _cooler,
    "memory": _memory,
    "storage": _storage,
    "psu": _psu,
    "case": _case,
    "accessory": _accessory,
}
