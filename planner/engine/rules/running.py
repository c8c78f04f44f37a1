"""Runs rules with a build's waivers applied, and its doubtful facts weighed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from planner.engine.build import Waiver
from planner.engine.findings import Finding, Level
from planner.engine.plan import Plan
from planner.engine.rules.doubtful_facts import Doubts
from planner.engine.rules.registry import RULES
from planner.engine.rules.wording import figure
from planner.engine.text import _

# A shortfall is stored in a build file as text, which may round its last digits.
_ROUNDING = 0.005


def findings_of(plan: Plan, rule_ids: Iterable[str]) -> Iterator[Finding]:
    """The findings of some rules as a report has them, lazily, so that a search can stop early."""
    doubts = plan.derived(Doubts)
    for rule_id in rule_ids:
        run = partial(waived_findings, rule_id=rule_id)
        yield from doubts.reviewed(run, run(plan))


def waived_findings(plan: Plan, rule_id: str) -> list[Finding]:
    """One rule's findings, with the build's waiver of it applied."""
    findings = RULES[rule_id](plan)
    for waiver in plan.build.waivers:
        if waiver.rule == rule_id:
            return [_waive(f, waiver) if f.level is Level.WAIVABLE else f for f in findings]
    return findings


def _waive(finding: Finding, waiver: Waiver) -> Finding:
    numbers = finding.numbers
    if waiver.shortfall is None or numbers is None:
        return replace(finding, waiver=waiver.reason)
    if numbers.shortfall <= waiver.shortfall + _ROUNDING:
        return replace(finding, waiver=waiver.reason)
    lapsed = _(
        "The waiver has lapsed: it accepted a shortfall of {before} {unit}, and it is now {now}.",
        before=figure(waiver.shortfall),
        now=figure(numbers.shortfall),
        unit=numbers.unit,
    )
    return replace(finding, message=f"{finding.message} {lapsed}")
