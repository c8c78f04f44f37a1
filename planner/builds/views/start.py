"""The start page, the list of a person's builds, and the ways to begin a new one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from planner import workers
from planner.accounts.limits import limited
from planner.builds import buildfile, services
from planner.builds.access import builds_for, readable_build_or_404
from planner.builds.adapter import parts_by_slug, to_build, to_document
from planner.builds.examples import examples, offered_examples
from planner.builds.home_outlet import at_home
from planner.builds.page.listings import example_cards, listed
from planner.builds.views.list_review import PasteForm
from planner.common.paging import page_of
from planner.common.text import search_words
from planner.engine.plan import Plan
from planner.engine.rules.waivers import with_shortfalls
from planner.shop.switches import shop_for, switched_by

RECENT_BUILDS = 5
BUILDS_PER_PAGE = 20


class OpenForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("Build file"),
        help_text=gettext_lazy("YAML or JSON, as the builder downloads it."),
        widget=forms.FileInput(attrs={"accept": ".yaml,.yml,.json"}),
    )


def _start_page(request: HttpRequest, form: OpenForm) -> HttpResponse:
    context: dict[str, Any] = {
        "examples": example_cards() if shop_for(request).examples else [],
        "recent": listed(builds_for(request)[:RECENT_BUILDS]),
        "form": form,
        "paste_form": PasteForm(),
    }
    return render(request, "builds/start.html", context)


@require_safe
@limited("compute")
def start(request: HttpRequest) -> HttpResponse:
    if not shop_for(request).builder:
        return redirect("products:index")
    return _start_page(request, OpenForm())


@require_safe
@limited("compute")
def mine(request: HttpRequest) -> HttpResponse:
    builds, query = builds_for(request), request.GET.get("q", "").replace("\0", "").strip()
    for word in search_words(query):
        builds = builds.filter(search__contains=word)
    page = page_of(request, builds, BUILDS_PER_PAGE)
    context = {
        "page": page,
        "builds": listed(page),
        "query": query,
        "can_compare": len(page) > 1 or "with" in request.GET,
        "first": readable_build_or_404(request, key) if (key := request.GET.get("with")) else None,
        "days": services.VISITOR_BUILDS_LAST.days,
    }
    return render(request, "builds/mine.html", context)


@require_POST
@switched_by("builder")
@limited("create")
def new(request: HttpRequest) -> HttpResponse:
    """An empty build, one with a single part, or a copy of an example."""
    slug = request.POST.get("example")
    if not slug:
        name = services.free_name(request, _("New build"))
        parts = [
            {"part": part, "count": 1} for part in parts_by_slug(request.POST.getlist("part")[:1])
        ]
        document = at_home(request, {"name": name, "parts": parts})
        return redirect(services.create_for(request, document))
    documents = {example.slug: example.document for example in examples()}
    if slug not in documents or not shop_for(request).examples:
        raise Http404
    if slug not in {example.slug for example in offered_examples()}:
        messages.error(request, _("That example has a part that is no longer on sale."))
        return redirect("builds:start")
    name = services.free_name(request, documents[slug]["name"])
    return redirect(services.create_for(request, {**documents[slug], "name": name}))


@require_POST
@switched_by("builder")
@limited("create")
def open_document(request: HttpRequest) -> HttpResponse:
    """A new build from an uploaded file, or from the JSON that another page sends."""
    if "document" in request.POST:
        try:
            return _open(request, request.POST["document"], "")
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
            return redirect("builds:start")
    form = OpenForm(request.POST, request.FILES)
    if form.is_valid():
        upload = form.cleaned_data["file"]
        try:
            return _open(request, upload.read(buildfile.MAX_BUILD_FILE_BYTES + 1), upload.name)
        except ValidationError as error:
            form.add_error("file", error.messages)
    return _start_page(request, form)


def _open(request: HttpRequest, content: bytes | str, source: str) -> HttpResponse:
    build = to_build(buildfile.read(content, source), source)
    document = to_document(workers.run_if_slow(with_shortfalls, Plan(build)))
    return redirect(services.create_for(request, document))
