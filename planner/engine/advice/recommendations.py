"""Describes a build that the search found."""

from collections.abc import Iterator
from dataclasses import replace

from planner.engine.advice.card_sets import CUDA_MAKER
from planner.engine.advice.values import FoundBuild, Recommendation
from planner.engine.build import Build
from planner.engine.check import check
from planner.engine.power.caps import speed_range
from planner.engine.rules.wording import figure
from planner.engine.text import _
from planner.engine.workloads.fit import best_fit
from planner.engine.workloads.gpu_memory import estimate
from planner.engine.workloads.job import ModelJob, job_of
from planner.engine.workloads.speed import (
    most_tokens_per_second,
    splits_the_model,
    working_bandwidth_gb_s,
)
from planner.engine.workloads.workload import task_label


def named(found: FoundBuild) -> Build:
    job = job_of(found.build.workload)
    name = f"{found.count} × {found.gpu.name}"
    if job:
        task = task_label(job.task)
        name = _("{cards} for {model} {task}", cards=name, model=job.model.name, task=task)
    return replace(found.build, name=name[:200])


def recommendation_of(found: FoundBuild, kind: str, label: str) -> Recommendation:
    job = job_of(found.build.workload)
    fit = best_fit(job, [found.gpu] * found.count) if job else None
    bandwidth = working_bandwidth_gb_s(job, found.gpu, found.count)
    speed = most_tokens_per_second(job, bandwidth) if job and not job.trains and bandwidth else None
    return Recommendation(
        kind=kind,
        label=label,
        report=check(named(found), growth=kind != "way_out"),
        memory=fit.estimate if fit else None,
        bandwidth_gb_s=bandwidth,
        most_tokens_per_second=speed,
        notes=(*_tightness(job, found), *_notes(found)),
    )


def _tightness(job: ModelJob | None, found: FoundBuild) -> Iterator[str]:
    if job is None:
        return
    size = found.gpu.vram_gb or 0
    most = min(estimate(job, n).high_gib / n for n in range(1, found.count + 1))
    if most > size:
        yield _(
            "A close fit: less thrifty software could need {most} GiB of a card’s {size}.",
            most=figure(round(most, 1)),
            size=size,
        )


def _notes(found: FoundBuild) -> Iterator[str]:
    gpu, cap = found.gpu, found.build.cards[0].power_limit_w
    if cap and (speed := speed_range(gpu, cap)):
        yield _(
            "Each card is capped at {cap} W of {stock} W, and {speed}.",
            cap=cap,
            stock=gpu.tdp_w,
            speed=speed.text,
        )
    if gpu.form == "pcie" and splits_the_model(job_of(found.build.workload), gpu, found.count):
        yield _("The model is split over the cards, so PCIe will hold them below this speed.")
    if found.build.case and found.build.case.is_open_frame:
        yield _("An open frame, with no case around it. Ask for a tower or a rack to rule it out.")
    if gpu.chip_maker != CUDA_MAKER:
        software = {"amd": "ROCm", "intel": "oneAPI"}.get(gpu.chip_maker or "")
        yield _(
            "No CUDA: these cards need {software} or Vulkan. Check that your framework and its "
            "attention and quantisation libraries support them before you buy.",
            software=software or _("their maker’s software"),
        )
