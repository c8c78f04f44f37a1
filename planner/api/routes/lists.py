from django.core.exceptions import ValidationError
from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from ninja import Router

from planner import workers
from planner.api.callers import ANYONE, TOKEN_OPTIONAL, count_against
from planner.api.http import body_of, refuse_unknown
from planner.api.openapi import request_schema, response_schema
from planner.api.shapes import lists as shapes
from planner.builds import lists
from planner.builds.lists.list_json import list_json

router = Router(auth=ANYONE, tags=["planning"])


@router.post(
    "/read-list",
    response=response_schema(shapes.ReadList),
    openapi_extra=TOKEN_OPTIONAL | request_schema(shapes.PartsList, shapes.LIST_EXAMPLE),
)
def read_list(request: HttpRequest) -> JsonResponse:
    """Each line of a parts list with its match, and their build, as `rigplan read-list` gives."""
    count_against(request, "search")
    given = body_of(request)
    if not isinstance(given, dict):
        raise ValidationError(_("The request body must be an object."))
    refuse_unknown(given, shapes.PartsList.__annotations__)
    given = {"name": "", **given}
    for key in shapes.PartsList.__annotations__:
        if not isinstance(given.get(key), str):
            raise ValidationError(_("%s: give a string.") % key)
    return workers.run(_read, given["text"], given["name"])


def _read(text: str, name: str) -> JsonResponse:
    lines = lists.read_list(text, "text")
    items = [line.item for line in lines if line.taken and line.item]
    return JsonResponse(list_json(lines, lists.document_of(items, name)))
