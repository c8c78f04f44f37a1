"""An export that comes back changes only what its editor changed."""

import csv
import io
from decimal import Decimal

import openpyxl
import pytest
import yaml

from catalog.imports import jobs
from catalog.imports.parts.export import export_parts
from catalog.models import Gpu, Part
from catalog.records.loading import records
from catalog.services import editing
from catalog.services.currency import change_currency
from tests.catalog.factories import GpuFactory, set_price
from tests.catalog.imports.files import price_of
from tests.clock import TODAY, day

FORMATS = ["csv", "xlsx", "yaml"]
EARLIER = day(-45)


def edited(content, file_format, changes=None, *, without=None):
    """The export with some cells changed, by id and column, and perhaps without a column."""
    if file_format == "yaml":
        rows = yaml.safe_load(content)
    elif file_format == "csv":
        rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    else:
        head, *cells = openpyxl.load_workbook(io.BytesIO(content)).active.values
        rows = [dict(zip(head, row, strict=True)) for row in cells]
    for row in rows:
        row.update((changes or {}).get(row["slug"], {}))
        row.pop(without, None)
    if file_format == "yaml":
        return yaml.dump(rows)
    table = [list(rows[0]), *(list(row.values()) for row in rows)]
    if file_format == "csv":
        csv.writer(text := io.StringIO()).writerows(table)
        return text.getvalue()
    book = openpyxl.Workbook()
    for row in table:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def everything():
    return records(Part.objects.order_by("slug"))


def statuses(result):
    return [row["status"] for row in result["rows"]]


@pytest.fixture(params=FORMATS)
def send_back(request, db, import_parts):
    """Exports two cards now, and gives a function that imports that file with edits."""
    for slug in "ab":
        GpuFactory(slug=slug, mpn=slug, price_date=EARLIER, price_basis="street")
    content = export_parts(kind="gpu", file_format=request.param)

    def run(without=None, **changes):
        file = edited(content, request.param, changes, without=without)
        return import_parts(file, "--apply", name=f"gpu.{request.param}")

    return run


def test_an_untouched_export_takes_nothing_back(send_back, load):
    load("mpn,cost\na,100\n", "--markup", "20", "--apply")
    editing.retire(slugs=["b"])
    before, result = everything(), send_back()
    assert (result["counts"], everything()) == ({"unchanged": 2}, before)
    assert result["rows"][0]["reason"] == "The catalog keeps its newer values: Selling price."


@pytest.mark.parametrize("without", [None, "baseline"], ids=["today", "0.1.0"])
def test_an_edit_joins_the_catalogs_and_a_clash_is_held(send_back, without):
    set_price("a", 150)
    set_price("b", 150)
    result = send_back(without, a={"tdp_w": 350}, b={"price": 120, "tdp_w": 350})
    assert statuses(result) == ["changed", "held"]
    assert "in the catalog: Selling price." in result["rows"][1]["reason"]
    assert set(Gpu.objects.values_list("slug", "price", "tdp_w")) == {
        ("a", 150, 350),
        ("b", 150, 300),
    }


def test_an_untouched_export_of_0_1_0_is_held_where_it_would_go_back(send_back):
    editing.retire(slugs=["b"])
    before = everything()
    assert (statuses(send_back("baseline")), everything()) == (["unchanged", "held"], before)


@pytest.mark.parametrize("without", [None, "baseline"], ids=["today", "0.1.0"])
def test_a_second_import_changes_nothing(send_back, without):
    edits = {"a": {"price": 120}, "b": {"price": 130, "price_date": ""}}
    assert send_back(without, **edits)["counts"] == {"changed": 2}
    assert send_back(without, **edits)["counts"] == {"unchanged": 2}
    assert set(Part.objects.values_list("price_date", "price_basis")) == {(TODAY, "typed")}


def test_a_new_date_for_a_price_that_has_been_replaced_is_held(send_back):
    set_price("a", 150)
    confirmed = {"price_date": str(day(-5))}
    assert statuses(send_back(a=confirmed, b=confirmed)) == ["held", "changed"]


def test_a_deleted_part_does_not_come_back(send_back):
    editing.delete_part(slug="b")
    assert (statuses(send_back()), Part.objects.count()) == (["unchanged", "held"], 1)


def test_after_a_currency_change_only_an_edited_price_is_refused(send_back):
    change_currency(old="USD", new="EUR", rate=Decimal("0.9"))
    assert statuses(send_back(a={"tdp_w": 350}, b={"price": 120})) == ["changed", "rejected"]
    assert (price_of("a"), price_of("b")) == ("90.00", "90.00")


def test_another_catalogs_export_brings_its_values(send_back):
    editing.publish(records=[{"slug": "a", "tdp_w": 320}])
    assert statuses(send_back(a={"tdp_w": 350, "baseline": "v000000000000"}))[0] == "changed"
    assert Gpu.objects.get(slug="a").tdp_w == 350


def test_an_export_can_be_loaded_again_after_its_undo(send_back, rigplan):
    copy = {"slug": "c", "mpn": "c"}
    rigplan("undo-import", send_back(b=copy)["batch"])
    assert statuses(send_back(b=copy)) == ["unchanged", "new"]


def test_a_released_clash_takes_the_files_value_unless_the_part_changes_again(db, site):
    GpuFactory(slug="a")
    content = edited(export_parts(file_format="csv"), "csv", {"a": {"price": "120"}})
    set_price("a", 150)
    assert "0 changed, 1 held" in site.upload(content, kind="parts")
    site.post("decide", release=2)
    assert "1 changed" in site.post("again")
    set_price("a", 160)
    assert "0 changed, 1 held" in site.post("again")
    site.post("decide", release=2)
    site.apply()
    assert price_of("a") == "120.00"


def test_a_written_file_may_go_back_but_not_with_an_outdated_price(db, import_parts):
    GpuFactory(slug="a", price_date=EARLIER)
    text = f"slug,price,price_date\na,120,{EARLIER}\n"
    assert [*import_parts(text, "--apply")["counts"], *import_parts(text)["counts"]] == [
        "changed",
        "unchanged",
    ]
    assert statuses(import_parts(text.replace("120", "100"), "--apply")) == ["held"]
    assert Part.objects.values_list("price", "price_date").get() == (120, TODAY)
    assert statuses(import_parts("slug,price\na,100\n")) == ["changed"]


@pytest.mark.parametrize("text", ["slug,state,generic\na,,\n", "- {slug: a, state: , generic: }"])
def test_a_blank_leaves_what_a_part_always_has(db, import_parts, text):
    GpuFactory(slug="a", state="retired", generic=True)
    assert import_parts(text, name="parts.txt")["counts"] == {"unchanged": 1}


@pytest.mark.parametrize("first", [",,,Blue card", ",gpu,,"])
def test_a_first_row_that_names_no_part_is_listed(db, import_parts, first):
    result = import_parts(f"name,kind,tdp,Product\n{first}\nCard,gpu,300,Red card\n")
    assert statuses(result) == ["rejected", "new"]


def test_a_clash_in_a_commands_load_can_be_released_on_the_page(db, import_parts, site):
    GpuFactory(slug="a")
    content = edited(export_parts(file_format="csv"), "csv", {"a": {"price": "120"}})
    set_price("a", 150)
    job = jobs.job_of_batch(import_parts(content, "--apply")["batch"])
    site.job = jobs.review_again(job=job, user=None)
    site.page()
    site.post("decide", release=2)
    site.apply()
    assert price_of("a") == "120.00"
