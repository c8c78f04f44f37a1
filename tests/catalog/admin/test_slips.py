"""Slips that the editor catches before they reach the catalog."""

import pytest
from django.urls import reverse

from catalog.models import Gpu, Part
from catalog.services import editing
from tests.catalog.factories import GpuFactory
from tests.clock import day


@pytest.mark.parametrize(
    ("state", "cause"), [("draft", "Acme Heir is a draft"), ("retired", "Acme Heir is retired")]
)
def test_a_successor_must_be_on_sale(signed_in, tab, state, cause):
    old, heir = GpuFactory(), GpuFactory(name="Heir", state=state)
    retire = reverse("admin:catalog_retire", query={"part": old.slug})
    assert cause in signed_in.post(retire, {"successor": heir.slug}).text
    assert cause in tab(old).send(successor=heir.slug).text
    assert Part.objects.values_list("state", "successor").get(pk=old.pk) == ("active", None)


def test_a_part_whose_successor_was_retired_later_can_still_be_edited(tab):
    heir = GpuFactory()
    old = GpuFactory(state="retired", successor=heir)
    editing.retire(slugs=[heir.slug])
    tab(old).send(tdp_w="350")
    assert Gpu.objects.get(pk=old.pk).tdp_w == 350


@pytest.mark.parametrize(
    ("typed", "warning"),
    [
        pytest.param({"maker": "ACME Inc.", "mpn": "ab-1"}, "same maker and part number", id="mpn"),
        pytest.param({"barcode": "0036000291452"}, "same barcode", id="upc-as-ean"),
    ],
)
def test_a_second_part_with_the_same_code_is_saved_only_after_a_warning(tab, typed, warning):
    GpuFactory(name="First", mpn="AB-1", barcode="036000291452")
    page = tab("gpu").send({"name": "Second"} | typed)
    assert warning in page.text
    assert ("Acme First" in page.text, Part.objects.count()) == (True, 1)
    page.send(reviewed=page.response.context["review"]["digest"])
    page.send(tdp_w="350")
    assert Gpu.objects.get(name="Second").tdp_w == 350


def test_another_makers_part_may_have_the_same_number(tab):
    GpuFactory(mpn="AB-1")
    tab("gpu").send(name="Second", maker="Other", mpn="AB-1")
    assert Part.objects.count() == 2


@pytest.mark.parametrize(("days", "saved"), [(1, True), (2, False)], ids=["tomorrow", "later"])
def test_a_price_cannot_be_dated_in_the_future(tab, days, saved):
    page = tab(GpuFactory()).send(price="120", price_date=str(day(days)))
    assert ("is in the future" in page.text) is not saved
    assert Gpu.objects.get().price == (120 if saved else 100)
