"""The picker: a search box and the rows that it finds."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from planner import workers
from planner.accounts.limits import limited
from planner.builds.access import editable_build_or_404
from planner.builds.adapter import to_build
from planner.builds.checking import is_large
from planner.builds.editing.base import line_index
from planner.builds.editing.lines import displaced_by
from planner.builds.kinds import BUILDER_KINDS
from planner.builds.models import SavedBuild
from planner.builds.picker.rows import PAGE_ROWS, search
from planner.builds.views.responses import needs_catalog, render_builder, render_dialog
from planner.common.htmx import HtmxRequest
from planner.engine.build import Build

MAX_PAGES = 10_000


class PickerForm(forms.Form):
    q = forms.CharField(required=False)
    line = forms.CharField(required=False)
    page = forms.IntegerField(required=False, min_value=1, max_value=MAX_PAGES)


@require_safe
@limited("compute")
@needs_catalog
def picker(request: HtmxRequest, key: str, kind: str) -> HttpResponse:
    saved = editable_build_or_404(request, key)
    form = PickerForm(request.GET)
    if kind not in BUILDER_KINDS or not form.is_valid():
        raise Http404
    build, asked = to_build(saved.document, stored=True), form.cleaned_data
    try:
        asked["index"] = line_index(saved, build, asked["line"]) if asked["line"] else None
    except ValidationError as error:
        return render_builder(request, saved, problems=error.messages)
    return workers.respond(request, is_large(saved.document), _rows, saved, build, kind, asked)


def _rows(
    request: HtmxRequest, saved: SavedBuild, build: Build, kind: str, asked: dict[str, Any]
) -> HttpResponse:
    query, index, page = asked["q"], asked["index"], asked["page"] or 1
    rows, total = search(build=build, kind=kind, query=query, replacing=index, page=page)
    context = {
        "saved": saved,
        "kind": BUILDER_KINDS[kind],
        "query": query,
        "line": asked["line"],
        "displaced": [build.items[i].part.name for i in displaced_by(build, kind, index)],
        "rows": rows,
        "total": total,
        "currency": build.currency,
        "next_page": page + 1 if page * PAGE_ROWS < total else None,
    }
    if request.htmx and page > 1:
        return render(request, "builds/dialogs/picker_results.html#further", context)
    if request.htmx.target == "picker-results":
        return render(request, "builds/dialogs/picker_results.html", context)
    return render_dialog(request, saved, "builds/dialogs/picker.html", context)
