from decimal import Decimal

import pytest
from django.test import Client
from django.urls import reverse

from catalog.models import Part
from catalog.services import editing as catalog
from planner.builds.examples import examples
from planner.builds.models import SavedBuild
from planner.quotes import services
from planner.quotes.models import QuoteRequest
from tests.api.conftest import Api
from tests.clock import TODAY
from tests.products.support import ASKING, WARRANTIES, BuyersPage, a_product
from tests.quotes.support import words_of

pytestmark = pytest.mark.usefixtures("starter")
LARGE_CARD, MORE_MEMORY = "nvidia-rtx-pro-5000-blackwell-48gb", "samsung-ddr5-6400-64-rdimm"


def price_of(slug):
    return Part.objects.get(slug=slug).price


def test_a_plain_choice_costs_the_difference(client):
    page = BuyersPage(client, a_product(("samsung-9100-pro-8tb", 2), counts=(2,)))
    drives, fewer = page.radio("2x-samsung-9100-pro-8tb"), page.radio("2")
    assert drives.price_change == 2 * price_of("samsung-9100-pro-8tb") - price_of(
        "samsung-990-pro-4tb"
    )
    assert fewer.price_change == -2 * price_of("nvidia-rtx-pro-4500-blackwell")
    assert "Comes with" not in drives.text + fewer.text


def test_larger_cards_bring_their_memory_supply_and_outlet(client):
    """Four 300 W cards of 48 GB outgrow 128 GB, a 1,600 W supply and 80% of 120 V × 20 A."""
    page = BuyersPage(client, a_product(LARGE_CARD, (MORE_MEMORY, 8), (MORE_MEMORY, 2)))
    for wanted in ("512 GB of memory", "as the supply", "Needs one 208 V 20 A outlet."):
        assert wanted in page.radio(LARGE_CARD).text
    after = page.choose(LARGE_CARD)
    assert "Outlet 1 × 208 V 20 A" in after.text
    assert f"memory=8x-{MORE_MEMORY}" in after.response["HX-Replace-Url"]
    too_little = after.radio(f"2x-{MORE_MEMORY}")
    assert (too_little.state, "128 GB of RAM for 192 GB" in too_little.text) == ("disabled", True)


def test_thick_cards_come_in_the_number_that_fits(client):
    thick = "asus-rog-strix-rtx-4090-oc"
    page = BuyersPage(client, a_product(thick, counts=(1,)))
    assert "Limited to 1 card." in page.radio(thick).text
    assert page.choose(thick).radio("4").state == "disabled"


def swapped(example, *lines, leaving_out):
    """An example's parts with these lines, for those whose ids hold one of those words."""
    own = next(each.document["parts"] for each in examples() if each.slug == example)
    return [*lines, *(n for n in own if not any(word in n["part"] for word in leaving_out))]


def test_air_cooled_cards_are_not_sold_with_the_water_loop(client):
    example = next(each.slug for each in examples() if "liquid" in each.document["name"])
    card = "nvidia-rtx-4090-fe"
    page = BuyersPage(client, a_product(card, example=example, counts=(2,)), {"cards": "2"})
    assert "Leaves out a water loop and 2 radiators." in page.radio(card).text
    loop = price_of("ek-quantum-kinetic-d5-loop-kit") + 2 * price_of("ek-coolstream-xe-480")
    assert page.radio(card).price_change == -loop


def test_bridges_follow_the_pairs_of_cards_that_take_them(client):
    bridged = {"part": "nvidia-rtx-a5000", "count": 2}, {"part": "nvidia-nvlink-ampere-2-slot"}
    parts = swapped("four-card-lab", *bridged, leaving_out=["nvidia"])
    cards = "nvidia-rtx-a6000", "nvidia-rtx-a4000"
    product = a_product(*cards, parts=parts, counts=(1, 4), site={"volts": 230, "amps": 16})
    page = BuyersPage(client, product)
    assert page.radio("1").price_change == -price_of("nvidia-rtx-a5000") - 200
    assert "Leaves out an NVLink bridge." in page.radio("nvidia-rtx-a4000").text
    assert "1 × NVIDIA NVLink bridge" in page.choose("nvidia-rtx-a6000").text
    assert "2 × NVIDIA NVLink bridge" in page.choose("4").text


def test_parts_that_stay_beside_the_choices_are_named(client):
    cards = [{"part": "nvidia-rtx-pro-4500-blackwell", "count": 2, "power_limit": 190}]
    cards.append({"part": "nvidia-rtx-a4000"})
    parts = swapped("four-card-lab", *cards, leaving_out=["nvidia"])
    page = BuyersPage(client, a_product(parts=parts, counts=(1,)))
    assert "Every machine also has NVIDIA RTX A4000." in page.text
    assert "1 card 48 GB of GPU memory" in page.radio("1").text
    assert "Power cap 190 W for NVIDIA RTX PRO 4500" in page.text
    assert "4500 Blackwell and 1 × NVIDIA RTX A4000" in client.get("/products/").text


