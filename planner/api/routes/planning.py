from typing import Any

from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from ninja import Router

from planner import workers
from planner.advisor import services as advisor
from planner.advisor.forms import AdviceForm, SizeForm
from planner.advisor.schema import AdviceSchema, EstimateSchema
from planner.advisor.speed import SpeedForm, speed_on_cards
from planner.api.auth import ANYONE, TOKEN_OPTIONAL, enforce_rate_limit
from planner.api.http import body_of
from planner.api.openapi import request_schema, response_schema, schema_of_form
from planner.api.reports import report_of_body
from planner.api.routes.builds import BUILD_REQUEST
from planner.builds.lists import reader
from planner.builds.lists.schema import PartsListSchema, ReadListSchema
from planner.builds.report_schema import ReportSchema
from planner.builds.speed_schema import SpeedSchema
from planner.common.schema import read_keys
from planner.shop.switches import shop_for

router = Router(auth=ANYONE, tags=["planning"])
WORK_EXAMPLE = {"model": "llama-3.1-8b", "task": "qlora"}
ADVICE_EXAMPLE = WORK_EXAMPLE | {"budget": "10000"}
SPEED_EXAMPLE = {"model": "llama-3.1-8b", "gpu": "nvidia-rtx-4090-fe", "precision": "q4_k_m"}
LIST_EXAMPLE = {"text": "2 x RTX 3090\nAMD EPYC 7302P\n256 GB DDR4 ECC\nPSU: 1600 W Gold"}


def _answers_in(request: HttpRequest, form: type[SizeForm]) -> dict[str, Any]:
    return read_keys(body_of(request), form.base_fields, _("key"))


@router.post(
    "/check",
    response=response_schema(ReportSchema),
    openapi_extra=TOKEN_OPTIONAL | BUILD_REQUEST,
)
def check(request: HttpRequest, fixes: bool = True) -> JsonResponse:
    """The report of `rigplan check --json`. The status is 200 whatever the verdict."""
    enforce_rate_limit(request, "compute")
    return report_of_body(request.body, fixes=fixes)


@router.post(
    "/size",
    response=response_schema(EstimateSchema),
    openapi_extra=TOKEN_OPTIONAL | request_schema(schema_of_form(SizeForm), WORK_EXAMPLE),
)
def size(request: HttpRequest) -> EstimateSchema:
    """The GPU memory that a workload needs, as `rigplan size --json` gives it."""
    enforce_rate_limit(request, "compute")
    return EstimateSchema.of(advisor.size(answers=_answers_in(request, SizeForm)))


@router.post(
    "/speed",
    response=response_schema(SpeedSchema),
    openapi_extra=TOKEN_OPTIONAL | request_schema(schema_of_form(SpeedForm), SPEED_EXAMPLE),
)
def speed(request: HttpRequest) -> SpeedSchema:
    """How fast a workload runs on some cards, as `rigplan speed --json` gives it."""
    enforce_rate_limit(request, "compute")
    return SpeedSchema.of(speed_on_cards(answers=_answers_in(request, SpeedForm)))


@router.post(
    "/advise",
    response=response_schema(AdviceSchema),
    openapi_extra=TOKEN_OPTIONAL | request_schema(schema_of_form(AdviceForm), ADVICE_EXAMPLE),
)
def advise(request: HttpRequest) -> AdviceSchema:
    """Valid builds for a workload, cheapest first, as `rigplan advise --json` gives them."""
    enforce_rate_limit(request, "search")
    answers, freely = _answers_in(request, AdviceForm), shop_for(request).advises_freely
    return AdviceSchema.of(advisor.advise(answers=answers, freely=freely))


@router.post(
    "/read-list",
    response=response_schema(ReadListSchema),
    openapi_extra=TOKEN_OPTIONAL | request_schema(PartsListSchema, LIST_EXAMPLE),
)
def read_list(request: HttpRequest) -> JsonResponse:
    """Each line of a parts list with its match, and their build, as `rigplan read-list` gives."""
    enforce_rate_limit(request, "search")
    given = PartsListSchema.parse(body_of(request))
    return workers.run(_list_response, given.text, given.name)


def _list_response(text: str, name: str) -> JsonResponse:
    lines = reader.read_list(text, "text")
    return JsonResponse(ReadListSchema.of(lines, name).model_dump())
