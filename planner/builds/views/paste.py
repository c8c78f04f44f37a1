"""Pasting a parts list, into a new build or an open one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from planner import workers
from planner.accounts.limits import limited
from planner.builds import services
from planner.builds.access import editable_build_or_404
from planner.builds.adapter import to_build, to_document
from planner.builds.buildfile import Document, normalise
from planner.builds.editing import lines
from planner.builds.home_outlet import at_home
from planner.builds.lists.line import ListLine
from planner.builds.models import SavedBuild
from planner.builds.views.list_review import PasteForm, ReviewForm
from planner.common.htmx import HtmxRequest
from planner.shop.switches import switched_by


@require_http_methods(["GET", "HEAD", "POST"])
@switched_by("builder")
@limited("search", methods=("POST",))
def paste(request: HtmxRequest, key: str = "") -> HttpResponse:
    """The box to paste into, and then what was read from it. Nothing is saved yet."""
    saved = editable_build_or_404(request, key) if key else None
    form = PasteForm(request.POST, request.FILES) if request.method == "POST" else PasteForm()
    if form.is_valid():
        return _review(request, saved, form.cleaned_data["lines"])
    return render(request, "builds/paste.html", {"saved": saved, "form": form})


@require_POST
@switched_by("builder")
@limited("create")
def confirm(request: HtmxRequest, key: str = "") -> HttpResponse:
    saved = editable_build_or_404(request, key) if key else None
    form, problems = ReviewForm.resumed(request.POST), []
    if form.is_valid():
        try:
            document = form.document()
            return redirect(_add_to(saved, document) if saved else _create(request, document))
        except ValidationError as error:
            problems = error.messages
    return _review(request, saved, form.lines, request.POST.dict(), problems)


def _create(request: HtmxRequest, document: Document) -> SavedBuild:
    name = document["name"] or services.free_name(request, _("Pasted list"))
    return services.create_for(request, at_home(request, {**document, "name": name}))


def _add_to(saved: SavedBuild, listed: Document) -> SavedBuild:
    """As if each part were picked: a board or a case replaces the build's, and the rest add."""
    build = to_build(saved.document, stored=True)
    # A barebone displaces coolers and supplies, which must not be the list's own.
    for item in sorted(to_build(listed).items, key=lambda item: item.part.kind != "server"):
        build = replace(build, items=lines.with_line(build, item, None))
    document = normalise({**saved.document, "parts": to_document(build)["parts"]})
    to_build(document, stored=True)
    label = _("Paste a list")
    return services.update_build(build=saved, document=document, version=saved.version, label=label)


def _review(
    request: HtmxRequest,
    saved: SavedBuild | None,
    listed: Sequence[ListLine],
    choices: dict[str, Any] | None = None,
    problems: Sequence[str] = (),
) -> HttpResponse:
    """In a worker, since each line is searched for its near matches."""
    context = {"saved": saved, "problems": problems, "text": request.POST.get("text", "")}
    return workers.run(workers.page_job(request, _review_page, listed, choices, context))


def _review_page(
    request: HtmxRequest, listed: Sequence[ListLine], choices: Any, context: dict[str, Any]
) -> HttpResponse:
    form = ReviewForm(listed, choices)
    rows = form.rows()
    context |= {
        "form": form,
        "parts": [row for row in rows if row.line.item],
        "others": [row for row in rows if not row.line.item],
        "paste_form": PasteForm(initial={"text": context["text"]}),
    }
    return render(request, "builds/review_list.html", context)
