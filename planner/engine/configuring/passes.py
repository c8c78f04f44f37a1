"""Remembers which rules have passed, so that a change runs only those that it can reach."""

from collections.abc import Hashable, Iterator

from planner.engine.build import Build
from planner.engine.configuring.menu import Selection
from planner.engine.configuring.support import is_fault
from planner.engine.findings import Finding, Level
from planner.engine.parts import KINDS
from planner.engine.plan import Plan
from planner.engine.rules import RULES
from planner.engine.rules.registry import derived_from_rules
from planner.engine.rules.running import findings_of
from planner.engine.search.constraints import rule_set

_MAX_REMEMBERED = 50_000
_GROUPS = ("cpu", "memory", "storage")


@derived_from_rules
def _groups_read() -> list[tuple[str, tuple[str, ...]]]:
    """For each rule that can find a fault, the groups besides the cards that can decide it."""
    rules = (RULES[rule] for rule in rule_set().every_rule)
    return [
        (rule.id, tuple(group for group in _GROUPS if rule.reads_kind(KINDS[group])))
        for rule in rules
        if rule.worst >= Level.UNKNOWN
    ]


class KnownPasses:
    def __init__(self) -> None:
        self._passed: set[Hashable] = set()

    def faults(self, build: Build, selection: Selection, rest: Hashable) -> Iterator[Finding]:
        """`rest` is equal only for builds with the same cards, support and outlet."""
        if len(self._passed) > _MAX_REMEMBERED:
            self._passed = set()
        plan = Plan(build, closest_attempt=False)
        for rule, groups in _groups_read():
            key = (rule, rest, *[getattr(selection, group) for group in groups])
            if key not in self._passed:
                faults = list(filter(is_fault, findings_of(plan, [rule])))
                if not faults and groups != _GROUPS:
                    self._passed.add(key)
                yield from faults
