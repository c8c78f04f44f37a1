from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from catalog import signals
from catalog.imports.models import Offer, Supplier
from catalog.models import Change, Gpu, Part, SharingEffect, Slot
from catalog.records.loading import record_of
from catalog.records.prices import DatedPrice, is_stale, restamped
from catalog.services import editing, history, state
from catalog.services.batch_write import BatchWrite, StalePart
from catalog.services.currency import change_currency
from planner.builds.services import create_build
from tests.catalog.factories import PRICE_DATE, CpuFactory, GpuFactory, MotherboardFactory, a_record
from tests.clock import TODAY, day

pytestmark = pytest.mark.django_db


def edit(slug, batch="", **fields):
    editing.publish(records=[{"slug": slug, **fields}], batch=batch)
    return Change.objects.first()


def use(slug):
    create_build(document={"name": "Trainer", "parts": [{"part": slug, "count": 1}]})


def test_a_write_leaves_its_change_and_renews_the_token(editor):
    gpu = GpuFactory()
    token = state.current().token
    saved = editing.save_record(
        record=record_of(gpu) | {"tdp_w": "0.35 kW"}, user=editor, batch="b"
    )
    change = Change.objects.first()
    assert (change.before, change.after) == ({"tdp_w": 300}, {"tdp_w": 350})
    assert (change.action, change.who, change.batch) == ("edited", "editor", "b")
    assert (saved.version, saved.stamp != gpu.stamp, state.current().token != token) == (
        2,
        True,
        True,
    )


def test_an_unchanged_part_is_not_written():
    gpu = GpuFactory()
    token = state.current().token
    assert editing.publish(records=[record_of(gpu)]).unchanged == [gpu.slug]
    assert (Change.objects.count(), state.current().token) == (1, token)


@pytest.mark.parametrize("version", [0, 1])
def test_a_stale_version_is_refused(version):
    gpu = GpuFactory()
    edit(gpu.slug, tdp_w=250)
    with pytest.raises(StalePart):
        editing.save_record(record=record_of(gpu) | {"tdp_w": 400}, version=version)
    assert Gpu.objects.get().tdp_w == 250


def test_an_edit_between_preparing_and_committing_survives():
    gpu = GpuFactory()
    prices = editing.price_records({gpu.slug: DatedPrice(Decimal(110), TODAY, "supplier")})
    publication = BatchWrite(records=prices)
    edit(gpu.slug, name="Renamed")
    publication.commit()
    assert Part.objects.values_list("name", "price", "version").get() == ("Renamed", 110, 3)


def test_a_publication_is_all_or_nothing():
    good, bad = a_record("gpu", slug="good"), a_record("gpu", slug="bad", successor="nobody")
    with pytest.raises(ValidationError, match="bad: Its successor “nobody”"):
        editing.publish(records=[good, bad])
    assert not Part.objects.exists()
    assert not Change.objects.exists()


def test_the_cost_in_queries_does_not_grow_with_the_parts(django_assert_max_num_queries):
    boards = [a_record("motherboard", slug=f"board-{number}") for number in range(60)]
    state.current()
    with django_assert_max_num_queries(25):
        assert len(editing.publish(records=boards).created) == 60


def test_an_id_keeps_its_kind():
    with pytest.raises(ValidationError, match="another kind"):
        editing.save_record(record=a_record("cpu", slug=GpuFactory().slug))


def test_new_rows_replace_the_old_ones():
    rule = {"slots_filled": ["PCIE2"], "effects": [{"slot": "PCIE1", "lanes": 8}]}
    board = MotherboardFactory(sharing=[rule, rule])
    editing.save_record(record=record_of(board) | {"sharing": [rule | {"note": "Only one"}]})
    assert [rule["note"] for rule in record_of(board)["sharing"]] == ["Only one"]
    assert (SharingEffect.objects.count(), board.slots.count()) == (1, 7)


@pytest.mark.parametrize("amount", ["0", "0.004", "-1", "1e12"])
def test_an_impossible_price_is_refused(amount):
    with pytest.raises(ValidationError, match="cannot be a selling price"):
        editing.price_records({GpuFactory().slug: DatedPrice(Decimal(amount), TODAY, "supplier")})


def test_a_successor_is_of_the_same_kind_and_never_leads_back():
    old, new = GpuFactory(), GpuFactory()
    with pytest.raises(ValidationError, match="same kind"):
        editing.retire(slugs=[old.slug], successor=CpuFactory().slug)
    editing.retire(slugs=[old.slug], successor=new.slug)
    with pytest.raises(ValidationError, match="circle"):
        editing.publish(records=[{"slug": new.slug, "successor": old.slug}])
    assert list(Gpu.objects.order_by("pk").values_list("state", "successor")) == [
        ("retired", new.slug),
        ("active", None),
    ]


