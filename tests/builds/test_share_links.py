"""A link works only for as long as somebody can revoke it."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from planner.builds import services
from planner.builds.models import SavedBuild
from tests.builds.tab import Tab, text_of


@pytest.fixture
def wait(time_machine):
    return lambda **period: time_machine.shift(timedelta(**period))


def share(tab):
    tab.client.post(tab.url + "share/")
    return f"/builds/{tab.saved.share_key}/"


def opens(link):
    return Client().get(link).status_code == 200


def test_a_visitors_link_lapses_before_their_session(tab, wait):
    wait(days=20)
    link = share(tab)
    assert tab.saved.shared_until < Session.objects.get().expire_date
    assert "stops working 30 days after" in text_of(tab.get("share/"))
    wait(days=30, seconds=-1)
    assert opens(link)
    assert "Revoke the link" in text_of(tab.get("share/"))
    wait(seconds=1)
    assert not opens(link)
    assert not opens(link + "parts-list/")
    assert services.expire_builds(now=timezone.now()) == 1


def test_work_on_any_build_keeps_a_link_but_never_revives_one(tab, wait):
    link, other = share(tab), Tab.opening(tab.client)
    wait(days=29)
    other.edit("rename", name="Later")
    wait(days=29)
    assert opens(link)
    wait(days=1)
    other.edit("rename", name="Too late")
    assert not opens(link)
    assert opens(share(tab))
    assert not opens(link)


def test_a_quoted_build_is_kept_without_its_link(tab, wait):
    share(tab)
    services.keep(tab.saved)
    wait(days=31)
    services.expire_builds(now=timezone.now())
    assert tab.saved.share_key is None


def test_signing_in_makes_a_link_last_until_the_account_goes(tab, wait, sales):
    link = share(tab)
    tab.client.force_login(sales)
    assert "stops working" not in text_of(tab.get("share/"))
    wait(days=400)
    assert opens(link)
    sales.delete()
    wait(days=29)
    assert opens(link)
    wait(days=1)
    assert not opens(link)


def test_a_link_that_was_made_without_an_end_date_gets_none(tab, wait):
    link = share(tab)
    SavedBuild.objects.update(shared_until=None)
    wait(days=2)
    tab.edit("rename", name="Later")
    assert "no end date" in text_of(tab.get("share/"))
    wait(days=400)
    services.expire_builds(now=timezone.now())
    assert opens(link)
