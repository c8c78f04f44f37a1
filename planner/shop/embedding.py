"""The sites that may show a page in a frame."""

import re
from functools import wraps
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from planner.accounts.roles import View
from planner.common.text import excerpt
from planner.shop.models import Storefront

_ADDRESS = re.compile(
    r"(?:(?P<scheme>https?)://)?(?P<host>(?:\*\.(?=.*\.))?[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::\d{1,5})?)"
    r"(?:/\S*)?"
)


class SiteField(forms.CharField):
    """An address as people copy it. Only its origin is kept, which goes into a header."""

    def to_python(self, value: Any) -> str:
        if not (text := (super().to_python(value) or "").lower()):
            return ""
        if not (found := _ADDRESS.fullmatch(text)):
            message = _("“%s” is not a site’s address, such as https://www.example.com.")
            raise ValidationError(message % excerpt(text))
        return f"{found['scheme'] or 'https'}://{found['host']}"


def embeddable(view: View) -> View:
    @wraps(view)
    def framed(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response: Any = view(request, *args, **kwargs)
        if sites := Storefront.current().embedding_sites:
            # What the decorators of django-csp and Django set, with sites that are not fixed.
            response._csp_replace = {"frame-ancestors": sites}
            response.xframe_options_exempt = True
        return response

    return framed


def is_embedded(request: HttpRequest) -> bool:
    return request.headers.get("Sec-Fetch-Dest") == "iframe"
