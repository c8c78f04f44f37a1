"""Files whose numbers read well, but are not today's cost of a new part in our currency."""

import io

import pytest
import xlsxwriter

from tests.catalog.imports.files import MADE, costs, outcome
from tests.clock import TODAY, day


def formatted(number_format):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": MADE})
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["mpn", "A1"])
        sheet.write_column(0, 1, ["price", 100], book.add_format({"num_format": number_format}))
    return file.getvalue()


IN_EUROS = {
    "title": "All prices are in EUR, ex VAT\n\nmpn;price\nA1;100\n",
    "german-title": "Preise in €\nmpn;price\nA1;100\n",
    "labelled-cell": "Currency:,EUR\nmpn,price,stock\nA1,100,1\n",
    "cell-format": formatted("#,##0.00 [$€-407]"),
}


@pytest.mark.parametrize("content", IN_EUROS.values(), ids=IN_EUROS)
def test_a_currency_in_a_title_or_a_cell_format_needs_a_rate(parts, refusal, content):
    parts("A1")
    assert "is in EUR and needs an exchange rate" in refusal(content)


def test_a_person_can_overrule_a_title_and_is_warned(parts, load):
    parts("A1")
    result = load(IN_EUROS["title"], "--currency", "USD", "--keep-prices")
    assert outcome(result) == [("changed", "a1", "100.00")]
    assert "shows EUR, but was read as USD" in result["warnings"][0]


def test_a_format_that_only_leaves_room_for_a_sign_names_no_currency(parts, load):
    parts("A1")
    assert outcome(load(formatted("[$-407]0.00_€"))) == [("changed", "a1", "100.00")]


@pytest.mark.parametrize("headings", ["Price (MAP),x", "Price (per 100),x", "Price,Discount %"])
def test_a_price_that_may_not_be_the_cost_is_asked_about(parts, refusal, headings):
    parts("A1")
    assert "--column cost=" in refusal(f"mpn,{headings}\nA1,100.00,10\n")


def test_used_goods_are_held_and_do_not_hold_the_new_ones(parts, load):
    parts("A1", "B2", "C3")
    rows = "A1,Card,New,100\nA1,Card,Used,60\nB2,OPEN BOX card,,70\nC3,Used in servers,,80\n"
    result = load("mpn,description,condition,price\n" + rows, "--apply")
    assert [row["status"] for row in result["rows"]] == ["changed", "held", "held", "changed"]
    assert costs() == {"a1": "100.00", "c3": "80.00"}


def test_a_promotion_counts_only_once_it_has_begun_and_if_it_is_cheaper(parts, load):
    parts("A1", "B2", "C3")
    rows = f"A1,100,90,{TODAY},{day(16)}\nB2,100,90,{day(1)},{day(16)}\nC3,100,110,,\n"
    result = load("mpn,price,promo price,promo start,promo end\n" + rows)
    assert [row["cost"] for row in result["rows"]] == ["90.00", "100.00", "100.00"]


def test_a_file_that_matches_nothing_says_what_it_lacks(parts, load):
    parts("A1")
    warnings = load("sku,price\n7,100\n", "--keep-prices")["warnings"]
    assert warnings == ["Nothing matched, and no column is set as the maker’s part number."]


def test_part_numbers_under_another_heading_are_pointed_out(parts, load):
    parts("A1")
    file = "price,sku\n100,A1\n"
    warning = load(file, "--keep-prices")["warnings"][0]
    assert "Column “sku” has some of ours" in warning
    assert warning.endswith("--column mpn=2.")
    assert [row["status"] for row in load(file, "--column", "mpn=2")["rows"]] == ["changed"]
