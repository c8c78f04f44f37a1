"""Keeps the site's error pages away from scripts."""

from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from planner.config.middleware import Handler
from planner.config.refusals import api_refusal


def refusals_as_json(get_response: Handler) -> Handler:
    """For the requests that are turned away before they reach an operation."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if not request.path.startswith("/api/") or "html" not in response.get("Content-Type", ""):
            return response
        causes = {
            400: _("The request’s address or host cannot be used."),
            404: _("No such operation. /api/v1/docs lists them; none ends in a slash."),
            405: _("This address takes only: %s.") % response.get("Allow", ""),
        }
        if response.status_code not in causes:
            return response
        answer = api_refusal(response.status_code, causes[response.status_code])
        if "Allow" in response:
            answer["Allow"] = response["Allow"]
        return answer

    return middleware
