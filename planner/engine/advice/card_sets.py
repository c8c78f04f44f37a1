"""The sets of like cards that suit a workload, without those that another card makes pointless."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache, partial
from operator import ge
from typing import Any

from planner.engine.advice.values import MAX_ADVISED_CARDS, AdviceRequest
from planner.engine.build import Build, Item, Policy
from planner.engine.findings import Level
from planner.engine.parts import Gpu
from planner.engine.plan import Plan
from planner.engine.power.cables import plugs_on_file
from planner.engine.rules.declarations import Facts
from planner.engine.rules.margins import has_reference_tdp
from planner.engine.rules.registry import derived_from_rules, rules_that_reach
from planner.engine.rules.workload import vram_workload
from planner.engine.search.constraints import reads_of
from planner.engine.search.dominance import FactComparison
from planner.engine.search.stock import Stock
from planner.engine.workloads.workload import Workload

CUDA_MAKER = "nvidia"

# The advisor ranks and filters cards by these, whether or not a rule reads them.
_CHOSEN_BY = Facts(Gpu, "memory_bandwidth_gb_s chip_maker")
_WORTH_A_STAND_IN = 3


@dataclass(frozen=True, slots=True)
class CardSet:
    gpu: Gpu
    count: int
    owned: int = 0
    spare: int = 0

    @property
    def price(self) -> Decimal:
        """Of the cards that have to be bought now."""
        return (self.gpu.price or Decimal(0)) * (self.count - self.owned)


@derived_from_rules
def _comparison() -> FactComparison:
    """A rule that only warns cannot decide whether a set of cards is valid."""
    found = FactComparison.of(Gpu, [*reads_of(rules_that_reach(Level.UNKNOWN)), _CHOSEN_BY])
    # Cards of a family differ only in the facts that a stand-in can have least of.
    return FactComparison(equal=found.equal + found.more, more=(), less=found.less)


def _families(stock: Stock, comparison: FactComparison) -> list[list[Gpu]]:
    """Priced cards that differ only in size, less each that is no smaller than a cheaper one."""
    kept: dict[object, dict[Gpu, list[float]]] = {}
    for gpu in stock.of(Gpu):
        if gpu.price is not None and _could_be_valid(gpu):
            equal, merits = comparison.rate(gpu)
            # A card that has only its model's TDP needs more power in hand than one with its own.
            cheaper = kept.setdefault((equal, has_reference_tdp(gpu)), {})
            if not any(all(map(ge, other, merits)) for other in cheaper.values()):
                cheaper[gpu] = merits
    return [list(family) for family in kept.values()]


def _could_be_valid(gpu: Gpu) -> bool:
    return None not in (gpu.vram_gb, gpu.tdp_w) and plugs_on_file(gpu)


def undominated_gpus(stock: Stock) -> list[Gpu]:
    return [gpu for family in stock.derived(_families, _comparison()) for gpu in family]


def stand_in_for(gpu: Gpu, stock: Stock) -> Gpu | None:
    """A made-up card as small as any of its family, to search for them all at once."""
    return stock.derived(_stand_ins, _comparison()).get(gpu.id)


def _stand_ins(stock: Stock, comparison: FactComparison) -> dict[str, Gpu]:
    found = {}
    for family in stock.derived(_families, comparison):
        if len(family) >= _WORTH_A_STAND_IN:
            sizes: dict[str, Any] = {
                name: min((s for gpu in family if (s := getattr(gpu, name))), default=None)
                for name in comparison.less
            }
            smallest = replace(family[0], id=f"smallest {family[0].id}", **sizes)
            found.update({gpu.id: smallest for gpu in family})
    return found


def gpus_for(question: AdviceRequest, stock: Stock) -> list[Gpu]:
    """The cards to choose from: the one that is owned, or all of an acceptable chip maker."""
    if owned := [item.part for item in question.owned if isinstance(item.part, Gpu)]:
        return owned[:1]
    gpus = undominated_gpus(stock)
    return [gpu for gpu in gpus if question.any_vendor or gpu.chip_maker == CUDA_MAKER]


def card_sets(question: AdviceRequest, gpus: Iterable[Gpu]) -> Iterator[CardSet]:
    owned = sum(item.count for item in question.owned if isinstance(item.part, Gpu))
    counts_that_suit = cache(partial(_counts_that_suit, question.workload, question.policy))
    most_now = MAX_ADVISED_CARDS - question.spare_cards
    for gpu in gpus:
        buyable = gpu.price is not None and not gpu.retired
        most = most_now if buyable else min(owned, most_now)
        for count in counts_that_suit(gpu.vram_gb):
            if owned <= count <= most and question.gpus in (None, count):
                yield CardSet(gpu, count, owned, question.spare_cards)


@lru_cache(maxsize=2048)
def _counts_that_suit(workload: Workload, policy: Policy, vram_gb: int | None) -> tuple[int, ...]:
    """Asks the rule, which reads nothing of like cards but their memory. A warning rules out."""
    gpu = Gpu(id="", name="", chip_maker=CUDA_MAKER, vram_gb=vram_gb)
    base = Build(workload=workload, policy=policy)
    return tuple(
        count
        for count in range(1, MAX_ADVISED_CARDS + 1)
        if all(
            finding.level is Level.PASS
            for finding in vram_workload(Plan(replace(base, items=(Item(gpu, count),))))
        )
    )
