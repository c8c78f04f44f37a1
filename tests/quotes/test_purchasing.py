"""Stock in the review, and what an accepted quote gives the people who buy and build."""

import io
from decimal import Decimal
from zipfile import ZipFile

import openpyxl
import pytest
from django.test import Client
from django.urls import reverse

from catalog.imports.models import Offer, Supplier
from catalog.models import Part
from catalog.records.loading import record_of
from catalog.services import editing as catalog
from planner.builds.examples import examples
from planner.quotes.from_file import issue_quote_file
from planner.quotes.issuing.review import review
from tests.clock import TODAY
from tests.quotes import outputs
from tests.quotes.support import a_file, accept, an_issued, cards, line, link_of, option, words_of

pytestmark = pytest.mark.django_db


def offer(card, name, cost, stock):
    supplier = Supplier.objects.create(name=name)
    details = {"sku": f"{name}-1", "cost": Decimal(cost), "stock": stock, "seen_on": TODAY}
    return Offer.objects.create(supplier=supplier, part=card, **details)


def two_systems(*lines):
    """3 × 4 + 6 × 2 cards."""
    systems = [{"build": cards(n)["build"], "units": units} for n, units in ((4, 3), (2, 6))]
    return option(*lines, systems=systems)


@pytest.mark.parametrize(
    ("stocks", "warned"),
    [((6,), True), ((20, 3), True), ((20, 4), False), ((None,), False), ((6, None), True)],
)
def test_the_review_counts_the_whole_order_against_known_stock(card, stocks, warned):
    for number, stock in enumerate(stocks):
        offer(card, f"Trade {number}", "6000", stock)
    warnings = " ".join(review(a_file(two_systems())).warnings)
    had = sum(filter(None, stocks))
    assert (f"Only needs 24 × Acme Card X, and suppliers had {had} on" in warnings) == warned


def test_alternatives_are_not_added_up_against_stock(card):
    offer(card, "Trade", "6000", 4)
    assert not [text for text in review(a_file(cards(4), cards(3))).warnings if "needs" in text]


def test_the_list_splits_an_item_between_suppliers_and_shows_what_has_moved(card, desk, api):
    cheap = offer(card, "=Cheap", "6000", 6)
    offer(card, "Dear", "6500", 10)
    extras = line("900", description="Switch", cost="700"), line("5", optional=True), line("-50")
    accept(quote := an_issued(two_systems(*extras)))
    Offer.objects.filter(pk=cheap.pk).update(cost=6100)

    sheet = desk.get(reverse("quotes:purchase-list", args=[quote.pk, "csv"]))
    keys = ("supplier", "sku", "quantity", "shortage", "cost", "quoted_cost", "difference")
    assert [tuple(row[key] for key in keys) for row in outputs.csv_rows(sheet.content)] == [
        ("'=Cheap", "'=Cheap-1", "14", "8", "85400.00", "84000.00", "1400.00"),
        ("Dear", "Dear-1", "10", "0", "65000.00", "60000.00", "5000.00"),
        ("", "", "1", "0", "", "700.00", ""),
    ]
    book = desk.get(reverse("quotes:purchase-list", args=[quote.pk, "xlsx"])).content
    cells = openpyxl.load_workbook(io.BytesIO(book), data_only=True).active
    assert (cells["A5"].value, cells["A5"].data_type) == ("=Cheap", "s")
    assert (cells["K9"].value, cells["M9"].value) == (150400, 6400)
    listed = api("GET", f"/quotes/{quote.pk}/purchase-list").json()
    assert (listed["cost"], listed["difference"]) == ("150400.00", "6400.00")
    assert "8 short of Acme Card X" in words_of(desk.get(reverse("quotes:order", args=[quote.pk])))
    assert "Cheap" not in outputs.customer_page(quote)


def test_a_part_that_the_customer_owns_is_not_bought(card, api):
    offer(card, "Trade", "6000", 0)
    owned = {"parts": [{"part": "card", "count": 2, "owned": True}, {"part": "card"}]}
    accept(quote := an_issued(option(build=owned)))
    [row] = api("GET", f"/quotes/{quote.pk}/purchase-list").json()["rows"]
    assert (row["quantity"], row["shortage"]) == ("1", "1")


def test_an_offer_is_no_order(desk, api):
    quote = an_issued(option(line("10")))
    assert desk.get(reverse("quotes:order", args=[quote.pk])).status_code == 404
    assert Client().get(f"{link_of(quote)}order.pdf").status_code == 404
    assert api("GET", f"/quotes/{quote.pk}/purchase-list").status_code == 409


def test_a_pack_stays_as_it_was_quoted(starter, desk):
    [lab] = (each.document for each in examples() if each.slug == "four-card-lab")
    accept(
        quote := issue_quote_file(priced=a_file(option(build=lab)), user=None, confirm_prices=True)
    )
    card = Part.objects.get(slug=lab["parts"][0]["part"])
    catalog.save_record(record=record_of(card) | {"name": "Renamed"})

    pack = ZipFile(io.BytesIO(desk.get(reverse("quotes:pack", args=[quote.pk, 1])).content))
    text = "".join(pack.read(name).decode() for name in pack.namelist())
    assert ("RTX PRO 4500" in text, "Renamed" in text) == (True, False)
    assert desk.get(reverse("quotes:pack", args=[quote.pk, 2])).status_code == 404
