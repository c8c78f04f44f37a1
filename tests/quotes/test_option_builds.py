"""An option has one stored build, which the builder and the quote's page both edit."""

import pytest
from django.core.exceptions import ValidationError
from django.test import Client
from django.urls import reverse

from catalog.services import editing as catalog
from planner.builds import services as builds
from planner.builds.models import SavedBuild
from planner.quotes.drafts import storage
from planner.quotes.from_file import store_quote_file
from planner.quotes.issuing.issue import issue_quote
from planner.quotes.models import Quote
from tests.catalog.factories import GpuFactory
from tests.clock import TODAY
from tests.factories import UserFactory
from tests.quotes.support import (
    a_draft,
    a_file,
    cards,
    editor,
    field,
    line,
    listed,
    option,
    options_of,
    system_of,
    words_of,
)

pytestmark = pytest.mark.django_db
ONE, TWO, THREE = "$9,680.00", "$19,360.00", "$29,040.00"


@pytest.fixture
def draft(card):
    return a_draft(cards(1))


@pytest.fixture
def build(draft, desk):
    editor(desk, draft).press(f"edit-build:{system_of(draft).id}")
    return SavedBuild.objects.get()


def edit(client, build, action):
    build.refresh_from_db()
    data = {"version": build.version, "line": "card.1"}
    return client.post(reverse("builds:edit", args=[build.key, action]), data)


def store(build, *parts):
    document = {"name": "Cards", "parts": list(parts)}
    builds.update_build(build=build, document=document, version=build.version, label="Edit")


def issue(draft):
    return issue_quote(quote=draft, user=None, today=TODAY, override_reason="Spares")


def test_colleagues_edit_the_same_build_and_the_list_follows(draft, build, desk, colleague, api):
    edit(desk, build, "more")
    assert TWO in listed(desk)
    editor(colleague, draft).press(f"edit-build:{system_of(draft).id}")
    assert SavedBuild.objects.get() == build
    assert (
        "Back to the quote"
        in colleague.get(reverse("quotes:builder-notice", args=[build.key])).text
    )
    edit(colleague, build, "more")
    edit(desk, build, "more")
    edit(desk, build, "undo")
    assert f"Total {THREE}" in editor(desk, draft).text
    assert api("GET", "/quotes").json()["items"][0]["totals"] == ["29040.00"]


def test_nobody_outside_sales_opens_it(build):
    member = Client()
    member.force_login(UserFactory())
    for client in (member, Client()):
        assert client.get(build.get_absolute_url()).status_code == 404
        assert edit(client, build, "more").status_code == 404


def test_it_cannot_be_deleted_from_under_the_draft(draft, build, desk, api):
    edit(desk, build, "more")
    page = desk.post(reverse("builds:delete", args=[build.key]), follow=True)
    assert "belongs to a draft quote" in words_of(page)
    assert api("DELETE", f"/builds/{build.key}").status_code == 400
    assert api("GET", "/builds").json()["items"] == []
    assert f"Total {TWO}" in editor(desk, draft).text


def test_undo_on_the_quote_takes_back_a_run_of_edits_in_the_builder_too(draft, build, desk):
    edit(desk, build, "more")
    edit(desk, build, "more")
    assert f"Total {ONE}" in editor(desk, draft).press("undo").text
    assert SavedBuild.objects.get().document == system_of(draft).build
    edit(desk, build, "more")
    assert TWO in listed(desk)


def test_another_build_reaches_a_builder_that_is_open(draft, build, desk, sales):
    three = {"name": "Three", "parts": [{"part": "card", "count": 3}]}
    other = builds.create_build(document=three, owner=sales)
    editor(desk, draft).press("save", {f"build-{system_of(draft).id}": f"build:{other.key}"})
    with pytest.raises(builds.StaleBuild):
        store(build)
    edit(desk, build, "fewer")
    assert TWO in listed(desk)


def test_a_part_taken_out_and_put_back_keeps_its_typed_price(draft, build, desk):
    editor(desk, draft).press(typed={field(draft, "price", line=0): "7000"})
    edit(desk, build, "remove")
    assert system_of(draft).lines == ()
    edit(desk, build, "undo")
    assert "$8,470.00" in listed(desk)


def test_an_option_without_a_build_gets_one(card, desk):
    draft = a_draft(option(line("100"), units=1))
    editor(desk, draft).press(f"edit-build:{system_of(draft).id}")
    store(SavedBuild.objects.get(), {"part": "card"})
    assert "$9,801.00" in listed(desk)


def test_a_removed_option_comes_back_with_its_edits(draft, build, desk):
    edit(desk, build, "more")
    page = editor(desk, draft).press(f"remove-option:{options_of(draft)[0].id}")
    assert not SavedBuild.objects.exists()
    assert f"Total {TWO}" in page.press("undo").text


@pytest.mark.parametrize("end", ["issue", "discard"])
def test_no_copy_outlives_the_draft_to_take_edits_that_go_nowhere(draft, build, end):
    draft.refresh_from_db()
    if end == "issue":
        issue(draft)
    else:
        storage.discard(quote=draft)
    with pytest.raises(builds.StaleBuild):
        store(build)
    assert not SavedBuild.objects.exists()


def test_an_edit_during_the_issue_stops_it(draft, build, monkeypatch):
    def render(document):
        store(build, {"part": "card", "count": 2})
        return b""

    monkeypatch.setattr("planner.quotes.issuing.issue.quote_pdf", render)
    with pytest.raises(storage.StaleDraft):
        issue(draft)
    assert list(Quote.objects.get(state="draft").totals.values()) == ["19360.00"]


def test_a_part_deleted_while_a_quote_is_stored_is_refused(card):
    file = a_file(cards())
    catalog.delete_part(slug="card")
    with pytest.raises(ValidationError, match="“card” has been deleted"):
        store_quote_file(priced=file, user=None)
    assert not Quote.objects.exists()


def test_a_part_deleted_while_it_is_added_is_refused_and_the_typing_kept(card, desk, monkeypatch):
    draft = a_draft(option(line("100")))
    page = editor(desk, draft)

    def chosen_build(user, choice):
        catalog.delete_part(slug="card")
        return {"parts": [{"part": "card"}]}

    monkeypatch.setattr("planner.quotes.views.editor.actions.chosen_build", chosen_build)
    assert "“card” has been deleted" in page.press("add-option", {"title": "Kept"}).text
    assert (len(options_of(draft)), draft.title) == (1, "Kept")


def test_a_part_deleted_while_the_builder_adds_it_is_refused(draft, build):
    GpuFactory(slug="gone")
    catalog.delete_part(slug="gone")
    with pytest.raises(ValidationError, match="“gone” has been deleted"):
        store(build, {"part": "gone"})
    assert [each.part for each in system_of(draft).lines] == ["card"]
