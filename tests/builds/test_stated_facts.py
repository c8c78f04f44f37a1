"""Describing a part, answering a question and correcting a fact, through the builder's forms."""

import json
import re
from html.parser import HTMLParser

import pytest

from catalog.imports.opendb.attribution import OPENDB_LICENCE
from catalog.kinds import KINDS
from catalog.services import editing as catalog
from planner.builds import buildfile, services
from planner.builds.adapter import to_build
from planner.builds.checking import check_document
from planner.builds.editing.lines import line_refs
from planner.builds.examples import examples
from planner.builds.report_schema import ReportSchema
from tests.builds.machines import workstation
from tests.builds.tab import BOARD, CARD, SUPPLY, Tab, text_of
from tests.catalog.factories import a_record


class FormValues(HTMLParser):
    """What a browser would send for a page's untouched fields."""

    def __init__(self, response):
        super().__init__()
        self.values, self.select = {}, None
        self.feed(response.content.decode())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "select":
            self.select = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self.select not in self.values):
            self.values[self.select] = attrs["value"]
        elif tag == "input" and attrs["type"] == "checkbox":
            self.values |= {attrs["name"]: "on"} if "checked" in attrs else {}
        elif tag == "input" and attrs["type"] != "hidden":
            self.values[attrs["name"]] = attrs.get("value", "")


def submit(tab, action, subject, changes):
    shown = FormValues(tab.get(f"edit/{action}/", **subject)).values
    assert changes.keys() <= shown.keys() | {k for k in changes if changes[k] == "on"}
    return tab.edit(action, **subject, **shown | changes)


def opened(client, *cards, **more):
    return Tab.opening(client, document=json.dumps(workstation(*cards, **more)))


def verdict(tab):
    return check_document(tab.document, stored=True).verdict


def described(kind, count=1, **facts):
    return {"part": f"described/{kind}", "count": count, "override": facts}


def test_describing_takes_the_facts_of_the_words_and_those_typed_and_no_others(tab):
    tab.edit("describe", kind="psu", line=f"{SUPPLY}.1", name="1600 W Gold", plugs_8pin="6")
    facts = {"name": "1600 W Gold", "output_230v_w": 1600, "efficiency": "gold", "plugs_8pin": 6}
    assert tab.lines("described/psu") == [described("psu", **facts)]
    assert tab.lines(SUPPLY) == []


def test_a_described_card_of_a_known_model_inherits_from_it_and_keeps_the_count(tab):
    name = "Kestrel RTX 3090 Stormwing"
    tab.edit("describe", kind="gpu", line=f"{CARD}.1", name=name, slot_width="55 mm")
    report = check_document(tab.document)
    card = report.build.cards[0].gpu
    assert (card.name, card.slot_width, card.length_mm, card.price) == (name, 2.7, None, None)
    assert (report.vram_gb, card.assumed) == (4 * 24, frozenset())


@pytest.mark.parametrize("kind", KINDS)
def test_every_picker_ends_in_a_form_that_adds_a_part(starter, client, kind):
    tab = Tab.opening(client)
    assert "Not listed? Describe it: <b>zzq" in text_of(tab.get(f"pick/{kind}/", q="<b>zzq"))
    purpose = {"purpose": "case_fan"} if kind == "accessory" else {}
    submit(tab, "describe", {"kind": kind}, {"name": "<b>zzq", **purpose})
    category = {"category": "misc"} if kind == "other" else {}
    assert tab.document["parts"] == [described(kind, name="<b>zzq", **purpose, **category)]
    for path in ("", "parts-list/", "facilities/", "handover/", "make-valid/", "fixes/"):
        response = client.get(tab.url + path)
        assert response.status_code == 200
        assert b"<b>zzq" not in response.content


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"kind": "gpu", "name": ""}, "This field is required"),
        ({"kind": "gpu", "name": "Mine", "slot_width": "61"}, "Did you mean millimetres?"),
        ({"kind": "accessory", "name": "Thing"}, "Purpose: choose one"),
        ({"kind": "toaster", "name": "Mine"}, "no such kind"),
        ({"kind": "psu", "name": "Mine", "line": f"{CARD}.1"}, "another kind of part"),
        ({"kind": "psu", "name": "Mine", "output_230v_w": "2"}, "Did you mean kW?"),
    ],
)
def test_a_bad_description_is_named_and_changes_nothing(tab, values, message):
    before = tab.document
    assert message in tab.edit("describe", **values)
    assert tab.document == before


def test_saving_the_facts_of_any_example_part_untouched_changes_nothing(starter, client):
    for example in examples():
        tab = Tab.opening(client, example=example.slug)
        before = tab.document
        for ref in line_refs(to_build(before)):
            assert "Correct the facts of" in submit(tab, "facts", {"line": ref}, {}), ref
        assert tab.document == before


