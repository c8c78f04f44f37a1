from django.http import HttpRequest, JsonResponse
from ninja import Router

from planner import workers
from planner.api.auth import ANYONE, TOKEN_OPTIONAL, enforce_rate_limit
from planner.api.http import body_of
from planner.api.openapi import request_schema, response_schema
from planner.builds.lists import reader
from planner.builds.lists.schema import PartsListSchema, ReadListSchema

router = Router(auth=ANYONE, tags=["planning"])
LIST_EXAMPLE = {"text": "2 x RTX 3090\nAMD EPYC 7302P\n256 GB DDR4 ECC\nPSU: 1600 W Gold"}


@router.post(
    "/read-list",
    response=response_schema(ReadListSchema),
    openapi_extra=TOKEN_OPTIONAL | request_schema(PartsListSchema, LIST_EXAMPLE),
)
def read_list(request: HttpRequest) -> JsonResponse:
    """Each line of a parts list with its match, and their build, as `rigplan read-list` gives."""
    enforce_rate_limit(request, "search")
    given = PartsListSchema.parse(body_of(request))
    return workers.run(_read, given.text, given.name)


def _read(text: str, name: str) -> JsonResponse:
    lines = reader.read_list(text, "text")
    return JsonResponse(ReadListSchema.of(lines, name).model_dump())
