from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from ninja import Router

from planner.advisor import services as advisor
from planner.advisor.advice_json import advice_json, size_json
from planner.advisor.forms import AdviceForm, SizeForm
from planner.api.callers import ANYONE, TOKEN_OPTIONAL, count_against
from planner.api.http import body_of, refuse_unknown
from planner.api.openapi import request_schema, response_schema
from planner.api.reports import report_of_body
from planner.api.shapes import advice
from planner.api.shapes.builds import BUILD_EXAMPLE, BuildFile, Report

router = Router(auth=ANYONE, tags=["planning"])
WORK_EXAMPLE = {"model": "llama-3.1-8b", "task": "qlora"}
ADVICE_EXAMPLE = WORK_EXAMPLE | {"budget": "10000"}


def _answers_in(request: HttpRequest, form: type[SizeForm]) -> dict[str, Any]:
    given = body_of(request)
    if not isinstance(given, dict):
        raise ValidationError(_("The request body must be an object."))
    refuse_unknown(given, form.base_fields)
    return given


@router.post(
    "/check",
    response=response_schema(Report),
    openapi_extra=TOKEN_OPTIONAL | request_schema(BuildFile, BUILD_EXAMPLE),
)
def check(request: HttpRequest, fixes: bool = True) -> JsonResponse:
    """The report of `rigplan check --json`. The status is 200 whatever the verdict."""
    count_against(request, "compute")
    return report_of_body(request.body, fixes=fixes)


@router.post(
    "/size",
    response=response_schema(advice.Estimate),
    openapi_extra=TOKEN_OPTIONAL | request_schema(advice.Work, WORK_EXAMPLE),
)
def size(request: HttpRequest) -> JsonResponse:
    """The GPU memory that a workload needs, as `rigplan size --json` gives it."""
    count_against(request, "compute")
    return JsonResponse(size_json(advisor.size(answers=_answers_in(request, SizeForm))))


@router.post(
    "/advise",
    response=response_schema(advice.Advice),
    openapi_extra=TOKEN_OPTIONAL | request_schema(advice.Question, ADVICE_EXAMPLE),
)
def advise(request: HttpRequest) -> JsonResponse:
    """Valid builds for a workload, cheapest first, as `rigplan advise --json` gives them."""
    count_against(request, "search")
    return JsonResponse(advice_json(advisor.advise(answers=_answers_in(request, AdviceForm))))
