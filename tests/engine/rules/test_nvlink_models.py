"""Which cards count as one model for a bridge."""

import pytest

from planner.engine.build import Item
from planner.engine.check import check
from planner.engine.findings import Level
from planner.engine.parts import Accessory
from planner.engine.plan import Plan
from planner.engine.questions.asking import questions_of
from tests.engine.parts import a_board, a_build, a_frame, a_gpu, a_riser, a_server, an_accessory
from tests.engine.rules.judging import level_of

RENAMED = frozenset({"name"})
MODEL = a_gpu(id="geforce-rtx-3090", name="GeForce RTX 3090", generic=True, nvlink="2way")
ZOTAC = a_gpu(id=MODEL.id, name="Zotac Trinity", generic=True, nvlink="2way", overridden=RENAMED)
ASUS, EVGA = (a_gpu(id=maker, model=MODEL.id, nvlink="2way") for maker in ("asus", "evga"))
TI = a_gpu(id="ti", name="GeForce RTX 3090 Ti", model="geforce-rtx-3090-ti", nvlink="2way")


def bridge(spacing=2):
    fits = ("GeForce RTX 3090",)
    return an_accessory(purpose="nvlink_bridge", slot_spacing=spacing, fits_cards=fits)


@pytest.mark.parametrize(
    ("host", "riser"),
    [
        pytest.param({}, None, id="in-slots"),
        pytest.param({"case": a_frame()}, a_riser(), id="on-a-rail"),
        pytest.param({"server": a_server()}, None, id="in-bays"),
    ],
)
@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        pytest.param((MODEL, MODEL), Level.PASS, id="the-model"),
        pytest.param((ZOTAC, ZOTAC), Level.PASS, id="under-its-own-name"),
        pytest.param((ASUS, EVGA), Level.WARNING, id="two-makers"),
        pytest.param((ASUS, ZOTAC), Level.WARNING, id="listed-and-unlisted"),
        pytest.param((TI, TI), Level.PASS, id="two-of-the-ti"),
        pytest.param((ASUS, TI), Level.HARD, id="ti-and-plain"),
        pytest.param((MODEL, TI), Level.HARD, id="ti-and-the-model"),
    ],
)
def test_a_pair(host, riser, pair, expected):
    cards = [Item(gpu, riser=riser) for gpu in pair]
    assert level_of("nvlink", a_build(cards=cards, extras=[bridge()], **host)) is expected


@pytest.mark.parametrize("riser", [None, a_riser()])
def test_like_cards_are_paired_first(riser):
    cards = [Item(gpu, riser=riser) for gpu in (ASUS, EVGA, EVGA)]
    host = {"case": a_frame()} if riser else {}
    assert Plan(a_build(cards=cards, extras=[bridge()], **host)).layout.bridges == ((2, 3),)


def test_on_a_rail_a_card_thicker_than_the_bridge_goes_second():
    thick = a_gpu(id="a-thick", model=MODEL.id, nvlink="2way", slot_width=3)
    cards = [Item(gpu, riser=a_riser()) for gpu in (thick, EVGA)]
    layout = Plan(a_build(cards=cards, extras=[bridge()], case=a_frame())).layout
    assert [seat.mount_position for seat in layout.seats] == [3, 1]


def test_a_bridge_with_no_facts_gives_one_question():
    blank = Accessory(id="described/accessory", name="Bridge", purpose="nvlink_bridge")
    report = check(a_build(cards=[Item(MODEL, 2)], extras=[blank]))
    assert report.verdict == "unverified"
    asked = [question.facts for question in questions_of(report) if question.part == blank]
    assert asked == [("slot_spacing", "fits_cards")]


def test_a_bridge_waits_for_a_board_whose_slots_are_unknown():
    build = a_build(cards=[Item(MODEL, 2)], extras=[bridge()], board=a_board(slots=None))
    assert level_of("nvlink", build) is Level.UNKNOWN
