"""What a build holds for its cards' sake, carried over to other cards or another number of them."""

from dataclasses import replace
from math import ceil

from planner.engine.build import Item
from planner.engine.parts import Accessory, Gpu
from planner.engine.placement.bridges import bridges_per_pair, may_join
from planner.engine.search.lines import Lines


def carried_over(lines: Lines, old: Item, new: Item, staying: Lines) -> Lines:
    """`new` cards replace the `old`, beside those `staying`. A search adds what then lacks."""
    beside = [line.part for line in staying if isinstance(line.part, Gpu)]
    counted = ((line, _count(line, old, new, beside)) for line in lines)
    return tuple(
        n if n.count == count else replace(n, count=count) for n, count in counted if count
    )


def _count(line: Item, old: Item, new: Item, beside: list[Gpu]) -> int:
    part, had, has = line.part, old.part, new.part
    if not (isinstance(part, Accessory) and isinstance(had, Gpu) and isinstance(has, Gpu)):
        return line.count
    coolings = {gpu.cooling for gpu in (has, *beside)}
    match part.purpose:
        case "nvlink_bridge" if old.count > 1 and may_join(part, had):
            return _bridges(line.count, had, old.count, has, new.count) * may_join(part, has)
        case "power_adapter":
            return line.count * new.count // old.count if has == had else 0
        case "ducted_fan" if had.cooling == "passive":
            return ceil(line.count * new.count / old.count) if has == had else 0
        case "radiator" | "loop_kit" if had.cooling == "water_block":
            return line.count if "water_block" in coolings else 0
    return line.count


def _bridges(bridges: int, had: Gpu, before: int, has: Gpu, after: int) -> int:
    """If every pair was joined, every pair is."""
    joined = min(ceil(bridges / bridges_per_pair(had)), before // 2)
    pairs = after // 2 if joined == before // 2 else min(joined, after // 2)
    return pairs * (ceil(bridges / joined) if has == had else bridges_per_pair(has))
