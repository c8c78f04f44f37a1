"""What an undo does in particular cases, and what it says that it did."""

import json
from datetime import date
from decimal import Decimal

import pytest

from catalog.imports import jobs
from catalog.imports.models import Offer, Supplier
from catalog.imports.price_chart import price_history
from catalog.imports.undo import LoadReversal
from catalog.models import Change, Gpu, Part
from catalog.services import editing, history
from catalog.services.currency import change_currency
from planner.builds.services import create_build
from tests.catalog.factories import GpuFactory, set_price
from tests.catalog.imports.files import costs, price_of


@pytest.fixture
def apply(parts, load):
    parts("A1", "B2")

    def run(rows, *options, **more):
        return load(f"mpn,cost,stock\n{rows}\n", "--markup", "10", "--apply", **more)["batch"]

    return run


@pytest.fixture
def undo(rigplan):
    return lambda batch: json.loads(rigplan("undo-import", batch, "--json")[1])


def test_undoing_the_older_load_keeps_all_that_the_newer_gave(apply, rigplan):
    older = apply("A1,80,5\nB2,80,5")
    apply("A1,80,7\nB2,90,5")
    status, out, _ = rigplan("undo-import", older)
    assert costs() == {"a1": "80.00", "b2": "90.00"}
    assert (price_of("a1"), price_of("b2"), status) == ("88.00", "99.00", 1)
    assert out.splitlines() == [
        f"{older} (prices.csv) is undone. Parts that this changed: 0.",
        "Changed again since, and left as they are: b2",
        "Left as they are, because another load gives the same: a1",
    ]


def test_two_loads_undone_oldest_first_leave_no_trace(apply, undo):
    for batch in (apply("A1,80,5"), apply("A1,90,5")):
        undo(batch)
    assert (costs(), price_of("a1")) == ({}, "100.00")


def test_an_undo_after_a_currency_change_restores_converted_amounts(apply, undo):
    apply("A1,80,5")
    batch = apply("A1,100,5")
    change_currency(old="USD", new="EUR", rate=Decimal("0.9"))
    assert undo(batch) == {"batch": batch, "left": [], "kept": [], "retired": [], "restored": 1}
    assert (costs(), price_of("a1")) == ({"a1": "72.00"}, "79.20")


def test_a_rule_counts_as_it_was_on_the_day_of_its_load(apply, undo):
    cheap = apply("A1,80,5", supplier="Cheap")
    apply("A1,100,5", supplier="Dear")
    Supplier.objects.update(percent=50)
    undo(cheap)
    assert price_of("a1") == "110.00"


def test_an_edit_that_was_reverted_does_not_keep_the_loads_price(apply, undo):
    batch = apply("A1,80,5")
    set_price("a1", 150)
    history.revert(change=Change.objects.first())
    assert (undo(batch)["left"], price_of("a1")) == ([], "100.00")


def test_what_was_deleted_stays_deleted(apply, undo):
    apply("A1,80,5\nB2,80,5")
    batch = apply("A1,90,5\nB2,90,5")
    Offer.objects.filter(part__slug="a1").delete()
    editing.delete_part(slug="b2")
    GpuFactory(slug="b2", price="70")
    assert undo(batch)["left"] == ["a1", "b2"]
    assert (costs(), price_of("a1"), price_of("b2")) == ({}, "88.00", "70.00")


def test_a_deleted_suppliers_price_can_still_be_taken_back(apply, undo):
    apply("A1,80,5")
    batch = apply("A1,90,5")
    Supplier.objects.all().delete()
    undo(batch)
    assert price_of("a1") == "88.00"


def test_a_load_applied_while_an_undo_is_prepared_is_respected(apply):
    reversal = LoadReversal(job=jobs.job_of_batch(apply("A1,80,5")))
    apply("A1,80,7")
    reversal.commit()
    assert (costs(), price_of("a1")) == ({"a1": "80.00"}, "88.00")


def test_a_part_goes_with_the_last_load_that_has_it(import_parts, undo):
    first = import_parts("kind,slug,name,tdp\ngpu,new,New,300\n", "--apply")["batch"]
    second = import_parts("kind,slug,name,tdp\ngpu,new,New,350\n", "--apply")["batch"]
    assert (undo(first)["kept"], Gpu.objects.get().tdp_w) == (["new"], 350)
    assert (undo(second)["restored"], Part.objects.count()) == (1, 0)


