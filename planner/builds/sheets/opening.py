"""Opens and checks a saved build for the pages about it."""

from collections.abc import Callable
from functools import wraps
from inspect import unwrap
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.module_loading import import_string

from planner import workers
from planner.accounts.limits import limited
from planner.builds.access import readable_build_or_404
from planner.builds.checking import check_document, is_large
from planner.builds.models import SavedBuild


def with_report(view: Callable[..., HttpResponse]) -> Callable[..., Any]:
    """Calls `view(request, build, report)` for the build's owner or the holder of its link."""
    view_name = f"{view.__module__}.{view.__name__}"

    @wraps(view)
    def open_build(request: HttpRequest, key: str, **more: str) -> HttpResponse:
        workers.admit_early()
        build = readable_build_or_404(request, key)
        try:
            if request.method == "POST":  # An upload stays in this process.
                return _checked_page(request, view_name, build, more)
            large = is_large(build.document)
            return workers.respond(request, large, _checked_page, view_name, build, more)
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
            return redirect(build)

    return login_not_required(limited("compute")(open_build))


def _checked_page(
    request: HttpRequest, view_name: str, build: SavedBuild, more: dict[str, str]
) -> HttpResponse:
    """A worker finds the view by name, since a function under decorators cannot be pickled."""
    view: Callable[..., HttpResponse] = unwrap(import_string(view_name))
    return view(request, build, check_document(build.document, stored=True), **more)
