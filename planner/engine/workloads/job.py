"""A workload on a named model, with every open answer filled in."""

from dataclasses import dataclass

from planner.engine.text import _
from planner.engine.workloads.workload import (
    PRECISIONS,
    TRAINING_PRECISIONS,
    LanguageModel,
    Precision,
    Workload,
    task_label,
)

GIB = 2**30
INFERENCE_CONTEXT = 8192
TRAINING_CONTEXT = 2048


@dataclass(frozen=True)
class ModelJob:
    model: LanguageModel
    task: str
    precision: str
    context: int
    batch: int

    @property
    def trains(self) -> bool:
        return self.task != "inference"

    @property
    def format(self) -> Precision:
        return PRECISIONS[self.precision]

    @property
    def embedding_bytes(self) -> float:
        return self.model.embedding_params * self.format.embedding_bits / 8

    @property
    def weight_bytes(self) -> float:
        """Every weight as stored. All the experts of a mixture are resident."""
        model = self.model
        body = model.total_params - model.embedding_params
        packed = (model.expert_params or 0) if self.format.experts_only else body
        return self.embedding_bytes + packed * self.format.bits / 8 + (body - packed) * 2

    @property
    def summary(self) -> str:
        return _(
            "{model}, {task}, {precision}, {batch} × {context:,} tokens",
            model=self.model.name,
            task=task_label(self.task),
            precision=self.format.label,
            batch=self.batch,
            context=self.context,
        )


def job_of(workload: Workload | None) -> ModelJob | None:
    """`None` unless a model is named."""
    if workload is None or workload.model is None:
        return None
    model, task = workload.model, workload.task or "inference"
    if task == "inference":
        precision, context = model.native_precision, INFERENCE_CONTEXT
    else:
        precision, context = TRAINING_PRECISIONS[task][0], TRAINING_CONTEXT
    return ModelJob(
        model,
        task,
        workload.precision or precision,
        workload.context or min(context, model.max_context),
        workload.batch or 1,
    )
