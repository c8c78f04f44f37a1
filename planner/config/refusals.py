"""The answer to a request that is turned away, in the form that its sender can show."""

import json

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django_htmx.middleware import HtmxDetails

from planner.common.schema import OutputSchema


class RefusalSchema(OutputSchema):
    errors: list[str]


def api_refusal(status: int, *errors: str) -> HttpResponse:
    # Unescaped, since a person reads these in a terminal.
    text = json.dumps(RefusalSchema(errors=list(errors)).model_dump(), ensure_ascii=False)
    response = HttpResponse(text.encode(errors="replace"), "application/json", status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    elif status == 429:
        response["Retry-After"] = 60
    return response


def refusal_response(request: HttpRequest, status: int, title: str, cause: str) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return api_refusal(status, cause)
    if HtmxDetails(request):
        # The page shows a plain text in its notice of a failed request.
        return HttpResponse(cause, "text/plain; charset=utf-8", status)
    # Without the request, the page's frame asks nothing of the database.
    page = render_to_string("refused.html", {"title": title, "cause": cause})
    return HttpResponse(page, status=status)