def test_a_corrected_fact_holds_for_this_build_until_it_is_reset(tab, client):
    line = {"line": f"{CARD}.1"}
    assert "Not valid" in submit(tab, "facts", line, {"slot_width": "3"})
    assert tab.lines(CARD)[0]["override"] == {"slot_width": 3}
    assert verdict(Tab.opening(client, example="workstation-384")) == "valid"
    tab.edit("reset-facts", **line)
    assert "override" not in tab.lines(CARD)[0]


def test_a_fact_in_a_row_can_be_corrected(tab):
    submit(tab, "facts", {"line": f"{BOARD}.1"}, {"slots-0-lanes": "4", "slots-0-bifurcation": ""})
    (override,) = (line["override"] for line in tab.lines(BOARD))
    assert list(override) == ["slots"]
    assert [slot["lanes"] for slot in override["slots"]] == [4, 16, 16, 16, 16, 8, 16]
    assert buildfile.read(buildfile.dump(tab.document)) == tab.document


def test_a_sharing_rule_can_be_added(tab):
    rule = {"slots_filled": "PCIEX16(G5)_3", "slot": "PCIEX16(G5)_1", "lanes": "4"}
    changes = {f"sharing-0-{name}": value for name, value in rule.items()}
    assert "A slow link" in submit(tab, "facts", {"line": f"{BOARD}.1"}, changes)


@pytest.mark.parametrize(
    ("line", "changes", "message"),
    [
        (BOARD, {"slots-1-position": "1"}, "Two slots are at position 1"),
        (BOARD, {"slots-7-position": "9"}, "Slot 8, name: This field is required"),
        (BOARD, {"slots-none": "on", "slots-0-gen": "3"}, "clear the rows"),
        (CARD, {"min_power_limit_w": "900"}, "cannot be above the TDP"),
    ],
)
def test_facts_that_contradict_each_other_are_refused(tab, line, changes, message):
    before = tab.document
    assert message in submit(tab, "facts", {"line": f"{line}.1"}, changes)
    assert tab.document == before


def test_a_correction_replaces_a_fact_that_the_file_spelt_otherwise(starter, client):
    tab = opened(client, {"part": CARD, "override": {"vram": "48 GB", "length": "11 in"}})
    submit(tab, "facts", {"line": f"{CARD}.1"}, {"vram_gb": "32"})
    assert tab.lines(CARD)[0]["override"] == {"vram_gb": 32, "length_mm": 279.4}


def test_correcting_a_cpus_tdp_keeps_its_peak(starter, client):
    tab = Tab.opening(client, document="parts: [amd-ryzen-9-9950x]")
    peak = to_build(tab.document).items[0].part.peak_power_w
    submit(tab, "facts", {"line": "amd-ryzen-9-9950x.1"}, {"tdp_w": "105"})
    cpu = to_build(tab.document).items[0].part
    assert (cpu.tdp_w, cpu.peak_power_w) == (105, peak)


def test_a_visitor_cannot_price_a_catalog_product_in_the_form(tab):
    submit(tab, "facts", {"line": f"{CARD}.1", "price": "1"}, {})
    assert "override" not in tab.lines(CARD)[0]


def test_an_answer_reaches_every_line_of_the_part(starter, client):
    card = {"part": CARD, "override": {"cooling": None}}
    tab = opened(client, card, {**card, "slot": "PCIEX16(G5)_7"})
    subject = {"line": f"{CARD}.1", "topic": "size"}
    assert "How is NVIDIA RTX PRO 6000" in text_of(tab.get())
    assert "Nothing new was entered" in submit(tab, "answer", subject, {})
    submit(tab, "answer", subject, {"cooling": "blower"})
    assert [line["override"] for line in tab.lines(CARD)] == [{"cooling": "blower"}] * 2
    assert "has been settled" in tab.edit("answer", **subject, cooling="passive")


def test_a_riser_that_is_not_listed_is_asked_about(starter, client):
    tab = opened(client, CARD, case="veddha-8-gpu-open-frame")
    tab.edit("options", line=f"{CARD}.1", count=1, riser="described/accessory")
    subject = {"line": f"{CARD}.1", "riser": "1", "topic": "accessory"}
    submit(tab, "answer", subject, {"pcie_gen": "3", "pcie_lanes": "1"})
    tab.edit("more", line=f"{CARD}.1")
    seats = check_document(tab.document).layout.seats
    assert [(seat.lanes, seat.gen) for seat in seats] == [(1, 3), (1, 3)]


def test_slots_on_file_without_positions_are_placed_on_the_picture(starter, client):
    slots = [{"name": name, "physical": 16, "lanes": 16, "gen": 5} for name in "AB"]
    document = workstation({"part": CARD, "count": 2})
    next(n for n in document["parts"] if n["part"] == BOARD)["override"] = {"slots": slots}
    tab = Tab.opening(client, document=json.dumps(document))
    subject, clicks = {"line": f"{BOARD}.1", "topic": "slots"}, {"at-1": "on", "at-2": "on"}
    assert "beside position 2" in submit(tab, "answer", subject, {**clicks, "slot-1": "A"})
    twice = {**clicks, "slot-1": "A", "slot-2": "A"}
    assert "only one position" in submit(tab, "answer", subject, twice)
    page = submit(tab, "answer", subject, {**clicks, "slot-1": "B", "slot-2": "A"})
    assert "covers the slot" in page


