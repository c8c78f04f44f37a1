"""Cuts a large catalog down to the parts that a search could ever choose."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from operator import attrgetter, ge
from typing import Any, TypeVar

from planner.engine import parts as p
from planner.engine.search.stock import Stock

P = TypeVar("P", bound=p.Part)

# Of each group. An unpriced part is a last resort, so only the best-described ones are tried.
MOST_UNPRICED = 24


@dataclass(frozen=True)
class _Facts:
    """How a kind's fields matter. Any field that is not named must be equal to compare parts."""

    required: str  # without these a part can only ever be "unknown"
    more: str = ""  # is never worse
    less: str = ""  # is never worse
    ignored: str = ""  # by every rule that can give an error
    group: str = ""  # parts that differ in these never replace each other


_FACTS: dict[type[p.Part], _Facts] = {
    p.Gpu: _Facts(
        "vram_gb tdp_w cooling pcie_lanes", ignored="slurm_gres_type model", group="form chip_maker"
    ),
    p.Motherboard: _Facts(
        "socket sockets cpu_families form_factor memory_slots slots", group="socket"
    ),
    p.Server: _Facts(
        "socket sockets cpu_families gpu_bays memory_slots supplies_needed", group="bay_form"
    ),
    p.Cpu: _Facts(
        "socket family",
        more="cores pcie_lanes memory_max_gb",
        less="tdp_w peak_power_w",
        ignored="threads memory_channels",
        group="family",
    ),
    p.Cooler: _Facts("sockets", more="rated_w", less="height_mm"),
    p.Memory: _Facts("memory_type module modules module_gb", ignored="ecc speed_mt_s"),
    p.Storage: _Facts(
        "interface", more="capacity_gb", less="power_w", ignored="pcie_gen pcie_lanes"
    ),
    p.Psu: _Facts(
        "form_factor",
        more="plugs_eps plugs_8pin cables_8pin plugs_16pin total_16pin_limit_w",
        less="length_mm",
        ignored="inlet",
    ),
    p.Case: _Facts(
        "board_form_factors psu_form_factors",
        more="expansion_slots max_board_width_mm max_gpu_length_mm max_gpu_length_with_radiator_mm "
        "max_gpu_height_mm max_cooler_height_mm psu_bays max_psu_length_mm",
    ),
    p.Accessory: _Facts("purpose", more="heat_removed_w"),
}


def shortlist(stock: Stock, kind: type[P]) -> list[P]:
    """Cheapest first, without any part that a cheaper one equals or beats in every respect."""
    made = stock.derived(_shortlists)
    if kind not in made:
        made[kind] = _undominated(kind, stock.of(kind))
    return made[kind]


def accessories(stock: Stock, purpose: str) -> list[p.Accessory]:
    return stock.derived(_by_purpose).get(purpose, [])


def cpus_of(stock: Stock, families: Iterable[str]) -> list[p.Cpu]:
    by_family = stock.derived(_by_family)
    found = [cpu for family in families for cpu in by_family.get(family.casefold(), ())]
    return sorted(found, key=lambda cpu: (cpu.price is None, cpu.price or 0))


def _by_family(stock: Stock) -> dict[str, list[p.Cpu]]:
    return _grouped(shortlist(stock, p.Cpu), lambda cpu: (cpu.family or "").casefold())


def _by_purpose(stock: Stock) -> dict[str, list[p.Accessory]]:
    groups = _grouped(stock.of(p.Accessory), lambda part: part.purpose)
    return {purpose: _undominated(p.Accessory, parts) for purpose, parts in groups.items()}


def _grouped(parts: Iterable[P], key: Callable[[P], str]) -> dict[str, list[P]]:
    groups: dict[str, list[P]] = {}
    for part in parts:
        groups.setdefault(key(part), []).append(part)
    return groups


def _shortlists(_stock: Stock) -> dict[type[p.Part], list[Any]]:
    return {}


def _is_for_sale(part: p.Part) -> bool:
    """A GPU model is no product: nobody can order it."""
    return not (part.retired or (isinstance(part, p.Gpu) and part.generic))


def _undominated(kind: type[P], parts: list[P]) -> list[P]:
    facts = _FACTS[kind]
    required, more, less = facts.required.split(), facts.more.split(), facts.less.split()
    common = {field.name for field in fields(p.Part)}
    own = [field.name for field in fields(kind) if field.name not in common]
    unequal = {*more, *less, *facts.ignored.split()}
    # A part with bulk facts may fail on a narrow pass, so it never stands for a sourced one.
    equal = attrgetter("kind", "bulk", *(name for name in own if name not in unequal))
    needed, every = attrgetter("kind", *required), attrgetter(*own)
    group = attrgetter("kind", *facts.group.split())
    usable = [part for part in parts if _is_for_sale(part) and None not in needed(part)]
    unpriced = [part for part in usable if part.price is None]
    unpriced.sort(key=lambda part: every(part).count(None))
    kept: list[P] = []
    fronts: dict[object, list[list[float]]] = {}
    unpriced_kept: Counter[object] = Counter()
    for part in [*(part for part in usable if part.price is not None), *unpriced]:
        if part.price is None and unpriced_kept[group(part)] == MOST_UNPRICED:
            continue
        values = [getattr(part, name) for name in (*more, *less)]
        front = fronts.setdefault((equal(part), *(value is None for value in values)), [])
        merits = [(v or 0) * (1 if index < len(more) else -1) for index, v in enumerate(values)]
        if not any(all(map(ge, other, merits)) for other in front):
            front.append(merits)
            kept.append(part)
            unpriced_kept[group(part)] += part.price is None
    return kept