def test_another_quantity_of_a_renamed_part_has_the_builds_own_price(client):
    own = {"part": MORE_MEMORY, "count": 4, "override": {"name": "House RAM", "price": "100"}}
    parts = swapped("four-card-lab", own, leaving_out=["kingston"])
    product = a_product((MORE_MEMORY, 8), ("samsung-990-pro-4tb", 2), parts=parts, counts=(2,))
    page = BuyersPage(client, product, {"cards": "2"})
    more = page.radio(f"8x-{MORE_MEMORY}")
    assert (more.text, more.price_change) == ("512 GB 8 × House RAM +$400.00", 400)


def test_memory_that_is_brought_along_suits_the_processors(client):
    """Five modules would be enough for four 94 GB cards, but two CPUs cannot share them."""
    example = next(each.slug for each in examples() if "L40S" in each.document["name"])
    module, card = "samsung-ddr5-5600-96-rdimm", "nvidia-h100-nvl"
    parts = swapped(example, {"part": module, "count": 2}, leaving_out=["rdimm"])
    product = a_product(card, (module, 5), (module, 8), example=example, parts=parts)
    assert "Comes with 768 GB of memory." in BuyersPage(client, product).radio(card).text


def test_a_waiver_of_the_standard_build_covers_no_greater_shortfall(client):
    """96 GB is 32 short of four 32 GB cards, and 96 short of four of 48 GB."""
    lab = a_product().document["parts"]
    parts = [n for n in lab if "kingston" not in n["part"]]
    parts.append({"part": "samsung-ddr5-5600-96-rdimm"})
    waivers = {"ram-covers-vram": {"reason": "Inference only"}}
    page = BuyersPage(client, a_product(LARGE_CARD, parts=parts, waivers=waivers))
    assert (page.radio(LARGE_CARD).state, "Inference only" in page.text) == ("disabled", True)


def test_the_speed_follows_the_cards_and_the_model(client):
    product = a_product(counts=(1,))
    big = {"model": "llama-3.3-70b"}
    assert "tokens/s" in BuyersPage(client, product, big).text
    alone = BuyersPage(client, product, big | {"cards": "1"})
    assert ("cannot hold it" in alone.text, "Validated" in alone.text) == (True, True)


def test_a_request_becomes_a_quote_at_the_price_shown(client, sales):
    page = BuyersPage(client, a_product(counts=(2,), warranty=WARRANTIES))
    page = page.choose("2").choose("three-years")
    for _ in range(2):
        client.post(page.request_address, ASKING | {"units": 3})
    quote = services.quote_request(
        request_id=QuoteRequest.objects.get().pk, user=sales, today=TODAY
    )
    [option] = services.document_of(quote, today=TODAY).options
    assert option.totals.net == 3 * page.price
    assert option.all_rows[-1].description == "Warranty: Three years"


def test_the_builder_opens_on_the_same_hardware(client):
    product = a_product(counts=(2,), warranty=WARRANTIES)
    page = client.post(reverse("products:build", args=[product.slug]) + "?cards=2", follow=True)
    assert SavedBuild.objects.get().document["parts"][0]["count"] == 2
    assert "its total leaves out: One year" in words_of(page)


def test_a_choice_that_has_gone_is_never_swapped_in_silence(client):
    product = a_product("nvidia-rtx-pro-4000-blackwell")
    address = BuyersPage(client, product).choose("nvidia-rtx-pro-4000-blackwell").request_address
    catalog.retire(slugs=["nvidia-rtx-pro-4000-blackwell"], successor=None)
    page = words_of(client.post(address, ASKING, follow=True))
    assert "Graphics card: that choice is not offered" in page
    assert not QuoteRequest.objects.exists()


def test_a_broken_product_is_not_offered_and_editors_are_told(client, editor):
    product = a_product(name="Lab 4")
    assert "Lab 4" in client.get("/").text
    catalog.retire(slugs=["noctua-nh-u14s-tr5-sp6"], successor=None)
    assert "Lab 4" not in client.get("/").text + client.get("/products/").text
    assert client.get(product.get_absolute_url()).status_code == 404
    assert client.post(f"{product.get_absolute_url()}request/", ASKING).status_code == 404
    assert Api()("GET", "/products").json() == {"items": []}
    (staff := Client()).force_login(editor)
    assert "Lab 4 is broken, and is not offered. Noctua" in words_of(staff.get("/admin/"))


def test_the_api_gives_what_the_page_does(client):
    product = a_product(LARGE_CARD, (MORE_MEMORY, 8), warranty=WARRANTIES)
    found = Api()("GET", f"/products/{product.slug}?gpu={LARGE_CARD}").json()
    page = BuyersPage(client, product).choose(LARGE_CARD)
    assert (Decimal(found["price"]), found["choices"]) == (page.price, page.chosen)
    assert Api()("POST", "/check?fixes=false", found["build"]).json()["verdict"] == "valid"
    assert Api()("GET", f"/products/{product.slug}?gpu=other").status_code == 400
