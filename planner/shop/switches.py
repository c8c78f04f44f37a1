"""Applies the public site's switches to a request."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils.functional import SimpleLazyObject

from planner.accounts.roles import View
from planner.common.hidden_prices import hiding_prices
from planner.config.middleware import Handler
from planner.shop.models import Storefront

_EVERYTHING = Storefront()


def shop_for(request: HttpRequest) -> Storefront:
    """As this person sees it."""
    user = getattr(request, "user", None)  # A request refused early has none.
    if user and user.is_authenticated:
        return _EVERYTHING
    if "_storefront" not in vars(request):
        vars(request)["_storefront"] = Storefront.current()
    storefront: Storefront = vars(request)["_storefront"]
    return storefront


def switched_by(switch: str) -> Callable[[View], View]:
    """The view is not found while this attribute of `Storefront` is off."""

    def decorate(view: View) -> View:
        @wraps(view)
        def switched(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not getattr(shop_for(request), switch):
                raise Http404
            return view(request, *args, **kwargs)

        return switched

    return decorate


def hide_prices(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        with hiding_prices(when=lambda: not shop_for(request).prices):
            return get_response(request)

    return middleware


def context(request: HttpRequest) -> dict[str, object]:
    return {"shop": SimpleLazyObject(lambda: shop_for(request))}
