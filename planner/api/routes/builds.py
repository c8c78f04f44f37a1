from typing import Any, Literal

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from ninja import Query, Router, Status

from planner.api.auth import SIGNED_IN
from planner.api.http import Paging, body_of, refuse_unknown
from planner.api.openapi import file_response, request_schema, response_schema
from planner.api.reports import report_of_saved
from planner.builds import buildfile, services
from planner.builds.access import builds_for, editable_build_or_404
from planner.builds.adapter import to_build
from planner.builds.buildfile import BuildFileSchema
from planner.builds.checking import check_document
from planner.builds.report_schema import ReportSchema
from planner.builds.saved_build_schema import SavedBuildPageSchema, SavedBuildSchema
from planner.builds.sheets.exports import MEDIA_TYPES, download_of

router = Router(auth=SIGNED_IN, tags=["builds"])
BUILD_EXAMPLE = {
    "name": "Two cards so far",
    "site": {"volts": 230, "amps": 16},
    "parts": [
        {"part": "nvidia-rtx-4090-fe", "count": 2, "power_limit": "350 W"},
        {"part": "asus-pro-ws-wrx90e-sage-se"},
        {"part": "amd-threadripper-pro-7975wx"},
        {"part": "kingston-fury-renegade-pro-ddr5-5600-4x32"},
        {"part": "corsair-rm1000x-2024"},
    ],
}
BUILD_REQUEST = request_schema(BuildFileSchema, BUILD_EXAMPLE)


def _document_in(request: HttpRequest) -> buildfile.Document:
    document = buildfile.normalise(body_of(request))
    to_build(document)  # Refuses what the catalog does not know.
    return document


@router.get("", response=response_schema(SavedBuildPageSchema))
def list_builds(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    """The builds of the token's user, last changed first."""
    refuse_unknown(request.GET, Paging.model_fields)
    return paging.of(builds_for(request), lambda rows: map(SavedBuildSchema.of, rows))


@router.post("", response=response_schema(SavedBuildSchema, 201), openapi_extra=BUILD_REQUEST)
def create_build(request: HttpRequest) -> Status[SavedBuildSchema]:
    return Status(201, SavedBuildSchema.of(services.create_for(request, _document_in(request))))


@router.get("/{key}", response=response_schema(SavedBuildSchema))
def get_build(request: HttpRequest, key: str) -> SavedBuildSchema:
    return SavedBuildSchema.of(editable_build_or_404(request, key))


@router.put("/{key}", response=response_schema(SavedBuildSchema), openapi_extra=BUILD_REQUEST)
def replace_build(request: HttpRequest, key: str, version: int) -> SavedBuildSchema:
    """`version` is the one that was read. If the build has changed since, the status is 409."""
    build = services.update_build(
        build=editable_build_or_404(request, key),
        document=_document_in(request),
        version=version,
        label=_("Change through the API"),
    )
    return SavedBuildSchema.of(build)


@router.delete("/{key}", response=response_schema(None, 204))
def delete_build(request: HttpRequest, key: str) -> HttpResponse:
    services.delete_build(editable_build_or_404(request, key))
    return HttpResponse(status=204)


@router.get("/{key}/report", response=response_schema(ReportSchema))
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
