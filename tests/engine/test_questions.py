"""Questions name the facts that settle a verdict, and hints give true limits."""

import random
from dataclasses import fields, replace

import pytest

from planner.engine import parts
from planner.engine.build import Item, Site
from planner.engine.check import check
from planner.engine.findings import Level
from planner.engine.questions.asking import Question, questions_of
from planner.engine.questions.hints import hints_for
from planner.engine.questions.topics import topic_of
from planner.engine.report import Verdict
from planner.engine.rules.what_if import Supposed, supposing
from tests.engine.parts import (
    a_board,
    a_build,
    a_case,
    a_cooler,
    a_cpu,
    a_gpu,
    a_psu,
    output,
    slots_at,
)
from tests.engine.test_missing_facts import BUILDS


def asked(build):
    report = check(build, growth=False)
    return [(q.part.id, q.facts) for q in questions_of(report)]


def hint(build, fact):
    report = check(build, growth=False)
    (question,) = (q for q in questions_of(report) if fact in q.facts)
    found = hints_for(report, question).get(fact)
    return found and found.text


def blanked(part, chance, dice):
    blank = [f.name for f in fields(part) if f.default is None and f.name not in ("price", "style")]
    return replace(part, **{name: None for name in blank if dice.random() < chance})


def test_a_build_with_every_fact_on_file_has_no_question():
    assert asked(a_build()) == []


@pytest.mark.parametrize("name", BUILDS)
@pytest.mark.parametrize("chance", [0.1, 0.5, 1])
def test_true_answers_lead_back_to_valid_and_every_question_makes_progress(name, chance):
    true = BUILDS[name]
    truth = {part.id: part for i in true.items for part in (i.part, i.riser) if part}
    for seed in range(1 if chance == 1 else 8):
        dice = random.Random(seed)
        items = (
            replace(
                item,
                part=blanked(item.part, chance, dice),
                riser=item.riser and blanked(item.riser, chance, dice),
            )
            for item in true.items
        )
        build = replace(true, items=tuple(items))
        while questions := questions_of(report := check(build, growth=False)):
            part = questions[0].part
            columns = {fact.partition(".")[0] for fact in questions[0].facts}
            answers = [Supposed(part, c, getattr(truth[part.id], c)) for c in columns]
            answered = supposing(build, answers)
            assert answered != build, (seed, questions[0].text)
            build = answered
        assert report.verdict is Verdict.VALID, seed


def test_a_board_a_card_and_a_supply_with_no_facts_take_six_questions():
    blank = {
        "test-gpu": parts.Gpu(id="test-gpu", name="Card"),
        "test-board": parts.Motherboard(id="test-board", name="Board"),
        "test-psu": parts.Psu(id="test-psu", name="Supply"),
    }
    truth = {"test-gpu": a_gpu(), "test-board": a_board(), "test-psu": a_psu()}
    build = a_build(
        cards=[Item(blank["test-gpu"], 2)], board=blank["test-board"], psu=blank["test-psu"]
    )
    topics = []
    while questions := questions_of(report := check(build, growth=False)):
        part, topic = questions[0].part, questions[0].topic.id
        topics.append(topic)
        # The picture of the slots settles lane sharing too.
        columns = ("slots", "sharing") if topic == "slots" else questions[0].facts
        build = supposing(build, [Supposed(part, c, getattr(truth[part.id], c)) for c in columns])
    assert topics[0] == "slots"
    assert sorted(topics) == ["board", "chip", "power", "psu", "size", "slots"]
    assert report.verdict is Verdict.VALID


def test_like_cards_on_two_lines_are_asked_about_once():
    card = a_gpu(cooling=None)
    assert asked(a_build(cards=[card, Item(card, slot="PCIE5")])) == [("test-gpu", ("cooling",))]


def test_a_missing_fact_that_could_hide_no_error_is_no_question():
    build = a_build(psu=a_psu(efficiency=None))
    assert any(finding.asks for finding in check(build).findings)
    assert asked(build) == []


