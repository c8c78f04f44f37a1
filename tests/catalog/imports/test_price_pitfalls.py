"""Files that are easy to misread: damaged codes, odd numbers and cut-off rows."""

import json
from decimal import Decimal

import pytest

from catalog.imports.costs import best_costs
from catalog.imports.models import Offer, Supplier
from catalog.models import Part
from planner.builds.buildfile import normalise
from planner.quotes.issuing.issue import issue_quote
from planner.quotes.models import Customer
from planner.quotes.schema.responses import PricedQuoteSchema
from planner.quotes.services import create_quote, document_of
from tests.catalog.factories import GpuFactory
from tests.catalog.imports.files import costs, outcome, price_of, synnex_row, xlsx
from tests.clock import TODAY, day


def test_identifiers_keep_their_zeros_and_points(rigplan, write, load):
    numbers = ["0012345", "12345", "12.10", "1E10"]
    rows = "".join(f"gpu,Acme,Card {index},{mpn},\n" for index, mpn in enumerate(numbers))
    file = write(f"kind,maker,name,mpn,barcode\n{rows}gpu,Acme,Coded,,012345678905\n")
    assert rigplan("import-parts", file, "--apply")[0] == 0
    stored = list(Part.objects.order_by("slug").values_list("mpn", "barcode"))
    assert stored == [(mpn, "") for mpn in numbers] + [("", "012345678905")]

    result = load(
        "mpn,upc,price\n0012345,,1\n12345,,2\n12.10,,3\n1E10,,4\n,012345678905,5\n12.1,,6\n"
    )
    assert outcome(result) == [
        *(("changed", f"acme-card-{index}", f"{index + 1}.00") for index in range(4)),
        ("changed", "acme-coded", "5.00"),
        ("unmatched", None, "6.00"),
    ]


def test_a_number_cell_reads_whole(db, load):
    GpuFactory(slug="coded", barcode="4001234567891")
    GpuFactory(slug="numbered", mpn="12345")
    book = xlsx([["mpn", "ean", "price"], ["", 4001234567891, 10], [12345, "", 20]])
    assert outcome(load(book, name="prices.xlsx")) == [
        ("changed", "coded", "10.00"),
        ("changed", "numbered", "20.00"),
    ]


@pytest.mark.parametrize("column", ["ean", "mpn"])
def test_a_code_that_a_spreadsheet_damaged_never_matches(db, load, column):
    GpuFactory(slug="round", barcode="4001230000000", mpn="4.00123E+12")
    result = load(f"{column},price\n4.00123E+12,10.00\n")
    assert outcome(result) == [("rejected", None, None)]
    assert "4.00123E+12" in result["rows"][0]["reason"]


def test_a_number_cell_that_may_have_lost_zeros_is_held(parts, load):
    parts("0012345", "12345")
    book = xlsx([["mpn", "price"], [12345, 20]])
    assert outcome(load(book, name="prices.xlsx")) == [("held", "12345", "20.00")]


def test_a_decimal_comma_profile(parts, load):
    parts("A1", "A2", "A3", "A4", "A5")
    Supplier.objects.create(name="Acme Trade", decimal_mark=",", currency="EUR", rate=1)
    result = load("mpn;price\nA1;1.899,90\nA2;1\u00a0899,90\nA3;1899,9 €\nA4;1.899\nA5;18.99\n")
    assert outcome(result) == [
        ("changed", "a1", "1899.90"),
        ("changed", "a2", "1899.90"),
        ("changed", "a3", "1899.90"),
        ("changed", "a4", "1899.00"),
        ("rejected", "a5", None),
    ]


def test_with_no_profile_it_asks(parts, load, refusal):
    parts("A1")
    message = refusal("mpn;price\nA1;1,899\n")
    assert "prices.csv, line 2" in message
    assert "1,899" in message
    assert "--decimal" in message
    assert outcome(load("mpn;price\nA1;1,899\n", "--decimal", "point"))[0][2] == "1899.00"
    assert outcome(load("mpn;price\nA1;1,899\n", "--decimal", "comma"))[0][2] == "1.90"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_hides_nothing(parts, load, encoding):
    parts("A1")
    result = load("mpn;price\r\nA1;10,00\r\n".encode(encoding))
    assert outcome(result) == [("changed", "a1", "10.00")]


@pytest.mark.parametrize("options", [("--quoting", "unquoted"), ()])
@pytest.mark.parametrize("second", ['3.5" tray', 'tray 3.5"'])
def test_an_inch_mark_cuts_nothing(parts, load, options, second):
    parts("A1", "A2", "A3")
    result = load(f'A1~"Pro rack~10.00\nA2~{second}~20.00\nA3~Fan~30.00\n', *options)
    assert outcome(result) == [
        ("changed", "a1", "10.00"),
        ("changed", "a2", "20.00"),
        ("changed", "a3", "30.00"),
    ]


def test_blank_zero_and_call_keep_the_old_cost(parts, load):
    parts("A", "B", "C", "D")
    load("mpn,price,stock\n" + "".join(f"{mpn},100.00,5\n" for mpn in "ABCD"), "--apply")
    result = load("mpn,price,stock\nA,110.00,\nB,,\nC,0.00,0\nD,CALL,\n", "--apply")
    assert [(row["status"], row["reason"]) for row in result["rows"][1:]] == [
        ("held", "The cost is blank."),
        ("held", "The cost is zero."),
        ("held", "The cost reads “CALL”."),
    ]
    assert costs() == {"a": "110.00", "b": "100.00", "c": "100.00", "d": "100.00"}
    assert dict(Offer.objects.values_list("part__slug", "stock")) == {
        "a": 5,
        "b": 5,
        "c": 0,
        "d": 5,
    }


