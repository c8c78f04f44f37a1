"""What the advisor is asked, and what it answers."""

from dataclasses import dataclass, field
from decimal import Decimal

from planner.engine.build import Build, Item, Policy, Site
from planner.engine.parts import Gpu
from planner.engine.report import Report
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


@dataclass(frozen=True)
class FoundBuild:
    """A valid build. `cost` is its price plus any risers that its later cards will need."""

    build: Build
    cost: Decimal
    finished: Build  # with its later cards

    @property
    def gpu(self) -> Gpu:
        return self.build.cards[0].gpu

    @property
    def count(self) -> int:
        return len(self.build.cards)


@dataclass(frozen=True, kw_only=True)
class Recommendation:
    kind: str  # cheapest, fastest, roomiest, other_vendor, way_out
    label: str
    report: Report
    memory: Estimate | None
    bandwidth_gb_s: float | None  # of the cards that work at once
    most_tokens_per_second: float | None
    notes: tuple[str, ...]

    @property
    def price(self) -> Decimal:
        return self.report.price.amount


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
    limit: str  # memory, budget, catalog, time, or the kind of way out that lifts it
    message: str
    ways_out: tuple[WayOut, ...]


@dataclass(frozen=True, kw_only=True)
class Advice:
    question: AdviceRequest
    options: tuple[Recommendation, ...] = ()  # cheapest first
    proven: bool  # the first option is the cheapest, or there is none
    thorough: bool  # nor did a limit cut short the search for anything else
    ceiling: Decimal | None = None  # the most that the other options were allowed to cost
    other_vendor: Recommendation | None = None
    ladder: tuple[FoundBuild, ...] = ()  # the cheapest builds with more and more VRAM
    blocked: Blocked | None = None
