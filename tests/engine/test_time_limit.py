"""Interrupting the engine, and what searches keep when that happens."""

from itertools import count

import pytest

from planner.engine.build import Item
from planner.engine.check import check
from planner.engine.fixes import offers
from planner.engine.fixes.offers import fixes_for
from planner.engine.fixes.repair import make_valid
from planner.engine.placement.search import solve
from planner.engine.search.stock import Stock
from planner.engine.time_limit import checkpoint, time_limit
from tests.engine import parts as made
from tests.engine.fixes.catalogs import assert_sound

STOCK = [*(item.part for item in made.a_build().items), made.a_memory(id="more", price=1)]
UNDERPOWERED = made.a_build(
    cards=[Item(made.a_gpu(), 2)], psu=made.a_psu(id="small", **made.output(500))
)


def after(checkpoints):
    passed = count()
    return lambda: next(passed) >= checkpoints


def test_an_inner_limit_lets_an_outer_ones_interruption_through():
    went_on = False
    with time_limit(lambda: True) as outer:
        with time_limit(lambda: True) as inner:
            checkpoint()
        went_on = True
    assert (outer.reached, inner.reached, went_on) == (True, False, False)


@pytest.mark.parametrize("checkpoints", [0, 3, 10, 25])
def test_an_interrupted_check_gives_nothing_and_spoils_no_cache(checkpoints):
    whole, report = check(UNDERPOWERED), None
    solve.cache_clear()
    with time_limit(after(checkpoints)) as limit:
        report = check(UNDERPOWERED)
    assert (limit.reached, report) == (True, None)
    assert check(UNDERPOWERED) == whole


def test_fixes_are_sound_and_complete_or_say_that_they_were_cut_short():
    report = check(UNDERPOWERED, growth=False)
    whole, outcomes = fixes_for(report, Stock(STOCK)), set()
    for ticks in (0, 30, 100, 200, 300, 500, 1000, 100_000):
        found = fixes_for(report, Stock(STOCK), seconds_left=count(ticks, -1).__next__)
        for finding, fixes in found.items():
            for fix in fixes:
                assert_sound(report, finding, fix)
        assert found.cut_short == bool(found.unfinished)
        assert all(found.get(f) == fixes for f, fixes in whole.items() if f not in found.unfinished)
        outcomes.add((found.cut_short, bool(found)))
    assert outcomes == {(True, False), (True, True), (False, True)}


def test_one_endless_search_leaves_time_for_the_other_rules(monkeypatch):
    report, add_fixes = check(UNDERPOWERED, growth=False), offers._Finder.add_fixes
    first = report.findings[0].rule

    def endless_for_the_first(finder, fixes, rule, *rest):
        while rule == first:
            checkpoint()
        add_fixes(finder, fixes, rule, *rest)

    monkeypatch.setattr(offers._Finder, "add_fixes", endless_for_the_first)
    found = fixes_for(report, Stock(STOCK), seconds_left=count(50_000, -1).__next__)
    assert {finding.rule for finding in found.unfinished} == {first}
    assert found


def test_an_overdue_repair_claims_no_proof_and_names_the_faults():
    assert make_valid(UNDERPOWERED, Stock(STOCK)).build is not None
    repair = make_valid(UNDERPOWERED, Stock(STOCK), overdue=after(5))
    assert (repair.build, repair.proven) == (None, False)
    assert "psu-capacity" in {finding.rule for finding in repair.obstacles}
