"""Renders a page in a worker, since a very large build takes as long to show as to check."""

from collections.abc import Callable
from functools import partial
from io import BytesIO
from time import thread_time
from typing import Any, Concatenate, ParamSpec, TypeVar

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.urls import resolve
from django_htmx.middleware import HtmxDetails

from planner.engine.time_limit import time_limit
from planner.workers.jobs import run
from planner.workers.visitors import current_visit

P = ParamSpec("P")
R = TypeVar("R", bound=HttpRequest)
T = TypeVar("T")


def page_job(
    request: R, render: Callable[Concatenate[R, P], T], *args: P.args, **kwargs: P.kwargs
) -> Callable[[], T]:
    """A job that calls `render(request, ...)` with a copy of the request, in any process."""
    get_token(request)  # The forms that the worker renders need this response to set the cookie.
    environ = {name: value for name, value in request.META.items() if isinstance(value, str)}
    return partial(_render_copy, render, environ, request.user, *args, **kwargs)


def _render_copy(
    render: Callable[..., T], environ: dict[str, str], user: Any, /, *args: Any, **kwargs: Any
) -> T:
    """The copy has what templates read of a request, and no body, session or messages."""
    request = WSGIRequest({**environ, "CONTENT_LENGTH": "0", "wsgi.input": BytesIO()})
    request.user, request.resolver_match = user, resolve(request.path_info)
    request.htmx = HtmxDetails(request)  # type: ignore[attr-defined]
    return render(request, *args, **kwargs)


def respond(
    request: R,
    is_large: bool,
    render: Callable[Concatenate[R, P], T],
    *args: P.args,
    **kwargs: P.kwargs,
) -> T:
    """Calls `render`, in a worker if the page `is_large` or its visitor sends slow work."""
    visit = current_visit()
    if visit is None or not settings.WORKERS:
        return render(request, *args, **kwargs)
    if is_large:
        visit.note_slow_work()
    if visit.sends_slow_work:
        return run(page_job(request, render, *args, **kwargs))
    before = thread_time()
    response = render(request, *args, **kwargs)
    visit.note_page(seconds=thread_time() - before)
    return response


def respond_within(
    request: R,
    seconds: float,
    render: Callable[Concatenate[R, P], T],
    *args: P.args,
    **kwargs: P.kwargs,
) -> T:
    """As `respond`, but starts again in a worker once the engine has had this much CPU time."""
    before = thread_time()
    with time_limit(lambda: bool(settings.WORKERS) and thread_time() - before > seconds):
        return respond(request, False, render, *args, **kwargs)
    if visit := current_visit():
        visit.note_page(seconds=seconds)
    return run(page_job(request, render, *args, **kwargs))
