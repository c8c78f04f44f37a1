import re
from html import escape

import pytest

from catalog.kinds import KINDS
from catalog.models import Part
from tests.catalog.factories import GpuFactory
from tests.markup import compact

pytestmark = pytest.mark.django_db


@pytest.fixture
def cards():
    GpuFactory(slug="small", name="Small", vram_gb=16, tdp_w=140, price=410, cooling="blower")
    GpuFactory(slug="large", name="Large", vram_gb=48, tdp_w=300, price=1210, cooling="passive")
    GpuFactory(slug="vague", name="Vague", vram_gb=None, tdp_w=None, price=None, cooling=None)
    GpuFactory(slug="hidden", name="Hidden", state="draft")


def listed(client, query, path="/catalog/gpu/"):
    return re.findall(r'href="/catalog/parts/([\w-]+)/"', client.get(f"{path}?{query}").text)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("q=SMALL", ["small"]),
        ("min_vram_gb=48", ["large"]),
        ("max_tdp_w=0.2+kW", ["small"]),
        ("cooling=passive", ["large"]),
        ("max_price=410", ["small"]),
        ("sort=vram_gb", ["small", "large", "vague"]),
        ("sort=-vram_gb", ["large", "small", "vague"]),
        # 25.21 against 25.63 a GB, which whole-number division would call equal.
        ("sort=-price_per_gb", ["small", "large", "vague"]),
    ],
)
def test_filters_and_sorting(client, cards, query, expected):
    assert listed(client, query) == expected


def test_a_bad_filter_is_named_and_left_out(client, cards):
    page = client.get("/catalog/gpu/?max_tdp_w=450+kg").text
    assert "TDP, at most: “kg” is not a unit" in page
    assert "3 parts" in page


def test_a_draft_is_for_editors_alone(client, cards, editor):
    assert listed(client, "q=hidden", "/catalog/") == []
    assert listed(client, "part=hidden&part=small", "/catalog/gpu/compare/") == ["small"]
    assert client.get("/catalog/parts/hidden/").status_code == 404
    client.force_login(editor)
    assert client.get("/catalog/parts/hidden/").status_code == 200


def test_a_comparison_marks_what_differs(client, cards):
    page = compact(client.get("/catalog/gpu/compare/?part=small&part=large").text)
    assert '<tr class="differs"><th scope="row"><span>VRAM</span></th>' in page
    assert '<tr><th scope="row"><span>Form</span></th>' in page
    assert "$25.21" in page


def test_a_part_shows_inches_and_what_is_unconfirmed_or_missing(client):
    GpuFactory(slug="card", length_mm=304.8, tdp_w=None, unconfirmed=["length_mm"])
    page = compact(client.get("/catalog/parts/card/").text)
    assert '304.8\xa0mm (12\xa0in) <span class="remark">unconfirmed' in page
    assert re.search(r"TDP</dt><dd><span[^>]*>not on file", page)


def test_numbers_follow_the_readers_locale(client, cards):
    assert "1.210,00\xa0$" in client.get("/catalog/gpu/", headers={"Accept-Language": "de"}).text


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_lists_shows_and_compares(client, starter, kind):
    first, second = Part.objects.filter(kind=kind).order_by("slug")[:2]
    assert first.slug in listed(client, f"q={first.slug}", f"/catalog/{kind}/")
    assert f"<code>{first.slug}</code>" in client.get(f"/catalog/parts/{first.slug}/").text
    both = f"part={second.slug}&part={first.slug}"
    assert listed(client, both, f"/catalog/{kind}/compare/") == [second.slug, first.slug]


def test_ticks_outlast_a_search_and_a_comparison_leads_back_to_it(client, cards):
    query = "q=small&part=large&part=small&part=hidden"
    page = compact(client.get(f"/catalog/gpu/?{query}").text)
    assert re.findall(r'name="part" value="(\w+)" checked', page) == ["large", "small"]
    assert "data-fold-when-narrow" in page
    assert "data-fold-when-narrow" not in client.get("/catalog/gpu/?min_vram_gb=8").text
    assert '<a href="?part=large&amp;part=small">Clear' in page
    comparison = client.get(f"/catalog/gpu/compare/?{query}").text
    assert f'href="/catalog/gpu/?{escape(query)}"' in comparison


@pytest.mark.parametrize(("language", "typed"), [("en", "10,000"), ("de", "10.000")])
def test_a_filter_takes_the_readers_thousands_mark(client, language, typed):
    GpuFactory(slug="enough", cuda_cores=10_000)
    GpuFactory(slug="one-short", cuda_cores=9_999)
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    assert listed(client, f"min_cuda_cores={typed}") == ["enough"]


@pytest.mark.parametrize(("cookies", "offered"), [({}, "mm"), ({"inches": "1"}, "in")])
def test_the_length_filter_is_in_the_readers_unit_unless_the_address_has_one(
    client, cookies, offered
):
    GpuFactory(slug="foot", length_mm=304.8)
    GpuFactory(slug="longer", length_mm=305)
    client.cookies.load(cookies)
    page = client.get("/catalog/gpu/").text
    assert f'name="max_length_{offered}" placeholder="{offered}"' in page
    assert listed(client, "max_length_in=12") == listed(client, "max_length_mm=304.8") == ["foot"]
