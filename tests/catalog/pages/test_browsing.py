import re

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
    assert '<tr class="differs"><th scope="row">VRAM</th>' in page
    assert '<tr><th scope="row">Form</th>' in page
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
