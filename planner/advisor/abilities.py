"""The catalog's models that a build can run and tune."""

from collections.abc import Iterator
from dataclasses import dataclass

from catalog.reference.records import model_records
from planner.engine.build import Build
from planner.engine.totals import ram_of
from planner.engine.workloads.fit import Fit, best_fit
from planner.engine.workloads.job import job_of
from planner.engine.workloads.model import LanguageModel
from planner.engine.workloads.runtimes import RUNTIMES
from planner.engine.workloads.system_ram import ram_for
from planner.engine.workloads.workload import PRECISIONS, TASKS, Workload

# Tried in turn when a model does not fit as it was published, the most precise first.
FALLBACKS = ("q8_0", "fp8", "q6_k", "q5_k_m", "q4_k_m", "q4_0", "int4")


@dataclass(frozen=True)
class Ability:
    fit: Fit
    ram_gb: int | None  # what the work needs, where the build has less
    runtime: str | None  # the one that it takes, where the format's usual one needs too much


def abilities_of(build: Build) -> list[tuple[LanguageModel, list[Ability | None]]]:
    """Each model, smallest first, with an entry for each of `TASKS`."""
    models = (LanguageModel(**record) for record in model_records())
    return [
        (model, [_ability(build, model, task) for task in TASKS])
        for model in sorted(models, key=lambda model: (model.total_params, model.name))
    ]


def _ability(build: Build, model: LanguageModel, task: str) -> Ability | None:
    for workload in _most_precise_first(model, task):
        job = job_of(workload)
        fit = job and best_fit(job, (card.gpu for card in build.cards))
        if job and fit and fit.fits:
            ram_gb = ram_for(job, fit.estimate.gpus)
            lacking = ram_gb if ram_gb > (ram_of(build) or 0) else None
            return Ability(fit, lacking, workload.runtime)
    return None


def _most_precise_first(model: LanguageModel, task: str) -> Iterator[Workload]:
    yield Workload(model=model, task=task)
    if task != "inference":
        return
    # It needs less room beside the weights than a batching server does.
    if model.native_precision in RUNTIMES["llama.cpp"].precisions:
        yield Workload(model=model, task=task, runtime="llama.cpp")
    for name in FALLBACKS:
        if PRECISIONS[name].bits < PRECISIONS[model.native_precision].bits:
            yield Workload(model=model, task=task, precision=name)
