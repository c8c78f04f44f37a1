"""Two forms for one part: a colleague's, or the same form sent twice by a double click."""

from typing import Any

import pytest
from django.contrib.messages import get_messages

from catalog.models import Change, Gpu
from catalog.records.loading import record_of
from tests.catalog.factories import GpuFactory, MotherboardFactory

SLOTS = [{"name": f"S{n}", "position": n, "physical": 16, "lanes": 16, "gen": 4} for n in (1, 3, 5)]
RULES = [
    {"slots_filled": [filled], "effects": [{"slot": "S1", "lanes": 8}]} for filled in ("S3", "S5")
]


def slots_of(board: Any) -> list[tuple[str, int, int]]:
    return [(slot["name"], slot["lanes"], slot["gen"]) for slot in record_of(board)["slots"]]


def faults_in(page: Any) -> list[str]:
    return [fault[0] for fault in page.response.context["layout"].faults]


@pytest.mark.parametrize("is_new", [False, True], ids=["edit", "new-part"])
def test_a_form_sent_twice_is_saved_once_and_says_so_once(signed_in, tab, is_new):
    page = tab("gpu" if is_new else GpuFactory())
    url, typed = page.response.request["PATH_INFO"], {"name": "Twice", "mpn": "T2", "price": "50"}
    changes = Change.objects.count()
    signed_in.post(url, page.values | typed)
    second = signed_in.post(url, page.values | typed, follow=True)
    said = [str(message) for message in get_messages(second.wsgi_request)]
    assert said == ["Saved Twice." if is_new else "Saved Acme Twice."]
    assert second.redirect_chain
    assert (Gpu.objects.count(), Change.objects.count()) == (1, changes + 1)


def test_changes_to_different_slots_and_cells_are_all_kept(tab):
    board = MotherboardFactory(slots=SLOTS)
    first, second = tab(board), tab(board)
    first.send({"slots-1-lanes": "8", "slots-2-gen": "5"})
    second.send({"slots-3-lanes": "4", "slots-2-lanes": "1"})
    assert faults_in(second) == []
    second.send()
    assert slots_of(board) == [("S1", 8, 4), ("S3", 1, 5), ("S5", 4, 4)]


def test_a_change_follows_its_slot_when_others_are_removed_and_added(tab):
    board = MotherboardFactory(slots=SLOTS)
    first, second = tab(board), tab(board)
    added = {"slots-3-name": "S7", "slots-3-lanes": "2", "slots-3-gen": "3"}
    first.send(rows="slots-1").send(rows="slots").send(added)
    second.send({"slots-3-lanes": "4"}).send()
    assert slots_of(board) == [("S3", 16, 4), ("S5", 4, 4), ("S7", 2, 3)]


def test_a_cell_that_both_changed_is_marked_and_the_rest_is_kept(tab):
    board = MotherboardFactory(slots=SLOTS)
    first, second = tab(board), tab(board)
    first.send({"slots-1-lanes": "8", "slots-2-lanes": "8"})
    second.send({"slots-2-lanes": "4"})
    assert faults_in(second) == ["id_slots-2-lanes"]
    second.send()
    assert slots_of(board) == [("S1", 8, 4), ("S3", 4, 4), ("S5", 16, 4)]


@pytest.mark.parametrize("first_replaces", [True, False])
def test_a_change_to_a_slot_never_lands_on_the_one_that_replaced_it(tab, first_replaces):
    board = MotherboardFactory(slots=SLOTS)
    first, second = tab(board), tab(board)
    replaced, changed = {"slots-3-name": "S7", "slots-3-gen": "3"}, {"slots-3-lanes": "4"}
    first.send(replaced if first_replaces else changed)
    second.send(changed if first_replaces else replaced)
    assert faults_in(second) == ["id_slots"]
    second.send()
    assert slots_of(board)[2:] == [("S5", 4, 4) if first_replaces else ("S7", 16, 3)]


def test_changes_to_different_sharing_rules_are_both_kept(tab):
    board = MotherboardFactory(slots=SLOTS, sharing=RULES)
    first, second = tab(board), tab(board)
    first.send({"sharing-1-effects-1-lanes": "4"})
    second.send({"sharing-2-effects-1-lanes": "0"}).send()
    assert [rule["effects"][0]["lanes"] for rule in record_of(board)["sharing"]] == [4, 0]
