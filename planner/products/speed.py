"""The speed that a product's page shows. The model is the buyer's to change, and binds nothing."""

from dataclasses import dataclass, replace

from catalog.reference.records import model_records
from planner.builds.page.context import workload_words
from planner.engine.report import Report
from planner.engine.workloads.model import LanguageModel
from planner.engine.workloads.speed import wording
from planner.engine.workloads.speed.of_build import speed_of
from planner.engine.workloads.workload import PRECISIONS, Workload

# At four bits, a model of this many parameters for each GB of VRAM leaves room to spare.
_PARAMETERS_PER_GB = 1e9


@dataclass(frozen=True)
class ProductSpeed:
    models: list[tuple[str, str]]
    model: str
    work: str
    rows: list[wording.Row]
    assumed: list[str]
    fits: bool


def speed_for(report: Report, standard: Report, asked: str) -> ProductSpeed | None:
    """By default for the product's own work, or else a large model that its standard cards hold."""
    records = {record["id"]: record for record in model_records()}
    own = report.build.workload
    own = own if own and own.model else None
    models = [(key, record["name"]) for key, record in records.items()]
    if own and own.model and own.model.id not in records:
        models.insert(0, (own.model.id, own.model.name))
    if not (models and report.build.cards):
        return None
    if own and own.model and (asked not in records or asked == own.model.id):
        work = own
    else:
        most = (standard.vram_gb or 0) * _PARAMETERS_PER_GB
        record = records.get(asked) or max(records.values(), key=lambda r: _suitability(r, most))
        work = _in_four_bits(LanguageModel(**record))
    speed = speed_of(replace(report.build, workload=work), report.layout)
    fits = speed is not None and speed.fits is not False
    return ProductSpeed(
        models=models,
        model=work.model.id if work.model else "",
        work=workload_words(work),
        rows=wording.rows(speed) if speed and fits else [],
        assumed=wording.assumed(speed) if speed and fits else [],
        fits=fits,
    )


def _suitability(record: dict[str, int], most: float) -> tuple[bool, int]:
    """The most work for each token among those that fit, or else the smallest."""
    fits = record["total_params"] <= most
    dense = record["total_params"] - (record.get("expert_params") or 0)
    return fits, dense if fits else -record["total_params"]


def _in_four_bits(model: LanguageModel) -> Workload:
    is_small = PRECISIONS[model.native_precision].bits <= PRECISIONS["int4"].bits + 1
    return Workload(task="inference", model=model, precision=None if is_small else "int4")
