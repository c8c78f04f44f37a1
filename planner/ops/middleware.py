"""Refuses oversized requests, and writes during a restore."""

from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from catalog.imports.limits import MB
from planner.config.middleware import Handler
from planner.config.refusals import refusal_response
from planner.ops.body_limit import ORDINARY_BYTES, body_limit
from planner.ops.write_gate import BeingRestored, writing


def refuse_large_bodies(get_response: Handler) -> Handler:
    """Django reads no more than the stated length, and would write all of an upload to disk."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        length = _stated_length(request)
        if length <= ORDINARY_BYTES:
            return get_response(request)
        session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        limit = body_limit(path=request.path_info, session_key=session_key)
        if length <= limit:
            return get_response(request)
        cause = _("The request is larger than %d MB, so nothing was saved.") % (limit // MB)
        return refusal_response(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _("Too large"), cause)

    return middleware


def refuse_writes_during_restore(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return get_response(request)
        try:
            with writing():
                return get_response(request)
        except BeingRestored as refused:
            title, cause = _("Not available now"), refused.messages[0]
            response = refusal_response(request, HTTPStatus.SERVICE_UNAVAILABLE, title, cause)
            response["Retry-After"] = 30
            return response

    return middleware


def _stated_length(request: HttpRequest) -> int:
    """The Content-Length, parsed as Django parses it."""
    try:
        return int(request.META.get("CONTENT_LENGTH", ""))
    except ValueError:
        return 0