def test_a_part_in_use_is_reported_as_retired(import_parts, undo):
    batch = import_parts("kind,slug,name\ngpu,new,New\n", "--apply")["batch"]
    GpuFactory(successor="new")
    report = undo(batch)
    assert (report["restored"], report["retired"]) == (0, ["new"])


def test_an_old_fact_that_no_longer_fits_is_left_and_named(import_parts, undo):
    GpuFactory(slug="card", tdp_w=300, min_power_limit_w=100)
    batch = import_parts("slug,tdp\ncard,450\n", "--apply")["batch"]
    editing.publish(records=[{"slug": "card", "min_power_limit_w": 400}])
    assert (undo(batch)["left"], Gpu.objects.get().tdp_w) == (["card"], 450)


def test_the_chart_forgets_an_undone_price(db, import_parts, undo):
    part = GpuFactory(slug="card", price="100", price_date=date(2026, 11, 1))
    batch = import_parts("slug,price,price_date\ncard,900,2026-12-01\n", "--apply")["batch"]
    set_price("card", 120)
    undo(batch)
    part.refresh_from_db()
    assert [price for _day, price in price_history(part, "USD")] == [100, 120]


def test_the_page_says_when_an_undo_changed_nothing(parts, site, supplier):
    parts("A1")
    site.upload("mpn,price\nA1,90.00\n")
    site.apply()
    first = site.job
    site.upload("mpn,price\nA1,90.00\n")
    site.apply()
    site.job = first
    page = site.post("undo")
    assert ("changed no part" in page, "taken back" in page) == (True, False)


def test_a_price_typed_between_a_preview_and_its_load_outlasts_an_undo(apply, site, undo):
    first = apply("A1,80,5")
    site.upload("mpn,price\nA1,80.00\n")
    set_price("a1", 150)
    site.apply()
    undo(first)
    assert price_of("a1") == "150.00"


def test_a_row_does_not_vouch_for_what_was_loaded_after_its_preview(site, import_parts, undo):
    GpuFactory(slug="a", tdp_w=300)
    site.upload("slug,tdp\na,300\n", kind="parts")
    batch = import_parts("slug,tdp\na,350\n", "--apply")["batch"]
    site.apply()
    undo(batch)
    assert Gpu.objects.get().tdp_w == 300


def set_tdp(slug, watts):
    editing.publish(records=[{"slug": slug, "tdp_w": watts}])


def use(slug):
    create_build(document={"name": "Trainer", "parts": [{"part": slug, "count": 1}]})


def test_a_load_is_taken_back_except_where_people_have_worked_since(import_parts, undo):
    GpuFactory(slug="changed")
    GpuFactory(slug="changed-twice")
    made = [f"gpu,{slug},{slug},300" for slug in ("new", "new-edited", "new-used")]
    changed = [f"gpu,{slug},{slug},350" for slug in ("changed", "changed-twice")]
    batch = import_parts("\n".join(["kind,slug,name,tdp", *made, *changed]), "--apply")["batch"]
    set_tdp("changed-twice", 400)
    set_tdp("new-edited", 200)
    use("new-used")
    assert undo(batch)["left"] == ["changed-twice", "new-edited"]
    assert set(Gpu.objects.values_list("slug", "tdp_w", "state")) == {
        ("changed", 300, "active"),
        ("changed-twice", 400, "active"),
        ("new-edited", 200, "active"),
        ("new-used", 300, "retired"),
    }


def test_what_happens_while_an_undo_is_prepared_is_respected(import_parts):
    batch = import_parts("kind,slug,name\ngpu,a,A\ngpu,b,B\ngpu,c,C\n", "--apply")["batch"]
    reversal = LoadReversal(job=jobs.job_of_batch(batch))
    set_tdp("a", 200)
    use("b")
    assert reversal.commit() == ["a"]
    assert set(Gpu.objects.values_list("slug", "state")) == {("a", "active"), ("b", "retired")}
    assert list(Change.objects.filter(action="deleted").values_list("slug", flat=True)) == ["c"]
