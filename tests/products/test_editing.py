from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from catalog.services import editing as catalog
from catalog.services.currency import change_currency
from planner.builds.models import ShopPolicy
from planner.products.audit import unusable_choices
from planner.products.models import Product
from tests.products.support import WARRANTIES, a_picture, a_product
from tests.quotes.support import words_of

pytestmark = pytest.mark.usefixtures("starter")


@pytest.fixture
def save(client, editor):
    client.force_login(editor)

    def post(product, **typed):
        sent = {"version": product.version, "name": product.name, "slug": product.slug} | typed
        return client.post(reverse("products:edit", args=[product.pk]), sent, follow=True)

    return post


def test_choices_that_can_never_work_are_shown_before_publishing(save):
    typed = {"part": ["amd-ryzen-9-9950x", "amd-threadripper-pro-9975wx"], "counts": "2, 9"}
    page = save(a_product(published=False), publish="", **typed)
    unusable = page.context["unusable"]
    assert [name for name, _why in unusable.values()] == ["9 cards", "AMD Ryzen 9 9950X"]
    assert not Product.objects.get().published
    save(Product.objects.get(), publish="", seen=list(unusable), **typed)
    assert Product.objects.get().published


def test_a_choice_that_needs_another_is_not_called_unusable():
    """64 GB is too little for the standard four cards, and enough for two."""
    small = ("kingston-fury-renegade-pro-ddr5-5600-4x16", 1)
    assert list(unusable_choices(a_product(small))) == [f"memory.1x-{small[0]}"]
    assert unusable_choices(a_product(small, counts=(2,))) == {}


def test_a_build_that_is_not_valid_cannot_be_published(save):
    product = a_product(published=False, site={"volts": 120, "amps": 10})
    assert "cannot be published" in words_of(save(product, publish=""))
    assert not Product.objects.get().published


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"picture": SimpleUploadedFile("a.png", b"<svg/>")}, "not a PNG, JPEG, GIF or WebP"),
        ({"picture": SimpleUploadedFile("a.png", bytes(10 * 2**20 + 1))}, "at most 10 MB"),
        ({"counts": "2, many"}, "is not a number"),
        ({"os-0-name": "Ubuntu"}, "Give its price"),
        ({"counts-samsung-990-pro-1tb": ""}, "Say how many"),
    ],
)
def test_a_slip_is_named_and_loses_nothing(save, typed, cause):
    rest = {
        "description": "Quiet",
        "part": "samsung-990-pro-1tb",
        "counts-samsung-990-pro-1tb": "2",
    }
    page = save(a_product(), **rest | typed)
    assert cause in words_of(page)
    assert "Quiet" in page.text
    assert [row.part.id for row in page.context["form"].part_rows["storage"] if row.ticked] == [
        "samsung-990-pro-4tb",
        "samsung-990-pro-1tb",
    ]
    assert Product.objects.get().description == ""


def test_a_picture_outlasts_a_slip_elsewhere_and_is_served(save):
    product = a_product()
    refused = save(product, picture=a_picture(size=(2400, 900)), name="")
    save(
        product, **{"picture-kept": refused.context["form"].fields["picture"].widget.kept["ticket"]}
    )
    address = reverse("products:picture", args=[product.slug, Product.objects.get().picture_digest])
    assert address in Client().get("/products/").text
    assert Client().get(address).content[8:12] == b"WEBP"


def test_two_editors_never_overwrite_each_other_unasked(save):
    product = a_product()
    for _double_click in range(2):
        assert "Someone else" not in save(product, description="Theirs").text
    page = save(product, description="Mine")
    assert ("Someone else has changed" in page.text, "Mine" in page.text) == (True, True)
    assert Product.objects.get().description == "Theirs"
    save(product, description="Mine", version=page.context["form"]["version"].value())
    assert Product.objects.get().description == "Mine"


def test_a_search_of_the_catalog_saves_first(save):
    page = save(a_product(), description="Kept", find="gpu", **{"find-gpu": "L40S"})
    assert [row.part.id for row in page.context["form"].part_rows["gpu"]][1] == "nvidia-l40s"
    assert Product.objects.get().description == "Kept"


@pytest.mark.parametrize(
    ("example", "listed", "left_out"),
    [
        ("four-card-lab", "amd-threadripper-pro-7975wx", "amd-threadripper-7970x"),
        ("four-l40s", "nvidia-l4", "nvidia-rtx-5090-fe"),
    ],
)
def test_the_catalogs_lists_keep_to_what_the_machine_takes(save, example, listed, left_out):
    page = save(a_product(example=example)).text
    assert (f'value="{listed}"' in page, left_out in page) == (True, False)


def test_enter_searches_only_for_new_words(save):
    typed = {"enter": "", "find-gpu": "L40S", "found-gpu": "L40S"}
    assert "Saved." in save(a_product(), **typed).text
    page = save(Product.objects.get(), **typed, **{"find-cpu": "nothing like it"})
    assert page.redirect_chain[-1][0].endswith("?find-cpu=nothing+like+it#cpu")
    assert "No other part was found" in page.text


def test_a_replaced_builds_parts_do_not_stay_as_choices(save):
    save(a_product(), build="example:two-card-desktop", **{"counts-samsung-990-pro-4tb": "1"})
    assert Product.objects.get().choices.parts == ()


@pytest.mark.parametrize(("amps", "outlet"), [(16, "230 V 16 A"), (4, "120 V 20 A")])
def test_an_example_moves_to_the_shops_outlet_if_it_runs_there(client, editor, amps, outlet):
    ShopPolicy.objects.create(volts=230, amps=amps)
    client.force_login(editor)
    page = client.post(reverse("products:new"), {"build": "example:four-card-lab"}, follow=True)
    assert f"on one {outlet} outlet" in words_of(page)


def test_a_product_keeps_its_parts_and_follows_the_currency():
    a_product("nvidia-t4", warranty=WARRANTIES)
    with pytest.raises(ValidationError, match="in use"):
        catalog.delete_part(slug="nvidia-t4")
    change_currency(old="USD", new="EUR", rate=Decimal("0.5"))
    assert [each.price for each in Product.objects.get().choices.warranty] == [25, 450]