def test_a_cooler_is_asked_whether_it_mounts_on_this_socket(starter, client):
    parts = ["amd-ryzen-9-9950x", described("cooler", name="Old cooler")]
    tab = Tab.opening(client, document=json.dumps({"parts": parts}))
    assert "Does it mount on AM5?" in text_of(tab.get())
    page = submit(
        tab, "answer", {"line": "described/cooler.1", "topic": "cooler"}, {"sockets": "no"}
    )
    assert "Old cooler mounts on other sockets, not on AM5." in page


@pytest.mark.parametrize(("length", "expected"), [("420", "invalid"), ("300", "valid")])
def test_an_imported_fact_decides_once_it_is_confirmed(starter, client, length, expected):
    marks = {"sources": [OPENDB_LICENCE], "unconfirmed": ["length_mm"]}
    catalog.publish(records=[a_record("gpu", slug="imported", length_mm=420, **marks)])
    tab = opened(client, "imported", case="fractal-define-7-xl")
    submit(
        tab,
        "facts",
        {"line": "fractal-define-7-xl.1"},
        {
            "max_gpu_length_mm": "400",
            "board_form_factors-ssi_eeb": "on",
            "max_board_width_mm": "330",
        },
    )
    assert verdict(tab) == "unverified"
    (question,) = ReportSchema.of(check_document(tab.document)).model_dump()["questions"]
    assert (question["items"], question["facts"][0]["fact"]) == ([1], "length_mm")
    submit(tab, "answer", {"line": "imported.1", "topic": "size"}, {"length_mm": length})
    assert verdict(tab) == expected


def test_a_shared_build_lists_its_questions_without_a_form(starter, client, sales):
    tab = opened(client, "geforce-rtx-3090")
    services.share(saved := tab.saved)
    page = client.get(f"/builds/{saved.share_key}/").content.decode()
    assert "How big is GeForce RTX 3090" in page
    assert "edit/answer" not in page


@pytest.mark.parametrize(("rail", "fits"), [("4", True), ("3", False)])
def test_an_open_frame_is_asked_how_many_cards_its_rail_holds(starter, client, rail, fits):
    cards = {"part": CARD, "count": 4, "riser": "linkup-ava5-pcie5-riser-900"}
    tab = opened(client, cards, case=described("case", name="My frame", style="open_frame"))
    page = submit(tab, "answer", {"line": "described/case.1", "topic": "case"}, {"rail": rail})
    assert ("No mount for GPU" not in page) is fits


def test_an_error_marks_only_the_described_part_that_it_is_about(starter, client):
    document = workstation(CARD)
    document["parts"] += [
        described("storage", 9, name="Fast drive", interface="m2_nvme"),
        described("storage", name="Slow drive", interface="sata"),
    ]
    tab = Tab.opening(client, document=json.dumps(document))
    page = text_of(tab.get())
    assert "Fast drive (named in an error)" in page
    assert "Slow drive (named in an error)" not in page
    error = ReportSchema.of(check_document(tab.document)).model_dump()["findings"][0]
    assert "described/storage" in error["parts"]


def test_an_unlisted_bridge_is_asked_about_the_cards_in_the_build(starter, client):
    document = workstation({"part": "nvidia-rtx-a6000", "count": 2})
    document["parts"].append(described("accessory", name="Bridge", purpose="nvlink_bridge"))
    tab = Tab.opening(client, document=json.dumps(document))
    subject = {"line": "described/accessory.1", "topic": "accessory"}
    assert "Does it fit NVIDIA RTX A6000?" in text_of(tab.get("edit/answer/", **subject))
    submit(tab, "answer", subject, {"fits_cards": "yes"})
    assert tab.lines("described/accessory")[0]["override"]["fits_cards"] == ["NVIDIA RTX A6000"]


def test_an_open_frame_is_told_how_to_count_its_slots(starter, client):
    document = workstation(CARD)
    frame = described("case", name="Frame", style="open_frame")
    document["parts"] = [frame if "phanteks" in n["part"] else n for n in document["parts"]]
    tab = Tab.opening(client, document=json.dumps(document))
    question = tab.get("edit/answer/", line="described/case.1", topic="case")
    assert "Enter 0 if every card hangs on a riser." in text_of(question)


def test_a_refused_list_of_rows_stays_open_and_the_others_stay_shut(tab):
    subject = {"line": f"{BOARD}.1"}
    values = FormValues(tab.get("edit/facts/", **subject)).values | {"slots-1-position": "1"}
    sent = {"version": tab.version, **subject, **values}
    page = tab.client.post(f"{tab.url}edit/facts/", sent).content.decode()
    assert re.findall(r'fact-list" open>\s*<summary>(.*?)<', page) == ["PCIe slots"]
