"""The JSON of `rigplan size` and `rigplan advise`, which the API gives too."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator

from planner.advisor.forms import answers_of
from planner.builds.report_schema import BuildField
from planner.builds.speed_schema import SpeedSchema
from planner.common.schema import Money, Number, OptionalText, OutputSchema, taken_from
from planner.engine.advice.values import Advice
from planner.engine.workloads.gpu_memory import Estimate
from planner.engine.workloads.job import GIB
from planner.engine.workloads.speed.values import Speed
from planner.engine.workloads.system_ram import ram_for
from planner.engine.workloads.wording import assumptions

Gibibytes = Annotated[Number, AfterValidator(lambda gib: round(gib, 2))]
Rate = Annotated[Number, AfterValidator(lambda rate: round(rate, 1))]


class EstimateSchema(OutputSchema):
    model: str
    task: str = taken_from("job.task")
    precision: str = taken_from("job.precision")
    context: int = taken_from("job.context")
    batch: int = taken_from("job.batch")
    runtime: str = taken_from("job.runtime")
    kv_cache: str = taken_from("job.kv_cache")
    offload_layers: int = taken_from("job.offload_layers")
    total_params: int = taken_from("job.model.total_params")
    active_params: int = taken_from("job.model.active_params")
    gpus: int
    split: str
    total_gib: Gibibytes
    per_gpu_gib: Gibibytes
    low_gib: Gibibytes
    high_gib: Gibibytes
    breakdown: dict[str, Gibibytes]
    offloaded_gib: Gibibytes
    system_ram_gb: Number
    assumptions: list[str]

    @classmethod
    def of(cls, estimate: Estimate) -> Self:
        return cls.from_object(
            estimate,
            model=estimate.job.model.id or estimate.job.model.name,
            breakdown={name: gib * estimate.gpus for name, gib in estimate.on_card},
            offloaded_gib=estimate.job.offloaded_bytes / GIB,
            system_ram_gb=ram_for(estimate.job, estimate.gpus),
            assumptions=assumptions(estimate),
        )


def _speed(speed: Speed | None) -> SpeedSchema | None:
    return SpeedSchema.of(speed) if speed else None


class RecommendationSchema(OutputSchema):
    kind: str
    label: str
    recommended: bool
    why: str
    price: Money
    price_estimated: Money = taken_from("report.price.estimated")
    price_stale: Money = taken_from("report.price.stale")
    vram_gb: int | None = taken_from("report.vram_gb")
    wall_w: int | None = taken_from("report.power.wall_w")
    more_cards: int | None = taken_from("report.growth.more_cards", default=None)
    bandwidth_gb_s: Number | None
    tokens_per_second_upper_bound: Rate | None = taken_from("most_tokens_per_second")
    speed: Annotated[SpeedSchema | None, BeforeValidator(_speed)] = taken_from("report.speed")
    drawbacks: list[str]
    notes: list[str]
    build: BuildField = taken_from("report.build")
    product: OptionalText
    url: OptionalText


class WayOutSchema(OutputSchema):
    """`answers` is the changed request, which `build` satisfies."""

    kind: str
    label: str
    price: Money = taken_from("option.price")
    more_money: Money
    answers: Annotated[dict[str, Any], BeforeValidator(answers_of)] = taken_from("question")
    build: BuildField = taken_from("option.report.build")


class BlockedSchema(OutputSchema):
    limit: str
    message: str
    ways_out: list[WayOutSchema]


class AdviceSchema(OutputSchema):
    options: list[RecommendationSchema]
    proven: bool
    prices_firm: bool
    blocked_by: BlockedSchema | None = taken_from("blocked")
    other_vendor: RecommendationSchema | None
    alternatives: list[WayOutSchema]
    notes: list[str]
    currency: str = taken_from("question.currency")

    @classmethod
    def of(cls, advice: Advice) -> Self:
        return cls.from_object(advice, advice.question.currency)
