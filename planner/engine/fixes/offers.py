"""Finds up to three fixes for each error, likely error and warning."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from math import inf

from planner.engine.build import Build
from planner.engine.findings import Finding, Level
from planner.engine.fixes.changes import changes_between, total_of
from planner.engine.fixes.strategies import RECIPES, Recipe, recipes_for
from planner.engine.fixes.values import Fix, FoundFixes
from planner.engine.fixes.wording import label_of, note_of
from planner.engine.partial import Role, RoleOption
from planner.engine.plan import Plan
from planner.engine.report import Report
from planner.engine.rules import RULES
from planner.engine.rules.declarations import Group, Strategy
from planner.engine.rules.running import findings_of
from planner.engine.rules.shared import ON_THE_LOAD
from planner.engine.search.best_first import BestFirstSearch
from planner.engine.search.completion import GENTLE_CAP_PERCENT
from planner.engine.search.constraint_checks import Memo
from planner.engine.search.effort import Effort
from planner.engine.search.judge import Judge
from planner.engine.search.options import Scope
from planner.engine.search.stock import Stock
from planner.engine.text import one_language
from planner.engine.time_limit import time_limit

MAX_FIXES = 3
# Each fix carries a whole build, and hundreds of supplies can have the same fault.
_MAX_REPEATS = 32
# Limits, in steps, on one kind of fix and on all the fixes of a build.
_RECIPE_STEPS = 2_500
_BUILD_STEPS = 40_000
_LEAST_STEPS = 300
# Of the time that is left, for one rule: at its first try, and at its second.
_FIRST_SHARE, _SECOND_SHARE = 0.15, 0.4

_Group = tuple[str, Level, str]  # a rule, a level, and the code of a warning
_Targets = Mapping[str, Level]  # by rule, the level from which its findings must go


@one_language()
def fixes_for(
    report: Report, stock: Stock, *, seconds_left: Callable[[], float] = lambda: inf
) -> FoundFixes:
    """Every finding that has a fix. A fix clears its rule's errors, or its warnings of one code."""
    groups: dict[_Group, list[Finding]] = {}
    for finding in report.findings:
        is_serious = finding.level.is_error or finding.likely_error
        if is_serious or finding.level is Level.WARNING:
            aim = (Level.UNKNOWN, "") if is_serious else (Level.WARNING, finding.code)
            groups.setdefault((finding.rule, *aim), []).append(finding)
    finder, found = _Finder(report, stock), FoundFixes()
    found.unfinished = frozenset(finding for group in groups.values() for finding in group)

    def search(group: _Group, *, share: float) -> bool:
        """Takes the group off the list if it finishes in its share of the time that is left."""
        left = seconds_left()
        kept_s = left * (1 - share) if 0 < left < inf else 0
        fixes: list[Fix] = []
        with time_limit(lambda: seconds_left() <= kept_s) as limit:
            finder.add_fixes(fixes, *group[:2], groups[group])
        fixes.sort(key=lambda fix: (fix.price_change is None, not fix.keeps_gpus))
        if fixes:
            found.update(dict.fromkeys(groups[group][:_MAX_REPEATS], tuple(fixes[:MAX_FIXES])))
        if not limit.reached:
            found.unfinished -= frozenset(groups.pop(group)[:_MAX_REPEATS])
        return not limit.reached

    # Worst first, until one proves slow. Then the quickest kinds go first, and none may use up
    # the time before all have had a try.
    for group in list(groups):
        if not search(group, share=_FIRST_SHARE):
            break
    for group in sorted(groups, key=lambda group: _slowness(group[0])):
        search(group, share=_SECOND_SHARE)
    with time_limit(lambda: seconds_left() <= 0) as limit:
        found.update(finder.successors())
    for group in sorted(groups, key=lambda group: _slowness(group[0])):
        search(group, share=1)
    found.cut_short = bool(groups) or limit.reached
    return found


