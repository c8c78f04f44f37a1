"""What visitors are offered once parts are retired or made drafts."""

import pytest
from django.urls import reverse

from catalog.services import editing as catalog
from planner.builds.choices import build_choices
from tests.builds.tab import CARD, Tab
from tests.catalog.factories import GpuFactory


@pytest.mark.parametrize(
    ("last", "offered"), [("active", ["Third"]), ("retired", []), ("draft", [])]
)
def test_the_successor_offered_is_the_first_one_still_on_sale(db, client, last, offered):
    third = GpuFactory(name="Third")
    second = GpuFactory(name="Second", successor=third)
    first = GpuFactory(state="retired", successor=second)
    catalog.retire(slugs=[second.slug])
    catalog.publish(records=[{"slug": third.slug, "state": last}])
    builder = Tab.opening(document=f"parts: [{first.slug}]").get().text
    for page in (builder, client.get(reverse("catalog:part", args=[first.slug])).text):
        assert [name for name in ("Second", "Third") if f"Acme {name}" in page] == offered


@pytest.mark.parametrize("state", ["retired", "draft"])
def test_an_example_is_offered_only_while_its_parts_are_on_sale(starter, client, sales, state):
    catalog.publish(records=[{"slug": CARD, "state": state}])
    page = client.get("/").text
    assert ('"two-card-desktop"' in page, '"workstation-384"' in page) == (True, False)
    for_quotes = dict(build_choices(sales)[0][1])
    assert "example:two-card-desktop" in for_quotes
    assert "example:workstation-384" not in for_quotes
    answer = client.post(reverse("builds:new"), {"example": "workstation-384"})
    assert answer.url == "/"
