from decimal import Decimal

import pytest
from django.urls import reverse

from catalog.kinds import KINDS
from catalog.models import Change, Gpu, Part
from catalog.services import editing, state
from catalog.services.currency import change_currency
from planner.builds.services import create_build
from tests.catalog.factories import CpuFactory, GpuFactory, MotherboardFactory, a_record
from tests.markup import compact

PARTS = reverse("admin:catalog_part_changelist")
CURRENCY = reverse("admin:catalog_catalogsettings_changelist")


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_has_a_list_that_searches(signed_in, kind):
    editing.publish(records=[a_record(kind, slug=slug, name=slug) for slug in ("first", "other")])
    page = signed_in.get(reverse(f"admin:catalog_{kind}_changelist"), {"q": "FIR"}).text
    assert "Acme first" in page
    assert "Acme other" not in page


def test_the_overview_links_to_the_weekly_jobs(signed_in):
    page = signed_in.get(reverse("admin:index")).text
    for name in (
        "imports:index",
        "admin:catalog_dashboard",
        "admin:catalog_change_changelist",
        "admin:catalog_gpu_add",
    ):
        assert f'href="{reverse(name)}"' in page


def test_only_an_administrator_is_shown_the_sites_settings(client, editor, administrator):
    lists = ("auth_user", "quotes_company", "builds_shoppolicy", "catalog_catalogsettings")
    for user in (editor, administrator):
        client.force_login(user)
        page = client.get(reverse("admin:index")).text
        shown = {reverse(f"admin:{name}_changelist") in page for name in lists}
        assert shown == {user is administrator}
    assert "Authentication" not in page + client.get(reverse("admin:auth_user_add")).text


def test_the_dashboard_leaves_out_retired_and_opendb_parts(signed_in):
    GpuFactory(name="Ours", tdp_w=None)
    GpuFactory(name="Gone", tdp_w=None, state="retired")
    GpuFactory(name="Bulk", tdp_w=None, origin="opendb")

    def listed(**query):
        page = signed_in.get(reverse("admin:catalog_dashboard"), {"show": "missing", **query})
        return {part.name for part, _kind, _reasons in page.context["rows"]}

    assert listed() == {"Ours"}
    assert listed(opendb=1) == {"Ours", "Bulk"}


def test_the_dashboard_opens_on_the_first_list_that_has_a_part(signed_in):
    GpuFactory(price=None, price_date=None, price_basis=None)
    assert signed_in.get(reverse("admin:catalog_dashboard")).context["heading"] == "No price"


def test_selected_parts_are_retired_with_a_successor_after_a_look(signed_in):
    old, new = [GpuFactory(), GpuFactory()], GpuFactory()
    url = signed_in.post(PARTS, {"action": "retire", "_selected_action": [p.pk for p in old]}).url
    assert reverse("builds:consequences") in signed_in.get(url).text
    assert "same kind" in signed_in.post(url, {"successor": CpuFactory().slug}).text
    assert not Part.objects.filter(state="retired").exists()
    signed_in.post(url, {"successor": new.slug})
    assert Gpu.objects.filter(state="retired", successor=new).count() == 2


def test_publishing_drafts_leaves_retired_parts_retired(signed_in):
    parts = [GpuFactory(state="draft"), GpuFactory(state="retired")]
    signed_in.post(PARTS, {"action": "activate", "_selected_action": [p.pk for p in parts]})
    assert list(Part.objects.order_by("pk").values_list("state", flat=True)) == [
        "active",
        "retired",
    ]


def test_only_an_unused_part_is_deleted_and_never_in_bulk(signed_in):
    used, unused = GpuFactory(), GpuFactory()
    create_build(document={"name": "Trainer", "parts": [{"part": used.slug, "count": 1}]})
    chosen = {"action": "delete_selected", "_selected_action": [used.pk, unused.pk], "post": "yes"}
    signed_in.post(PARTS, chosen)
    assert Part.objects.count() == 2
    for part in (used, unused):
        signed_in.post(reverse("admin:catalog_gpu_delete", args=[part.pk]))
    assert Gpu.objects.get() == used


def test_the_history_shows_a_change_and_reverts_it_once(signed_in):
    gpu = GpuFactory()
    editing.publish(records=[{"slug": gpu.slug, "price": "110.00"}])
    listed = signed_in.get(reverse("admin:catalog_gpu_history", args=[gpu.pk]), follow=True).text
    assert "Selling price: $100.00 → $110.00" in listed
    url = reverse("admin:catalog_change_change", args=[Change.objects.first().pk])
    signed_in.post(url)
    assert "Changed again since" in signed_in.post(url).text
    assert (Part.objects.get().price, Change.objects.count()) == (100, 3)


@pytest.mark.parametrize(
    ("query", "found"),
    [("falcon", {"one"}), ("FX-900", {"one"}), ("acme heron", {"two"}), ("two", {"two"})],
)
def test_the_history_finds_a_part_by_name_or_number_even_once_deleted(signed_in, query, found):
    GpuFactory(slug="one", name="Falcon", mpn="FX-900")
    editing.delete_part(slug=GpuFactory(slug="two", name="Heron").slug)
    editing.publish(records=[{"slug": "one", "price": "110.00"}])
    page = signed_in.get(reverse("admin:catalog_change_changelist"), {"q": query})
    listed = page.context["cl"].result_list
    assert ({change.slug for change in listed}, len(listed)) == (found, 2)


def test_every_sort_of_change_has_a_page(signed_in):
    rule = {"slots_filled": ["PCIE2"], "effects": [{"slot": "PCIE1", "lanes": 8}]}
    board = MotherboardFactory(sharing=[rule])
    editing.save_record(
        record=a_record("motherboard", slug=board.slug, sharing=[rule, rule | {"note": "Second"}])
    )
    change_currency(old="USD", new="EUR", rate=Decimal("0.5"))
    editing.delete_part(slug=board.slug)
    deleted, converted, edited, created = (
        signed_in.get(reverse("admin:catalog_change_change", args=[change.pk])).text
        for change in Change.objects.all()
    )
    assert "This brings the part back." in deleted
    assert "<td>$100.00</td><td>€50.00</td>" in compact(converted)
    assert "Note: Second; Then (Slot: PCIE1; Lanes left: 8)" in edited
    assert "PCIe slots, PCIE7</th><td></td><td>Position: 7" in compact(created)


def test_the_currency_changes_after_a_preview(client, administrator):
    GpuFactory(price="100.00")
    client.force_login(administrator)
    form = {"old": "USD", "new": "eur", "rate": "0,925"}
    preview = client.post(CURRENCY, form)
    assert ("€92.50" in preview.text, state.current().currency) == (True, "USD")
    client.post(CURRENCY, form | {"reviewed": preview.context["review"]["terms"]})
    assert (Part.objects.get().price, state.current().currency) == (Decimal("92.50"), "EUR")


@pytest.mark.parametrize(
    ("new", "rate", "cause"),
    [
        ("XYZ", "1", "not a currency code"),
        ("EUR", "0", "cannot be the exchange rate"),
        ("EUR", "much", "not a number"),
    ],
)
def test_a_bad_currency_or_rate_is_refused(client, administrator, new, rate, cause):
    client.force_login(administrator)
    assert cause in client.post(CURRENCY, {"old": "USD", "new": new, "rate": rate}).text


def test_an_editor_cannot_change_the_currency(signed_in):
    assert signed_in.post(CURRENCY, {"old": "USD", "new": "EUR", "rate": "1"}).status_code == 403