def _slowness(rule: str) -> int:
    """Each try at a fix places the cards again, or shares them out again, or does neither."""
    checks = RULES[rule].partial_checks
    if RULES[rule].group is Group.SLOTS or any(check.places_cards for check in checks):
        return 2
    return int(ON_THE_LOAD in checks)


class _Finder:
    def __init__(self, report: Report, stock: Stock) -> None:
        self.build, self.findings, self.stock = report.build, report.findings, stock
        self.failing = {finding.rule for finding in report.findings if finding.blocks}
        self.steps_left = _BUILD_STEPS
        self._memos: dict[object, Memo] = {}
        self._searched: dict[object, Fix | None] = {}

    def add_fixes(self, fixes: list[Fix], rule: str, level: Level, findings: list[Finding]) -> None:
        """Adds each as it is found, so that the caller keeps them if time runs out."""
        required = self.failing.intersection(other.id for other in RULES[rule].requires)
        targets = {rule: level} | dict.fromkeys(required, Level.UNKNOWN)
        recipes, is_error = recipes_for(RULES[rule], self.build), level is not Level.WARNING
        for recipe, gently, thoroughly in _attempts(recipes, fixes, is_error=is_error):
            concerns = set(recipe.also if thoroughly else ())
            related = (r for r in self.failing if concerns.intersection(RULES[r].concerns))
            aims = dict.fromkeys(related, Level.UNKNOWN) | targets
            fix = self.fix_by(recipe, aims, findings, gently=gently)
            if fix and not any(_is_covered(fix, other) for other in fixes):
                fixes.insert(_place_for(fix, fixes), fix)

    def successors(self) -> Iterator[tuple[Finding, tuple[Fix, ...]]]:
        parts = (part for line in self.build.items for part in (line.part, line.riser))
        retired: set[tuple[str, ...]] = {(part.key,) for part in parts if part and part.retired}
        recipe = RECIPES[Strategy.SUCCESSOR]
        notes = (f for f in self.findings if f.level is Level.NOTE and f.parts in retired)
        for note in (f for f in notes if recipe in recipes_for(RULES[f.rule], self.build)):
            # No note reaches this level, so the judge asks only that nothing new goes wrong.
            targets = {note.rule: Level.HARD}
            if fix := self.fix_by(recipe, targets, [note], gently=False):
                retired.remove(note.parts)
                yield note, (fix,)

    def fix_by(
        self, recipe: Recipe, targets: _Targets, findings: list[Finding], *, gently: bool
    ) -> Fix | None:
        about = None if recipe.kind == "circuit" or not recipe.starts else findings[0]
        key = (recipe, frozenset(targets.items()), gently, about, findings[0].code)
        if key not in self._searched:
            reusable = self._searched.values() if recipe.reuses_cards else ()
            earlier = (fix for fix in reusable if fix and fix.kind == recipe.kind)
            found = next((fix for fix in earlier if self._clears(fix, targets)), None)
            if recipe.case_stays_if_it_can and self.build.case:
                moves = dict(recipe.moves)
                del moves[Role.CASE]
                in_place = replace(recipe, moves=moves)
                found = self._search(in_place, targets, findings, gently=gently)
            self._searched[key] = found or self._search(recipe, targets, findings, gently=gently)
        return self._searched[key]

    def _clears(self, fix: Fix, targets: _Targets) -> bool:
        judge = Judge(self.build, self.findings, targets)
        return not any(judge.faults(findings_of(Plan(fix.build, closest_attempt=False), targets)))

    def _search(
        self, recipe: Recipe, targets: _Targets, findings: list[Finding], *, gently: bool
    ) -> Fix | None:
        own = findings[0]
        spared = {finding.code for finding in self.findings if finding.rule == own.rule} - {
            own.code
        }
        build, judge = self.build, Judge(self.build, self.findings, targets, spared)
        scope = Scope(
            moves=recipe.moves,
            caps=recipe.caps,
            no_downgrade=gently and recipe.kind != "remove-part",
            lowest_cap_percent=GENTLE_CAP_PERCENT if gently else 0,
            unpriced=True,
        )
        steps = _RECIPE_STEPS * (3 if recipe.last_resort else 1)
        effort = Effort(min(steps, max(self.steps_left, _LEAST_STEPS)))
        found: Build | None = None
        for start in recipe.starts(build, findings, self.stock) if recipe.starts else [build]:
            key = (RoleOption(start.items).key, start.site, start.workload)
            memo = self._memos.setdefault(key, {})
            search = BestFirstSearch(start, self.stock, scope, judge, effort, memo)
            found = search.run().build
            # The parts that only help may turn out to be the whole cure, which is another kind.
            if (
                found
                and _changes_other_parts(recipe, build, found)
                and not search.checker.whole_faults(recipe.undone(build, found))
            ):
                found = None
                break
            if found is not None or effort.exhausted:
                break
        self.steps_left -= effort.spent
        if found is None or not (changes := changes_between(build, found)):
            return None
        return Fix(
            kind=recipe.kind,
            label=label_of(recipe.kind, build, found, changes),
            price_change=total_of(changes),
            build=found,
            changes=changes,
            note=note_of(build, found),
            keeps_gpus=_same_gpus(build, found),
        )


