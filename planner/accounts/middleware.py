"""Closes the site to visitors if so set, and makes htmx load the sign-in page in full."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase
from django_htmx.http import HttpResponseClientRedirect

from planner.common.htmx import HtmxRequest
from planner.config.middleware import Handler


class VisitorGate(LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return None if settings.VISITORS_ALLOWED else super().process_view(request, *args, **kwargs)


def sign_in_whole_page(get_response: Handler) -> Callable[[HtmxRequest], HttpResponseBase]:
    """Otherwise htmx follows the redirect and swaps the sign-in page into a corner of another."""

    def middleware(request: HtmxRequest) -> HttpResponseBase:
        response = get_response(request)
        to_sign_in = response.get("Location", "").startswith(settings.LOGIN_URL)
        if to_sign_in and request.htmx:
            page = urlsplit(request.htmx.current_url or "/").path
            return HttpResponseClientRedirect(redirect_to_login(page).url)
        return response

    return middleware
