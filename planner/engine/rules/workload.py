"""Whether the cards and the RAM suit the work."""

import math
from collections.abc import Iterator
from dataclasses import replace

from planner.engine.build import Build, Threshold
from planner.engine.findings import Finding, Level, Numbers
from planner.engine.partial import PartialCheck, Role
from planner.engine.parts import Gpu, Memory
from planner.engine.plan import Plan
from planner.engine.rules.declarations import Display, Facts, Group, Strategy
from planner.engine.rules.registry import rule
from planner.engine.rules.shared import GPUS_ALONE
from planner.engine.rules.wording import counted, figure, ids, not_on_file
from planner.engine.text import _, gettext_noop
from planner.engine.totals import ram_of
from planner.engine.workloads.fit import Fit, best_fit, spreads
from planner.engine.workloads.job import ModelJob, job_of
from planner.engine.workloads.splits import can_run_on
from planner.engine.workloads.system_ram import ram_needed_gb
from planner.engine.workloads.wording import offloaded

MIN_VRAM_COMPLEX = Threshold(
    "min_vram_complex_gb",
    gettext_noop("least VRAM per card for language models and complex vision (GB)"),
    24,
    between=(0, 512),
)
MIN_VRAM_SIMPLE = Threshold(
    "min_vram_simple_gb",
    gettext_noop("least VRAM per card for simple work (GB)"),
    12,
    between=(0, 512),
)
CLOSE_SHARDS = "shards"
_DISPLAY_GIB = 0.5
# A card that offers this much of its size counts as that size: 23.98 GiB is "24 GB".
_AS_SOLD = 0.98


def _offloads(build: Build) -> bool:
    return bool(build.workload and build.workload.offload_layers)


@rule(
    "vram-workload",
    title="GPU memory for the work",
    group=Group.MEMORY,
    reads=[
        Facts(Gpu, "vram_gb usable_gib usable_share chip_maker"),
        Facts(Memory, "size_gb"),
        Facts(Build, "workload"),
    ],
    thresholds=[MIN_VRAM_COMPLEX, MIN_VRAM_SIMPLE],
    fixes=[
        Strategy.LIGHTER_WORK,
        Strategy.OFFLOAD,
        Strategy.MORE_MEMORY,
        Strategy.OTHER_MEMORY,
        Strategy.LARGER_CARDS,
    ],
    better_card=lambda new, old, _build: (new.usable_gib or 0) > (old.usable_gib or 0) + 1,
    partial_checks=[
        GPUS_ALONE,
        PartialCheck((Role.MEMORY,), with_gpus=True, can_skip=lambda p: not _offloads(p.original)),
    ],
    shown_on=[Display.VRAM_METER],
    tuned=True,
)
def vram_workload(plan: Plan) -> Iterator[Finding]:
    """The work has to fit in GPU memory, and each card must hold its own share.

    With a model named, Rigplan estimates what each card must hold under the workload's runtime:
    weights, KV cache or training state, workspace and the driver's share. That is compared with
    the memory that the card's driver offers. The model is spread over the largest cards of one
    chip maker: evenly, except that llama.cpp and PyTorch give a larger card more layers. A model
    that does not fit is an error that can be waived. So is too little RAM for layers that are
    offloaded; too little to load the model comfortably is a warning. Training that is sharded over
    several cards is a warning unless the high end of its range fits too, because trainers differ
    most there.

    With a plain amount of VRAM asked for, the cards' total is compared with it. A card that is on
    file as offering over 2% less than its size, as with error correction, counts for what it
    offers.

    Unless a named model is shown to fit, a card under 24 GB is a warning for language models and
    complex vision work, and one under 12 GB for simple work. Both figures are shop policy. A
    build with no workload is not judged.

    The estimate is checked against published measurements, but your software decides the true
    figure. A display on the card takes some of its memory.
    """
    build = plan.build
    if build.workload is None or not build.cards:
        return
    job, wanted = job_of(build.workload), build.workload.vram_gb
    if job:
        findings = list(_model(build, job))
        yield from findings
        yield from _ram(build, job)
        if any(finding.level is Level.PASS for finding in findings):
            return
    elif wanted:
        yield from _amount(build, wanted)
    if not wanted or build.workload.field:
        yield from _small_cards(build)