def test_a_part_in_a_build_or_named_as_successor_is_never_deleted():
    built, heir = GpuFactory(), GpuFactory()
    use(built.slug)
    GpuFactory(successor=heir)
    for part in (built, heir):
        with pytest.raises(ValidationError, match="in use"):
            editing.delete_part(slug=part.slug)
    assert Gpu.objects.count() == 3


def test_a_deleted_board_comes_back_whole():
    rule = {"slots_filled": ["PCIE2"], "effects": [{"slot": "PCIE1", "lanes": 8}]}
    record = record_of(MotherboardFactory(sharing=[rule]))
    editing.delete_part(slug=record["slug"])
    assert (Part.objects.count(), SharingEffect.objects.count()) == (0, 0)
    history.revert(change=Change.objects.first())
    assert record_of(Part.objects.get()) == record


def test_a_deleted_part_takes_only_its_own_offers_and_rows_with_it():
    gone, kept = MotherboardFactory(), MotherboardFactory()
    supplier = Supplier.objects.create(name="Distributor")
    for part in (gone, kept):
        Offer.objects.create(supplier=supplier, part=part, cost=80, seen_on=TODAY)
    editing.delete_part(slug=gone.slug)
    assert (Offer.objects.get().part_id, Slot.objects.count()) == (kept.pk, 7)


def test_a_revert_keeps_later_edits_of_other_fields_and_never_undoes_one():
    gpu = GpuFactory()
    power, first, _second = (
        edit(gpu.slug, tdp_w=350),
        edit(gpu.slug, vram_gb=32),
        edit(gpu.slug, vram_gb=48),
    )
    history.revert(change=power)
    with pytest.raises(ValidationError, match="Changed again since: VRAM"):
        history.revert(change=first)
    assert Gpu.objects.values_list("tdp_w", "vram_gb").get() == (300, 48)
    assert Change.objects.first().action == "reverted"


def test_a_new_currency_converts_prices_once_and_tells_the_other_apps():
    GpuFactory(slug="priced", price="1249.50")
    GpuFactory(slug="unpriced", price=None)
    heard = []

    def listen(old, new, rate, **kwargs):
        heard.append((old, new, rate))

    signals.currency_changed.connect(listen)
    change_currency(old="USD", new="EUR", rate=Decimal("0.9234"))
    with pytest.raises(ValidationError, match="already EUR"):
        change_currency(old="USD", new="EUR", rate=Decimal("0.9234"))
    signals.currency_changed.disconnect(listen)
    assert dict(Part.objects.values_list("slug", "price")) == {
        "priced": Decimal("1153.79"),
        "unpriced": None,
    }
    assert Part.objects.get(slug="priced").price_date == PRICE_DATE
    assert (state.current().currency, heard) == ("EUR", [("USD", "EUR", Decimal("0.9234"))])


def test_a_price_in_a_former_currency_is_never_put_back():
    removal = edit(GpuFactory().slug, price=None)
    change_currency(old="USD", new="JPY", rate=Decimal(150))
    with pytest.raises(ValidationError, match="in USD"):
        history.revert(change=removal)


def test_a_price_prepared_in_a_former_currency_is_never_published():
    prices = editing.price_records({GpuFactory().slug: DatedPrice(Decimal(110), TODAY, "supplier")})
    publication = BatchWrite(records=prices)
    change_currency(old="USD", new="JPY", rate=Decimal(150))
    with pytest.raises(ValidationError, match="currency"):
        publication.commit()
    assert Part.objects.get().price == 15_000


@pytest.mark.parametrize(("dated", "stale"), [(day(-90), False), (day(-91), True), (None, True)])
def test_a_price_is_stale_after_ninety_days(dated, stale):
    assert is_stale(dated, TODAY) is stale


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        pytest.param({"name": "x"}, (str(PRICE_DATE), "estimate", "Guess", True), id="untouched"),
        pytest.param({"price": "90.00"}, (str(TODAY), "typed", "", False), id="retyped"),
        pytest.param(
            {"price": "90.00", "price_basis": "list", "price_date": "2026-01-05"},
            ("2026-01-05", "list", "", False),
            id="described",
        ),
        pytest.param(
            {"price_date": "2026-02-01"}, ("2026-02-01", "estimate", "Guess", False), id="confirmed"
        ),
        pytest.param({"price": None}, (None, None, "", False), id="removed"),
    ],
)
def test_a_new_price_does_not_wear_the_old_ones_labels(typed, expected):
    before = a_record("gpu", price_basis="estimate", price_method="Guess", starter_price=True)
    after = restamped(before, before | typed, TODAY)
    assert (
        tuple(after[key] for key in ("price_date", "price_basis", "price_method", "starter_price"))
        == expected
    )
