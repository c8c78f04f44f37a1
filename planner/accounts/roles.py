"""Who may do what. Sales and catalog editors are groups; an administrator is a superuser."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

from django.contrib.auth.models import AnonymousUser, Group, User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase

SALES = "Sales"
EDITOR = "Catalog editor"
ADMINISTRATOR = "Administrator"

Person = User | AnonymousUser
View = Callable[..., HttpResponseBase]


def is_administrator(user: Person) -> bool:
    return user.is_active and user.is_superuser


def is_sales(user: Person) -> bool:
    return _has_role(user, SALES)


def is_editor(user: Person) -> bool:
    return _has_role(user, EDITOR)


def _has_role(user: Person, role: str) -> bool:
    if not user.is_active:
        return False
    if user.is_superuser:
        return True
    # Kept on the user, as Django keeps permissions, so that a request asks once.
    if "_roles" not in vars(user):
        vars(user)["_roles"] = set(user.groups.values_list("name", flat=True))
    return role in vars(user)["_roles"]


def roles_of(user: User) -> list[str]:
    groups = [group.name for group in user.groups.all()]
    return [*groups, ADMINISTRATOR] if user.is_superuser else groups


def set_roles(*, user: User, roles: Collection[str]) -> None:
    user.is_superuser = ADMINISTRATOR in roles
    user.is_staff = user.is_superuser or EDITOR in roles
    user.save()
    user.groups.set(Group.objects.get_or_create(name=r)[0] for r in (SALES, EDITOR) if r in roles)


def _requires(allowed: Callable[[Person], bool]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            if not allowed(request.user):
                raise PermissionDenied
            return view(request, *args, **kwargs)

        return guarded

    return decorate


sales_required = _requires(is_sales)
editor_required = _requires(is_editor)