def test_two_makers_share_a_number_and_an_export_loads_again(db, load, rigplan, tmp_path):
    GpuFactory(slug="first", maker="First", mpn="X100")
    GpuFactory(slug="second", maker="Second", mpn="X100")
    load("manufacturer,mpn,price\nFirst,X100,90.00\n", "--markup", "20", "--apply")
    assert costs() == {"first": "90.00"}
    assert (price_of("first"), price_of("second")) == ("108.00", "100.00")
    assert outcome(load("mpn,price\nX100,90.00\n")) == [("rejected", None, None)]

    rigplan("export-parts", tmp_path / "all.csv")
    assert json.loads(rigplan("import-parts", tmp_path / "all.csv", "--json")[1])["counts"] == {
        "unchanged": 2
    }


def test_a_promotion_runs_through_its_last_day(parts, load):
    parts("A1", price="9000")
    row = synnex_row(
        "A1", contract="7800.00", msrp="9999.00", cost="8000.00", ends=f"{day(16):%Y%m%d}"
    )
    result = load(f"1150897~HDR~{TODAY:%y%m%d}~C~FULL\n" + row, "--markup", "10", "--apply")
    assert outcome(result) == [("changed", "a1", "7800.00")]
    assert best_costs(["a1"], today=day(16)) == {"a1": Decimal("7800.00")}
    assert best_costs(["a1"], today=day(17)) == {"a1": Decimal("8000.00")}
    assert price_of("a1") == "8800.00"


@pytest.mark.parametrize(("rule", "price"), [("--markup", "9600.00"), ("--margin", "10000.00")])
def test_a_markup_or_margin_sets_the_price_and_the_cost_stays_private(
    parts, load, client, rigplan, rule, price
):
    parts("A1", price="9000")
    load("mpn,price\nA1,8000.00\n", rule, "20", "--apply")
    assert price_of("a1") == price
    public = client.get("/catalog/parts/a1/", follow=True).text + rigplan("export-parts")[1]
    assert price in public
    assert "8000" not in public
    assert "8,000" not in public


def test_duplicates_and_sharp_moves_are_held(parts, load):
    parts("A1", "A2")
    load("sku,mpn,price\n1,A1,520.00\n2,A2,8000.00\n", "--apply")
    result = load("sku,price\n1,500.00\n2,80.00\n1,550.00\n", "--apply")
    assert outcome(result) == [
        ("held", "a1", "500.00"),
        ("held", "a2", "80.00"),
        ("held", "a1", "550.00"),
    ]
    assert "lines 2, 4" in result["rows"][0]["reason"]
    assert "falls by 99%" in result["rows"][1]["reason"]
    assert costs() == {"a1": "520.00", "a2": "8000.00"}


@pytest.mark.parametrize(
    ("header", "row", "cut"),
    [
        pytest.param("mpn,price,stock", "{},1000.00,5", "A3,99", id="cells-missing"),
        pytest.param("mpn,stock,price", "{},5,1000.00", "A3,5,990", id="digits-missing"),
        pytest.param("mpn,stock,price", "{},5,1000.00", "A3,5,990.5", id="cents-missing"),
        pytest.param("mpn,price", '{},"1,000.00"', 'A3,"1,0', id="inside-quotes"),
    ],
)
def test_a_cut_off_file_loses_only_its_broken_row(parts, load, header, row, cut):
    numbers = [f"A{number}" for number in range(1, 7)]
    parts(*numbers)
    lines = [header, *map(row.format, numbers)]
    load("\n".join(lines), "--apply")
    result = load("\n".join([*lines[:3], cut]), "--apply")
    assert [row["status"] for row in result["rows"]] == ["unchanged", "unchanged", "rejected"]
    assert "cut off, in line 4" in result["warnings"][0]
    assert "3 against 6" in result["warnings"][1]
    assert set(costs().values()) == {"1000.00"}
    assert Part.objects.filter(state="active").count() == 6


def test_a_repeated_load_holds_until_both_are_undone(parts, load, rigplan, sales):
    parts("A1")
    load("mpn,price\nA1,100.00\n", "--markup", "0", "--apply")
    batch = load("mpn,price\nA1,110.00\n", "--apply")["batch"]
    assert (costs(), price_of("a1")) == ({"a1": "110.00"}, "110.00")
    build = normalise({"parts": [{"part": "a1"}]}, "test")
    quote = create_quote(
        documents=[("One card", build)],
        user=sales,
        today=TODAY,
        customer=Customer.objects.create(name="Example Lab"),
    )
    issue_quote(quote=quote, user=sales, today=TODAY, override_reason="A card alone")
    again = load("mpn,price\nA1,110.00\n", "--apply")
    assert again["counts"] == {"unchanged": 1}
    assert rigplan("undo-import", batch)[0] == 0
    assert (costs(), price_of("a1")) == ({"a1": "110.00"}, "110.00")
    assert rigplan("undo-import", again["batch"])[0] == 0
    assert (costs(), price_of("a1")) == ({"a1": "100.00"}, "100.00")
    quote.refresh_from_db()
    assert (
        PricedQuoteSchema.of(document_of(quote, today=TODAY)).model_dump()["options"][0]["net"]
        == "110.00"
    )


def test_a_card_of_77_slots_is_refused(db, rigplan, write):
    file = write("kind,name,slot_width\ngpu,Thick,77\n")
    status, out, _ = rigplan("import-parts", file, "--apply")
    assert status == 1
    assert "Did you mean millimetres? 77 mm is 3.79 slots, so it blocks 4." in out
    assert not Part.objects.exists()