@pytest.mark.parametrize(
    ("positions", "case_slots", "widest"),
    [
        pytest.param((2, 5), 8, 3, id="three-apart"),
        pytest.param((1, 3), 8, 2, id="two-apart"),
        pytest.param((1, 5), 8, 4, id="four-apart"),
        pytest.param((2, 6), 7, 2, id="held-by-the-case"),
    ],
)
def test_the_hint_gives_the_thickest_card_that_fits(positions, case_slots, widest):
    build = a_build(
        cards=[Item(a_gpu(slot_width=None), 2)],
        board=a_board(slots=slots_at(*positions)),
        case=a_case(expansion_slots=case_slots),
    )
    assert hint(build, "slot_width") == f"Up to {widest} fits."


def test_no_fit_is_promised_while_the_slots_are_not_known():
    build = a_build(
        cards=[Item(a_gpu(slot_width=None, cooling=None), 2)], board=a_board(slots=None)
    )
    assert hint(build, "slot_width") == "More than 4 does not fit."


def test_hints_for_length_power_and_plugs():
    short_case = a_case(max_gpu_length_mm=330)
    assert hint(a_build(cards=[a_gpu(length_mm=None)], case=short_case), "length_mm") == (
        "Up to 330 mm fits."
    )
    # The rest draws 200 + 80 + 8 + 50 + 18 = 356 W, and 80% of the supply is 800 W.
    build = a_build(cards=[Item(a_gpu(tdp_w=None), 2)], psu=a_psu(**output(1000)))
    assert hint(build, "tdp_w") == "Up to 222 W fits."
    # Three cards with two sockets each.
    build = a_build(cards=[Item(a_gpu(), 3)], psu=a_psu(plugs_8pin=None, cables_8pin=None))
    assert hint(build, "plugs_8pin") == "The build needs at least 6."
    # 656 W is 80% of 820 W.
    build = a_build(psu=a_psu(output_115v_w=None), site=Site(120, 20))
    assert hint(build, "output_115v_w") == "The build needs at least 820 W."


def test_the_hint_for_a_list_of_sockets_names_the_cpus():
    assert hint(a_build(cooler=a_cooler(sockets=None)), "sockets") == "The other parts need SP3."


def test_cards_too_thick_for_the_case_fail_before_the_boards_slots_are_known():
    build = a_build(cards=[Item(a_gpu(slot_width=3), 3)], board=a_board(slots=None))
    levels = [f.level for f in check(build).findings if f.rule == "slot-fit"]
    assert levels == [Level.HARD, Level.UNKNOWN]


def test_a_cpu_needs_only_one_of_the_families_that_its_board_takes():
    board = a_board(cpu_families=("epyc-7002", "epyc-7003"))
    build = a_build(board=board, cpu=a_cpu(family=None))
    assert hint(build, "family") == "The other parts need epyc-7002 or epyc-7003."


def test_a_radiator_size_is_asked_for_without_waiting_for_the_mounts():
    cooler = a_cooler(cooling="aio", radiator_mm=None)
    questions = asked(a_build(cooler=cooler, case=a_case(radiator_mounts=None)))
    assert ("test-cooler", ("radiator_mm",)) in questions
    assert ("test-case", ("radiator_mounts",)) in questions


def test_a_hint_counts_a_rule_that_fails_now_and_that_the_answer_could_clear():
    # 356 W and two cards, within 80% of 1,000 W. At the reference 300 W it fails already.
    cards = [Item(a_gpu(generic=True, plugs_8pin=None), 2)]
    report = check(a_build(cards=cards, psu=a_psu(**output(1000))))
    question = Question(cards[0].part, topic_of(cards[0].part, "tdp_w"), ("tdp_w",), ())
    assert report.verdict is Verdict.INVALID
    assert hints_for(report, question)["tdp_w"].text == "Up to 222 W fits."
