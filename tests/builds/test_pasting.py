"""The pages that turn a pasted list into a build, and what editors learn from described parts."""

import html
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from catalog.models import Part
from catalog.records.loading import record_of, records
from planner.builds import services
from planner.builds.catalog_hooks import missing_products
from planner.builds.checking import check_document
from planner.builds.models import SavedBuild, UnlistedPart
from tests.builds.tab import BOARD, CARD, text_of
from tests.builds.test_stated_facts import FormValues, described

LIST = "GPU: 2 x RTX 3090\nRAM: 256 GB DDR4 RDIMM\nBoard: Supermicro H12SSL-i\nTotal: $3,000"


def confirm(client, review, changes=None, url="/builds/paste/confirm/"):
    lines = re.search(r'name="lines" value="([^"]+)"', review.content.decode())[1]
    values = {k: v for k, v in FormValues(review).values.items() if k != "list_file"}
    return client.post(url, {**values, "lines": html.unescape(lines), **(changes or {})})


def newest():
    return check_document(SavedBuild.objects.latest("pk").document)


def test_nothing_is_saved_until_the_matches_are_confirmed(starter, client):
    review = client.post("/builds/paste/", {"text": LIST})
    assert all(line in text_of(review) for line in ("RTX 3090", "H12SSL-i", "Total: $3,000"))
    assert not SavedBuild.objects.exists()
    assert confirm(client, review).url == SavedBuild.objects.get().get_absolute_url()
    report = newest()
    assert (report.vram_gb, report.ram_gb, report.build.board.id) == (
        48,
        256,
        "supermicro-h12ssl-i",
    )


def test_matches_and_counts_can_be_changed(starter, client):
    review = client.post("/builds/paste/", {"text": LIST})
    card = re.search(r'value="(part:[^"]+3090-[^"]*(?:fe|turbo|ultra))"', review.content.decode())[
        1
    ]
    changes = {
        "choice-0": card,
        "count-0": 3,
        "choice-1": "out",
        "choice-2": "typed",
        "owned": "on",
    }
    confirm(client, review, changes)
    items = newest().build.items
    assert [(item.part.id, item.count, item.owned) for item in items] == [
        (card.removeprefix("part:"), 3, True),
        ("described/motherboard", 1, True),
    ]


def test_choosing_a_catalog_kit_keeps_the_total(starter, client):
    review = client.post("/builds/paste/", {"text": "RAM: 256 GB Kingston Server Premier DDR4"})
    confirm(client, review, {"choice-0": "part:kingston-server-premier-ddr4-3200-64"})
    assert newest().ram_gb == 256


@pytest.mark.parametrize("generation", ["ddr4", "ddr5"])
def test_the_alternatives_to_memory_are_of_its_generation(starter, client, generation):
    review = client.post("/builds/paste/", {"text": f"256GB (8x32GB) {generation.upper()}"})
    offered = re.findall(r'value="part:([^"]+)"', review.content.decode())
    assert {record["memory_type"] for record in records(offered)} == {generation}


def test_a_line_that_was_not_recognised_can_be_taken_in(starter, client):
    review = client.post("/builds/paste/", {"text": "RTX 4090\nZephyr Whisperbox"})
    confirm(client, review, {"choice-1": "kind:case"})
    assert newest().build.case.name == "Zephyr Whisperbox"


def test_choices_that_make_no_build_come_back_with_the_cause(starter, client):
    review = client.post("/builds/paste/", {"text": LIST})
    again = confirm(client, review, {"choice-1": "kind:motherboard", "count-0": 5})
    assert "one motherboard" in text_of(again)
    assert FormValues(again).values["count-0"] == "5"
    assert not SavedBuild.objects.exists()


def test_a_file_is_read_like_pasted_text(starter, client):
    file = SimpleUploadedFile("rig.csv", b"Item;Qty\r\nRTX 4090;4\r\nEPYC 7532;1\r\n")
    confirm(client, client.post("/builds/paste/", {"list_file": file}))
    assert newest().vram_gb == 96


def test_the_longest_list_can_be_confirmed(starter, client):
    text = "\n".join(["RTX 4090", *(f"Fan: Breeze {n} 120 mm fan" for n in range(499))])
    assert confirm(client, client.post("/builds/paste/", {"text": text})).status_code == 302


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "Paste a list"), ("Dear all,\nsee you soon.", "No parts list"), ("a\n" * 501, "500")],
)
def test_a_refused_list_stays_in_its_box(starter, client, text, message):
    page = client.post("/builds/paste/", {"text": text}).content.decode()
    assert message in re.search(r'role="alert">([^<]*)', page)[1]
    assert f">\n{text}</textarea>" in page


def test_a_list_joins_an_open_build_in_one_step_that_can_be_undone(tab, client):
    before = tab.document
    review = client.post(f"{tab.url}paste/", {"text": LIST})
    confirm(client, review, url=f"{tab.url}paste/confirm/")
    assert (tab.lines(BOARD), len(tab.lines("supermicro-h12ssl-i"))) == ([], 1)
    assert check_document(tab.document).vram_gb == 384 + 48
    assert tab.lines(CARD)
    tab.version = tab.saved.version
    tab.edit("undo")
    assert tab.document == before


def saved(*lines):
    return services.create_build(document={"parts": list(lines)})


def test_missing_products_are_counted_by_build_in_any_spelling(starter, client, editor):
    saved(described("case", name="Zephyr Box"), described("psu", name="Voltaire V9"))
    saved(described("psu", name="VOLTAIRE v-9", plugs_8pin=6), described("psu", name="Voltaire V9"))
    gone = saved(described("case", name="Zephyr Box"), {"part": CARD, "override": {"tdp": 250}})
    services.update_build(build=gone, document={"parts": []}, version=1, label="Empty")
    assert [(row["key"], row["builds"]) for row in missing_products.most_wanted()] == [
        ("voltairev9", 2),
        ("zephyrbox", 1),
    ]
    client.force_login(editor)
    page = text_of(client.get("/builds/wanted/", {"kind": "psu"}))
    assert "VOLTAIRE v-9" in page
    assert "Zephyr" not in page


@pytest.mark.parametrize(("base", "model"), [("geforce-rtx-3090", "geforce-rtx-3090"), (CARD, "")])
def test_a_draft_holds_the_stated_facts_unconfirmed_and_borrows_none(
    starter, client, editor, base, model
):
    saved({"part": base, "override": {"name": "Kestrel Stormwing", "length": "32 cm", "price": 5}})
    client.force_login(editor)
    for _click in range(2):
        client.post(f"/builds/wanted/{UnlistedPart.objects.get().pk}/draft/")
    draft = record_of(Part.objects.get(name="Kestrel Stormwing"))
    assert (draft["state"], draft["model"], draft["price"]) == ("draft", model, None)
    assert (draft["length_mm"], draft["slot_width"]) == (320, None)
    assert draft["unconfirmed"] == ["length_mm"]
