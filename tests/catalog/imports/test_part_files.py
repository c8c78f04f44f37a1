"""Exporting and importing parts."""

import io

import openpyxl
import pytest

from catalog.imports.parts.export import export_parts
from catalog.models import Gpu, Part
from catalog.records.loading import records
from catalog.services import editing
from tests.catalog.factories import (
    AccessoryFactory,
    CaseFactory,
    CpuFactory,
    GpuFactory,
    MotherboardFactory,
    OtherFactory,
)
from tests.catalog.imports.files import xlsx, zipped
from tests.clock import TODAY

FORMATS = ["csv", "xlsx", "yaml"]


def everything():
    return records(Part.objects.order_by("slug"))


@pytest.mark.parametrize("file_format", FORMATS)
def test_the_starter_catalog_loads_again_with_no_change(starter, import_parts, file_format):
    result = import_parts(export_parts(file_format=file_format), name=f"all.{file_format}")
    assert result["counts"] == {"unchanged": Part.objects.count()}


@pytest.mark.parametrize("file_format", FORMATS)
def test_awkward_values_survive_the_trip_to_an_empty_catalog(db, import_parts, file_format):
    notes = '=SUM(A1)\n"quoted", a;b\n\n' + "line\n" * 80 + "_x000D_ 北京"
    GpuFactory(name="=1+1", mpn="0012345", barcode="012345678905", notes=notes, slot_width=1.125)
    GpuFactory(name="'@no", mpn="1E10", price="1.90", sources=["[a], b", "none"], ecc=False)
    GpuFactory(name="null", mpn="12.10", price=None, price_date=None, price_basis=None, maker="")
    GpuFactory(name="# hash", nvlink_bridge_slots=[], sources=["-1"])
    AccessoryFactory(fits_cards=["RTX A6000, Ada", "a|b"], size_mm=140)
    CaseFactory(riser_mounts=None, fan_mounts=[{"position": "top", "layouts": ["3x120", "2x140"]}])
    rule = {"setting": "JP1: 1-2, {no}", "effects": [{"slot": "PCIE2", "lanes": 0}], "note": "yes"}
    MotherboardFactory(sharing=[rule | {"slots_filled": ["PCIE1"]}])
    before, exported = everything(), export_parts(file_format=file_format)
    assert import_parts(exported, name=f"all.{file_format}")["counts"] == {"unchanged": 7}

    editing.Deletion(slugs=[record["slug"] for record in before]).commit()
    result = import_parts(exported, "--apply", name=f"all.{file_format}")
    assert [row["reason"] for row in result["rows"]] == [None] * 7
    assert everything() == before


def test_spreadsheets_get_text_as_text_and_prices_as_numbers(db):
    GpuFactory(name="=1+1", mpn="0012345", price="12.50")
    sheet = openpyxl.load_workbook(io.BytesIO(export_parts(kind="gpu", file_format="xlsx"))).active
    cells = {head.value: (cell.value, cell.data_type) for head, cell in sheet.iter_cols()}
    assert cells["name"] == ("=1+1", "s")
    assert cells["mpn"] == ("0012345", "s")
    assert cells["price"] == (12.5, "n")
    assert b",'=1+1," in export_parts(kind="gpu", file_format="csv")


def test_an_update_touches_only_its_columns_and_can_be_undone(db, import_parts, rigplan):
    GpuFactory(slug="card", mpn="A1")
    (before,) = everything()
    text = "Stock list\nManufacturer;Part number;Length;TDP;Height;Price;Colour\n"
    text += "ACME;a1;12 in;0,35 kW;;1.299,50;red\n"
    preview = import_parts(text)
    assert preview["rows"][0]["changes"]["tdp_w"] == {"before": 300, "after": 350}
    assert "“Colour” is not known" in preview["warnings"][0]
    assert everything() == [before]

    batch = import_parts(text, "--apply")["batch"]
    changes = {"length_mm": 304.8, "tdp_w": 350, "height_mm": None, "price": "1299.50"}
    stamp = {"price_date": TODAY.isoformat(), "price_basis": "typed"}
    assert everything() == [before | changes | stamp]
    assert rigplan("undo-import", batch)[0] == 0
    assert everything() == [before]


def test_every_bad_row_is_listed_and_the_others_are_taken(db, import_parts):
    MotherboardFactory(slug="board")
    result = import_parts(
        "slug,kind,name,tdp_w,successor,price,currency\n"
        "good,gpu,Good,300,later,,\n"
        "later,GPU,Later,300,,,\n"
        "heavy,gpu,Heavy,450 kg,,,\n"
        "twice,gpu,Twice,300,,,\n"
        "twice,gpu,Twice,310,,,\n"
        "board,gpu,Board,300,,,\n"
        "lost,gpu,Lost,300,nowhere,,\n"
        "euro,gpu,Euro,300,,10.00,EUR\n"
        "what,,What,300,,,\n"
        "wide,gpu,Wide,1,600,,,USD\n"
        "cut,gpu,Cut,3",
        "--apply",
    )
    causes = ["kg", "more than once", "more than once", "another kind", "nowhere", "EUR", "kind"]
    for row, cause in zip(result["rows"][2:], [*causes, "8 cells", "4 cells"], strict=True):
        assert (row["status"], cause in row["reason"]) == ("rejected", True), row
    assert set(Gpu.objects.values_list("slug", flat=True)) == {"good", "later"}


