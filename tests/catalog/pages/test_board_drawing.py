from xml.etree import ElementTree

import pytest
from django.utils import translation

from catalog.pages.board_drawing import board_svg
from tests.catalog.factories import a_record

SVG = "{http://www.w3.org/2000/svg}"


def heights(svg):
    """How far down each labelled group is drawn, by its first label."""
    return {
        group.findtext(f"{SVG}text"): float(group.get("transform").split()[1].rstrip(")"))
        for group in ElementTree.fromstring(svg).iterfind(f"{SVG}g/{SVG}g")
    }


def test_slots_are_a_pitch_apart_in_any_locale_and_names_stay_text():
    slots = [
        {"name": "<b>&", "position": 2, "lanes": 16},
        {"name": "Low", "position": 5, "lanes": 4},
    ]
    with translation.override("de"):
        drawn = heights(board_svg(a_record("motherboard", slots=slots)))
    assert drawn["Low"] - drawn["<b>&"] == pytest.approx(3 * 20.32)
    assert drawn["Low"] == drawn["5"]


def test_a_slot_without_a_position_is_not_drawn_on_the_board():
    svg = board_svg(a_record("motherboard", slots=[{"name": "A", "position": 1}, {"name": "B"}]))
    assert heights(svg)["B"] > heights(svg)["7"]
    assert "B, position not on file" in svg
