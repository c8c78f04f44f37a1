"""Matching, rules, currencies, applying and undoing."""

from datetime import date
from decimal import Decimal

import pytest

from catalog.imports.costs import best_costs
from catalog.imports.models import ImportJob, MakerAlias, Offer, Supplier
from catalog.imports.price_chart import price_chart, price_history
from catalog.models import Change, Part
from catalog.services.currency import change_currency
from tests.catalog.factories import GpuFactory, set_price
from tests.catalog.imports.files import costs, outcome, price_of
from tests.clock import TODAY, day


def test_a_preview_changes_nothing(parts, load):
    parts("A1")
    result = load("mpn,price\nA1,90.00\n", "--markup", "20")
    assert (result["batch"], result["rows"][0]["price"]) == (None, "108.00")
    assert price_of("a1") == "100.00"
    assert not any(model.objects.exists() for model in (ImportJob, Supplier, Offer))


def test_sku_comes_before_part_number_before_barcode(db, load):
    GpuFactory(slug="a", mpn="A1")
    GpuFactory(slug="b", mpn="B2", barcode="012345678905")
    load("sku,mpn,price\nS1,A1,10.00\n", "--apply")

    def matched(row):
        return outcome(load(f"sku,maker,mpn,ean,price\n{row},11.00\n"))[0][:2]

    assert matched("S1,Other,RENAMED,") == ("changed", "a")
    assert matched("S9,ACME Corp.,b2,") == ("changed", "b")
    assert matched("S9,Other,RENAMED,0012345678905") == ("changed", "b")
    assert matched("S1,Acme,B2,") == ("held", "a")
    assert matched("S9,Acme,A1,012345678905") == ("held", "a")
    assert matched("S9,Other,A1,") == ("unmatched", None)
    assert matched("S9,Acme,A-1,") == ("unmatched", None)
    assert outcome(load("sku,price\nS1,11.00\n", supplier="Rival"))[0][0] == "unmatched"


def test_an_alias_adds_a_maker_without_hiding_its_own_parts(db, load):
    GpuFactory(slug="nvidia", maker="NVIDIA", mpn="V1")
    GpuFactory(slug="pny", maker="PNY", mpn="V2")
    MakerAlias.objects.create(alias="PNY Technologies", maker="NVIDIA")
    result = load("maker,mpn,price\nPNY,V1,10\nPNY,V2,20\nNVIDIA,V2,30\n")
    assert [row["part"] for row in result["rows"]] == ["nvidia", "pny", None]


@pytest.mark.parametrize(
    ("cost", "status"),
    [("140.00", "changed"), ("140.01", "held"), ("60.00", "changed"), ("59.99", "held")],
)
def test_a_move_is_held_past_the_threshold(parts, load, cost, status):
    parts("A1")
    load("mpn,price\nA1,100.00\n", "--apply")
    assert outcome(load(f"mpn,price\nA1,{cost}\n"))[0][0] == status


def test_a_first_cost_is_held_only_if_it_would_wreck_the_selling_price(parts, load):
    parts("A1", price="8000")
    assert outcome(load("mpn,price\nA1,80.00\n"))[0][0] == "changed"
    assert outcome(load("mpn,price\nA1,80.00\n", "--markup", "20"))[0][0] == "held"


def test_without_a_rule_prices_stay_and_one_below_cost_is_flagged(parts, load):
    parts("A1", "B2")
    result = load("mpn,price\nA1,100.01\nB2,100.00\n", "--apply")
    assert [row["reason"] for row in result["rows"]] == [
        "The selling price is below this cost.",
        None,
    ]
    assert "--markup" in result["warnings"][0]
    assert price_of("a1") == "100.00"


def test_a_new_price_is_dated_and_in_the_history(parts, load):
    parts("A1", price_basis="estimate", price_method="A guess")
    batch = load("mpn,price\nA1,83.33\n", "--margin", "25", "--apply")["batch"]
    part = Part.objects.get()
    assert (part.price, part.price_date) == (Decimal("111.11"), TODAY)
    assert (part.price_basis, part.price_method) == ("supplier", "")
    assert Change.objects.get(batch=batch).before["price"] == "100.00"


def test_the_price_follows_the_cheapest_supplier_with_stock(parts, load):
    parts("A1")
    load("mpn,price,stock\nA1,100.00,5\n", "--markup", "10", "--apply", supplier="Cheap")
    dear = load("mpn,price,stock\nA1,120.00,5\n", "--markup", "20", "--apply", supplier="Dear")
    assert dear["rows"][0]["reason"].startswith("The selling price follows Cheap.")
    assert (price_of("a1"), best_costs(["a1", "none"])) == ("110.00", {"a1": Decimal(100)})
    load("mpn,price,stock\nA1,100.00,0\n", "--apply", supplier="cheap")
    assert (price_of("a1"), best_costs(["a1"])) == ("144.00", {"a1": Decimal(120)})


@pytest.mark.parametrize(
    "text",
    [
        "mpn,Price (EUR)\nA1,100.10\n",
        "mpn,price\nA1,€100.10\n",
        "mpn,price,currency\nA1,100.10,EUR",
    ],
)
def test_another_currency_needs_a_rate_which_is_then_remembered(parts, load, refusal, text):
    parts("A1")
    assert "is in EUR and needs an exchange rate: USD per EUR" in refusal(text)
    load(text, "--rate", "1.085", "--apply")
    assert costs() == {"a1": "108.61"}
    assert outcome(load("mpn,price\nA1,100.10\n"))[0][0] == "unchanged"
    assert "is in GBP, but this supplier’s currency is EUR" in refusal("mpn,price\nA1,£90.00\n")
    assert "needs an exchange rate" in refusal("mpn,price\nA1,£90.00\n", "--currency", "GBP")


