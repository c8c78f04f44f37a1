"""Two people's edits of one board's rows."""

from typing import Any

import pytest

from catalog.records.merging import merged


def board(slots: str) -> dict[str, Any]:
    """`A:16:4 B:8:4` is two slots, each with its name, lanes and generation."""
    keys = ("name", "lanes", "gen")
    rows = [dict(zip(keys, slot.split(":"), strict=True)) for slot in slots.split()]
    return {"kind": "motherboard", "slots": rows}


BASE = board("A:16:4 B:16:4")
LIST = [("slots",)]


@pytest.mark.parametrize(
    ("mine", "theirs", "joined", "contested"),
    [
        pytest.param("A:8:4 B:16:4", "A:16:4 B:4:4", "A:8:4 B:4:4", [], id="other-slots"),
        pytest.param("A:8:4 B:16:4", "A:16:5 B:16:4", "A:8:5 B:16:4", [], id="other-cells"),
        pytest.param("A:16:4 B:4:4", "B:16:4 C:2:3", "B:4:4 C:2:3", [], id="moved-up"),
        pytest.param("B:16:4", "A:16:4 B:8:4", "B:8:4", [], id="i-removed-another"),
        pytest.param("B:16:4", "A:8:4 B:16:4", "B:16:4", LIST, id="i-removed-theirs"),
        pytest.param("A:8:4 B:16:4", "B:16:4", "A:8:4 B:16:4", LIST, id="they-removed-mine"),
        pytest.param("A:16:4 C:16:3", "A:16:4 B:4:4", "A:16:4 C:16:3", LIST, id="i-replaced-it"),
        pytest.param("A:16:4 B:4:4", "A:16:4 C:16:3", "A:16:4 B:4:4", LIST, id="they-replaced-it"),
        pytest.param(
            "A:16:4 B:16:4 C:1:3",
            "A:16:4 B:16:4 C:1:3 D:4:3",
            "A:16:4 B:16:4 C:1:3 D:4:3",
            [],
            id="both-added",
        ),
    ],
)
def test_slots_are_joined_by_their_names(mine, theirs, joined, contested):
    assert merged(base=BASE, mine=board(mine), theirs=board(theirs)) == (board(joined), contested)


def test_sharing_rules_are_joined_by_their_places():
    def rules(*notes):
        return {"kind": "motherboard", "sharing": [{"note": note} for note in notes]}

    joined = merged(base=rules("a", "b"), mine=rules("mine", "b"), theirs=rules("a", "theirs"))
    assert joined == (rules("mine", "theirs"), [])
