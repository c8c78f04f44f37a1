"""Puts the parts that are likely to fit first, by comparing columns.

These tests only decide which rows are shown. What a row says comes from the engine.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

from planner import workers
from planner.builds.picker.index import entries_by_relevance
from planner.engine.build import Build
from planner.engine.parts import Cooler, Cpu, Memory, Psu
from planner.engine.power.compute import power_of
from planner.engine.power.values import MAX_SUPPLY_LOAD
from planner.engine.rules.cpus import MIN_CPU_CORES

# A column, and what its value should satisfy. A value that is not on file satisfies nothing.
Test = tuple[str, Callable[[Any], bool]]


def ranked_slugs(
    build: Build, kind: str, query: str, *, count: int, first: int
) -> tuple[list[str], int]:
    """The `first` best matches for `count` more parts of a kind, and how many match in all."""
    groups = entries_by_relevance(kind, query)
    if kind == "accessory":
        # A riser belongs to a card, and is chosen in that card's options.
        groups = [[entry for entry in group if entry.purpose != "riser"] for group in groups]
    tests = list(_TESTS[kind](build, count)) if kind in _TESTS else []
    slugs: list[str] = []
    for group in filter(None, groups):
        if len(slugs) < first:
            slugs += _likeliest(group, tests, first - len(slugs))
    return slugs, sum(map(len, groups))


def _likeliest(found: list[Any], named_tests: list[Test], first: int) -> list[str]:
    """Those that fail the fewest tests, and otherwise in the order given."""
    tests = [(found[0]._fields.index(name), test) for name, test in named_tests]
    by_misses: list[list[str]] = [[] for _ in range(len(tests) + 1)]
    # A row with more misses than this can no longer be among the first.
    most = len(tests)
    for entry in found:
        misses = 0
        for column, test in tests:
            if entry[column] is None or not test(entry[column]):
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


def _equals(column: str, wanted: Any) -> Iterator[Test]:
    if wanted is not None:
        yield column, lambda value: value == wanted


def _among(column: str, allowed: Any) -> Iterator[Test]:
    if allowed is not None:
        yield column, lambda value: value in allowed


def _lists(column: str, wanted: Any) -> Iterator[Test]:
    if wanted is not None:
        yield column, lambda values: wanted in values


def _at_most(column: str, limit: float | None) -> Iterator[Test]:
    if limit is not None:
        yield column, lambda value: value <= limit


def _at_least(column: str, needed: float | None) -> Iterator[Test]:
    if needed:
        yield column, lambda value: value >= needed


def _positions_taken(build: Build) -> int:
    return sum(math.ceil(card.gpu.slot_width or 2) for card in build.cards if not card.riser)


def _gpu(build: Build, count: int) -> Iterator[Test]:
    if (server := build.server) and server.gpu_bays == 0:
        # No card fits, so the cheapest come first and each row says why.
        return
    if server:
        yield from _equals("form", server.bay_form)
        yield from _at_most("slot_width", server.bay_max_slot_width)
        yield from _at_most("length_mm", server.bay_max_length_mm)
        yield from _at_most("tdp_w", server.bay_max_w)
        takes_fans = "active" in (server.gpu_cooling_accepted or ())
        yield from _among("cooling", ("passive", "blower") if takes_fans else ("passive",))
        return
    yield from _equals("form", "pcie")
    yield "cooling", lambda cooling: cooling not in ("passive", "water_block")
    if count + len(build.cards) > 2:
        yield "cooling", lambda cooling: cooling not in ("open_air", "flow_through")
    if (case := build.case) and not case.is_open_frame:
        yield from _at_most("length_mm", case.max_gpu_length_mm)
        if case.expansion_slots:
            room = case.expansion_slots - _positions_taken(build)
            yield from _at_most("slot_width", room // count)
    if supplies := build.units(Psu):
        plugs = sum(supply.plugs_8pin or 0 for supply in supplies)
        yield from _at_most("plugs_8pin", plugs // count)
        power = workers.run_if_slow(power_of, build)
        if power.capacity_w and power.load_w:
            usable = power.capacity_w * build.policy[MAX_SUPPLY_LOAD] / 100
            yield from _at_most("tdp_w", (usable - power.load_w) / count)


def _platform(build: Build) -> Iterator[Test]:
    if cpu := build.first(Cpu):
        yield from _equals("socket", cpu.socket)
        yield from _lists("cpu_families", cpu.family)
        yield from _among("memory_type", _memory_types(cpu))
    if kit := build.first(Memory):
        yield from _equals("memory_type", kit.memory_type)
        yield from _lists("memory_modules", kit.module)


def _motherboard(build: Build, count: int) -> Iterator[Test]:
    yield from _platform(build)
    yield from _at_least("long_slots", len(build.cards))
    if len(build.cards) > 2:
        # Thick cards cover the slots between them, so boards full of slots come first.
        yield from _at_least("long_slots", min(7, _positions_taken(build) - 1))
    if build.case:
        yield from _among("form_factor", build.case.board_form_factors)


def _server(build: Build, count: int) -> Iterator[Test]:
    yield from _platform(build)
    if build.cards:
        yield from _equals("bay_form", build.cards[0].gpu.form)
        yield from _at_least("gpu_bays", len(build.cards))


def _cpu(build: Build, count: int) -> Iterator[Test]:
    if platform := build.platform:
        yield from _equals("socket", platform.socket)
        yield from _among("family", platform.cpu_families)
    elif cooler := build.first(Cooler):
        yield from _among("socket", cooler.sockets)
    if len(build.cards) > 1:
        yield from _at_least("cores", build.policy[MIN_CPU_CORES])


def _cooler(build: Build, count: int) -> Iterator[Test]:
    if holder := build.first(Cpu) or build.platform:
        yield from _lists("sockets", holder.socket)
    if build.case:
        yield from _at_most("height_mm", build.case.max_cooler_height_mm)


def _memory(build: Build, count: int) -> Iterator[Test]:
    if platform := build.platform:
        yield from _equals("memory_type", platform.memory_type)
        yield from _among("module", platform.memory_modules)
    elif cpu := build.first(Cpu):
        yield from _among("memory_type", _memory_types(cpu))
        yield from _among("module", cpu.memory_modules)


def _memory_types(cpu: Cpu) -> tuple[str | None, ...] | None:
    return (cpu.memory_type, cpu.second_memory_type) if cpu.memory_type else None


def _storage(build: Build, count: int) -> Iterator[Test]:
    if not (server := build.server):
        yield from _equals("interface", "m2_nvme")
        return
    places = {"m2_nvme": server.m2_slots, "u2_nvme": server.u2_ports, "e3s_nvme": server.e3s_bays}
    yield from _among("interface", [name for name, free in places.items() if free] or ["u2_nvme"])


def _psu(build: Build, count: int) -> Iterator[Test]:
    power = workers.run_if_slow(power_of, build)
    column = "output_115v_w" if build.site and build.site.volts < 200 else "output_230v_w"
    needed = (power.load_w or 0) * 100 / build.policy[MAX_SUPPLY_LOAD]
    yield from _at_least(column, max(1, (needed - (power.capacity_w or 0)) / count))
    yield from _at_least(column, ((power.load_w or 0) - (power.capacity_w or 0)) / count)


def _case(build: Build, count: int) -> Iterator[Test]:
    if build.board:
        yield from _lists("board_form_factors", build.board.form_factor)
    if any(card.riser for card in build.cards):
        yield from _equals("style", "open_frame")
        return
    yield from _at_least("expansion_slots", _positions_taken(build))
    lengths = (card.gpu.length_mm or 0 for card in build.cards)
    yield from _at_least("max_gpu_length_mm", max(lengths, default=0))
    if cooler := build.first(Cooler):
        yield from _at_least("max_cooler_height_mm", cooler.height_mm)


def _accessory(build: Build, count: int) -> Iterator[Test]:
    yield from _equals("purpose", "case_fan")


_TESTS: dict[str, Callable[[Build, int], Iterator[Test]]] = {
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
