"""Finds the supply, cooler, fans and outlet that chosen parts need. The machine stays the same."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from planner.engine.build import Build, Site
from planner.engine.findings import Finding, Level
from planner.engine.fixes.variants import capped_for_bays, with_ducted_fans
from planner.engine.partial import Role
from planner.engine.parts import Psu
from planner.engine.plan import Plan
from planner.engine.power.outlets import larger_outlets
from planner.engine.rules import RULES
from planner.engine.rules.declarations import Strategy
from planner.engine.rules.running import findings_of
from planner.engine.search.best_first import BestFirstSearch
from planner.engine.search.constraints import rule_set
from planner.engine.search.effort import Effort
from planner.engine.search.judge import Judge
from planner.engine.search.options import Scope
from planner.engine.search.stock import Stock

SUPPORTING_KINDS = ("psu", "cooler", "accessory")
_STRATEGIES = frozenset(
    (
        *(Strategy.OTHER_SUPPLY, Strategy.SECOND_SUPPLY, Strategy.SYNC_ADAPTER),
        *(Strategy.PLUG_ADAPTERS, Strategy.OTHER_CIRCUIT, Strategy.OTHER_COOLER),
        *(Strategy.COOLING_LOOP, Strategy.MORE_FANS, Strategy.OTHER_BRIDGE),
        *(Strategy.DUCTED_FANS, Strategy.CAP_FOR_BAYS),
    )
)
_SCOPE = Scope(
    moves={
        Role.SUPPLY: "keep swap pair sync",
        Role.COOLER: "keep swap",
        Role.LOOP: "keep swap",
        Role.CASE: "keep fans",
        Role.CARDS: "keep bridge",
    },
    caps="keep",
    no_downgrade=True,
)
# Two supplies joined by an adapter may cost less, but a shop fits one wherever one will do.
_ONE_SUPPLY = replace(_SCOPE, moves={**(_SCOPE.moves or {}), Role.SUPPLY: "keep swap sync"})
_STEPS = 2_500  # for each search


def strategies_for(finding: Finding, build: Build) -> set[Strategy]:
    fixes = RULES[finding.rule].fixes
    return set(fixes(build) if callable(fixes) else fixes)


def may_clear(finding: Finding, build: Build) -> bool:
    return not _STRATEGIES.isdisjoint(strategies_for(finding, build))


def is_fault(finding: Finding) -> bool:
    """Whether it keeps a build from being valid."""
    return finding.blocks or finding.level is Level.UNKNOWN


def findings_to_mend(build: Build, *, closest_attempt: bool = False) -> Iterator[Finding]:
    """Faults and warnings, those that no supply can clear first."""
    plan = Plan(build, closest_attempt=closest_attempt)
    found = findings_of(plan, rule_set().every_rule)
    return (f for f in found if is_fault(f) or f.level is Level.WARNING)


def supported(build: Build, stock: Stock, findings: Sequence[Finding]) -> Build | None:
    """A valid build that has none of these findings, on the smallest outlet that will do."""
    for edited in (capped_for_bays, with_ducted_fans):
        build = next(islice(edited(build, findings, stock), 1), build)
    warned = {finding.rule for finding in findings if not is_fault(finding)}
    targets = {rule: Level.WARNING if rule in warned else Level.UNKNOWN for rule in RULES}
    judge = Judge(build, (), targets if warned else None)

    def search(start: Build, scope: Scope) -> Build | None:
        found = BestFirstSearch(start, stock, scope, judge, Effort(_STEPS), {}).run().build
        return found if found and not any(map(is_fault, findings_to_mend(found))) else None

    for start in (replace(build, site=site) for site in _sites(build, findings)):
        if found := search(start, _SCOPE):
            is_paired = len(found.units(Psu)) > len(build.units(Psu))
            return (search(start, _ONE_SUPPLY) if is_paired else None) or found
    return None


def _sites(build: Build, findings: Sequence[Finding]) -> list[Site | None]:
    """Its own, and for a fault that a circuit may clear, each larger one that has the watts."""
    site, faults = build.site, filter(is_fault, findings)
    if not (site and any(Strategy.OTHER_CIRCUIT in strategies_for(f, build) for f in faults)):
        return [site]
    larger = [replace(site, volts=each.volts, amps=each.amps) for each in larger_outlets(site)]
    doubled = [replace(each, circuits=site.circuits * 2) for each in (site, *larger[-1:])]
    load_w = Plan(build).power.load_w or 0
    return [each for each in (site, *larger, *doubled) if each.spare_w() * each.circuits >= load_w]
