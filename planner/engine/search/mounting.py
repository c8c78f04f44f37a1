"""Ways to mount and cool a given set of cards."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from math import ceil

from planner.engine.build import Build, Item
from planner.engine.partial import Role
from planner.engine.parts import CARD_ROLES, Accessory, Gpu
from planner.engine.placement.bridges import bridges_per_pair, may_join
from planner.engine.search.lines import (
    UNCAPPED,
    Lines,
    all_on_risers,
    capped,
    on_risers,
    plus,
    serves,
    unpinned,
    without,
)
from planner.engine.search.options import Scope
from planner.engine.search.shortlists import accessories
from planner.engine.search.stock import Stock

_MAX_RISERS = 24
_MAX_ADAPTERS = 4
_MAX_RADIATORS = 6
_MAX_KINDS = 6


def _offered(stock: Stock, scope: Scope, purpose: str) -> list[Accessory]:
    return list(filter(scope.takes, accessories(stock, purpose)))[:_MAX_KINDS]


def mounting_options(lines: Lines, stock: Stock, scope: Scope) -> list[Lines]:
    """The same cards unpinned, on risers or off them, behind adapters, or with other bridges."""
    if not any(line.part.role in CARD_ROLES for line in lines):
        return []
    bases = [unpinned(lines)]
    if scope.may(Role.CARDS, "bridge"):
        bases += _rebridged(bases[0], stock, scope)
    if scope.may(Role.CARDS, "drop") and not scope.no_downgrade:
        dropped = (("nvlink_bridge",), ("network_card",), ("nvlink_bridge", "network_card"))
        bases += [without(bases[0], *purposes) for purposes in dropped]
    found = list(bases[not scope.may(Role.CARDS, "unpin") :])
    for base in dict.fromkeys(bases):
        found += _mountings(without(base, "bifurcation_adapter"), stock, scope)
    if scope.moves is not None and not scope.may(Role.CARDS, "unpin"):
        found = [option for option in found if option != bases[0]]
    return list(dict.fromkeys(found))


def _mountings(lines: Lines, stock: Stock, scope: Scope) -> Iterator[Lines]:
    cards = sum(line.count for line in lines if isinstance(line.part, Gpu))
    if scope.may(Role.CARDS, "direct"):
        yield on_risers(lines, None, 0)
    risers = _offered(stock, scope, "riser")
    risers += [n.riser for n in lines if n.riser and n.riser not in risers][:1]
    for riser in risers:
        if scope.may(Role.CARDS, "risers"):
            yield from (on_risers(lines, riser, n) for n in range(1, min(cards, _MAX_RISERS) + 1))
            yield all_on_risers(lines, riser)
        if scope.may(Role.CARDS, "split") and cards <= _MAX_RISERS:
            for adapter in _offered(stock, scope, "bifurcation_adapter"):
                for count in range(1, min(cards // 2, _MAX_ADAPTERS) + 1):
                    yield plus(on_risers(lines, riser, cards), adapter, count)


def _rebridged(lines: Lines, stock: Stock, scope: Scope) -> Iterator[Lines]:
    bridges = sum(line.count for line in lines if serves(line, "nvlink_bridge"))
    gpus = [line.part for line in lines if isinstance(line.part, Gpu) for _ in range(line.count)]
    for bridge in _offered(stock, scope, "nvlink_bridge") if bridges else ():
        if joined := [gpu for gpu in gpus if may_join(bridge, gpu)][1::2]:
            each = bridges_per_pair(joined[0])
            pairs = min(len(joined), ceil(bridges / each))
            yield plus(without(lines, "nvlink_bridge"), bridge, pairs * each)


def loop_options(lines: Lines, build: Build, stock: Stock, scope: Scope) -> Iterator[Lines]:
    """Loops just large enough for the water blocks: the present one extended, or a new one."""
    cards = Build(items=capped(build.items, UNCAPPED)).cards
    heat = sum(card.watts or 0 for card in cards if card.gpu.cooling == "water_block")
    stripped = without(lines, "radiator", "loop_kit")
    if not heat:
        yield stripped
        return
    radiators = [r for r in _offered(stock, scope, "radiator") if r.heat_removed_w and r.size_mm]
    for base in dict.fromkeys((lines, without(lines, "radiator"), stripped)):
        has_kit = any(serves(line, "loop_kit") for line in base)
        kits = [(*base, Item(kit)) for kit in _offered(stock, scope, "loop_kit")]
        for start in [base] if has_kit else kits:
            parts = Build(items=start).units(Accessory)
            lacking = heat - sum(part.heat_removed_w or 0 for part in parts if part.size_mm)
            for chosen in _just_enough(radiators, lacking):
                loop = start
                for radiator in chosen:
                    loop = plus(loop, radiator, 1)
                yield loop


def _just_enough(radiators: list[Accessory], heat_w: int) -> Iterator[tuple[Accessory, ...]]:
    for count in range(_MAX_RADIATORS + 1):
        for chosen in combinations_with_replacement(radiators, count):
            rated = [radiator.heat_removed_w or 0 for radiator in chosen]
            if sum(rated) >= heat_w and (not rated or sum(rated) - min(rated) < heat_w):
                yield chosen
