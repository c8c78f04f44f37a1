"""Small edits to the lines of a parts list."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import ceil

from planner.engine.build import Item
from planner.engine.parts import CARD_ROLES, Accessory, Gpu, Part
from planner.engine.power.caps import lowest_cap

Lines = tuple[Item, ...]

UNCAPPED = 10**6
# The most that one line of a build file holds.
MAX_SEARCH_UNITS = 64


def plus(lines: Lines, part: Part, count: int) -> Lines:
    """More of a part: on its own line if it has one that may be edited."""
    if count <= 0:
        return lines
    for index, line in enumerate(lines):
        if line.part == part and not (line.owned or line.locked or line.slot or line.riser):
            return (*lines[:index], replace(line, count=line.count + count), *lines[index + 1 :])
    return (*lines, Item(part, count))


def resized(line: Item, count: int) -> Lines:
    """Units beyond those that are owned have to be bought."""
    if count > line.count and (line.owned or line.locked):
        return line, Item(line.part, count - line.count, override=line.override)
    return (replace(line, count=count),)


def serves(line: Item, *purposes: str) -> bool:
    return isinstance(line.part, Accessory) and line.part.purpose in purposes


def without(lines: Lines, *purposes: str) -> Lines:
    """Drops the accessories for these purposes, unless they are locked."""
    return tuple(line for line in lines if line.locked or not serves(line, *purposes))


def unpinned(lines: Iterable[Item]) -> Lines:
    return tuple(
        line if line.locked or not (line.slot or line.mode) else replace(line, slot=None, mode=None)
        for line in lines
    )


def on_risers(lines: Lines, riser: Accessory | None, count: int) -> Lines:
    """The `count` thickest cards on this riser, and the other cards in their slots."""
    widths = {i: ln.part.slot_width or 0 for i, ln in enumerate(lines) if isinstance(ln.part, Gpu)}
    risen = {}
    for index in sorted(widths, key=lambda i: (-widths[i], lines[i].part.id)):
        risen[index] = min(count, lines[index].count)
        count -= risen[index]

    def split(index: int, line: Item) -> Iterator[Item]:
        if index not in risen:
            yield line
            return
        if direct := line.count - risen[index]:
            yield replace(line, count=direct, riser=None)
        if risen[index]:
            yield replace(line, count=risen[index], riser=riser, slot=None if direct else line.slot)

    return tuple(part for index, line in enumerate(lines) for part in split(index, line))


def all_on_risers(lines: Lines, riser: Accessory) -> Lines:
    """Network and other cards too, as a board with only cable ports requires."""
    return tuple(replace(n, riser=riser) if n.part.role in CARD_ROLES else n for n in lines)


def capped(lines: Lines, watts: int, lowest_percent: int = 0) -> Lines:
    """Every card at `watts` or as near as it allows. Only a refused cap is ever raised."""

    def limit(gpu: Gpu, current: int | None) -> int | None:
        floor = lowest_cap(gpu)
        if floor is None or gpu.tdp_w is None:
            return None
        if current is not None:
            current = None if current > gpu.tdp_w else max(current, floor)
        wanted = max(watts, floor, ceil(gpu.tdp_w * lowest_percent / 100))
        return wanted if wanted < (current or gpu.tdp_w) else current

    return tuple(
        replace(line, power_limit_w=cap)
        if isinstance(line.part, Gpu)
        and (cap := limit(line.part, line.power_limit_w)) != line.power_limit_w
        else line
        for line in lines
    )
