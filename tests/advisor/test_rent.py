from decimal import Decimal

import pytest
from django.urls import reverse

from catalog.models import CatalogSettings
from planner.builds.services import create_build

# 12 hours a day are 365 a month: 73.00 of electricity, against 730.00 of rent.
ROUND = {"hours": "12", "watts": "1 kW", "tariff": "0.20", "rate-runpod-rtx-4090": "2"}
ONLY_RUNPOD = {"rate-gcp-l4": "", "rate-aws-l4": "", "rate-lambda-a100-40gb": ""}


@pytest.fixture
def compare(client, starter, sales):
    client.force_login(sales)

    def get(typed, parts=({"part": "nvidia-rtx-4090-fe", "count": 2},)):
        build = create_build(document={"name": "Rig", "parts": list(parts)}, owner=sales)
        return client.get(reverse("advisor:rent", args=[build.key]), typed)

    return get


@pytest.mark.parametrize(
    ("typed", "month", "headline"),
    [
        pytest.param({"price": "6570"}, 10, "Owning wins from month 10", id="exactly-ten-months"),
        pytest.param({"price": "6570.01"}, 11, "Owning wins from month 11", id="a-cent-more"),
        pytest.param({"price": "6570", "months": "9"}, 10, "Renting wins", id="past-the-horizon"),
        pytest.param({"price": "5840", "idle_watts": "1000"}, 10, "Owning wins", id="left-on"),
        pytest.param({"price": "2920", "cloud_hours": "0.5"}, 10, "Owning wins", id="faster-cloud"),
        pytest.param({"price": "1", "upkeep": "657"}, None, "never breaks even", id="never"),
    ],
)
def test_break_even(compare, typed, month, headline):
    page = compare(ROUND | ONLY_RUNPOD | typed)
    assert page.context["best_rental"].break_even_month == month
    assert headline in page.text


def test_the_rival_is_the_cheapest_near_match_and_its_price_is_dated(compare):
    page = compare({"price": "5000", "watts": "1000"})
    best_rental = page.context["best_rental"]
    assert (best_rental.match.offer.id, best_rental.hourly) == ("runpod-rtx-4090", Decimal("0.68"))
    assert "2026-08-23" in page.text


def test_dollar_prices_are_converted_to_the_catalogs_currency(compare):
    CatalogSettings.objects.update(currency="EUR", usd_rate=Decimal("0.5"))
    assert compare({"price": "5000", "watts": "1000"}).context["best_rental"].hourly == Decimal(
        "0.34"
    )


def test_an_incomplete_build_is_not_compared_on_part_of_its_price(compare):
    page = compare({})
    assert "best_rental" not in page.context
    assert "Enter what the whole machine would cost" in page.text


def test_smaller_cloud_gpus_never_win(compare):
    card = {"part": "nvidia-h200-nvl", "count": 1, "override": {"vram": "288 GB"}}
    assert "no fair comparison" in compare({"price": "50000", "watts": "900"}, [card]).text


def test_bad_assumptions_and_empty_builds_get_a_message(compare):
    assert list(compare({"price": "1", "watts": "1", "hours": "25"}).context["form"].errors) == [
        "hours"
    ]
    assert "Add a GPU" in compare({}, []).text


@pytest.mark.parametrize(("price", "is_close"), [("23000", True), ("20000", False)])
def test_a_narrow_win_is_called_one(compare, price, is_close):
    # In 36 months the rent is 26,280 and the electricity 2,628.
    assert ("within a tenth" in compare(ROUND | ONLY_RUNPOD | {"price": price}).text) == is_close


def test_a_slow_card_is_compared_with_a_cheaper_and_faster_one_of_its_size(compare):
    # RunPod lists its L4 at 0.49 an hour, and its RTX 4090 at 0.34.
    page = compare({"price": "5000", "watts": "300"}, [{"part": "nvidia-l4", "count": 2}])
    best_rental = page.context["best_rental"]
    assert (best_rental.match.offer.id, best_rental.hourly) == ("runpod-rtx-4090", Decimal("0.68"))


def test_a_rate_may_carry_the_catalogs_sign(compare):
    page = compare(ROUND | ONLY_RUNPOD | {"price": "$5,000", "rate-runpod-rtx-4090": "$1.10"})
    assert page.context["best_rental"].a_month == Decimal("401.50")


def test_dollars_are_not_taken_for_euros(compare):
    CatalogSettings.objects.update(currency="EUR", usd_rate=Decimal("0.5"))
    amounts = ("price", "tariff", "upkeep", "rate-runpod-rtx-4090")
    page = compare(ROUND | dict.fromkeys(amounts, "$1.10"))
    assert page.context["form"].errors == {name: ["“$1.10” is not in EUR."] for name in amounts}
