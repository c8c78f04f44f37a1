"""`@rule` registers a check, with all that the rest of Rigplan needs to know about it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, wraps
from inspect import cleandoc
from typing import Any, TypeVar

from planner.engine.build import Build, Item, Threshold
from planner.engine.findings import Finding, Level
from planner.engine.partial import PartialCheck, Pretest, Role, roles_of
from planner.engine.parts import Gpu
from planner.engine.plan import Plan
from planner.engine.rules.declarations import (
    EVERYTHING,
    Concern,
    Display,
    Facts,
    Group,
    Resource,
    Strategy,
)
from planner.engine.time_limit import checkpoint

T = TypeVar("T")
Check = Callable[[Plan], Iterable[Finding]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Rule:
    """A check and its declaration. Leaving anything out can make a search slow, but not wrong."""

    id: str
    check: Check
    title: str
    group: Group
    reads: Sequence[Facts] = EVERYTHING
    thresholds: Sequence[Threshold[Any]] = ()
    worst: Level = Level.HARD  # the highest level of finding that it gives
    # Rules whose failure silences this one, which is no cure.
    requires: Sequence["Rule"] = ()

    # For fixes. Strategies come in the order in which they are offered.
    fixes: Sequence[Strategy] | Callable[[Build], Sequence[Strategy]] = ()
    concerns: Sequence[Concern] = ()
    # Whether a new card is worth trying in the place of an old one, in this build.
    better_card: Callable[[Gpu, Gpu, Build], bool] | None = None

    # For the search.
    pretests: Sequence[Pretest] = ()
    partial_checks: Sequence[PartialCheck] = ()
    # A promise that lets the search prune harder. The partial checks name every role that can
    # decide the rule, and it never calls for more cards, drives, memory or accessories than the
    # search's usual candidates have.
    tuned: bool = False

    # For the pages.
    runs_out: Resource | None = None  # when one more card breaks the rule
    shown_on: Sequence[Display] = ()
    picker_order: int = 100  # a picker gives a part's first fault, so plain reasons come early

    @property
    def explanation(self) -> str:
        """The check's docstring, which is the rule's page in the app."""
        return cleandoc(self.check.__doc__ or "")

    def reads_kind(self, kind: type) -> bool:
        return any(issubclass(kind, facts.kind) for facts in self.reads)

    @cached_property
    def roles(self) -> frozenset[Role]:
        """The roles whose parts can decide it. A power cap is chosen with the supply."""
        if self.tuned:
            return frozenset(role for check in self.partial_checks for role in check.roles)
        roles = {role for facts in self.reads for role in roles_of(facts.kind)}
        return frozenset(roles | {Role.SUPPLY} if self.reads_kind(Item) else roles)

    def __call__(self, plan: Plan) -> list[Finding]:
        checkpoint(5 * len(plan.build.items))
        return [finding.by_rule(self.id) for finding in self.check(plan)]


RULES: dict[str, Rule] = {}


def rule(rule_id: str, **declaration: Any) -> Callable[[Check], Rule]:
    """Registers a check. The keywords are the fields of `Rule`."""

    def register(check: Check) -> Rule:
        if rule_id in RULES:
            raise ValueError(f"There is a rule called {rule_id} already")
        RULES[rule_id] = Rule(id=rule_id, check=check, **declaration)
        return RULES[rule_id]

    return register


def rules_that_reach(level: Level) -> list[Rule]:
    return [each for each in RULES.values() if each.worst >= level]


def thresholds() -> list[Threshold[Any]]:
    return list(dict.fromkeys(threshold for r in RULES.values() for threshold in r.thresholds))


def derived_from_rules(compute: Callable[..., T]) -> Callable[..., T]:
    """Keeps a function's results for as long as the registered rules stay the same."""

    @lru_cache(maxsize=512)
    def for_rules(_rules: tuple[Rule, ...], *args: Any) -> T:
        return compute(*args)

    @wraps(compute)
    def cached(*args: Any) -> T:
        return for_rules(tuple(RULES.values()), *args)

    return cached
