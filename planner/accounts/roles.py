"""Who may do what. Sales and catalog editors are groups; an administrator is a superuser."""

from collections.abc import Callable, Collection
from typing import Any

from django.contrib.auth.decorators import user_passes_test
from django.contrib.auth.models import AnonymousUser, Group, User
from django.core.exceptions import PermissionDenied
from django.http import HttpResponseBase

from planner.common.htmx import HtmxRequest

SALES = "Sales"
EDITOR = "Catalog editor"
ADMINISTRATOR = "Administrator"

Person = User | AnonymousUser
View = Callable[..., HttpResponseBase]


class SignedInRequest(HtmxRequest):
    """The type of a request that has passed a check for a role."""

    user: User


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
    """A visitor is sent to sign in. Someone who has signed in without the role is refused."""

    def may_enter(user: Any) -> bool:
        if user.is_authenticated and not allowed(user):
            raise PermissionDenied
        return bool(user.is_authenticated)

    return user_passes_test(may_enter)


sales_required = _requires(is_sales)
editor_required = _requires(is_editor)
