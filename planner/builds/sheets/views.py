"""The parts list, its downloads and the facilities sheet."""

from decimal import Decimal
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from planner.builds.drawing import drawing_svg
from planner.builds.models import SavedBuild
from planner.builds.sheets.exports import MEDIA_TYPES, download_of
from planner.builds.sheets.facilities import DEFAULT_HOURS, default_tariff, facilities_of
from planner.builds.sheets.opening import with_report
from planner.builds.sheets.parts_list import parts_list_of
from planner.common.fields import MoneyField, QuantityField
from planner.engine.findings import Level
from planner.engine.power.values import MAX_CIRCUIT_LOAD
from planner.engine.report import Report
from planner.engine.rules import RULES
from planner.engine.rules.declarations import Display


class EnergyForm(forms.Form):
    tariff = MoneyField(label=_("Price of a kWh"), exact=True)
    hours = QuantityField(label=_("Hours of work a day"), high=24)

    def __init__(self, data: dict[str, Any], currency: str) -> None:
        super().__init__(data)
        self.fields["tariff"].currency = currency  # type: ignore[attr-defined]


def page_context(build: SavedBuild, report: Report) -> dict[str, Any]:
    return {"build": build, "report": report, "today": timezone.localdate()}


@require_safe
@with_report
def parts_list(request: HttpRequest, build: SavedBuild, report: Report) -> HttpResponse:
    sheet = parts_list_of(report)
    context = page_context(build, report) | {
        "sheet": sheet,
        "lines": zip(report.bom, sheet.parts.rows, strict=True),
        "findings": sheet.findings,
        "drawing": drawing_svg(report),
    }
    return render(request, "sheets/parts_list.html", context)


@require_safe
@with_report
def download(request: HttpRequest, build: SavedBuild, report: Report, format: str) -> HttpResponse:
    if format not in MEDIA_TYPES:
        raise Http404
    return download_of(build.readers_document, report, format)


@require_safe
@with_report
def facilities(request: HttpRequest, build: SavedBuild, report: Report) -> HttpResponse:
    typed = {"tariff": default_tariff(), "hours": DEFAULT_HOURS, **request.GET.dict()}
    form = EnergyForm(typed, report.price.currency)
    chosen = {k: Decimal(str(v)) for k, v in form.cleaned_data.items()} if form.is_valid() else {}
    context = page_context(build, report) | {
        "form": form,
        "sheet": facilities_of(report, **chosen),
        "circuit_load_percent": report.build.policy[MAX_CIRCUIT_LOAD],
        "findings": [
            finding
            for finding in report.findings
            if Display.FACILITIES_SHEET in RULES[finding.rule].shown_on
            and finding.level >= Level.WARNING
        ],
    }
    return render(request, "sheets/facilities.html", context)
