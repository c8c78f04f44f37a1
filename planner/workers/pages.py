"""Renders a page in a worker, since a very large build takes as long to show as to check."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from time import thread_time
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.urls import resolve
from django_htmx.middleware import HtmxDetails

from planner.workers.jobs import run
from planner.workers.visitors import current_visit

P = ParamSpec("P")
R = TypeVar("R", bound=HttpRequest)
T = TypeVar("T")


@dataclass(frozen=True)
class _RequestCopy:
    """What templates read of a request. It has no body, session or messages."""

    environ: dict[str, str]
    user: Any

    def rebuilt(self) -> HttpRequest:
        request = WSGIRequest({**self.environ, "CONTENT_LENGTH": "0", "wsgi.input": BytesIO()})
        request.user, request.resolver_match = self.user, resolve(request.path_info)
        request.htmx = HtmxDetails(request)  # type: ignore[attr-defined]
        return request


@dataclass(frozen=True)
class PageJob(Generic[T]):
    """Calls `render(request, ...)` with a copy of the request, in any process."""

    request: _RequestCopy
    render: Callable[..., T]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def __call__(self) -> T:
        return self.render(self.request.rebuilt(), *self.args, **self.kwargs)


def page_job(
    request: R,
    render: Callable[Concatenate[R, P], T],
    *args: P.args,
    **kwargs: P.kwargs,
) -> PageJob[T]:
    get_token(request)  # The forms that the worker renders need this response to set the cookie.
    environ = {name: value for name, value in request.META.items() if isinstance(value, str)}
    return PageJob(_RequestCopy(environ, request.user), render, args, kwargs)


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
