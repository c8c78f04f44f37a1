"""The advisor's whole answer to a question."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from planner.engine.advice.card_search import CardSearch, within
from planner.engine.advice.card_sets import CUDA_MAKER, CardSet
from planner.engine.advice.machines import MachineFinder, usable_w
from planner.engine.advice.recommendations import recommendation_of
from planner.engine.advice.values import Advice, AdviceRequest, FoundBuild, Recommendation
from planner.engine.advice.ways_out import blocked
from planner.engine.power.compute import power_of
from planner.engine.search.completion import GENTLE_CAP_PERCENT
from planner.engine.search.effort import Effort
from planner.engine.search.stock import Stock
from planner.engine.text import _, one_language
from planner.engine.workloads.job import job_of
from planner.engine.workloads.speed import splits_the_model, working_bandwidth_gb_s

STEPS = 400_000
# Showing that no card leaves more room can cost more than the rest of the answer. After this many
# steps, the roomiest build so far is offered.
ROOM_STEPS = 40_000
LADDER_STEPS = 150_000
# With no budget, the other options may cost this many times the cheapest.
OPEN_BUDGET_FACTOR = 2
# A build is offered as faster only if its bound is this many times the cheapest's.
NOTABLY_FASTER = 1.1
# What bandwidth counts for in the ranking, where cards have to wait on each other. A rule of thumb.
SPLIT_WORTH = 0.75


@one_language()
def advise(
    question: AdviceRequest,
    stock: Stock,
    *,
    ladder: bool = False,
    steps: int = STEPS,
    out_of_time: Callable[[], bool] = lambda: False,
) -> Advice:
    """The proof of the cheapest build comes first, so a limit cuts the extras before it."""
    effort = Effort(steps=steps, out_of_time=out_of_time)
    search = CardSearch(MachineFinder(question, stock, effort))
    cheapest = search.cheapest(within(question.budget))
    proven = not search.machines.cut_short
    if cheapest is None:
        why = blocked(search)
        thorough = not search.machines.cut_short
        return Advice(question=question, proven=proven, thorough=thorough, blocked=why)
    ceiling = question.budget or cheapest.cost * OPEN_BUDGET_FACTOR
    others = CardSearch(MachineFinder(replace(question, any_vendor=True), stock, effort))
    other_vendor = None if question.any_vendor else _other_vendor(others, cheapest.cost)

    def extra(most_steps: int, lowest_cap_percent: int = GENTLE_CAP_PERCENT) -> CardSearch:
        # A deep cap would undo the speed or the room that these builds are offered for.
        share = Effort(steps=min(most_steps, steps), out_of_time=out_of_time)
        return CardSearch(MachineFinder(question, stock, share, lowest_cap_percent))

    under = within(ceiling)
    for_speed, for_room, for_ladder = extra(STEPS), extra(ROOM_STEPS), extra(LADDER_STEPS)
    options = [recommendation_of(cheapest, "cheapest", _("Cheapest"))]
    options += _fastest(for_speed, extra(STEPS, 100), cheapest, under)
    options += _roomiest(for_room, options, under)
    rungs = for_ladder.ladder(cheapest, under) if ladder else []
    searches = (search, others, for_speed, for_room, for_ladder)
    return Advice(
        question=question,
        options=tuple(sorted(options, key=lambda option: option.price)),
        proven=proven,
        thorough=not any(s.machines.cut_short for s in searches),
        ceiling=ceiling,
        other_vendor=other_vendor,
        ladder=tuple(rungs),
    )


def _fastest(
    search: CardSearch, uncapped: CardSearch, cheapest: FoundBuild, under: Decimal
) -> list[Recommendation]:
    job = job_of(cheapest.build.workload)
    least = (working_bandwidth_gb_s(job, cheapest.gpu, cheapest.count) or 0) * NOTABLY_FASTER

    def merit(cards: CardSet) -> float:
        bandwidth = working_bandwidth_gb_s(job, cards.gpu, cards.count) or 0
        split = splits_the_model(job, cards.gpu, cards.count)
        return bandwidth * (SPLIT_WORTH if split else 1) if bandwidth > least else 0

    found = search.best_by(merit, under)
    if found is None:
        return []
    if _is_capped_to_save(found):
        same = (c for c in search.card_sets if (c.gpu, c.count) == (found.gpu, found.count))
        found = uncapped.cheapest(under, list(same)) or found
    return [recommendation_of(found, "fastest", _("Fastest"))]


def _is_capped_to_save(found: FoundBuild) -> bool:
    """Whether the supply calls for the cap, and the outlet does not."""
    build = found.build
    lifted_w = sum((card.gpu.tdp_w or 0) - (card.watts or 0) for card in build.cards)
    limit_w = usable_w(build.site, build.policy)
    return lifted_w > 0 and (power_of(build).wall_w or 0) + lifted_w <= limit_w


def _roomiest(
    search: CardSearch, shown: list[Recommendation], under: Decimal
) -> list[Recommendation]:
    room = max(search.machines.question.spare_cards, *map(_room, shown))
    found = search.roomiest(room, under)
    option = found and recommendation_of(found, "roomiest", _("Most room to grow"))
    return [option] if option and _room(option) > room else []


def _room(option: Recommendation) -> int:
    return option.report.growth.more_cards if option.report.growth else 0


def _other_vendor(search: CardSearch, under: Decimal) -> Recommendation | None:
    found = search.cheapest(under, (c for c in search.card_sets if c.gpu.chip_maker != CUDA_MAKER))
    return recommendation_of(found, "other_vendor", _("Cheaper, without CUDA")) if found else None
