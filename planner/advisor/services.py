"""Sizing and advice for pages, the command line and the API."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from planner import workers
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


def advise(*, answers: Mapping[str, Any]) -> Advice:
    """`answers` has the fields of `AdviceForm`."""
    form = AdviceForm(answers)
    require_valid(form)
    return answer(question=form.question(), ladder=False)


def answer(*, question: AdviceRequest, ladder: bool) -> Advice:
    return workers.search(partial(_search, question, ladder=ladder))


def _search(question: AdviceRequest, *, ladder: bool) -> Advice:
    out_of_time = workers.time_is_up(ADVICE_SECONDS, or_hurried=True)
    return engine.advise(question, stock_to_search(), ladder=ladder, out_of_time=out_of_time)
