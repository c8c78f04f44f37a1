"""The first administrator, and a person's own account page."""

from typing import cast

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required, login_required
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from planner.accounts import roles
from planner.accounts.first_administrator import may_set_up
from planner.accounts.forms import NewUserForm, TokenForm
from planner.accounts.models import ApiToken
from planner.accounts.tokens import create_token


@login_not_required
@transaction.atomic
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if not may_set_up(token):
        return render(request, "accounts/set_up.html", status=404)
    form = NewUserForm(request.POST or None)
    if form.is_valid():
        user = form.save()
        roles.set_roles(user=user, roles=[roles.ADMINISTRATOR])
        login(request, user, backend="django.contrib.auth.backends.ModelBackend")
        welcome = _("You are the administrator.")
        messages.success(request, welcome)
        return redirect("admin:index")
    return render(request, "accounts/set_up.html", {"form": form})


@login_not_required
def admin_sign_in(request: HttpRequest) -> HttpResponse:
    """The admin shares the site's one sign-in page."""
    if request.user.is_staff:
        return redirect("admin:index")
    if request.user.is_authenticated:
        raise PermissionDenied
    return redirect_to_login(request.GET.get("next", "/admin/"))


@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form, secret = TokenForm(request.POST or None, instance=ApiToken(user=user)), None
    if form.is_valid():
        form, secret = TokenForm(), create_token(user=user, name=form.cleaned_data["name"])
    context = {"form": form, "secret": secret, "roles": roles.roles_of(user)}
    return render(request, "accounts/account.html", context)


@login_required
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(ApiToken, pk=pk, user=request.user).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("accounts:account")
