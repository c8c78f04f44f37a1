from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.http import HttpResponse

from planner.accounts.address import client_address
from planner.accounts.limits import limited
from tests.clock import NOW

view = limited("create")(lambda request: HttpResponse())


@pytest.fixture
def ask(db, rf, settings, time_machine):
    settings.VISITOR_LIMITS = {"create": 2}

    def ask(address="192.0.2.1", second=0, user=None):
        time_machine.move_to(NOW + timedelta(seconds=second))
        request = rf.post("/", REMOTE_ADDR=address)
        request.user = user or AnonymousUser()
        return view(request).status_code

    return ask


def test_the_allowance_is_for_one_address_and_one_minute(ask):
    assert [ask(), ask(second=30), ask(second=59)] == [200, 200, 429]
    assert ask(address="192.0.2.2", second=59) == 200
    assert ask(second=60) == 200


def test_signed_in_people_are_not_counted(ask, sales):
    assert [ask(user=sales) for _ in range(3)] == [200] * 3


@pytest.mark.parametrize(
    ("behind_proxy", "forwarded", "expected"),
    [
        pytest.param(False, "192.0.2.9", "127.0.0.1", id="header-ignored-without-a-proxy"),
        pytest.param(True, "198.51.100.1, 192.0.2.9", "192.0.2.9", id="only-the-proxy-is-believed"),
        pytest.param(True, "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::", id="ipv6-network"),
        pytest.param(True, "::ffff:192.0.2.9", "192.0.2.9", id="ipv4-in-ipv6"),
        pytest.param(True, "unknown", None, id="not-an-address"),
    ],
)
def test_client_address(rf, settings, behind_proxy, forwarded, expected):
    settings.BEHIND_PROXY = behind_proxy
    assert client_address(rf.get("/", headers={"X-Forwarded-For": forwarded})) == expected