def test_a_stray_row_in_another_currency_is_rejected(parts, load):
    parts("A1")
    result = load("mpn,price\nX,1.00\nY,$2.00\nZ,3.00\nA1,€90.00\n")
    assert outcome(result)[-1] == ("rejected", "a1", None)


def test_costs_follow_the_catalog_into_a_new_currency(parts, load):
    parts("A1")
    load("mpn,price\nA1,80.00\n", "--apply")
    change_currency(old="USD", new="EUR", rate=Decimal("0.9"))
    assert costs() == {"a1": "72.00"}
    assert outcome(load("mpn,price\nA1,80.00\n")) == [("unchanged", "a1", "72.00")]


@pytest.mark.parametrize(
    ("ends", "status", "cost"),
    [
        ("31/01/2027", "changed", "90.00"),
        ("46402", "changed", "90.00"),
        ("46401", "changed", "100.00"),
        ("2027-01-14", "changed", "100.00"),
        ("01/02/2027", "held", "100.00"),
        ("", "changed", "90.00"),
    ],
)
def test_promotion_ends(parts, load, time_machine, ends, status, cost):
    time_machine.move_to(date(2027, 1, 15))  # Day 46402 to a spreadsheet.
    parts("A1")
    result = load(f"mpn,price,promo price,promo ends\nA1,100.00,90.00,{ends}\n")
    assert outcome(result) == [(status, "a1", cost)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--margin", "100"), "--margin: A margin is less than 100%"),
        (("--markup", "-5"), "--markup"),
        (("--markup", "lots"), "--markup: “lots” is not a number"),
        (("--rate", "0", "--currency", "EUR"), "--rate"),
        (("--rate", "1.1"), "which currency"),
        (("--currency", "XYZ"), "not a currency code"),
        (("--encoding", "rot13"), "not an encoding"),
        (("--separator", "ab"), "one punctuation mark"),
        (("--column", "colour=2"), "ROLE=COLUMN"),
        (("--supplier", " "), "--supplier"),
    ],
)
def test_bad_options(parts, refusal, options, cause):
    parts("A1")
    assert cause in refusal("mpn,price\nA1,10.00\n", *options)


def test_undo_restores_costs_stock_and_prices_but_not_over_later_changes(parts, load, rigplan):
    parts("A", "B", "C", "D", "E")
    load("mpn,price,stock\nA,100,5\nB,100,5\nC,100,5\nD,100,5\n", "--markup", "0", "--apply")
    batch = load("mpn,price,stock\nA,110,1\nB,110,1\nC,0,0\nD,110,1\nE,110,1\n", "--apply")["batch"]
    load("mpn,price\nB,120\n", "--apply")
    set_price("d", 150)

    status, out, _ = rigplan("undo-import", batch)
    assert (status, out.splitlines()[1][-4:]) == (1, "b, d")
    assert costs() == {"a": "100.00", "b": "120.00", "c": "100.00", "d": "100.00"}
    assert dict(Offer.objects.values_list("part__slug", "stock")) == {
        "a": 5,
        "b": 5,  # The later load gave no stock.
        "c": 5,
        "d": 5,
    }
    assert [price_of(slug) for slug in "abde"] == ["100.00", "120.00", "150.00", "100.00"]
    for again in (batch, "import-999999", "nonsense"):
        status, _, err = rigplan("undo-import", again)
        assert (status, again in err) == (2, True)


def test_rejected_rows_are_written_with_their_lines_and_stay_text(parts, rigplan, write, tmp_path):
    parts("A1", "B2")
    file = write("mpn,price\nA1,10.00\nB2,=1+1\n")
    out = rigplan("import-prices", file, "--supplier", "S", "--rejected", tmp_path / "out.csv")[1]
    assert "prices.csv: 1 changed, 1 rejected." in out
    lines = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert len(lines) == 2
    assert lines[1].startswith("3,rejected,B2,")
    assert ",'=1+1," in lines[1]


def test_the_chart_shows_selling_prices_only(parts, load, rigplan):
    (part,) = parts("A1", price="100", price_date=day(-45))
    batch = load("mpn,price\nA1,87.00\n", "--markup", "50", "--apply")["batch"]
    part.refresh_from_db()
    assert price_history(part, "USD") == [(day(-45), 100), (TODAY, Decimal("130.50"))]
    assert "$130.50" in price_chart(part)
    assert "87.00" not in price_chart(part)
    rigplan("undo-import", batch)
    part.refresh_from_db()
    assert price_history(part, "USD") == [(day(-45), 100)]
    assert price_chart(part) == ""
    assert price_chart(GpuFactory(price=None)) == ""


def test_a_partners_card_is_not_suggested_for_a_gpu_model(parts, load):
    GpuFactory(slug="model", maker="NVIDIA", name="GeForce RTX 3090", generic=True)
    card = GpuFactory(slug="card", maker="Brand", name="GeForce RTX 3090 Turbo")
    parts("A1")
    rows = "A1,One of ours,900.00\nB2,Brand NVIDIA GeForce RTX 3090 Turbo,700.00\n"
    load(f"MPN,Description,Price\n{rows}", "--apply")
    assert [slug for slug, _rows in ImportJob.objects.get().found["likely"]] == [card.slug]
