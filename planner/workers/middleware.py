"""Tells jobs which request they are for, and turns `JobRefused` into a response."""

import logging

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import translation
from django.utils.translation import gettext as _

from planner.config.middleware import Handler
from planner.config.refusals import refusal_response
from planner.workers.errors import JobRefused, TooManyJobs, WorkerDied
from planner.workers.visitors import has_too_many_pending, visiting

logger = logging.getLogger(__name__)


class SlowWorkMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # A flood is turned away before it costs a lock, a session or the reading of a form.
        if has_too_many_pending(request) and request.path_info != "/healthz":
            with translation.override(translation.get_language_from_request(request)):
                return refusal(request, TooManyJobs())
        with visiting(request):
            return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refusal(request, error) if isinstance(error, JobRefused) else None


def refusal(request: HttpRequest, error: JobRefused) -> HttpResponse:
    if isinstance(error, WorkerDied):
        logger.error("A worker process died: %r", error.__cause__)
    response = refusal_response(request, error.status, _("Not available now"), str(error))
    response["Retry-After"] = error.retry_after_s
    return response
