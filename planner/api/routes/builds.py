from typing import Any, Literal

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from ninja import Query, Router

from planner.api.callers import SIGNED_IN
from planner.api.http import Paging, body_of, refuse_unknown
from planner.api.openapi import file_response, request_schema, response_schema
from planner.api.reports import report_of_saved
from planner.api.shapes import builds as shapes
from planner.builds import buildfile, services
from planner.builds.access import builds_for, editable_build_or_404
from planner.builds.adapter import to_build
from planner.builds.checking import check_document
from planner.builds.models import SavedBuild
from planner.builds.sheets.exports import MEDIA_TYPES, download_of

router = Router(auth=SIGNED_IN, tags=["builds"])
TAKES_BUILD = request_schema(shapes.BuildFile, shapes.BUILD_EXAMPLE)


def _json(build: SavedBuild) -> dict[str, Any]:
    return {
        "key": build.key,
        "version": build.version,
        "updated_at": build.updated_at,
        "url": build.get_absolute_url(),
        "build": build.document,
    }


def _document_in(request: HttpRequest) -> buildfile.Document:
    to_build(document := buildfile.normalise(body_of(request)))
    return document


@router.get("", response=response_schema(shapes.SavedBuilds))
def list_builds(request: HttpRequest, paging: Query[Paging]) -> JsonResponse:
    """The builds of the token's user, last changed first."""
    refuse_unknown(request.GET, Paging.model_fields)
    return JsonResponse(paging.of(builds_for(request), lambda rows: map(_json, rows)))


@router.post("", response=response_schema(shapes.SavedBuild, 201), openapi_extra=TAKES_BUILD)
def create_build(request: HttpRequest) -> JsonResponse:
    return JsonResponse(_json(services.create_for(request, _document_in(request))), status=201)


@router.get("/{key}", response=response_schema(shapes.SavedBuild))
def get_build(request: HttpRequest, key: str) -> JsonResponse:
    return JsonResponse(_json(editable_build_or_404(request, key)))


@router.put("/{key}", response=response_schema(shapes.SavedBuild), openapi_extra=TAKES_BUILD)
def replace_build(request: HttpRequest, key: str, version: int) -> JsonResponse:
    """`version` is the one that was read. If the build has changed since, the status is 409."""
    build = services.update_build(
        build=editable_build_or_404(request, key),
        document=_document_in(request),
        version=version,
        label=_("Change through the API"),
    )
    return JsonResponse(_json(build))


@router.delete("/{key}", response=response_schema(None, 204))
def delete_build(request: HttpRequest, key: str) -> HttpResponse:
    services.delete_build(editable_build_or_404(request, key))
    return HttpResponse(status=204)


@router.get("/{key}/report", response=response_schema(shapes.Report))
def check_build(request: HttpRequest, key: str, fixes: bool = True) -> JsonResponse:
    """The build checked against today's catalog."""
    return report_of_saved(editable_build_or_404(request, key).document, fixes=fixes)


@router.get(
    "/{key}/export/{format}",
    response=response_schema(None),
    openapi_extra=file_response(*MEDIA_TYPES.values()),
)
def export_build(
    request: HttpRequest, key: str, format: Literal["csv", "md", "yaml"]
) -> HttpResponse:
    """The parts list as CSV or Markdown, or the build file."""
    document = editable_build_or_404(request, key).document
    return download_of(document, check_document(document, stored=True), format)
