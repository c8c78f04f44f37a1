"""What a preview shows, and that it changes nothing until it is applied."""

import re

import pytest
from django.utils.html import strip_tags

from catalog.imports.models import Link, MakerAlias, Supplier
from tests.catalog.factories import GpuFactory, MotherboardFactory
from tests.catalog.imports.files import costs
from tests.clock import day

PNY = "maker,mpn,description,price\nPNY,X-1,One,100\nPNY,X-2,Two,110\nPNY,Z-9,Other,120\n"


def words(page: str) -> str:
    return " ".join(strip_tags(page).split())


def remembered() -> list[int]:
    return [model.objects.count() for model in (Supplier, Link, MakerAlias)]


def test_a_discarded_load_leaves_no_supplier_link_or_alias(parts, site, client):
    parts("X-1", "X-2")
    assert "Acme Trade" in site.upload(PNY)
    assert "2 changed, 1 not ours" in site.post("link", pair="2 x-1")
    client.post(f"{site.job.get_absolute_url()}discard/")
    assert remembered() == [0, 0, 0]
    assert "3 not ours" in site.upload(PNY)


def test_a_wrong_link_is_removed_in_the_preview_with_its_alias(parts, site, supplier):
    parts("X-1", "X-2", "Y-1")
    site.upload(PNY)
    page = site.post("link", pair=["2 x-1", "4 y-1"])
    assert "3 changed" in page
    wrong = re.findall(r'name="key"\s+value="([^"]+)"', page)[0]
    assert "1 changed, 2 not ours" in site.post("unlink", key=wrong)
    site.apply()
    assert (costs(), remembered()) == ({"y-1": "120.00"}, [1, 1, 0])


def test_applying_saves_a_new_supplier_with_its_link_and_alias(parts, site):
    parts("X-1", "X-2")
    site.upload(PNY)
    site.post("link", pair="2 x-1")
    site.post("settings", section="rule", rule="keep", hold_percent=40)
    site.apply()
    assert list(Link.objects.values_list("supplier__name", "part__slug")) == [("Acme Trade", "x-1")]
    assert list(MakerAlias.objects.values_list("alias", "maker")) == [("PNY", "Acme")]


def test_rows_of_parts_are_numbered_as_in_a_spreadsheet(parts, import_parts):
    parts("A1", "B2", "C3")
    text = 'slug,notes\na1,"three\nlines\nhere"\n\nb2,"two\nlines"\nc3,one\n'
    assert [row["line"] for row in import_parts(text)["rows"]] == [2, 4, 5]


def test_a_changed_slot_is_shown_cell_by_cell(site):
    slots = [{"name": f"S{n}", "position": n, "lanes": 16} for n in (1, 3, 5)]
    MotherboardFactory(slug="board", slots=slots)
    cell = "name: S3, position: 3, lanes: 8\nname: S5, position: 5, lanes: 16"
    shown = words(site.upload(f'slug,slots\nboard,"{cell}"\n', kind="parts"))
    assert "PCIe slots, S3: lanes 16 → 8" in shown
    assert "PCIe slots, S1 Position: 1; Lanes: 16 → removed" in shown
    assert "S5" not in shown


def test_a_new_part_shows_its_values(site):
    text = "kind,name,length,tdp,price\ngpu,Fresh,12 in,0.3 kW,1299\n"
    shown = words(site.upload(text, kind="parts"))
    for value in ("Length 304.8 mm", "TDP 300 W", "Selling price $1,299.00"):
        assert value in shown


def test_the_question_about_the_cost_lists_the_headings(parts, refusal):
    parts("A1")
    assert "Its columns are: mpn, Alpha, Beta." in refusal("mpn,Alpha,Beta\nA1,1.00,2.00\n")


@pytest.mark.parametrize(
    ("row", "doubt"),
    [
        pytest.param("AB-1,,,", "same maker and part number", id="number"),
        pytest.param(",036000291452,,", "same barcode", id="barcode"),
        pytest.param("N-1,,,", "same maker and part number", id="number-earlier-in-the-file"),
        pytest.param(",,gone,", "Acme Gone is retired", id="successor"),
        pytest.param(f",,,{day(2)}", "is in the future", id="date"),
    ],
)
def test_a_doubtful_row_of_parts_is_held(import_parts, row, doubt):
    GpuFactory(slug="gone", name="Gone", state="retired", mpn="AB-1", barcode="036000291452")
    text = (
        "kind,slug,maker,name,price,mpn,barcode,successor,price_date\n"
        f"gpu,first,Acme,First,10,N-1,,,\ngpu,second,Acme,Second,10,{row}\n"
    )
    first, second = import_parts(text)["rows"]
    assert (first["status"], second["status"]) == ("new", "held")
    assert doubt in second["reason"]
