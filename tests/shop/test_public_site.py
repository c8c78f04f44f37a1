"""The shop's name and colour, its switches, embedding, and the first steps."""

import random
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from catalog.imports.models import Offer, Supplier
from catalog.models import Part, PartPhoto
from planner.builds.models import SavedBuild, ShopPolicy
from planner.common.colours import contrast
from planner.quotes.branding import on_paper, palettes
from planner.quotes.models import Company
from planner.shop.models import Storefront
from tests.clock import TODAY
from tests.products.support import a_picture, a_product
from tests.quotes.support import Tab, words_of
from tests.real_site import ROOT

pytestmark = pytest.mark.django_db


@pytest.fixture
def admin(administrator):
    (client := Client()).force_login(administrator)
    return client


def test_the_contrast_ratio_is_wcags():
    assert contrast("#000000", "#ffffff") == 21
    assert round(contrast("#767676", "#ffffff"), 2) == 4.54


def test_any_accent_can_be_read_on_every_background_of_both_schemes():
    css = (ROOT / "planner/static/colours.css").read_text().replace("#fff;", "#ffffff;")
    schemes = [dict(re.findall(r"--([\w-]+): (#\w+)", part)) for part in css.split("@media")]
    dice = random.Random(0)
    for accent in ["#ffffff", "#000000", *(f"#{dice.randrange(2**24):06x}" for _ in range(100))]:
        assert contrast(on_paper(accent), "#ffffff") >= 4.5
        for scheme, palette in zip(schemes, palettes(accent), strict=True):
            behind = [scheme[name] for name in ("bg", "surface", "sunken", "on-accent")]
            for colour in (*behind, palette["--accent-soft"]):
                assert contrast(palette["--accent"], colour) >= 4.5


def test_the_company_goes_on_the_public_pages(admin, client):
    form = Tab(admin, "/admin/quotes/company/1/change/")
    typed = {"name": "<b>Example</b>", "new_logo": a_picture()}
    assert "Give a colour" in form.press(typed=typed | {"accent": "red; }"}).text
    form.press(typed=typed | {"new_logo": a_picture(), "accent": "0F766E"})
    page = client.get("/catalog/").text
    assert (page.count("&lt;b&gt;Example"), "Rigplan" in page) == (2, False)
    style, logo = re.findall(r'"(/brand/.*?)"', page)
    assert "--accent: #0f766e" in client.get(style).text
    assert client.get(logo).content.startswith(b"\x89PNG")


def test_without_the_builder_the_site_opens_on_its_products(starter, client, admin):
    product = a_product()
    Storefront.objects.create(builder=False)
    assert client.get("/").url == "/products/"
    assert "full builder" not in client.get(product.get_absolute_url()).text
    for address in (
        "/builds/new/",
        "/builds/open/",
        "/builds/paste/",
        f"/products/{product.slug}/build/",
    ):
        assert client.post(address).status_code == 404
    assert admin.post("/builds/new/").status_code == 302


def test_the_examples_and_own_or_rent_can_be_switched_off(starter, client):
    build = client.post("/builds/new/", {"example": "four-card-lab"}).url
    assert "Own or rent" in client.get(build).text
    Storefront.objects.create(examples=False, rent=False)
    assert "Two-card desktop" not in client.get("/").text
    assert client.post("/builds/new/", {"example": "four-card-lab"}).status_code == 404
    assert "Own or rent" not in client.get(build).text
    assert client.get(f"/advisor{build}rent/").status_code == 404


def test_only_named_sites_may_embed_and_only_the_product_pages(starter, client, admin):
    def framing(address):
        headers = client.get(address).headers
        policy = re.search("frame-ancestors ([^;]*)", headers["Content-Security-Policy"])[1]
        return policy, headers.get("X-Frame-Options")

    page, form = a_product().get_absolute_url(), Tab(admin, "/admin/shop/storefront/1/change/")
    assert framing(page) == ("'none'", "DENY")
    for wrong in ("*", "*.com", "example.com; script-src *", "javascript:alert"):
        assert "is not a site’s address" in form.press(typed={"embedding_sites": wrong}).text
    form.press(typed={"embedding_sites": "WWW.example.com/shop\r\n\r\nhttp://*.example.org:8080"})
    named = ("https://www.example.com http://*.example.org:8080", None)
    assert (framing(page), framing("/products/")) == (named, named)
    assert framing(f"{page}request/") == framing("/catalog/") == ("'none'", "DENY")


def test_a_parts_photo_and_adding_it_to_a_build(starter, client, admin):
    page, upload = "/catalog/parts/nvidia-l40s/", "/admin/photos/nvidia-l40s/"
    admin.post(upload, {"photo": a_picture()})
    refused = admin.post(upload, {"photo": SimpleUploadedFile("a.jpg", b"%PDF")})
    assert "not a PNG, JPEG, GIF or WebP" in refused.text
    [photo] = re.findall(r'"(\S+\.webp)"', client.get(page).text)
    assert client.get(photo)["Content-Type"] == "image/webp"
    admin.post(upload, {"remove": ""})
    assert not PartPhoto.objects.exists()

    client.post("/builds/new/", {"part": "nvidia-l40s"})
    [button] = re.findall(r'formaction="(.*?/pick/)"', client.get(page).text)
    client.post(button, {"part": "nvidia-l40s", "version": 1})
    assert SavedBuild.objects.get().document["parts"] == [{"part": "nvidia-l40s", "count": 2}]


def test_the_admins_home_lists_what_is_left_to_set_up(starter, admin):
    card, trade = Part.objects.get(slug="nvidia-l40s"), Supplier.objects.create(name="Trade")
    steps = [
        lambda: Company.objects.create(name="Example Systems"),
        lambda: admin.post("/admin/keep-currency/"),
        lambda: ShopPolicy.objects.create(volts=230, amps=16),
        lambda: Offer.objects.create(supplier=trade, part=card, cost=1, seen_on=TODAY),
        a_product,
    ]
    for done, step in enumerate(steps):
        page = words_of(admin.get("/admin/"))
        assert ("Left to set up" in page, page.count(": done")) == (True, done)
        step()
    assert "Left to set up" not in words_of(admin.get("/admin/"))
