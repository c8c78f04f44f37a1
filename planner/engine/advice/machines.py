"""The cheapest machine around one set of cards, from the completion search or what it has shown."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache
from math import inf

from planner.engine.advice.card_sets import CardSet, stand_in_for
from planner.engine.advice.values import MAX_ADVISED_CARDS, NO_LIMIT, AdviceRequest, FoundBuild
from planner.engine.build import Build, Item, Policy, Site
from planner.engine.check import check
from planner.engine.findings import Level
from planner.engine.parts import Gpu
from planner.engine.power.caps import lowest_cap
from planner.engine.power.load import BOARD_W
from planner.engine.power.values import MAX_CIRCUIT_LOAD
from planner.engine.report import Verdict
from planner.engine.rules import RULES
from planner.engine.rules.registry import Rule, rules_that_reach
from planner.engine.search.completion import Completion, complete, price_floor
from planner.engine.search.effort import Effort
from planner.engine.search.stock import Stock

_QUESTIONS_REMEMBERED = 64


@dataclass
class _Known:
    """By card id, then by count and later cards. It holds whatever the budget."""

    found: dict[tuple[str, int, int], FoundBuild] = field(default_factory=dict)
    least_rest: dict[str, dict[tuple[int, int], Decimal]] = field(default_factory=dict)


def _memory(_stock: Stock, _rules: tuple[Rule, ...]) -> Callable[[AdviceRequest, int], _Known]:
    return lru_cache(_QUESTIONS_REMEMBERED)(lambda _question, _percent: _Known())


@dataclass
class MachineFinder:
    question: AdviceRequest
    stock: Stock
    effort: Effort
    lowest_cap_percent: int = 0
    cut_short: bool = False

    def __post_init__(self) -> None:
        same = replace(self.question, budget=None, any_vendor=False, gpus=None, spare_cards=0)
        remembered = self.stock.derived(_memory, tuple(RULES.values()))
        self._known = remembered(same, self.lowest_cap_percent)
        rules = rules_that_reach(Level.UNKNOWN)
        self._may_want_more_cards = any(r.reads_kind(Gpu) and not r.tuned for r in rules)

    def around(self, cards: CardSet, under: Decimal) -> FoundBuild | None:
        """The cheapest valid build with these cards, if it costs strictly less than `under`."""
        room = under - cards.price
        if room <= 0 or cards.count + cards.spare > MAX_ADVISED_CARDS:
            return None
        if self._trips_the_breaker(cards) or self._least_rest(cards) >= room:
            return None
        smaller = None if cards.owned else stand_in_for(cards.gpu, self.stock)
        if smaller:
            # No machine takes this card for less than it takes the smaller one.
            bound = self._search(replace(cards, gpu=smaller), room)
            if bound is None:
                return None
            build, finished = (_with_gpu(b, cards.gpu) for b in (bound.build, bound.finished))
            if _is_valid(finished) and (not cards.spare or _is_valid(build)):
                rest = bound.cost - replace(cards, gpu=smaller).price
                return FoundBuild(build, cards.price + rest, finished)
        return self._search(cards, room)

    def _trips_the_breaker(self, cards: CardSet) -> bool:
        """A safe bound: the cards at their lowest and a bare board, through a perfect supply."""
        question, gpu = self.question, cards.gpu
        each = max(lowest_cap(gpu) or 0, (gpu.tdp_w or 0) * self.lowest_cap_percent / 100)
        least_w = each * (cards.count + cards.spare) + BOARD_W
        return least_w > usable_w(question.site, question.policy)

    def _least_rest(self, cards: CardSet) -> Decimal:
        """A machine that takes some cards takes fewer too, unless modules or a rule forbid."""
        bounds = self._known.least_rest.get(cards.gpu.id, {})
        if cards.gpu.form != "pcie" or self._may_want_more_cards:
            return bounds.get((cards.count, cards.spare), Decimal(0))
        total = cards.count + cards.spare
        fewer = (rest for size, rest in tuple(bounds.items()) if sum(size) <= total)
        return max(fewer, default=Decimal(0))

    def _search(self, cards: CardSet, room: Decimal) -> FoundBuild | None:
        """`room` is what everything but the cards has to cost less than."""
        if self._least_rest(cards) >= room:
            return None
        key, size = (cards.gpu.id, cards.count, cards.spare), (cards.count, cards.spare)
        if found := self._known.found.get(key) or self._from_all_at_once(cards):
            return found if found.cost - cards.price < room else None
        bounds = self._known.least_rest.setdefault(cards.gpu.id, {})
        all_cards = cards.price + (cards.gpu.price or 0) * cards.spare
        if size not in bounds:
            bounds[size] = price_floor(self._start(cards), self.stock) - all_cards
            if bounds[size] >= room:
                return None
        if self.effort.exhausted:
            self.cut_short = True
            return None
        result = self.completion(cards, None if room == NO_LIMIT else room + all_cards)
        rest = room if result.price is None else result.price - all_cards
        if result.build:
            for_now = _without_cards(result.build, cards.spare)
            found = FoundBuild(for_now, cards.price + rest, result.build)
        if not result.proven:
            self.cut_short = True
            return found
        bounds[size] = rest
        if found:
            self._known.found[key] = found
        return found

    def _from_all_at_once(self, cards: CardSet) -> FoundBuild | None:
        """The machine already found for the later cards too, if it works without them."""
        whole = self._known.found.get((cards.gpu.id, cards.count + cards.spare, 0))
        if whole is None or not _is_valid(build := _without_cards(whole.build, cards.spare)):
            return None
        return FoundBuild(build, whole.cost - (cards.gpu.price or 0) * cards.spare, whole.build)

    def completion(
        self, cards: CardSet, under: Decimal | None = None, *, unpriced: bool = False
    ) -> Completion:
        """The machine is planned with its later cards in place, and must do without them too."""

        def works_now(build: Build) -> bool:
            return _is_valid(_without_cards(build, cards.spare))

        return complete(
            self._start(cards),
            self.stock,
            under=under,
            chassis=self.question.chassis,
            accept=works_now if cards.spare else None,
            lowest_cap_percent=self.lowest_cap_percent,
            unpriced=unpriced,
            effort=self.effort,
        )

    def _start(self, cards: CardSet) -> Build:
        question, gpu = self.question, cards.gpu
        bought = cards.count - cards.owned + cards.spare
        lines = [Item(gpu, cards.owned, owned=True), Item(gpu, bought, owned=gpu.price is None)]
        others = (item for item in question.owned if not isinstance(item.part, Gpu))
        return Build(
            items=(*(item for item in lines if item.count), *others),
            site=question.site,
            workload=question.workload,
            policy=question.policy,
            currency=question.currency,
        )


def usable_w(site: Site | None, policy: Policy) -> float:
    """Of all the circuits together."""
    if site is None:
        return inf
    return site.volts * site.amps * site.circuits * policy[MAX_CIRCUIT_LOAD] / 100


def _is_valid(build: Build) -> bool:
    return check(build, growth=False).verdict is Verdict.VALID


def _with_gpu(build: Build, gpu: Gpu) -> Build:
    items = (replace(i, part=gpu) if isinstance(i.part, Gpu) else i for i in build.items)
    return replace(build, items=tuple(items))


def _without_cards(build: Build, count: int) -> Build:
    """Takes out bought cards before owned ones, and those on risers first."""
    items = list(build.items)
    lines = [index for index, item in enumerate(items) if isinstance(item.part, Gpu)]
    for index in sorted(lines, key=lambda i: (items[i].owned, items[i].riser is None, -i)):
        taken = min(count, items[index].count)
        items[index] = replace(items[index], count=items[index].count - taken)
        count -= taken
    return replace(build, items=tuple(item for item in items if item.count))
