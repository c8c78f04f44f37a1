"""`/api/v1/`, and how each kind of failure is answered."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _
from ninja import NinjaAPI, Swagger, errors

from planner.api.routes import builds, parts, planning, products, quotes
from planner.builds.services import StaleBuild
from planner.config.refusals import api_refusal
from planner.quotes.drafts.storage import StaleDraft
from planner.quotes.issuing.acceptance import QuoteClosed
from planner.quotes.issuing.issue import NotIssuable
from planner.quotes.orders.accepted import NotAnOrder
from planner.workers import JobRefused, middleware

api = NinjaAPI(
    title="Rigplan API",
    version="1",
    urls_namespace="api",
    description=(
        "Make a token on your account page and send it as `Authorization: Bearer …`. It carries "
        "your role. Parts, products and planning need none unless the site is closed to visitors."
    ),
    docs=Swagger(settings={"validatorUrl": None}),
)
api.add_router("/parts", parts.router)
api.add_router("", planning.router)
api.add_router("/products", products.router)
api.add_router("/builds", builds.router)
api.add_router("/quotes", quotes.router)


@api.exception_handler(ValidationError)
def _bad_input(request: HttpRequest, error: Any) -> HttpResponse:
    conflict = isinstance(error, StaleBuild | StaleDraft | NotIssuable | QuoteClosed | NotAnOrder)
    return api_refusal(409 if conflict else 400, *error.messages)


@api.exception_handler(errors.ValidationError)
def _bad_parameter(request: HttpRequest, error: Any) -> HttpResponse:
    return api_refusal(400, *(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors))


@api.exception_handler(RequestDataTooBig)
def _too_large(request: HttpRequest, error: Any) -> HttpResponse:
    return api_refusal(400, _("The request body is too large."))


@api.exception_handler(errors.AuthenticationError)
def _no_token(request: HttpRequest, error: Any) -> HttpResponse:
    return api_refusal(401, _("This needs a token that has not been revoked."))


@api.exception_handler(errors.HttpError)
def _refused(request: HttpRequest, error: Any) -> HttpResponse:
    return api_refusal(error.status_code, str(error))


@api.exception_handler(JobRefused)
def _no_worker(request: HttpRequest, error: Any) -> HttpResponse:
    return middleware.refusal(request, error)


@api.exception_handler(Http404)
def _not_found(request: HttpRequest, error: Any) -> HttpResponse:
    return api_refusal(404, _("Not found."))


_urls: Any = api.urls
for _pattern in _urls[0]:
    # Each operation checks its token, which the pages' sign-in gate knows nothing of.
    login_not_required(_pattern.callback)

urlpatterns = [path("", _urls)]
