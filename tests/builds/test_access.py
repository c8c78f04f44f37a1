import re

import pytest
from django.test import Client

from planner.builds.models import SavedBuild
from tests.builds.tab import Tab, text_of
from tests.factories import PASSWORD


def shared_url(tab):
    tab.client.post(tab.url + "share/")
    return f"/builds/{tab.saved.share_key}/"


def test_a_stranger_cannot_open_a_build_by_its_own_key(tab, administrator):
    other_visitor, signed_in = Tab.opening().client, Client()
    signed_in.force_login(administrator)
    for stranger in (Client(), other_visitor, signed_in):
        assert stranger.get(tab.url).status_code == 404
        assert stranger.post(tab.url + "delete/").status_code == 404


def test_a_share_link_shows_the_build_and_never_its_own_key(tab):
    response = Client().get(shared_url(tab))
    assert "384 GB workstation" in text_of(response)
    assert tab.key not in response.content.decode()
    assert not re.search(r"<button[^>]*form=\"edit\"", response.content.decode())


@pytest.mark.parametrize("path", ["edit/rename/", "edit/undo/", "share/", "delete/"])
def test_a_share_link_is_read_only(tab, path):
    response = tab.client.post(shared_url(tab) + path, {"version": 1, "name": "x", "revoke": ""})
    assert response.status_code == 404
    assert (tab.saved.version, bool(tab.saved.share_key)) == (1, True)


def test_a_revoked_link_stays_dead(tab):
    url = shared_url(tab)
    tab.client.post(tab.url + "share/", {"revoke": ""})
    assert shared_url(tab) != url
    assert Client().get(url).status_code == 404


def test_the_reader_of_a_link_gets_a_copy_of_their_own(tab):
    reader = Client()
    copy = Tab(reader, reader.post(shared_url(tab) + "copy/").url.split("/")[2])
    assert copy.document == {**tab.document, "name": "Copy of 384 GB workstation"}
    copy.edit("rename", name="Mine")
    assert (tab.saved.name, copy.saved.name) == ("384 GB workstation", "Mine")
    assert copy.saved.share_key is None


def test_builds_follow_a_visitor_who_signs_in(tab, sales):
    tab.client.post("/accounts/sign-in/", {"username": "sales", "password": PASSWORD})
    tab.client.post("/accounts/sign-out/")
    assert tab.get().status_code == 404
    elsewhere = Client()
    elsewhere.force_login(sales)
    assert "384 GB workstation" in text_of(elsewhere.get("/builds/"))


def test_my_builds_lists_and_searches_only_mine(tab, time_machine):
    time_machine.shift(60)
    Tab.opening(example="two-card-desktop")
    Tab.opening(tab.client, example="four-l40s")
    listed = text_of(tab.client.get("/builds/"))
    assert listed.index("L40S server") < listed.index("384 GB workstation")
    assert "Two-card desktop" not in listed
    assert "L40S" not in text_of(tab.client.get("/builds/", {"q": "WORKSTATION"}))


def test_my_builds_are_found_without_case_or_accents(tab):
    tab.edit("rename", name="Für MÜLLER")
    assert "Für MÜLLER" in text_of(tab.client.get("/builds/", {"q": "muller fur"}))
    assert "Für MÜLLER" not in text_of(tab.client.get("/builds/", {"q": "miller"}))


def test_deleting_asks_first(tab):
    assert "cannot be undone" in text_of(tab.get("delete/"))
    assert SavedBuild.objects.exists()
    tab.client.post(tab.url + "delete/")
    assert not SavedBuild.objects.exists()
