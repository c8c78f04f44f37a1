"""Who is calling. The API reads tokens and never cookies, so it needs no CSRF check."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja.errors import HttpError
from ninja.security import HttpBearer

from planner.accounts import roles
from planner.accounts.limits import over_limit
from planner.accounts.tokens import user_of


class Token(HttpBearer):
    """Makes the token's user the request's. With `visitors`, a call may come without one."""

    def __init__(
        self, allowed: Callable[[roles.Person], bool] = bool, *, visitors: bool = False
    ) -> None:
        super().__init__()
        self.allowed, self.visitors = allowed, visitors

    def __call__(self, request: HttpRequest) -> Any:
        request.user = AnonymousUser()
        if self.visitors and settings.VISITORS_ALLOWED and self.header not in request.headers:
            return request.user
        return super().__call__(request)

    def authenticate(self, request: HttpRequest, token: str) -> Any:
        if user := user_of(token):
            if not self.allowed(user):
                raise HttpError(403, _("This token's user does not have the role for this."))
            request.user = user
        return user


ANYONE, SIGNED_IN, SALES = Token(visitors=True), Token(), Token(roles.is_sales)
TOKEN_OPTIONAL: dict[str, Any] = {"security": [{}, {"Token": []}]}


def enforce_rate_limit(request: HttpRequest, kind: str) -> None:
    if over_limit(request, kind):
        allowed = settings.VISITOR_LIMITS[kind]
        raise HttpError(429, _("Without a token, the limit is %d such calls a minute.") % allowed)
