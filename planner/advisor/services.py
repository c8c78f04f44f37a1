"""Sizing and advice for pages, the command line and the API."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from planner import workers
from planner.advisor.among_products import advise_among_products
from planner.advisor.forms import AdviceForm, SizeForm
from planner.builds.checking import stock_to_search
from planner.common.fields import require_valid
from planner.engine.advice import advise as engine
from planner.engine.advice.values import Advice, AdviceRequest
from planner.engine.workloads.gpu_memory import Estimate, estimate
from planner.engine.workloads.job import job_of

ADVICE_SECONDS: float = 15


def size(*, answers: Mapping[str, Any]) -> Estimate:
    """`answers` has the fields of `SizeForm`."""
    form = SizeForm(answers)
    require_valid(form)
    job = job_of(form.cleaned_data["workload"])
    assert job is not None  # The form insists on a model.
    return estimate(job, form.cleaned_data["gpus"] or 1)


def advise(*, answers: Mapping[str, Any], freely: bool = True) -> Advice:
    """`answers` has the fields of `AdviceForm`. Unless `freely`, only products are offered."""
    form = AdviceForm(answers)
    require_valid(form)
    return answer(question=form.question(), ladder=False, freely=freely)


def answer(*, question: AdviceRequest, ladder: bool, freely: bool = True) -> Advice:
    return workers.search(partial(_search, question, ladder=ladder, freely=freely))


def _search(question: AdviceRequest, *, ladder: bool, freely: bool) -> Advice:
    out_of_time = workers.time_is_up(ADVICE_SECONDS, or_hurried=True)
    if not freely:
        return advise_among_products(question, out_of_time)
    return engine.advise(question, stock_to_search(), ladder=ladder, out_of_time=out_of_time)
