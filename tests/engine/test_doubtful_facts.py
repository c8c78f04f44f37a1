"""A bulk fact, or a GPU model's reference TDP, decides no failure and no narrow pass."""

from dataclasses import replace
from decimal import Decimal

import pytest

from planner.engine.build import Item, Waiver
from planner.engine.check import check
from planner.engine.fixes.repair import make_valid
from planner.engine.questions.asking import questions_of
from planner.engine.report import Verdict
from planner.engine.search.stock import Stock
from tests.engine.parts import (
    a_board,
    a_build,
    a_case,
    a_cooler,
    a_gpu,
    a_memory,
    a_network_card,
    a_psu,
    a_slot,
    output,
)

VALID, UNVERIFIED, INVALID = Verdict.VALID, Verdict.UNVERIFIED, Verdict.INVALID


def bulk(make, **facts):
    return make(**facts, bulk=frozenset(facts))


def outcome(build):
    report = check(build)
    return report.verdict, {(q.part.id, fact) for q in questions_of(report) for fact in q.facts}


def confirmed(build):
    items = (replace(i, part=replace(i.part, bulk=frozenset())) for i in build.items)
    return replace(build, items=tuple(items))


@pytest.mark.parametrize(
    ("role", "make", "fact", "value"),
    [
        pytest.param(
            "board", a_board, "slots", (a_slot(1, physical=8, lanes=8),), id="slot-length"
        ),
        pytest.param("case", a_case, "board_form_factors", ("micro_atx",), id="board-sizes"),
        pytest.param("case", a_case, "max_gpu_length_mm", 250, id="clearance"),
        pytest.param("cooler", a_cooler, "sockets", ("AM5",), id="cooler-sockets"),
        pytest.param("memory", a_memory, "module", "udimm", id="module-type"),
        pytest.param("psu", a_psu, "plugs_8pin", 1, id="plugs"),
        pytest.param("psu", a_psu, "output_230v_w", 600, id="output"),
    ],
)
def test_a_failure_that_a_bulk_fact_decides_is_a_question_until_it_is_confirmed(
    role, make, fact, value
):
    part = bulk(make, **{fact: value})
    build = a_build(**{role: replace(part, cables_8pin=None) if role == "psu" else part})
    assert outcome(build) == (UNVERIFIED, {(part.id, fact)})
    assert questions_of(check(build))[0].likely_error
    assert outcome(confirmed(build)) == (INVALID, set())


def test_only_the_facts_that_decide_are_asked_for():
    card = bulk(a_gpu, vram_gb=24, tdp_w=300, length_mm=340, cooling="blower")
    case = bulk(a_case, psu_bays=1, max_gpu_length_mm=320, max_cooler_height_mm=190)
    assert outcome(a_build(cards=[card], case=case)) == (
        UNVERIFIED,
        {("test-gpu", "length_mm"), ("test-case", "max_gpu_length_mm")},
    )


def test_a_failure_that_sourced_facts_decide_stands_beside_bulk_ones():
    card = replace(bulk(a_gpu, vram_gb=24), length_mm=410)
    assert outcome(a_build(cards=[card], case=bulk(a_case, psu_bays=1))) == (INVALID, set())


def test_one_rule_can_give_a_firm_error_and_a_question():
    cooler = replace(bulk(a_cooler, sockets=("AM5",)), height_mm=200)
    assert outcome(a_build(cooler=cooler)) == (INVALID, {("test-cooler", "sockets")})


