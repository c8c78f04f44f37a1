"""Stock in words, stock columns, quantity breaks, special prices, and holds made by hand."""

import pytest

from catalog.imports.costs import best_costs
from catalog.imports.models import ImportJob, Offer
from catalog.imports.prices.stock import AVAILABLE, UNREADABLE_STOCK, stock_of
from catalog.models import Gpu
from tests.catalog.imports.files import costs, outcome, price_of

NONE_LEFT = (
    "Sold out|SOLD-OUT|No|Backorder|Back-ordered|Discontinued|Temporarily out of stock|-3"
    "|Not in stock|5 on order|nicht lieferbar|Nicht verfügbar|Ausverkauft|Rupture de stock|Épuisé"
    "|Agotado|non disponibile|Niet op voorraad|Esgotado|Niedostępny|Není skladem|Нет в наличии|缺货"
)
SOME_LEFT = "Yes|In stock|Low stock|auf Lager|Verfügbar|En stock|Sí|op voorraad|<5|>0"


@pytest.mark.parametrize(
    ("cells", "stock"),
    [
        (NONE_LEFT, 0),
        (SOME_LEFT, AVAILABLE),
        ("12|12+|> 12|12 pcs|12 Stk.|12-20|12 in stock|In stock: 12|12,00", 12),
        ("Call|ETA 15/01|In stock soon|In stock, more on order|n/a|#N/A", UNREADABLE_STOCK),
    ],
)
def test_stock_in_words(cells, stock):
    assert {cell: stock_of(cell) for cell in cells.split("|")} == dict.fromkeys(
        cells.split("|"), stock
    )


def test_words_replace_the_old_count_and_a_blank_keeps_it(parts, load):
    parts("A", "B", "C", "D", "E", "F")
    load("mpn,cost,stock\nA,90,25\nB,90,25\nC,90,0\nD,90,25\nE,90,0\nF,90,25\n", "--apply")
    rows = "A,90,Sold out\nB,90,\nC,90,In stock\nD,90,Ask\nE,90,Ask\nF,CALL,Discontinued\n"
    result = load(f"mpn,cost,stock\n{rows}", "--apply")
    stock = dict(Offer.objects.values_list("part__slug", "stock"))
    assert stock == {"a": 0, "b": 25, "c": None, "d": None, "e": 0, "f": 0}
    assert "The stock could not be read in these lines: 5, 6." in result["warnings"]
    assert "“Ask”" in result["rows"][3]["reason"]


@pytest.mark.parametrize("heading", ["StockAvailable", "Qty in stock - Total", "Verfügbarkeit"])
def test_more_stock_headings_are_read(parts, load, heading):
    parts("A1")
    text = f"StockCode,mpn,StockDescription,cost,{heading}\nS1,A1,Card,90,4\n"
    assert load(text, "--keep-prices", "--apply")["warnings"] == []
    assert Offer.objects.get().stock == 4


def test_stock_columns_that_are_not_read_are_named_until_one_is_chosen(parts, load):
    parts("A1")
    text = "mpn,cost,Stock Leeds,Qty (Oslo) free,Stock due date\nA1,90,4,2,\n"
    [warning] = load(text.replace("Qty (Oslo)", "Oslo qty"), "--keep-prices")["warnings"]
    assert "No stock is read, though “Stock Leeds”, “Oslo qty free” may" in warning
    [warning] = load(text, "--keep-prices")["warnings"]
    assert "read from “Qty (Oslo) free”, and not from “Stock Leeds”." in warning
    assert load(text, "--keep-prices", "--column", "stock=Stock Leeds")["warnings"] == []


def test_a_stock_column_that_has_gone_is_named(parts, load):
    parts("A1")
    load("mpn,cost,stock\nA1,90,4\n", "--keep-prices", "--apply")
    assert "had it in the column “stock”" in load("mpn,cost,Left\nA1,90,4\n")["warnings"][0]


@pytest.mark.parametrize("heading", ["min_quantity", "MOQ", "Minimum Order Qty", "Ab Menge"])
def test_only_the_cost_of_one_piece_is_taken(parts, load, heading):
    parts("A", "B", "C", "D")
    rows = "A;10;80\nA;1;90\nB;100;60\nC;;70\nD;1-9;95\nD;1.000;50\n"
    result = load(f"mpn;{heading};price\n{rows}", "--apply")
    assert costs() == {"a": "90.00", "c": "70.00", "d": "95.00"}
    assert "quantity of “100”" in result["rows"][2]["reason"]


@pytest.mark.parametrize("heading", ["Price (100+)", "Cost (10-49)", "Preis (ab 10 Stk)"])
def test_a_column_of_quantity_prices_is_not_the_cost(parts, load, refusal, heading):
    parts("A1")
    assert "--column cost=" in refusal(f"mpn,{heading}\nA1,60\n")
    assert outcome(load(f"mpn,{heading},Price (1+)\nA1,60,90\n"))[0][2] == "90.00"


def test_a_special_price_with_no_end_is_a_promotion_until_a_file_drops_it(parts, load):
    parts("A1", price="600")
    load("mpn,cost,special price\nA1,500,350\n", "--markup", "20", "--apply")
    assert (costs(), best_costs(["a1"]), price_of("a1")) == (
        {"a1": "500.00"},
        {"a1": 350},
        "600.00",
    )
    result = load("mpn,cost,special price\nA1,500,\n", "--apply")
    assert (result["counts"], best_costs(["a1"])) == ({"changed": 1}, {"a1": 500})


def test_reading_an_applied_file_again_keeps_the_holds(parts, site, supplier):
    parts("A1", "B2")
    site.upload("mpn,price\nA1,90.00\nB2,90.00\n")
    site.post("decide", hold=3)
    site.apply()
    site.post("again")
    site.job = ImportJob.objects.first()
    assert "0 changed, 1 held, 1 unchanged" in site.page()
    site.apply()
    assert costs() == {"a1": "90.00"}


def test_a_row_of_parts_can_be_held_by_hand_and_stays_held(parts, site):
    parts("A1", "B2")
    site.upload("slug,tdp\na1,350\nb2,350\n", kind="parts")
    assert "1 changed, 1 held" in site.post("decide", hold=3)
    assert "1 changed, 1 held" in site.post("again")
    site.apply()
    assert dict(Gpu.objects.values_list("slug", "tdp_w")) == {"a1": 350, "b2": 300}
