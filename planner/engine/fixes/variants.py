"""Edits that the search does not make itself: to the cards, and to the site."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import inf

from planner.engine.build import Build, Item
from planner.engine.findings import Finding
from planner.engine.parts import Accessory, Gpu, Part
from planner.engine.placement.spacing import NEEDS_AIR
from planner.engine.power.outlets import larger_outlets
from planner.engine.search.shortlists import shortlist
from planner.engine.search.stock import Stock

_MOST_CANDIDATES = 6
_MOST_REMOVALS = 16
_MOST_MORE_CIRCUITS = 3
# A card with much less memory bandwidth is no stand-in, however cheap.
_LEAST_BANDWIDTH = 0.8


def other_circuits(build: Build, _findings: Sequence[Finding], _stock: Stock) -> Iterator[Build]:
    """A larger circuit, then more of the present kind."""
    if site := build.site:
        for outlet in larger_outlets(site):
            yield replace(build, site=outlet.site(site.circuits))
        for more in range(1, _MOST_MORE_CIRCUITS + 1):
            yield replace(build, site=replace(site, circuits=site.circuits + more))


def fewer_cards(build: Build, findings: Sequence[Finding], _stock: Stock) -> Iterator[Build]:
    """One card fewer each time: those at fault first, bought before owned, last before first."""
    named = {number for finding in findings for number in finding.cards}
    loose = [card for card in build.cards if not build.items[card.item].locked]
    loose.sort(key=lambda c: (c.number not in named, build.items[c.item].owned, -c.number))
    counts = [item.count for item in build.items]
    for card in loose[: min(len(build.cards) - 1, _MOST_REMOVALS)]:
        counts[card.item] -= 1
        items = (replace(item, count=n) for item, n in zip(build.items, counts, strict=True) if n)
        yield replace(build, items=tuple(items))


def _slimmer(new: Gpu, old: Gpu) -> bool:
    return (new.slot_width or 9) < (old.slot_width or 0) and (
        new.cooling not in NEEDS_AIR or new.cooling == old.cooling
    )


def _clears_the_board(new: Gpu, old: Gpu, build: Build) -> bool:
    """Whether it is short enough for a slot that the old card is too long for."""
    slots = (build.board.slots if build.board else None) or ()
    limits = (slot.max_card_length_mm for slot in slots if slot.max_card_length_mm)
    return any((new.length_mm or inf) <= limit < (old.length_mm or 0) for limit in limits)


def _cooler_running(new: Gpu, old: Gpu) -> bool:
    return (new.tdp_w or 0) < (old.tdp_w or 0)


def _cooled_otherwise(new: Gpu, old: Gpu) -> bool:
    return new.cooling != old.cooling and new.cooling not in NEEDS_AIR


# What a card must do better to be worth trying.
_HELPS: dict[str, Callable[[Gpu, Gpu], bool]] = {
    "slot-fit": _slimmer,
    "riser": _slimmer,
    "gpu-length": lambda new, old: (new.length_mm or 0) < (old.length_mm or 0),
    "gpu-height": lambda new, old: (new.height_mm or 0) < (old.height_mm or 0),
    "gpu-airflow": _cooled_otherwise,
    "case-airflow": _cooled_otherwise,
    "passive-cooling": lambda new, _old: new.cooling != "passive",
    "radiator-fit": lambda new, old: new.cooling != old.cooling,
    "pcie-link": lambda new, old: (new.pcie_lanes, new.pcie_gen) != (old.pcie_lanes, old.pcie_gen),
    "psu-capacity": _cooler_running,
    "psu-headroom": _cooler_running,
    "psu-connectors": _cooler_running,
    "wall-circuit": _cooler_running,
    "vram-workload": lambda new, old: (new.vram_gb or 0) > (old.vram_gb or 0),
}


def other_cards(build: Build, findings: Sequence[Finding], stock: Stock) -> Iterator[Build]:
    """As many cards of another model with no less memory: the same chip first, then by price."""
    rule = findings[0].rule
    named = {number for finding in findings for number in finding.cards}
    blamed = {card.gpu for card in build.cards if not named or card.number in named}
    old = [n.part for n in build.items if n.part in blamed and not (n.locked or n.owned)]
    gpus = [part for part in old if isinstance(part, Gpu)]
    if not gpus or (rule == "case-airflow" and not named):
        return
    if rule == "gpu-mix":
        candidates = iter(
            sorted({card.gpu for card in build.cards}, key=lambda g: (-(g.vram_gb or 0), g.id))
        )
    else:
        candidates = _stand_ins(max(gpus, key=lambda g: (g.vram_gb or 0, g.id)), rule, build, stock)
    for gpu in islice(candidates, _MOST_CANDIDATES):
        items = (
            Item(gpu, n.count, riser=n.riser)
            if n.part in blamed and n.part != gpu and not (n.locked or n.owned)
            else n
            for n in build.items
        )
        if not gpu.overridden:
            yield replace(build, items=tuple(items))


def _stand_ins(old: Gpu, rule: str, build: Build, stock: Stock) -> Iterator[Gpu]:
    helps, server = _HELPS.get(rule, lambda _new, _old: True), build.server
    least_bandwidth = (old.memory_bandwidth_gb_s or 0) * _LEAST_BANDWIDTH
    found = [
        gpu
        for gpu in shortlist(stock, Gpu)
        if gpu.id != old.id
        and (gpu.vram_gb or 0) >= (old.vram_gb or 0)
        and (gpu.memory_bandwidth_gb_s or 0) >= least_bandwidth
        and gpu.chip_maker == old.chip_maker
        and gpu.form == (server.bay_form if server else "pcie")
        and (gpu.cooling in ("passive", "blower") if server else gpu.cooling != "passive")
        and (helps(gpu, old) or (rule == "slot-fit" and _clears_the_board(gpu, old, build)))
    ]
    return iter(sorted(found, key=lambda g: (g.price is None, not g.chip or g.chip != old.chip)))


def successors(build: Build, findings: Sequence[Finding], stock: Stock) -> Iterator[Build]:
    """The retired part's successor in its place, with the same count."""
    for line in build.items:
        for old in (None if line.locked or line.owned else line.part, line.riser):
            new = stock.get(old.successor or "") if old and old.key in findings[0].parts else None
            if old and new and old.retired and type(new) is type(old):
                yield replace(build, items=tuple(_succeeded(n, old.id, new) for n in build.items))
                return


def _succeeded(line: Item, old_id: str, new: Part) -> Item:
    if line.riser and line.riser.id == old_id and isinstance(new, Accessory):
        return replace(line, riser=new)
    if line.part.id == old_id and not (line.locked or line.owned):
        return replace(line, part=new, override=())
    return line
