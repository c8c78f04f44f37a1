"""With public prices off, a visitor finds no price on any page, file or API answer."""

import re

import pytest
from django.test import Client

from catalog.models import Part
from planner.builds import services as builds
from planner.builds.models import SavedBuild
from planner.shop.models import Storefront
from tests.api.conftest import Api
from tests.products.support import WARRANTIES, a_product
from tests.quotes import outputs
from tests.quotes.support import an_issued, line, option

# Every amount that is written out, and the card's own price in any spelling.
MONEY = re.compile(r'\$\s?\d[\d,.]*|"-?\d+\.\d\d"|,\d+\.\d\d,|\b4,?721\b')
CARD = "nvidia-rtx-pro-4500-blackwell"
WORK = {"model": "llama-3.1-8b", "task": "inference"}


def answers(client, product):
    """By address, what a visitor gets wherever prices are shown."""
    client.post("/builds/new/", {"example": "four-card-lab"})
    saved = SavedBuild.objects.get()
    build = f"/builds/{saved.key}"
    client.post(f"{build}/edit/more/", {"version": 1, "line": f"{CARD}.1"})
    saved.refresh_from_db()
    pages = [
        *("/", "/builds/", f"/builds/compare/?build={saved.key}&build={saved.key}"),
        *("/catalog/?q=4500", "/catalog/gpu/", f"/catalog/gpu/compare/?part={CARD}"),
        *(f"/catalog/parts/{CARD}/", f"{build}/", f"{build}/fixes/", f"{build}/pick/psu/"),
        *(f"{build}/parts-list/", f"{build}/download/csv/", f"{build}/download/md/"),
        f"{build}/edit/options/?line={CARD}.1",
        *("/products/", product.get_absolute_url(), f"{product.get_absolute_url()}request/"),
        "/advisor/?model=llama-3.1-8b&task=inference&outlet=",
        *("/api/v1/parts?kind=gpu", f"/api/v1/parts/{CARD}", "/api/v1/products"),
        f"/api/v1/products/{product.slug}",
    ]
    found = {page: client.get(page) for page in pages}
    found["check"] = Api()("POST", "/check", saved.document)
    found["advise"] = Api()("POST", "/advise", WORK)
    assert {response.status_code for response in found.values()} == {200}
    saved.delete()
    return {address: MONEY.findall(response.text) for address, response in found.items()}


def test_nothing_that_shows_a_price_shows_one_once_they_are_hidden(starter, client):
    assert Part.objects.get(slug=CARD).price == 4721
    Part.objects.filter(slug=CARD).update(notes="About 4721 here", sources=["a.example/4721-usd"])
    product = a_product(counts=(1,), warranty=WARRANTIES)
    Storefront.objects.create(free_advice=False)
    assert [address for address, amounts in answers(client, product).items() if not amounts] == []
    Storefront.objects.update(prices=False)
    assert {address: found for address, found in answers(client, product).items() if found} == {}


@pytest.fixture
def hidden(db):
    Storefront.objects.create(prices=False)


def test_no_filter_order_or_budget_gives_a_price_away(hidden, starter, client):
    for query in ("max_price=5000", "sort=price", "sort=price_per_gb"):
        assert Api()("GET", f"/parts?kind=gpu&{query}").status_code == 400
    assert Api()("POST", "/advise", WORK | {"budget": "9000"}).status_code == 400
    assert CARD in client.get("/catalog/gpu/", {"max_price": "1"}).text
    key = client.post("/builds/new/", {"example": "four-card-lab"}).url.split("/")[2]
    assert client.get(f"/advisor/builds/{key}/rent/").status_code == 404


def test_staff_and_a_quotes_customer_still_see_prices(hidden, starter, sales):
    assert Api(sales)("GET", f"/parts/{CARD}").json()["price"] == "4721.00"
    (desk := Client()).force_login(sales)
    assert "$4,721.00" in desk.get(f"/catalog/parts/{CARD}/").text
    quote = an_issued(option(line("100")))
    outputs.assert_every_output_shows(quote, ("100.00", ["21.00"], "121.00"))


def test_a_shared_build_keeps_the_price_that_it_states_to_itself(hidden, starter, sales, client):
    stated = {"parts": [{"part": CARD, "override": {"price": "4321"}}]}
    builds.share(saved := builds.create_build(document=stated, owner=sales))
    copy = client.post(f"/builds/{saved.share_key}/copy/").url
    for address in (f"/builds/{saved.share_key}/", copy):
        text = client.get(f"{address}download/yaml/").text
        assert (CARD in text, "4321" in text) == (True, False)
