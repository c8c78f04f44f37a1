import random
from collections import Counter
from dataclasses import replace
from itertools import product
from math import ceil

import pytest

from planner.builds.adapter import stock as catalog_stock
from planner.engine.build import Item
from planner.engine.check import check
from planner.engine.findings import Level
from planner.engine.fixes.offers import fixes_for
from planner.engine.fixes.repair import make_valid
from planner.engine.parts import Case, Cooler, Cpu, Memory, Motherboard, Psu
from planner.engine.plan import Plan
from planner.engine.rules import RULES
from planner.engine.totals import ram_of
from tests.engine.fixes.catalogs import assert_sound, locked, random_build, small_stock


def apply_every_fix(build, stock):
    report = check(build, growth=False)
    offered = fixes_for(report, stock)
    for finding, fixes in offered.items():
        assert len({fix.kind for fix in fixes}) == len(fixes) <= 3
        ranks = [(fix.price_change is None, not fix.keeps_gpus) for fix in fixes]
        assert ranks == sorted(ranks)
        for fix in fixes:
            assert_sound(report, finding, fix)
    return Counter(fix.kind for fixes in offered.values() for fix in fixes)


def fixes_on_small_catalogs(seeds):
    kinds = Counter()
    for seed in seeds:
        rng = random.Random(seed)
        stock = small_stock(rng)
        kinds += apply_every_fix(random_build(rng, stock, wild=True), stock)
    return kinds


def test_every_fix_clears_its_finding_and_breaks_nothing():
    kinds = fixes_on_small_catalogs(range(30))
    assert {"supply", "case", "risers", "power-cap", "memory", "fewer-cards"} <= set(kinds)


def test_every_fix_on_real_parts_clears_its_finding_and_breaks_nothing(starter):
    stock, kinds = catalog_stock(), Counter()
    for seed in range(8):
        kinds += apply_every_fix(random_build(random.Random(seed), stock, wild=True), stock)
    assert len(kinds) >= 6


def worth(lines):
    return sum((n.part.price + (n.riser.price if n.riser else 0)) * n.count for n in lines)


def groups_of(build):
    """Lines by kind, with a sync adapter among the supplies."""
    groups = {}
    for line in build.items:
        groups.setdefault(line.part.kind.replace("accessory", "psu"), []).append(line)
    return groups


def extra_money(before, after):
    old = groups_of(before)
    return sum(max(worth(lines) - worth(old[kind]), 0) for kind, lines in groups_of(after).items())


def every_edit(build, stock):
    """Each kind's alternatives, written out with no regard to what might fit."""
    old = {kind: lines[0] for kind, lines in groups_of(build).items()}

    def swaps(kind, *counts):
        line = old[kind.kind]
        more = [[Item(part, count)] for part in stock.of(kind) for count in counts or [1]]
        return [[line]] + [
            n
            for n in more
            if not line.locked or (n[0].part == line.part and n[0].count > line.count)
        ]

    card, sync = old["gpu"], Item(stock.get("sync"))
    cards = [
        [
            n
            for n in (
                replace(card, count=card.count - k),
                replace(card, count=k, riser=stock.get("test-riser")),
            )
            if n.count
        ]
        for k in range(card.count + 1)
    ]
    supplies = [lines + [sync] * (lines[0].count - 1) for lines in swaps(Psu, 1, 2)]
    supplies += [[old["psu"], Item(psu), sync] for psu in stock.of(Psu)]
    memory = swaps(Memory, 1, 2)
    if old["memory"].locked:
        memory += [[old["memory"], Item(kit)] for kit in stock.of(Memory)]
    return {
        "motherboard": swaps(Motherboard),
        "cpu": swaps(Cpu),
        "cooler": swaps(Cooler),
        "memory": memory,
        "storage": [[old["storage"]]],
        "case": swaps(Case),
        "psu": supplies,
        "gpu": cards,
    }


QUICK_FIRST = [
    "cpu-board",
    "cpu-cooler",
    "psu-fit",
    "memory-fit",
    "ram-covers-vram",
    "psu-headroom",
]


def least_extra_money(build, stock, *, gently):
    old, choices = groups_of(build), []
    for kind, edits in every_edit(build, stock).items():
        distinct = {tuple((n.part.id, n.count, n.riser) for n in lines): lines for lines in edits}
        choices.append(
            [(max(worth(lines) - worth(old[kind]), 0), lines) for lines in distinct.values()]
        )
    gpu = old["gpu"][0].part
    # The deepest cap is always tried, since a lower one never makes a build invalid.
    cap = ceil(gpu.tdp_w * 0.66) if gently else gpu.min_power_limit_w
    rules = [RULES[name] for name in dict.fromkeys([*QUICK_FIRST, *RULES]) if name != "expansion"]
    for chosen in sorted(product(*choices), key=lambda chosen: sum(extra for extra, _ in chosen)):
        lines = [n for _extra, lines in chosen[:-1] for n in lines]
        edited = replace(
            build, items=(*lines, *(replace(n, power_limit_w=cap) for n in chosen[-1][1]))
        )
        if gently and ram_of(edited) < ram_of(build):
            continue
        plan = Plan(edited)
        if not any(finding.level >= Level.UNKNOWN for rule in rules for finding in rule(plan)):
            return sum(extra for extra, _lines in chosen)
    return None


@pytest.mark.parametrize("seed", range(12))
def test_make_it_valid_matches_exhaustive_search(seed):
    rng = random.Random(seed)
    stock = small_stock(rng)
    build = random_build(rng, stock)
    expected = least_extra_money(build, stock, gently=True)
    if expected is None:
        expected = least_extra_money(build, stock, gently=False)
    repair = make_valid(build, stock)
    assert repair.proven
    assert (repair.build and extra_money(build, repair.build)) == expected
    if repair.build is None:
        assert repair.obstacles
    else:
        assert check(repair.build, growth=False).verdict == "valid"
        assert [card.gpu for card in repair.build.cards] == [card.gpu for card in build.cards]
        assert locked(repair.build) == locked(build)
        assert repair.price_change == worth(repair.build.items) - worth(build.items)
