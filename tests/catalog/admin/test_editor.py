from decimal import Decimal

import pytest
from django.urls import reverse

from catalog.kinds import KINDS
from catalog.models import Change, Gpu, Motherboard, Part
from catalog.records.loading import record_of
from catalog.services import editing
from catalog.services.currency import change_currency
from planner.builds.services import create_build
from tests.catalog.factories import CaseFactory, GpuFactory, MotherboardFactory
from tests.clock import TODAY

RULE = {"slots_filled": ["PCIE2"], "effects": [{"slot": "PCIE1", "lanes": 8}]}


def test_starter_parts_saved_untouched_in_german_do_not_change(starter, signed_in, tab):
    signed_in.cookies["django_language"] = "de"
    parts = [kind.model.objects.order_by("slug").first() for kind in KINDS.values()]
    parts += Part.objects.filter(slug__in=["asrock-rack-romed8-2t", "asus-ws-x299-sage"])
    parts.append(GpuFactory(price="1299.50", length_mm=266.7, memory_bandwidth_gb_s=1792))
    last = Change.objects.first()
    for part in parts:
        page = tab(part)
        saved = signed_in.post(page.response.request["PATH_INFO"], page.values)
        assert saved.status_code == 302, part.slug
    assert "Nothing has changed." in signed_in.get(saved.url).text
    assert Change.objects.first() == last


def test_a_new_part_takes_units_and_gets_an_id_and_a_price_date(tab):
    tab("gpu").send(
        maker="Acme", name="Big One", length_mm="12 in", tdp_w="0.6 kW", price="1.299,50"
    )
    record = record_of(Gpu.objects.get(slug="acme-big-one"))
    expected = {
        "length_mm": 304.8,
        "tdp_w": 600,
        "vram_gb": None,
        "price": "1299.50",
        "price_date": str(TODAY),
    }
    assert {key: record[key] for key in expected} == expected
    assert Change.objects.get().who == "editor"


def test_a_card_77_slots_thick_is_refused_and_the_typing_is_kept(tab):
    page = tab("gpu").send(name="Thick", slot_width="77", length_mm="12 in")
    assert "Did you mean millimetres? 77 mm is 3.79 slots, so it blocks 4." in page.text
    assert (page.values["length_mm"], Part.objects.count()) == ("12 in", 0)
    page.send(slot_width="77 mm")
    assert Gpu.objects.get().slot_width == 3.8


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"slug": "taken"}, "Another part has the id taken."),
        ({"price": "€100"}, "is not in USD"),
        ({"successor": "nobody"}, "is not a part of the same kind"),
        ({"name": "北京"}, "Type an id"),
    ],
)
def test_a_new_part_is_refused_with_the_cause(tab, typed, cause):
    GpuFactory(slug="taken", name="First")
    assert cause in tab("gpu").send({"name": "Second"} | typed).text
    assert Part.objects.get().name == "First"


def test_a_copy_is_a_draft_with_the_rows_but_not_the_identity(tab):
    original = MotherboardFactory(mpn="X1", sharing=[RULE])
    tab("motherboard", copy=original.slug).send(name="Sister")
    copy, source = record_of(Motherboard.objects.get(name="Sister")), record_of(original)
    assert (copy["slots"], copy["sharing"]) == (source["slots"], source["sharing"])
    assert (copy["state"], copy["mpn"], copy["price"]) == ("draft", "", None)


def test_rows_are_added_and_removed_without_saving(tab):
    board = MotherboardFactory()
    page = tab(board).send(rows="slots-3").send(rows="slots").send(rows="sharing")
    page.send(
        {"sharing-1-slots_filled": "PCIE2", "sharing-1-effects-1-slot": "PCIE1"},
        rows="sharing-1-effects",
    )
    assert Change.objects.count() == 1
    assert "Rule 1, effect 1, Lanes left" in page.send().text
    page.send({"sharing-1-effects-1-lanes": "8"})
    saved = record_of(board)
    assert [slot["position"] for slot in saved["slots"]] == [1, 2, 4, 5, 6, 7]
    assert [(e["slot"], e["lanes"]) for e in saved["sharing"][0]["effects"]] == [("PCIE1", 8)]