def _unsized(build: Build, question: str, level: Level = Level.UNKNOWN) -> list[Finding]:
    gpus = {card.gpu.identity: card.gpu for card in build.cards if card.gpu.vram_gb is None}
    return [
        not_on_file(gpus[key], "vram_gb", "VRAM", question, level=level) for key in sorted(gpus)
    ]


def _model(build: Build, job: ModelJob) -> Iterator[Finding]:
    gpus, name = [card.gpu for card in build.cards], job.model.name
    fit, question = best_fit(job, gpus), _("whether {model} fits", model=name)
    if fit is None:
        yield from _unsized(build, question)
        return
    if not fit.fits and (doubts := _unsized(build, question) or _unmeasured(job, gpus, question)):
        yield from doubts
        return
    needed = math.ceil(fit.estimate.per_gpu_gib * 100) / 100
    yield Finding(
        Level.PASS if fit.fits else Level.WAIVABLE,
        _("{model} fits", model=name) if fit.fits else _("{model} does not fit", model=name),
        " ".join(_working(job, fit, needed, len(gpus))),
        Numbers(needed, fit.card_gib, "GiB"),
        parts=ids(gpus),
    )
    if fit.fits and job.trains:
        yield from _close_shards(job, gpus)


def _close_shards(job: ModelJob, gpus: list[Gpu]) -> Iterator[Finding]:
    def at_most(fit: Fit) -> float:
        return math.ceil(fit.estimate.high_gib / fit.estimate.gpus * 10) / 10

    roomiest = max(spreads(job, gpus), key=lambda fit: fit.card_gib - at_most(fit))
    if roomiest.estimate.split == "fsdp" and at_most(roomiest) > roomiest.card_gib:
        yield Finding(
            Level.WARNING,
            _("Training may run out of memory"),
            _(
                "Sharded over {count} cards, it may take up to {most} GiB of the {usable} GiB on "
                "each, depending on the trainer. Fewer tokens in a step leave more room.",
                count=roomiest.estimate.gpus,
                most=figure(at_most(roomiest)),
                usable=figure(roomiest.card_gib),
            ),
            Numbers(at_most(roomiest), roomiest.card_gib, "GiB"),
            parts=ids(gpus),
            code=CLOSE_SHARDS,
        )


def _unmeasured(job: ModelJob, gpus: list[Gpu], question: str) -> list[Finding]:
    """The cards whose usable memory is only estimated, if all of it might be enough."""
    estimated = {gpu.identity: gpu for gpu in gpus if gpu.usable_share is not None}
    at_best = (replace(g, usable_vram_gb=g.vram_gb) if g.usable_share else g for g in gpus)
    if not (estimated and (fit := best_fit(job, at_best)) and fit.fits):
        return []
    fact = _("usable VRAM")
    return [
        not_on_file(estimated[key], "usable_vram_gb", fact, question) for key in sorted(estimated)
    ]


def _working(job: ModelJob, fit: Fit, needed: float, cards: int) -> Iterator[str]:
    gpu, count = fit.tightest, fit.estimate.gpus
    values = {"job": job.summary, "needed": figure(needed), "count": count}
    if count == 1:
        yield _("{job}: an estimated {needed} GiB on one card.", **values)
    else:
        yield _("{job}: an estimated {needed} GiB on the fullest of {count} cards.", **values)
    values = {"card": gpu.name, "usable": figure(fit.card_gib), "size": gpu.vram_gb or 0}
    if gpu.usable_share is None:
        yield _("{card} offers {usable} GiB of its {size} GB.", **values)
    else:
        yield _("{card} offers an estimated {usable} GiB of its {size} GB.", **values)
    if fit.fits and fit.spare_gib < _DISPLAY_GIB:
        yield _("That is tight: a display on the card may take the rest.")
    elif not fit.fits and job.split == "tensor" and not can_run_on(job, cards):
        yield _("Its attention heads do not share out among {count} cards.", count=cards)