@pytest.mark.parametrize(
    ("role", "make", "fact", "narrow", "ample"),
    [
        # The card is 267 mm long: 95% of 280 is 266, and of 281 is 267.
        pytest.param("case", a_case, "max_gpu_length_mm", 280, 281, id="clearance"),
        # The case takes 190 mm: 105% of 182 is 191, and of 181 is 190.
        pytest.param("cooler", a_cooler, "height_mm", 182, 181, id="cooler-height"),
        # 656 W needs 820 W: 90% of 910 is 819, and of 912 is 821.
        pytest.param("psu", a_psu, "output_230v_w", 910, 912, id="output"),
        pytest.param("psu", a_psu, "plugs_8pin", 2, 3, id="plugs"),
    ],
)
def test_a_narrow_pass_on_a_bulk_fact_is_a_question(role, make, fact, narrow, ample):
    def build_with(value):
        part = bulk(make, **{fact: value})
        return a_build(**{role: replace(part, cables_8pin=None) if role == "psu" else part})

    assert outcome(build_with(narrow)) == (UNVERIFIED, {(make().id, fact)})
    assert outcome(confirmed(build_with(narrow))) == (VALID, set())
    assert outcome(build_with(ample)) == (VALID, set())


@pytest.mark.parametrize(("form", "verdict"), [("atx", VALID), ("ssi_eeb", UNVERIFIED)])
def test_a_bulk_list_of_board_sizes_is_not_trusted_for_a_large_board(form, verdict):
    case = bulk(a_case, board_form_factors=("atx", "ssi_eeb"))
    assert check(a_build(board=a_board(form_factor=form), case=case)).verdict is verdict


@pytest.mark.parametrize(
    ("supply_w", "expected"),
    [
        # Two cards of 300 W, or of 360 W at worst, and 356 W of other parts, within 80%.
        pytest.param(1194, (INVALID, set()), id="too-small-for-the-reference-card"),
        pytest.param(1195, (UNVERIFIED, {("test-gpu", "tdp_w")}), id="enough-for-the-reference"),
        pytest.param(1344, (UNVERIFIED, {("test-gpu", "tdp_w")}), id="one-watt-short-of-any-card"),
        pytest.param(1345, (VALID, set()), id="enough-for-any-card"),
    ],
)
@pytest.mark.parametrize("marks", [{"generic": True}, {"inherited": frozenset({"tdp_w"})}])
def test_a_reference_tdp_leaves_room_for_a_makers_own_card(supply_w, expected, marks):
    build = a_build(cards=[Item(a_gpu(**marks), 2)], psu=a_psu(**output(supply_w)))
    assert outcome(build) == expected


def test_a_cap_a_little_above_the_reference_tdp_is_a_question_and_far_above_an_error():
    def capped(watts):
        return outcome(a_build(cards=[Item(a_gpu(generic=True), power_limit_w=watts)]))

    assert capped(360) == (UNVERIFIED, {("test-gpu", "tdp_w")})
    assert capped(361) == (INVALID, set())


def test_a_waiver_keeps_its_meaning_on_a_bulk_fact():
    waivers = (Waiver("psu-headroom", "Inference only"),)
    build = a_build(psu=bulk(a_psu, output_230v_w=800), waivers=waivers)
    assert outcome(build) == (VALID, set())


def test_a_cheaper_bulk_case_with_like_facts_does_not_hide_one_that_passes():
    imported = replace(bulk(a_case, max_gpu_length_mm=270), id="imported", price=Decimal(50))
    sourced = a_case(id="sourced", max_gpu_length_mm=270)
    repair = make_valid(a_build(case=None), Stock([imported, sourced]))
    assert repair.build.case.id == "sourced"


@pytest.mark.parametrize(
    ("supply_w", "expected"),
    [
        # 656 W, and a card that counts 75 W and may draw 5 W: 80% of 826 W is 660.8 W.
        pytest.param(826, (INVALID, set()), id="too-small-either-way"),
        pytest.param(827, (UNVERIFIED, {("test-network-card", "power_w")}), id="in-between"),
        pytest.param(914, (VALID, set()), id="enough-either-way"),
    ],
)
def test_an_allowance_for_an_unknown_draw_decides_no_failure(supply_w, expected):
    build = a_build(extras=[a_network_card(power_w=None)], psu=a_psu(**output(supply_w)))
    assert outcome(build) == expected