def test_having_no_mounts_must_be_stated(tab):
    case = CaseFactory(riser_mounts=None, radiator_mounts=[{"position": "top", "max_mm": 360}])
    tab(case).send(rows="radiator_mounts-1").send({"riser_mounts-none": "on"})
    assert (record_of(case)["riser_mounts"], record_of(case)["radiator_mounts"]) == ([], None)


def test_a_second_editor_sees_the_first_edit_and_loses_neither(tab):
    gpu = GpuFactory()
    first, second = tab(gpu), tab(gpu)
    first.send(tdp_w="350", vram_gb="32")
    second.send(length_mm="300", vram_gb="48")
    assert "changed while you were editing" in second.text
    assert [fault[0] for fault in second.response.context["layout"].faults] == ["id_vram_gb"]
    assert Gpu.objects.values_list("tdp_w", "vram_gb", "length_mm").get() == (350, 32, 267)
    second.send()
    assert Gpu.objects.values_list("tdp_w", "vram_gb", "length_mm").get() == (350, 48, 300)


def test_a_form_opened_before_a_currency_change_does_not_restore_the_old_price(tab):
    gpu = GpuFactory(price="100.00")
    untouched, retyped = tab(gpu), tab(gpu)
    change_currency(old="USD", new="JPY", rate=Decimal(150))
    assert "currency is now JPY" in retyped.send(price="120").text
    untouched.send(tdp_w="350").send()
    assert Gpu.objects.values_list("price", "tdp_w").get() == (15_000, 350)


def test_a_part_in_use_is_saved_only_as_reviewed(tab):
    gpu = GpuFactory()
    create_build(document={"name": "Trainer", "parts": [{"part": gpu.slug, "count": 1}]})
    page = tab(gpu).send(tdp_w="350")
    digest = page.response.context["review"]["digest"]
    page.send(tdp_w="400", reviewed=digest)
    assert Gpu.objects.get().tdp_w == 300
    assert page.response.context["review"]["differences"] == [("TDP", "300\xa0W", "400\xa0W")]
    page.send(reviewed=page.response.context["review"]["digest"])
    assert Gpu.objects.get().tdp_w == 400


def test_a_form_for_a_part_deleted_meanwhile_does_not_bring_it_back(tab):
    gpu = GpuFactory()
    page = tab(gpu)
    editing.delete_part(slug=gpu.slug)
    assert page.send(tdp_w="350").response.status_code == 404


def test_the_preview_draws_what_is_typed_or_says_what_is_wrong(signed_in, tab):
    values = tab(MotherboardFactory()).values
    url = reverse("admin:catalog_preview")
    assert "PCIE7 at position 9" in signed_in.post(url, values | {"slots-7-position": "9"}).text
    clash = signed_in.post(url, values | {"slots-7-position": "1"}).text
    assert "Two slots are at position 1." in clash
    assert "<svg" not in clash


def test_a_new_part_needs_no_id_and_takes_a_price_with_a_thousands_mark(tab):
    page = tab("gpu")
    assert "Blank makes one from the name" in page.text
    page.send(name="Card", price="1,899")
    assert Gpu.objects.values_list("slug", "price").get() == ("card", 1899)


def test_lanes_and_generations_are_typed_as_a_manual_writes_them(tab):
    board = MotherboardFactory()
    typed = {"slots-1-physical": "x16", "slots-1-lanes": "× 8", "slots-1-gen": "PCIe 3.0"}
    page = tab(board).send(typed | {"slots-2-lanes": "x8x8", "slots-3-gen": "x4"})
    faults = [fault[0] for fault in page.response.context["layout"].faults]
    assert faults == ["id_slots-2-lanes", "id_slots-3-gen"]
    page.send({"slots-2-lanes": "4 lanes", "slots-3-gen": "Gen2"})
    first, second, third = record_of(board)["slots"][:3]
    assert (first["physical"], first["lanes"], first["gen"]) == (16, 8, 3)
    assert (second["lanes"], third["gen"]) == (4, 2)
