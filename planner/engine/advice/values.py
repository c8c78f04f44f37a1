"""What the advisor is asked, and what it answers."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from planner.engine.advice.pace import best_pace, least_link_gb_s, pace_of
from planner.engine.build import Build, Item, Policy, Site
from planner.engine.parts import Gpu
from planner.engine.report import Price, Report
from planner.engine.totals import bom_of, price_of
from planner.engine.workloads.gpu_memory import Estimate
from planner.engine.workloads.workload import Workload

MAX_ADVISED_CARDS = 8
NO_LIMIT = Decimal("Infinity")
CHASSIS = ("tower", "rack")


@dataclass(frozen=True, kw_only=True)
class AdviceRequest:
    workload: Workload
    budget: Decimal | None = None
    site: Site | None = None
    any_vendor: bool = False
    chassis: str | None = None  # one of CHASSIS; without it an open frame will do too
    gpus: int | None = None  # exactly this many cards
    spare_cards: int = 0  # to be added later
    owned: tuple[Item, ...] = ()  # every build uses them; cards among them are all alike
    policy: Policy = field(default_factory=Policy)
    currency: str = "USD"

    @property
    def owned_build(self) -> Build:
        return Build(items=self.owned, site=self.site, policy=self.policy)


@dataclass(frozen=True)
class CardSet:
    gpu: Gpu
    count: int
    workload: Workload  # with the layers that these cards leave in RAM
    owned: int = 0
    spare: int = 0
    ram: tuple[int, int] | None = None  # the least channels and MT/s for offloaded layers
    link_gb_s: float | None = None  # the least for each card
    ducts: tuple[Item, ...] = ()  # fans for passive cards outside a barebone

    @property
    def price(self) -> Decimal:
        """Of the cards that have to be bought now, and all the ducts."""
        ducts = sum((line.part.price or 0) * line.count for line in self.ducts)
        return (self.gpu.price or Decimal(0)) * (self.count - self.owned) + ducts

    @property
    def offloads(self) -> bool:
        return bool(self.workload.offload_layers)

    @cached_property
    def pace(self) -> float:
        """With the cards' best links, and no cap."""
        return best_pace(self.workload, self.gpu, self.count, self.ram)

    def linked_for(self, pace: float) -> "CardSet":
        """With the slowest links that allow this pace."""
        link = least_link_gb_s(self.workload, self.gpu, self.count, self.ram, pace)
        return replace(self, link_gb_s=link)


@dataclass(frozen=True)
class FoundBuild:
    """A valid build. `cost` is its price plus any risers that its later cards will need."""

    cards: CardSet
    build: Build
    cost: Decimal
    finished: Build  # with its later cards

    @property
    def count(self) -> int:
        return self.cards.count

    @property
    def price(self) -> Price:
        return price_of(bom_of(self.build), self.build.currency)

    @cached_property
    def pace(self) -> float:
        return pace_of(self.build)


@dataclass(frozen=True, kw_only=True)
class Recommendation:
    kind: str  # cheapest, recommended, fastest, other_vendor or way_out; the first that applies
    label: str
    report: Report
    memory: Estimate | None
    pace: float  # 0 if it cannot be predicted
    bandwidth_gb_s: float | None  # of the cards that work at once
    most_tokens_per_second: float | None
    recommended: bool = False
    why: str = ""  # it is recommended
    drawbacks: tuple[str, ...] = ()
    caveat: str = ""
    # Of one of the shop's products: its name, its page, and what it includes besides parts.
    product: str = ""
    url: str = ""
    services_price: Decimal = Decimal(0)

    @property
    def price(self) -> Decimal:
        return self.report.price.amount + self.services_price

    @property
    def notes(self) -> list[str]:
        return [self.caveat] if self.caveat else []


@dataclass(frozen=True, kw_only=True)
class WayOut:
    """A changed question, and the checked build that answers it."""

    kind: str
    label: str
    question: AdviceRequest
    option: Recommendation
    more_money: Decimal  # over the budget that was given


@dataclass(frozen=True, kw_only=True)
class Blocked:
    limit: str  # memory, catalog, products, time, or the kind of way out that lifts it
    message: str
    ways_out: tuple[WayOut, ...]


@dataclass(frozen=True, kw_only=True)
class Advice:
    question: AdviceRequest
    options: tuple[Recommendation, ...] = ()  # cheapest first
    proven: bool  # at the prices on file nothing is cheaper than the cheapest, or there is none
    prices_firm: bool = False  # those prices are recent, and no estimates
    thorough: bool  # nor did a limit cut short the search for anything else
    ceiling: Decimal | None = None  # the most that the other options were allowed to cost
    other_vendor: Recommendation | None = None
    ladder: tuple[FoundBuild, ...] = ()  # the cheapest builds like the recommended one, ever faster
    alternatives: tuple[WayOut, ...] = ()  # nearby questions with an answer worth knowing of
    notes: tuple[str, ...] = ()  # what was assumed about the question
    blocked: Blocked | None = None
    among_products: bool = False

    @property
    def recommended_first(self) -> list[Recommendation]:
        return sorted(self.options, key=lambda option: not option.recommended)
