"""The advisor, kept to the shop's products."""

from decimal import Decimal

import pytest

from planner.shop.models import Storefront
from tests.api.conftest import Api
from tests.products.support import WARRANTIES, BuyersPage, a_product
from tests.quotes.support import words_of

# At 4 bits its weights are about 40 GB: too much for one 32 GB card, and little for two.
WORK = {"model": "llama-3.3-70b", "task": "inference", "precision": "int4"}


@pytest.fixture
def lab(starter):
    Storefront.objects.create(free_advice=False)
    return a_product(counts=(1, 2), warranty=WARRANTIES, name="Lab 4")


def advice(**answers):
    return Api()("POST", "/advise", WORK | answers).json()


def test_it_recommends_the_least_that_holds_the_work_at_the_pages_price(lab, client):
    [best] = (option for option in advice()["options"] if option["recommended"])
    assert (best["product"], "cards=2" in best["url"]) == ("Lab 4", True)
    assert Decimal(best["price"]) == BuyersPage(client, lab, {"cards": "2"}).price
    assert Api()("POST", "/check?fixes=false", best["build"]).json()["verdict"] == "valid"
    page = words_of(client.get("/advisor/", WORK | {"outlet": ""}))
    assert ("Recommended: Lab 4" in page, "Open in the builder" in page) == (True, False)


@pytest.mark.parametrize(
    "limit", [{"budget": "5000"}, {"chassis": "rack"}, {"gpus": 1}, {"volts": 120, "amps": 5}]
)
def test_a_limit_that_no_product_meets_gives_none(lab, limit):
    found = advice(**limit)
    assert (found["options"], found["blocked_by"]["limit"]) == ([], "products")
