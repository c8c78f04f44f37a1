"""The rows of a picker, each judged by the engine in the build that it would make."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from django.utils.translation import get_language

from planner import workers
from planner.builds.adapter import parts_by_slug
from planner.builds.editing import lines
from planner.builds.kinds import spec_line
from planner.builds.picker.ranking import ranked_slugs
from planner.engine.build import Build, Item
from planner.engine.findings import Finding, Level
from planner.engine.parts import Part
from planner.engine.plan import Plan
from planner.engine.rules.registry import rules_that_reach
from planner.engine.rules.running import findings_of
from planner.engine.totals import bom_of, price_of

# A search answers with this many, and the list asks for more as its end comes into view.
PAGE_ROWS = 5


@dataclass(frozen=True)
class PickerRow:
    line: Item
    specs: str
    price_change: Decimal | None
    problem: Finding | None  # one that this part would bring, or leave unsolved
    current: bool

    @property
    def fits(self) -> bool:
        return self.problem is None or self.problem.level <= Level.WARNING

    @property
    def explanation(self) -> str:
        """Empty where the problem's title says all: that a fact of this part is not on file."""
        if (problem := self.problem) is None:
            return ""
        own = all(ask.part.key == self.line.part.key for ask in problem.asks)
        blank = all(getattr(ask.part, ask.fact, "") is None for ask in problem.asks)
        said = problem.asks and own and blank and not problem.likely_error
        return "" if said else problem.message


def search(
    *, build: Build, kind: str, query: str, replacing: int | None, page: int
) -> tuple[list[PickerRow], int]:
    """One page of rows, and how many parts match in all."""
    rest = _without_displaced(build, kind, replacing)
    count = 1 if replacing is None else build.items[replacing].count
    slugs, total = ranked_slugs(rest, kind, query, count=count, first=page * PAGE_ROWS)
    parts = parts_by_slug(slugs[(page - 1) * PAGE_ROWS :]).values()
    rows = [workers.run_if_slow(_row, build, part, replacing, get_language()) for part in parts]
    if not query.strip():
        # What someone searched for stays first, even if it does not fit.
        rows.sort(key=lambda row: row.problem.level if row.problem else Level.PASS)
    return rows, total


def _without_displaced(build: Build, kind: str, replacing: int | None) -> Build:
    return replace(build, items=lines.without(build, lines.displaced_by(build, kind, replacing)))


def _problems(build: Build) -> Iterator[Finding]:
    rules = sorted(rules_that_reach(Level.WARNING), key=lambda rule: rule.picker_order)
    findings = findings_of(Plan(build), (rule.id for rule in rules))
    return (f for f in findings if f.level >= Level.WARNING and not f.waived)


@lru_cache(maxsize=64)
def _existing(build: Build, kind: str, replacing: int | None) -> set[tuple[str, Level]]:
    """What is wrong whichever part is picked, and the warnings that the build already has."""
    rest = _without_displaced(build, kind, replacing)
    found = list(_problems(rest))
    if rest != build:
        found += (finding for finding in _problems(build) if finding.level is Level.WARNING)
    return {(finding.rule, finding.level) for finding in found}


# Each letter typed finds mostly the same parts again.
@lru_cache(maxsize=1024)
def _row(build: Build, part: Part, replacing: int | None, language: str) -> PickerRow:
    line = lines.new_line(build, part, replacing)
    existing = _existing(build, part.kind, replacing)
    problem = None
    for finding in _problems(replace(build, items=lines.with_line(build, line, replacing))):
        if part.key in finding.parts or (finding.rule, finding.level) not in existing:
            if problem is None or finding.level > problem.level:
                problem = finding
            # A GPU model always lacks some facts, which must not hide an error.
            if finding.level.is_error or (
                finding.level > Level.WARNING and part.is_catalog_product
            ):
                break
    gone = [build.items[index] for index in lines.displaced_by(build, part.kind, replacing)]
    return PickerRow(
        line, spec_line(part, build), _price_change(gone, line), problem, current=gone == [line]
    )


def _price_change(gone: list[Item], line: Item) -> Decimal | None:
    """The change in the build's total, in which an unpriced part that leaves counted nothing."""
    before, after = (price_of(bom_of(Build(items=tuple(i))), "") for i in (gone, [line]))
    return None if after.unpriced else after.amount - before.amount