def _is_covered(fix: Fix, earlier: Fix) -> bool:
    """Whether it is the same, or replaces memory where adding some costs no more."""
    if (earlier.kind, fix.kind) == ("more-memory", "memory") and earlier.price_change is not None:
        return fix.price_change is None or fix.price_change >= earlier.price_change
    return fix.changes == earlier.changes


def _place_for(fix: Fix, fixes: list[Fix]) -> int:
    """Last, but a kit that is cheaper than adding memory goes before that in a full list."""
    kinds = [other.kind for other in fixes]
    if fix.kind == "memory" and "more-memory" in kinds and len(fixes) >= MAX_FIXES:
        return kinds.index("more-memory")
    return len(fixes)


def _attempts(
    recipes: list[Recipe], fixes: list[Fix], *, is_error: bool
) -> Iterator[tuple[Recipe, bool, bool]]:
    """Each recipe to try while `fixes` has room: whether gently, and whether thoroughly.

    A gentle fix is no downgrade, and a thorough one clears related errors too. An error that has
    no such fix gets whatever will do, before the cards are touched.
    """

    def priced() -> int:
        return sum(fix.price_change is not None for fix in fixes)

    def is_wanted(recipe: Recipe) -> bool:
        may_be_cheaper = recipe.kind == "memory" and any(f.kind == "more-memory" for f in fixes)
        return priced() < MAX_FIXES or may_be_cheaper

    keeping = [recipe for recipe in recipes if recipe.keeps_gpus]
    plain = [recipe for recipe in keeping if not recipe.last_resort]
    yield from ((recipe, True, True) for recipe in plain if is_wanted(recipe))
    if is_error:
        drastic = [(recipe, True, True) for recipe in keeping if recipe.last_resort]
        drastic += [(recipe, gently, False) for gently in (True, False) for recipe in plain]
        for attempt in drastic:
            if not priced() and all(fix.kind != attempt[0].kind for fix in fixes):
                yield attempt
    for recipe in recipes:
        if not recipe.keeps_gpus and priced() < (MAX_FIXES if is_error or recipe.always else 1):
            yield recipe, True, True


def _changes_other_parts(recipe: Recipe, before: Build, after: Build) -> bool:
    """Whether the fix goes beyond the change that its recipe is named for."""
    named = recipe.starts is not None or any("keep" not in moves for moves in recipe.moves.values())
    helped = bool(recipe.moves) and set(recipe.undone(before, after).items) != set(before.items)
    return named and helped


def _same_gpus(before: Build, after: Build) -> bool:
    return sorted(c.gpu.id for c in before.cards) == sorted(c.gpu.id for c in after.cards)
