"""Chooses among sets of cards, pruning by bounds on what the rest of each machine costs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from planner.engine.advice.card_sets import CardSet, card_sets, gpus_for
from planner.engine.advice.machines import MachineFinder
from planner.engine.advice.values import MAX_ADVISED_CARDS, NO_LIMIT, FoundBuild

_RUNG_FACTOR = 1.2
_MAX_RUNGS = 10


def within(budget: Decimal | None) -> Decimal:
    """The `under` that admits a price of exactly `budget`."""
    return NO_LIMIT if budget is None else budget + Decimal("0.001")


@dataclass
class CardSearch:
    machines: MachineFinder

    @cached_property
    def card_sets(self) -> list[CardSet]:
        """Fewest cards first, then by price: small builds are quick to find, and bound the rest."""
        question = self.machines.question
        found = card_sets(question, gpus_for(question, self.machines.stock))
        return sorted(found, key=lambda c: (c.count, c.price, c.gpu.id))

    def cheapest(self, under: Decimal, among: Iterable[CardSet] | None = None) -> FoundBuild | None:
        """The cheapest build strictly below `under`."""
        best = None
        for card_set in self.card_sets if among is None else among:
            if found := self.machines.around(card_set, under):
                best, under = found, found.cost
        return best

    def best_by(self, merit: Callable[[CardSet], float], under: Decimal) -> FoundBuild | None:
        """A build of the highest merit above 0; among equals, the cheapest cards."""
        affordable = (c for c in self.card_sets if c.price < under and merit(c) > 0)
        ranked = sorted(affordable, key=lambda c: (-merit(c), c.price))
        return next(filter(None, (self.machines.around(c, under) for c in ranked)), None)

    def roomiest(self, more_than: int, under: Decimal) -> FoundBuild | None:
        """A build that is ready for the most further cards; among equals, the cheapest cards."""
        fewest: dict[str, CardSet] = {}
        for card_set in self.card_sets:
            fewest.setdefault(card_set.gpu.id, card_set)
        best, best_price = None, Decimal(0)
        for cards in sorted(fewest.values(), key=_watts_when_grown):
            least = more_than + (cards.price >= best_price)
            if found := self.machines.around(replace(cards, spare=least), under):
                best, best_price, more_than = found, cards.price, least
                for spare in range(MAX_ADVISED_CARDS - cards.count, least, -1):
                    if found := self.machines.around(replace(cards, spare=spare), under):
                        best, more_than = found, spare
                        break
        return best

    def ladder(self, lowest: FoundBuild, under: Decimal) -> list[FoundBuild]:
        """From `lowest` up, each time the cheapest build with a fifth more VRAM."""
        rungs = [lowest]
        while len(rungs) < _MAX_RUNGS:
            least_gb = _vram_gb(rungs[-1]) * _RUNG_FACTOR
            found = self.cheapest(under, (c for c in self.card_sets if _vram_gb(c) >= least_gb))
            if found is None:
                break
            rungs.append(found)
        return rungs


def _watts_when_grown(cards: CardSet) -> int:
    """The cards that draw least tend to leave the most room, and so rule out the others soonest."""
    return (cards.gpu.tdp_w or 0) * (cards.count + MAX_ADVISED_CARDS // 2)


def _vram_gb(cards: CardSet | FoundBuild) -> int:
    return (cards.gpu.vram_gb or 0) * cards.count