def _ram(build: Build, job: ModelJob) -> Iterator[Finding]:
    fitted, needed, modules = ram_of(build), ram_needed_gb(build), build.units(Memory)
    if job.offload_layers and (unsized := [each for each in modules if each.size_gb is None]):
        question = _("whether RAM holds the offloaded layers")
        yield not_on_file(unsized[0], ("modules", "module_gb"), _("size"), question)
    elif fitted and fitted < needed:
        values = {"needed": figure(needed), "fitted": figure(fitted), "what": offloaded(job)}
        if job.offload_layers:
            level = Level.WAIVABLE
            message = _(
                "With {what} in RAM it takes an estimated {needed} GB. The build has {fitted} GB, "
                "so they would be read from the drive again and again.",
                **values,
            )
        else:
            level = Level.WARNING
            message = _(
                "Loading and running it takes an estimated {needed} GB. The build has {fitted} GB.",
                **values,
            )
        title = _("Too little RAM for {model}", model=job.model.name)
        numbers = Numbers(needed, fitted, "GB")
        yield Finding(level, title, message, numbers, ids(modules), code="ram")


def _counts_as_gb(gpu: Gpu) -> int:
    """Toward a plain amount, which is said in the sizes that cards are sold by."""
    nominal, usable = gpu.vram_gb or 0, gpu.usable_gib or 0
    return round(usable) if gpu.usable_share is None and usable < nominal * _AS_SOLD else nominal


def _amount(build: Build, wanted: int) -> Iterator[Finding]:
    gpus = [card.gpu for card in build.cards]
    total = sum(map(_counts_as_gb, gpus))
    unsized = _unsized(build, _("whether the cards have {wanted} GB", wanted=figure(wanted)))
    if unsized and total < wanted:
        yield from unsized
        return
    text = _(
        "The work needs {wanted} GB, and the build has {total} GB.",
        wanted=figure(wanted),
        total=figure(total),
    )
    if total < sum(gpu.vram_gb or 0 for gpu in gpus):
        text += " " + _("That is what its driver offers, which is less than the nominal size.")
    if total >= wanted > max(map(_counts_as_gb, gpus)):
        text += " " + _("No one card holds it all, so the software must split the work.")
    yield Finding(
        Level.PASS if total >= wanted else Level.WAIVABLE,
        _("Enough VRAM") if total >= wanted else _("Too little VRAM"),
        text,
        Numbers(wanted, total, "GB"),
        parts=ids(gpus),
    )


def _small_cards(build: Build) -> Iterator[Finding]:
    if build.workload and build.workload.field == "simple":
        least, work = build.policy[MIN_VRAM_SIMPLE], _("simple work")
    else:
        least, work = build.policy[MIN_VRAM_COMPLEX], _("language models and complex vision")
    sized = [card for card in build.cards if card.gpu.vram_gb is not None]
    small = [card for card in sized if (card.gpu.vram_gb or 0) < least]
    smallest = min((card.gpu.vram_gb or 0 for card in sized), default=0)
    if small:
        yield Finding(
            Level.WARNING,
            _("Small cards for this work"),
            _(
                "{cards}: under the {least} GB a card that is advised for {work}.",
                cards=counted(card.gpu for card in small),
                least=least,
                work=work,
            ),
            Numbers(least, smallest, "GB"),
            parts=ids(card.gpu for card in small),
            cards=tuple(card.number for card in small),
        )
    elif build.workload and (build.workload.model or build.workload.vram_gb):
        return
    elif len(sized) < len(build.cards):
        yield from _unsized(build, _("whether the card suits the work"), Level.NOTE)
    else:
        yield Finding(
            Level.PASS,
            _("The cards suit the work"),
            _("Every card has the {least} GB that is advised for {work}.", least=least, work=work),
            Numbers(least, smallest, "GB"),
            parts=ids(card.gpu for card in sized),
        )
