"""Tries an option against those already chosen, running each rule on as little as it needs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from math import inf

from planner.engine.build import Build, Item, Policy, Site
from planner.engine.findings import Finding, Level
from planner.engine.parts import Storage
from planner.engine.plan import Plan
from planner.engine.power.cables import Sockets, board_sockets, card_sockets
from planner.engine.power.load import BOARD_W
from planner.engine.power.outlets import ASSUMED_VOLTS
from planner.engine.rules.running import findings_of
from planner.engine.search.bounds import can_skip, could_pass
from planner.engine.search.constraints import (
    CONNECTORS,
    CONSTRAINTS,
    DEFERRED,
    EVERY_RULE,
    POWER_RULES,
    Constraint,
)
from planner.engine.search.effort import Effort
from planner.engine.search.judge import Judge
from planner.engine.search.lines import Lines, capped
from planner.engine.search.options import Role, RoleOption, Scope
from planner.engine.search.power_bounds import could_carry, could_plug
from planner.engine.search.stock import Stock
from planner.engine.text import Translate, translator

# Findings by constraint and facets. Searches that start from one build can share it.
Memo = dict[tuple[object, ...], list[Finding]]
Chosen = Mapping[Role, RoleOption]
Test = Callable[[RoleOption], bool]

# What each piece of work counts as, in steps.
_RULE_STEPS = 6
_POWER_STEPS = 20
_CHECK_STEPS = 60
_NO_HOST = Build()
# Gives the same errors as no site, without working out which outlets would do.
_AMPLE_SITE = Site(ASSUMED_VOLTS, amps=10_000)
_MOST_SHARED = 100_000
_ROLES = tuple(Role)


def _stock_memos(_stock: Stock) -> dict[tuple[Policy, bool, Translate], Memo]:
    return {}


def _placing_steps(build: Build) -> int:
    models = len({card.gpu.id for card in build.cards})
    return 30 + 4 * min(len(build.cards), 16) ** 2 * max(min(models, 8), 1)


@cache
def _constraints(role: Role, chosen: int) -> list[Constraint]:
    """Those that can be run on `role` once the first `chosen` roles are settled."""
    return [
        constraint
        for constraint in CONSTRAINTS
        if role in constraint.facets and all(r < chosen or r is role for r in constraint.facets)
    ]


class ConstraintChecker:
    def __init__(
        self, build: Build, stock: Stock, scope: Scope, judge: Judge, effort: Effort, memo: Memo
    ) -> None:
        self.build, self.stock, self.scope = build, stock, scope
        self.judge, self.effort, self.memo = judge, effort, memo
        self._liquid = any(
            card.gpu.cooling in ("aio", "water_block") for card in build.cards
        ) or bool(build.accessories("radiator"))
        self.cards = tuple(line for line in build.items if line.part.kind == "gpu")
        self._placing_steps = _placing_steps(build)
        self._deferred = list(DEFERRED)
        self._passed: dict[tuple[object, ...], bool] = {}
        self._verdicts: dict[tuple[object, ...], dict[RoleOption, bool]] = {}
        self._carries: dict[tuple[object, ...], list[float]] = {}
        self._card_sockets: dict[int | None, list[Sockets]] = {}
        self._capped: dict[int | None, Build] = {}

    def test(self, chosen: Sequence[RoleOption], role: Role, later_w: float = 0) -> Test:
        """Whether an option goes with those of the first roles, and a further load of `later_w`."""
        together = dict(zip(_ROLES, chosen, strict=False))
        constraints, effort = _constraints(role, len(chosen)), self.effort

        def fits(option: RoleOption) -> bool:
            effort.spent += 1
            together[role] = option
            return all(self.passes(constraint, together) for constraint in constraints)

        if role is not Role.SUPPLY:
            return fits
        host = chosen[Role.HOST].build if chosen else _NO_HOST
        watts, sockets = _watts(together) + later_w, board_sockets(host)
        feeds = host.platform and (id(host.server) if host.server else sockets)
        # A host that cannot be powered is worth finding out early only where there are others.
        early = len(chosen) == 1 and self.scope.may(Role.HOST, "swap")
        carries = self._verdicts.setdefault((watts, bool(host.items)), {})
        plugs = self._verdicts.setdefault((sockets,), {})

        def powers(supply: RoleOption) -> bool:
            if supply not in carries:
                rest_w = watts + supply.watts + BOARD_W * bool(host.items)
                carries[supply] = could_carry(
                    supply, self.cards_at(supply.cap_w), rest_w, self.judge
                )
            if carries[supply] and supply not in plugs:
                plugs[supply] = could_plug(supply, self._sockets(supply.cap_w), host, self.judge)
            if not (carries[supply] and plugs[supply]):
                effort.spent += 1
                return False
            # The arithmetic follows the load as parts are added; the rules run first and last.
            run = len(chosen) == Role.SUPPLY or early or not supply.lines
            return fits(supply) and (
                not chosen or self._carried(together, feeds, watts + supply.watts, run=run)
            )

        return powers

    def learns_from(self, chosen: Sequence[RoleOption]) -> bool:
        """Whether a whole build broke a deferred constraint, which is then run from now on."""
        together = dict(zip(_ROLES, chosen, strict=True))
        for constraint in list(self._deferred):
            if self.judge.sure_faults(self._findings_of(constraint, together)):
                self._deferred.remove(constraint)
                self._passed = {k: v for k, v in self._passed.items() if k[0] is not constraint}
                return True
        return False

    def faults(self, chosen: Chosen, role: Role) -> list[Finding]:
        """Why an option does not fit, in the rules' own words."""
        usable = (c for c in CONSTRAINTS if role in c.facets and c.facets.keys() <= chosen.keys())
        found = [f for c in usable for f in self._run(c, chosen, closest_attempt=True)]
        if role is Role.SUPPLY:
            found += self._power(chosen, _watts(chosen))
        return list({fault.rule: fault for fault in self.judge.sure_faults(found)}.values())

    def passes(self, constraint: Constraint, chosen: Chosen) -> bool:
        targets = self.judge.targets
        if (
            targets
            and targets.keys().isdisjoint(constraint.rules)
            and all(chosen[role].kept for role in constraint.facets)
        ):
            return True
        # A cooler or a loop that draws nothing has no pump, and so no radiator.
        if (
            constraint.rules[0] == "radiator-fit"
            and not self._liquid
            and not any(
                chosen[role].watts for role in (Role.COOLER, Role.LOOP) if role in constraint.facets
            )
        ):
            return True
        key = _key(constraint, chosen)
        verdict = self._passed.get(key)
        if verdict is None:
            verdict = self._passed[key] = could_pass(
                constraint, chosen, self.build, self.judge
            ) and (
                constraint in self._deferred
                or can_skip(constraint, chosen, self.build, self.judge)
                or not self.judge.sure_faults(self._findings_of(constraint, chosen))
            )
        return verdict

    def could_seat(self, host: RoleOption, cards: RoleOption) -> bool:
        chosen = {Role.HOST: host, Role.CARDS: cards}
        return could_pass(CONNECTORS, chosen, self.build, self.judge)

    def _findings_of(self, constraint: Constraint, chosen: Chosen) -> list[Finding]:
        key, memo = _key(constraint, chosen), self._memo_for(constraint, chosen)
        if key not in memo:
            memo[key] = self._run(constraint, chosen)
        return memo[key]

    def _memo_for(self, constraint: Constraint, chosen: Chosen) -> Memo:
        """How catalog parts go together holds for builds alike, so it is kept with the stock."""
        build = self.build
        parts = (line.part for role in constraint.facets for line in chosen[role].lines)
        if constraint.needs_cards or build.waivers:
            return self.memo
        if not all(self.stock.get(part.id) is part for part in parts):
            return self.memo
        memos = self.stock.derived(_stock_memos)
        # The judge knows a fault again by its title, which is in the reader's language.
        shared = memos.setdefault((build.policy, build.mission_critical, translator()), {})
        return shared if len(shared) < _MOST_SHARED else self.memo

    def _run(
        self, constraint: Constraint, chosen: Chosen, *, closest_attempt: bool = False
    ) -> list[Finding]:
        lines = [line for role in constraint.facets for line in chosen[role].lines]
        if constraint.needs_cards and Role.CARDS not in constraint.facets:
            lines += self.cards
        placing = constraint.places_cards and chosen[Role.HOST].build.board
        self.effort.spent += self._placing_steps if placing else _RULE_STEPS + len(self.build.cards)
        return self.findings(tuple(lines), constraint.rules, closest_attempt=closest_attempt)

    def whole_faults(self, build: Build) -> list[Finding]:
        """The first fault of a whole build, if it has one."""
        self.effort.spent += _CHECK_STEPS + self._placing_steps
        plan = Plan(build, closest_attempt=not self.judge.is_strict("slot-fit"))
        which = RoleOption(build.items).key, build.site, plan.closest_attempt

        def findings() -> Iterator[Finding]:
            for rule in EVERY_RULE:
                if (which, rule) not in self.memo:
                    self.memo[which, rule] = list(findings_of(plan, [rule]))
                yield from self.memo[which, rule]

        return list(islice(self.judge.faults(findings()), 1))

    def findings(
        self, lines: Lines, rules: Sequence[str], *, closest_attempt: bool = False
    ) -> list[Finding]:
        plan = Plan(
            replace(self.build, items=lines, site=self.build.site or _AMPLE_SITE),
            closest_attempt=closest_attempt,
        )
        return [finding for finding in findings_of(plan, rules) if finding.level >= Level.WARNING]

    def cards_at(self, cap_w: int | None) -> Build:
        if cap_w not in self._capped:
            percent = self.scope.lowest_cap_percent
            lines = self.cards if cap_w is None else capped(self.cards, cap_w, percent)
            self._capped[cap_w] = replace(self.build, items=lines)
        return self._capped[cap_w]

    def _sockets(self, cap_w: int | None) -> list[Sockets]:
        if cap_w not in self._card_sockets:
            self._card_sockets[cap_w] = [card_sockets(card) for card in self.cards_at(cap_w).cards]
        return self._card_sockets[cap_w]

    def _carried(self, chosen: Chosen, feeds: object, watts: float, *, run: bool) -> bool:
        """More load never clears a power error, so two bounds for each supply answer most cases."""
        key = (chosen[Role.SUPPLY].key, feeds, self.scope.lowest_cap_percent)
        bounds = self._carries.setdefault(key, [-1, inf])
        if run and bounds[0] < watts < bounds[1]:
            if (*key, watts) not in self.memo:
                self.memo[*key, watts] = self._power(chosen, watts)
            bounds[any(self.judge.faults(self.memo[*key, watts]))] = watts
        return watts < bounds[1]

    def _power(self, chosen: Chosen, watts: float) -> list[Finding]:
        supply = chosen[Role.SUPPLY]
        cards = self.cards_at(supply.cap_w)
        self.effort.spent += (_POWER_STEPS + len(cards.cards)) * max(len(supply.lines), 1)
        # One drive stands in for everything that only adds to the load.
        others = Item(Storage(id="other-parts", name="", power_w=watts))
        host = chosen[Role.HOST].lines if Role.HOST in chosen else ()
        return self.findings((*cards.items, *host, *supply.lines, others), POWER_RULES)


def _watts(chosen: Chosen) -> float:
    return sum(option.watts for option in chosen.values())


def _key(constraint: Constraint, chosen: Chosen) -> tuple[object, ...]:
    """Like facts can be judged differently where they are doubtful, so that counts too."""
    facets = constraint.facets.items()
    return constraint, *[(chosen[role].facet(of), chosen[role].doubtful) for role, of in facets]
