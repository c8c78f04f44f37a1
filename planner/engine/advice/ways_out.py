"""When nothing fits: what the limit is, and the nearest questions that do have an answer."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from planner.engine.advice.card_search import CardSearch, within
from planner.engine.advice.card_sets import gpus_for
from planner.engine.advice.recommendations import recommendation_of
from planner.engine.advice.values import (
    MAX_ADVISED_CARDS,
    NO_LIMIT,
    AdviceRequest,
    Blocked,
    FoundBuild,
    WayOut,
)
from planner.engine.power.outlets import larger_outlets
from planner.engine.rules.wording import counted, figure, listed
from planner.engine.text import _
from planner.engine.totals import bom_of
from planner.engine.workloads.fit import best_fit
from planner.engine.workloads.job import job_of
from planner.engine.workloads.workload import PRECISIONS, task_label

# Changes of one kind, the smallest first.
Steps = Iterator[tuple[str, AdviceRequest]]

SHORTEST_CONTEXT = 1024


def blocked(search: CardSearch) -> Blocked:
    """Explain a search that found nothing within its budget."""
    question, unproven = search.machines.question, search.machines.cut_short
    unlimited = search.cheapest(NO_LIMIT) if question.budget is not None else None
    ways = [_way("budget", _("A larger budget"), question, unlimited)] if unlimited else []
    # Any other change has to come nearer to the budget than money alone does.
    under = unlimited.cost if unlimited else NO_LIMIT
    for kind, steps in _changes(question).items():
        if way := _nearest(search, kind, steps, under):
            ways.append(way)
    ways.sort(key=lambda way: (way.kind != "budget", way.more_money))
    limit, message = _limit(search, ways, unproven)
    return Blocked(limit=limit, message=message, ways_out=tuple(ways))


def _nearest(search: CardSearch, kind: str, steps: Steps, under: Decimal) -> WayOut | None:
    """The first step that meets the budget, or else the one that comes nearest to it."""
    nearest = None
    for label, question in steps:
        attempt = CardSearch(replace(search.machines, question=question))
        found = attempt.cheapest(under)
        search.machines.cut_short |= attempt.machines.cut_short
        if found:
            nearest, under = (label, question, found), found.cost
            if found.cost < within(question.budget):
                break
    return _way(kind, *nearest) if nearest else None


def _way(kind: str, label: str, question: AdviceRequest, found: FoundBuild) -> WayOut:
    more = max(Decimal(0), found.cost - question.budget) if question.budget else Decimal(0)
    return WayOut(
        kind=kind,
        label=label,
        question=replace(question, budget=found.cost) if more else question,
        option=recommendation_of(found, "way_out", label),
        more_money=more,
    )


def _limit(search: CardSearch, ways: list[WayOut], unproven: bool) -> tuple[str, str]:
    kinds = [way.kind for way in ways]
    if unproven:
        return "time", _("The search reached its limit before it found a build. One may exist.")
    if "budget" in kinds:
        return "budget", _("The cheapest valid build costs more than the budget.")
    if not search.card_sets:
        return "memory", _too_large(search)
    site = search.machines.question.site
    # Answers about the machine rather than the work. Lifting one alone shows that it was the limit.
    messages = {
        "outlet": _(
            "No build with enough GPU memory runs on {volts} V {amps} A, even with power caps.",
            volts=site and site.volts,
            amps=site and site.amps,
        ),
        "chassis": _("No chassis of that kind in the catalog makes a valid build."),
        "spare_cards": _("No valid build has room for that many more cards."),
        "gpus": _("No valid build has that number of cards."),
        "owned": _("No valid build uses all the parts that you own."),
        "vendor": _("No NVIDIA card in the catalog makes a valid build."),
    }
    limit = next((kind for kind in messages if kind in kinds), None)
    if limit in (None, "owned", "chassis") and (on_request := _with_unpriced_parts(search)):
        return limit or "catalog", on_request
    if limit:
        return limit, messages[limit]
    message = _("Some cards have enough memory, but no priced parts make a valid build of them.")
    obstacles = search.machines.completion(search.card_sets[0]).obstacles
    return "catalog", " ".join([message, *(finding.message for finding in obstacles[:1])])


def _with_unpriced_parts(search: CardSearch) -> str:
    """Names what would work. It has no total, so it cannot be ranked among the options."""
    build = search.machines.completion(search.card_sets[0], unpriced=True).build
    lines = bom_of(build) if build else ()
    unpriced = [line.part.full_name for line in lines if line.total is None]
    if build is None or not unpriced:
        return ""
    return _(
        "No priced parts make a valid build. {cards} would work with {parts}: price on request.",
        cards=counted(card.gpu for card in build.cards),
        parts=listed(unpriced),
    )


def _too_large(search: CardSearch) -> str:
    question = search.machines.question
    gpu = max(gpus_for(question, search.machines.stock), key=lambda g: g.vram_gb or 0, default=None)
    if gpu is None or gpu.vram_gb is None:
        return _("There is no suitable card with both a price and its memory on file.")
    count = question.gpus or MAX_ADVISED_CARDS - question.spare_cards
    if gpu.price is None or gpu.retired:
        count = sum(item.count for item in question.owned if item.part == gpu)
    most = _(
        "The most on offer is {count} × {card}, with {size} GB each.",
        count=count,
        card=gpu.name,
        size=gpu.vram_gb,
    )
    job = job_of(question.workload)
    if job and (fit := best_fit(job, [gpu] * count)):
        need = _(
            "{job} needs about {total} GiB of GPU memory, or {each} GiB a card on {count}.",
            job=job.summary,
            total=figure(round(fit.estimate.total_gib)),
            each=figure(round(fit.estimate.per_gpu_gib, 1)),
            count=fit.estimate.gpus,
        )
        return f"{need} {most}"
    return _("No set of cards has enough GPU memory.") + " " + most


def _changes(question: AdviceRequest) -> dict[str, Steps]:
    def undo(given: object, label: str, **change: Any) -> Steps:
        if given:
            yield label, replace(question, **change)

    return {
        "task": _lighter_tasks(question),
        "precision": _fewer_bits(question),
        "outlet": _outlets(question),
        "chassis": undo(question.chassis, _("Any kind of chassis"), chassis=None),
        "spare_cards": undo(question.spare_cards, _("No room for later cards"), spare_cards=0),
        "gpus": undo(question.gpus, _("Another number of cards"), gpus=None),
        "owned": undo(question.owned, _("Without the parts that you own"), owned=()),
        "vendor": undo(not question.any_vendor, _("Cards without CUDA"), any_vendor=True),
        "context": _shorter_contexts(question),
        "batch": _smaller_batches(question),
    }


def _working(question: AdviceRequest, **change: Any) -> AdviceRequest:
    return replace(question, workload=replace(question.workload, **change))


def _outlets(question: AdviceRequest) -> Steps:
    if site := question.site:
        for outlet in larger_outlets(site):
            label = _("A {rating} circuit", rating=outlet.rating)
            yield label, replace(question, site=outlet.site(site.circuits))
        if site.circuits == 1:
            yield _("A second circuit"), replace(question, site=replace(site, circuits=2))


def _lighter_tasks(question: AdviceRequest) -> Steps:
    if job := job_of(question.workload):
        for task in {"full": ("lora", "qlora"), "lora": ("qlora",)}.get(job.task, ()):
            label = _("{new} instead of {old}", new=task_label(task), old=task_label(job.task))
            yield label, _working(question, task=task, precision=None)


def _fewer_bits(question: AdviceRequest) -> Steps:
    job = job_of(question.workload)
    if job is None or job.task in ("lora", "full"):
        return
    usual = ("q4_k_m",) if job.format.gguf else ("fp8", "int4")
    for name in ("nf4",) if job.trains else usual:
        if PRECISIONS[name].bits < job.format.bits:
            label = _("{new} instead of {old}", new=PRECISIONS[name].label, old=job.format.label)
            yield label, _working(question, precision=name)


def _shorter_contexts(question: AdviceRequest) -> Steps:
    if question.workload.model:
        for tokens in _fractions(question.workload.context, SHORTEST_CONTEXT):
            label = _("A context of {tokens:,} tokens", tokens=tokens)
            yield label, _working(question, context=tokens)


def _smaller_batches(question: AdviceRequest) -> Steps:
    if job := job_of(question.workload):
        for batch in _fractions(job.batch, 1):
            users = _("Concurrent users: {batch}", batch=batch)
            label = _("A batch of {batch}", batch=batch) if job.trains else users
            yield label, _working(question, batch=batch)


def _fractions(given: int | None, least: int) -> list[int]:
    if not given or given <= least:
        return []
    return sorted({max(least, given // divisor) for divisor in (2, 4, 16)}, reverse=True)
