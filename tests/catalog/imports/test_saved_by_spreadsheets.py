"""Files of parts that a spreadsheet has opened and saved."""

import io
import subprocess
from datetime import date

import openpyxl
import pytest

from catalog.imports.parts.export import export_parts
from catalog.models import Gpu, Part
from catalog.services import editing
from tests.catalog.factories import GpuFactory, MotherboardFactory, set_price
from tests.catalog.imports.test_part_merges import edited, everything, statuses
from tests.programs import find_program


@pytest.mark.parametrize("without", [None, "baseline"], ids=["today", "0.1.0"])
@pytest.mark.parametrize(
    ("column", "stored", "saved"),
    [
        ("mpn", "0012345", "12345"),
        ("mpn", "12.10", "12,1"),
        ("mpn", "1E10", "1.00E+10"),
        ("mpn", "12345678901234567", "12345678901234500"),
        ("mpn", "10-12", "12-Oct"),
        ("barcode", "012345678905", "12345678905"),
        ("barcode", "4001239567891", "4.00124E+12"),
        ("slug", "007", "7"),
        ("price_date", "2026-12-01", "12/1/2026"),
        ("price_date", "2026-12-01", "01/12/26"),
        ("price_date", "2026-12-01", "01.12.26"),
        ("slot_width", 1.125, "1,125"),
        ("notes", "≥ 850 W", "? 850 W"),
    ],
)
def test_a_respelt_cell_is_no_edit(db, import_parts, without, column, stored, saved):
    slug = GpuFactory(**{column: stored}).slug
    [before], changes = everything(), {slug: {column: saved, "tdp_w": 350}}
    import_parts(
        edited(export_parts(file_format="csv"), "csv", changes, without=without), "--apply"
    )
    assert everything() == [before | {"tdp_w": 350}]


@pytest.mark.parametrize(
    ("untouched", "day"), [("12/1/26", date(2027, 1, 2)), ("1/12/26", date(2027, 2, 1))]
)
def test_the_untouched_dates_show_how_to_read_a_new_one(
    db, import_parts, time_machine, untouched, day
):
    time_machine.move_to(date(2027, 3, 1))
    for slug in "ab":
        GpuFactory(slug=slug, price_date=date(2026, 12, 1))
    changes = {"a": {"price_date": "1/2/27"}, "b": {"price_date": untouched}}
    import_parts(edited(export_parts(file_format="csv"), "csv", changes), "--apply")
    assert Part.objects.get(slug="a").price_date == day
    assert "two dates" in import_parts("slug,price_date\nb,3/4/2027\n")["rows"][0]["reason"]


def test_zeros_can_be_dropped_on_purpose_in_a_text_cell_only(db, import_parts):
    GpuFactory(slug="a", name="Card", mpn="0012345")
    for text in ("slug,mpn\na,12345\n", "kind,maker,name,mpn\ngpu,Acme,Card,12345\n"):
        assert "Format it as text" in import_parts(text)["rows"][0]["reason"]
    book = edited(export_parts(file_format="xlsx"), "xlsx", {"a": {"mpn": "12345"}})
    import_parts(book, "--apply", name="parts.xlsx")
    assert Part.objects.get().mpn == "12345"


@pytest.mark.parametrize("cell", ["#N/A", "#REF!", "=B9*2"])
@pytest.mark.parametrize("column", ["price", "notes"])
def test_an_error_cell_erases_nothing(db, import_parts, column, cell):
    GpuFactory(slug="a", notes="Loud")
    book = openpyxl.Workbook()
    book.active["B3"], book.active["C3"] = "slug", column
    book.active["B4"], book.active["C4"] = "a", cell
    book.save(file := io.BytesIO())
    [row] = import_parts(file.getvalue(), name="parts.xlsx")["rows"]
    assert (row["status"], cell in row["reason"]) == ("rejected", True)


def test_an_error_in_a_csv_file_does_not_become_a_name(db, import_parts):
    GpuFactory(slug="a")
    assert statuses(import_parts("slug,name\na,#NV\n")) == ["rejected"]


@pytest.mark.parametrize(
    ("suffix", "error"),
    [("csv", "rejected"), ("xlsx", "rejected"), ("ods", "rejected"), ("xls", "held")],
)
def test_a_round_trip_through_libreoffice(db, import_parts, write, tmp_path, suffix, error):
    soffice = find_program("soffice", "libreoffice")
    GpuFactory(slug="a", mpn="0012345", barcode="012345678905", name="=1+1", slot_width=1.125)
    GpuFactory(slug="b", mpn="1E10", notes='Größe 3.5"\nsecond line')
    GpuFactory(slug="c", mpn="12.10")
    MotherboardFactory(slug="d")
    changes = {"b": {"tdp_w": 350}, "c": {"price": "=NA()"}}
    file = write(edited(export_parts(file_format="csv"), "csv", changes), "parts.csv")
    profile, out = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", tmp_path / "out"
    options = ["--headless", "--infilter=CSV:44,34,76", "--convert-to", suffix, "--outdir", out]
    subprocess.run([soffice, profile, *options, file], check=True, capture_output=True)
    set_price("a", 150)
    editing.retire(slugs=["b"])
    a, b, c, d = everything()

    result = import_parts((out / f"parts.{suffix}").read_bytes(), "--apply", name=f"p.{suffix}")
    assert statuses(result) == ["unchanged", "changed", error, "unchanged"]
    assert everything() == [a, b | {"tdp_w": 350}, c, d]
    assert Gpu.objects.get(slug="a").mpn == "0012345"


@pytest.mark.parametrize(("stored", "typed"), [("10-11-12", "10-11-13"), ("0012345", "12346")])
def test_an_edit_that_looks_like_a_spreadsheets_work_is_taken(db, import_parts, stored, typed):
    GpuFactory(slug="a", mpn=stored)
    import_parts(edited(export_parts(file_format="csv"), "csv", {"a": {"mpn": typed}}), "--apply")
    assert Part.objects.get().mpn == typed
