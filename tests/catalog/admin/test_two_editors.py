"""Two forms for one part: a colleague's, or the same form sent twice by a double click."""

from typing import Any

import pytest
from django.contrib.messages import get_messages

from catalog.models import Change, Gpu
from catalog.records.loading import record_of
from tests.catalog.factories import GpuFactory, MotherboardFactory

SLOTS = [{"name": f"S{n}", "position": n, "physical": 16, "lanes": 16, "gen": 4} for n in (1, 3, 5)]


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


def test_a_cell_that_both_changed_is_marked_and_the_rest_is_kept(tab):
    board = MotherboardFactory(slots=SLOTS)
    first, second = tab(board), tab(board)
    first.send({"slots-1-lanes": "8", "slots-2-lanes": "8"})
    second.send({"slots-2-lanes": "4"})
    assert faults_in(second) == ["id_slots-2-lanes"]
    second.send()
    assert slots_of(board) == [("S1", 8, 4), ("S3", 4, 4), ("S5", 16, 4)]
