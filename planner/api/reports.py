"""The job behind the API's reports. It reads and writes the JSON too, which can be large."""

from functools import partial

from django.http import JsonResponse
from django.utils.translation import gettext as _

from planner import workers
from planner.builds import buildfile
from planner.builds.checking import check_document, fixes_of
from planner.builds.report_schema import ReportSchema
from planner.common import safe_yaml


def report_of_body(body: bytes, *, fixes: bool) -> JsonResponse:
    return workers.search(partial(_read_and_report, body, fixes=fixes))


def report_of_saved(document: buildfile.Document, *, fixes: bool) -> JsonResponse:
    return workers.search(partial(_report, document, stored=True, fixes=fixes))


def _read_and_report(body: bytes, *, fixes: bool) -> JsonResponse:
    document = buildfile.normalise(safe_yaml.load(body, source=_("request body")))
    return _report(document, stored=False, fixes=fixes)


def _report(document: buildfile.Document, *, stored: bool, fixes: bool) -> JsonResponse:
    report = check_document(document, stored=stored)
    return JsonResponse(ReportSchema.of(report, fixes_of(report) if fixes else None).model_dump())
