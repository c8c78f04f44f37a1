from datetime import date

import pytest

from catalog.admin import dashboard_lists
from catalog.models import Part
from tests.catalog.factories import CaseFactory, GpuFactory, MotherboardFactory

pytestmark = pytest.mark.django_db


def test_stale_prices_come_oldest_first():
    for slug, day in (("fresh", "2026-12-01"), ("old", "2026-11-30"), ("undated", None)):
        GpuFactory(slug=slug, price_date=day)
    GpuFactory(price=None, price_date=None)
    found = dashboard_lists.stale_prices(Part.objects.all(), date(2027, 3, 1))
    assert list(found.items()) == [("undated", ["No date"]), ("old", ["91 days old"])]


def test_missing_facts_leave_out_those_that_do_not_apply():
    GpuFactory(slug="card", length_mm=None)
    GpuFactory(form="sxm5", length_mm=None, slot_width=None)
    CaseFactory(slug="tower", riser_mounts=None)
    CaseFactory(style="open_frame", max_gpu_length_mm=None)
    MotherboardFactory(slug="board", slots=[{"name": name, "lanes": 16} for name in "AB"])
    assert dashboard_lists.missing_facts(Part.objects.all()) == {
        "card": ["Length"],
        "board": ["PCIe slots: position"],
        "tower": ["Riser mounts"],
    }


def test_unverified_facts_go_by_their_labels():
    GpuFactory(slug="recalled", unconfirmed=["tdp_w"])
    GpuFactory()
    assert dashboard_lists.unverified_facts(Part.objects.all()) == {"recalled": ["TDP"]}