def test_rows_without_an_id_are_not_added_twice(db, import_parts):
    text = "maker,name,mpn,vram\nAcme,Card,,24\nAcme,Other,X1,48\n"
    assert import_parts(text, "--apply")["counts"] == {"new": 2}
    assert import_parts(text)["counts"] == {"unchanged": 2}


def test_a_part_number_that_a_spreadsheet_spoilt_is_refused(db, import_parts):
    GpuFactory(slug="card", mpn="0012345")
    for content in (xlsx([["slug", "mpn"], ["card", 12345]]), "slug,mpn\ncard,4.00123E+12\n"):
        assert "Format it as text" in import_parts(content)["rows"][0]["reason"]


def test_yaml_by_hand_and_zipped(db, import_parts):
    text = "# New\n- name: Card\n  mpn: 0012345\n  vram: 1 TB\n- just words\n- {name: B, vrma: 3}\n"
    result = import_parts(zipped({"new.txt": text}), "--kind", "gpu", "--apply", name="new.zip")
    assert [row["status"] for row in result["rows"]] == ["new", "rejected", "rejected"]
    assert list(Gpu.objects.values_list("mpn", "vram_gb")) == [("0012345", 1024)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("p.csv", "1,2\n3,4\n", "no header"),
        ("p.csv", "slug,name\n", "no parts"),
        ("p.csv", "slug,tdp,tdp_w\na,1,2\n", "twice"),
        ("p.yaml", "- [", "line"),
        ("p.yaml", "words", "not a list of parts"),
    ],
)
def test_unusable_files(rigplan, write, name, content, cause):
    status, _, err = rigplan("import-parts", write(content, name))
    assert (status, name in err, cause in err) == (2, True, True)


@pytest.mark.parametrize(
    "content",
    [
        pytest.param("slug,Length (in),TDP [kW],Price ($)\ncard,12,0.45,99.50\n", id="headings"),
        pytest.param("slug,length,tdp,price\n,(in),kW,USD\ncard,12,450 W,99.50\n", id="unit-row"),
        pytest.param(
            "slug,length,tdp,price\ncard,304.8,450,99.50\nTotal,304.8,450,99.5\n", id="sum"
        ),
    ],
)
def test_units_above_the_rows_are_used_and_a_total_is_no_part(import_parts, content):
    GpuFactory(slug="card")
    assert import_parts(content, "--apply")["counts"] == {"changed": 1}
    (card,) = everything()
    assert (card["length_mm"], card["tdp_w"], card["price"]) == (304.8, 450, "99.50")


@pytest.mark.parametrize(
    "content",
    [
        "slug,price\ncard,€99.50\n",
        "slug,Price (EUR)\ncard,99.50\n",
        "- {slug: card, price: 99 EUR}",
    ],
)
def test_a_price_in_another_currency_is_not_taken_for_ours(import_parts, content):
    GpuFactory(slug="card")
    (row,) = import_parts(content, name="parts.txt")["rows"]
    assert (row["status"], "is not in USD" in row["reason"]) == ("rejected", True)


@pytest.mark.parametrize("file_format", FORMATS)
def test_models_cable_ports_and_other_items_survive_the_trip(db, import_parts, file_format):
    GpuFactory(slug="z-model", generic=True)
    GpuFactory(slug="a-card", model="z-model", tdp_w=None)
    MotherboardFactory(slots=[{"name": "MCIO1", "lanes": 8, "cabled": True}])
    CpuFactory(memory_type="ddr5", second_memory_type="ddr4")
    OtherFactory(category="ups", rack_units=2, weight_kg=28.5)
    before, exported = everything(), export_parts(file_format=file_format)
    editing.Deletion(slugs=[part["slug"] for part in before]).commit()
    assert import_parts(exported, "--apply", name=f"all.{file_format}")["counts"] == {"new": 5}
    assert everything() == before


def test_a_card_with_an_unknown_model_is_refused_and_the_others_are_taken(db, import_parts):
    result = import_parts(
        "kind,slug,name,model\ngpu,lost,Lost,nothing\ngpu,fine,Fine,\n", "--apply"
    )
    assert result["counts"] == {"new": 1, "rejected": 1}
    assert [part["slug"] for part in everything()] == ["fine"]
