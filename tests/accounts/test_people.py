import re

import pytest
from django.contrib.auth.models import User

from planner.accounts import roles
from planner.accounts.models import ApiToken
from planner.accounts.tokens import create_token, user_of
from tests.factories import PASSWORD, UserFactory

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("role", "permission", "granted"),
    [
        (None, "imports.view_offer", False),
        (roles.SALES, "imports.view_offer", True),
        (roles.SALES, "catalog.change_part", False),
        (roles.EDITOR, "catalog.change_gpu", True),
        (roles.EDITOR, "catalog.change_catalogsettings", False),
        (roles.EDITOR, "auth.change_user", False),
        (roles.EDITOR, "builds.change_shoppolicy", False),
    ],
)
def test_roles_give_permissions(role, permission, granted):
    assert UserFactory(role=role).has_perm(permission) is granted


def test_an_administrator_adds_a_catalog_editor(client, administrator):
    client.force_login(administrator)
    data = {"username": "new", "password1": PASSWORD, "password2": PASSWORD, "roles": roles.EDITOR}
    client.post("/admin/auth/user/add/", data)
    user = User.objects.get(username="new")
    assert (user.is_staff, roles.is_editor(user), roles.is_sales(user)) == (True, True, False)


def test_the_last_administrator_keeps_the_role(client, administrator):
    client.force_login(administrator)
    data = {"username": "administrator", "is_active": "on", "roles": roles.SALES}
    response = client.post(f"/admin/auth/user/{administrator.pk}/change/", data)
    assert "only administrator" in response.text
    assert User.objects.get().is_superuser


def test_a_token_is_shown_once_stored_hashed_and_revocable(client, sales):
    client.force_login(sales)
    [secret] = re.findall(r"rigplan_[\w-]+", client.post("/accounts/", {"name": "Shop"}).text)
    assert secret not in client.get("/accounts/").text + str(list(ApiToken.objects.values()))
    assert user_of(secret) == sales
    assert "already have a token" in client.post("/accounts/", {"name": "Shop"}).text
    client.post(f"/accounts/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert user_of(secret) is None


def test_a_token_stops_with_its_account(sales):
    secret = create_token(user=sales, name="Shop")
    User.objects.update(is_active=False)
    assert user_of(secret) is None


def test_nobody_revokes_a_colleagues_token(client, sales, editor):
    secret = create_token(user=sales, name="Shop")
    client.force_login(editor)
    assert client.post(f"/accounts/tokens/{ApiToken.objects.get().pk}/revoke/").status_code == 404
    assert user_of(secret) == sales
