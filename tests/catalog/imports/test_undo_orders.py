"""Any order of undos leaves what the remaining loads would have given.

The model below shares no code with the catalog. It plays the events that remain from the start.
"""

import random
from datetime import timedelta
from decimal import ROUND_HALF_UP, Decimal
from importlib import import_module

import pytest

from catalog.imports import jobs
from catalog.imports.models import ImportLogEntry, Offer, PreviewRow, Supplier
from catalog.models import Gpu
from catalog.records.prices import DatedPrice
from catalog.services import editing
from catalog.services.currency import change_currency
from tests.catalog.factories import GpuFactory
from tests.catalog.imports.old_models import old_models
from tests.clock import TODAY

PARTS = ("a", "b", "c")
MARKUPS = {"North": Decimal("1.10"), "South": Decimal("1.25"), "Plain": None}
CURRENCIES = ("USD", "EUR", "GBP")


def cents(amount):
    return Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP)


class Model:
    def __init__(self):
        self.prices = dict.fromkeys(PARTS, (cents(100), TODAY - timedelta(days=5), "typed"))
        self.power, self.offers, self.rate = dict.fromkeys(PARTS, 300), {}, 1

    def prices_file(self, day, supplier, rows):
        for part, cost, stock in rows:
            old = self.offers.get((part, supplier))
            count = {"": old and old[1], "sold out": 0, "yes": None}.get(stock, stock)
            if cost == "CALL":
                if old:
                    self.offers[part, supplier] = (old[0], count, old[2])
                continue
            self.offers[part, supplier] = (cents(cost * self.rate), count, day)
            if MARKUPS[supplier]:
                self.follow_offers(day, part)

    def follow_offers(self, day, part):
        _, cost, name = min(
            (stock == 0, cost, name)
            for (slug, name), (cost, stock, _) in self.offers.items()
            if slug == part and MARKUPS[name]
        )
        price, (old, dated, basis) = cents(cost * MARKUPS[name]), self.prices[part]
        if price != old or basis != "supplier" or (day - dated).days > 30:
            self.prices[part] = (price, day, "supplier")

    def parts_file(self, day, column, rows):
        for part, value in rows:
            if column == "tdp":
                self.power[part] = value
            elif value != self.prices[part][0]:
                self.prices[part] = (value, day, "typed")

    def edit(self, day, part, price, watts):
        self.prices[part], self.power[part] = (price, day, "typed"), watts

    def convert(self, day, rate):
        self.rate *= rate
        for table in (self.prices, self.offers):
            for key, (amount, *rest) in table.items():
                table[key] = (cents(amount * rate), *rest)


class Shop:
    """The same events, through the catalog's services."""

    def __init__(self, write):
        self.write, self.conversions = write, 0
        for slug in PARTS:
            dated = TODAY - timedelta(days=5)
            GpuFactory(slug=slug, mpn=slug, price="100", price_date=dated, price_basis="typed")
        for name, factor in MARKUPS.items():
            rule = {"rule": "markup", "percent": factor * 100 - 100} if factor else {"rule": "keep"}
            Supplier.objects.create(name=name, hold_percent=100, **rule)

    def load(self, day, kind, rows, **more):
        path = self.write("".join(",".join(map(str, row)) + "\n" for row in rows))
        with jobs.run_now(kind=kind, path=path, apply=True, today=day, **more) as job:
            return job

    def prices_file(self, day, supplier, rows):
        supplier = Supplier.objects.get(name=supplier)
        return self.load(day, "prices", [("mpn", "cost", "stock"), *rows], supplier=supplier)

    def parts_file(self, day, column, rows):
        return self.load(day, "parts", [("slug", column), *rows])

    def edit(self, day, part, price, watts):
        [record] = editing.price_records({part: DatedPrice(price, day, "typed")})
        editing.publish(records=[record | {"tdp_w": watts}])

    def convert(self, day, rate):
        old, new = CURRENCIES[self.conversions : self.conversions + 2]
        change_currency(old=old, new=new, rate=rate)
        self.conversions += 1


def random_events(dice, stocks):
    """Few distinct values, so that loads often repeat one another."""
    day, rates = TODAY, [Decimal("0.9"), Decimal("1.17")]
    for number in range(12):
        day += timedelta(days=dice.choice([0, 0, 1, 20, 31]))
        some, roll = dice.sample(PARTS, dice.randint(1, 3)), dice.random()
        if roll < 0.55:
            costs = [80, 80, 90, 100, "CALL"]
            rows = [(part, dice.choice(costs), dice.choice(stocks)) for part in some]
            yield "prices_file", day, dice.choice(["North", *MARKUPS]), rows
        elif roll < 0.78:
            column, values = dice.choice([("tdp", [300, 350, 400]), ("price", [88, 110, 120])])
            yield "parts_file", day, column, [(part, dice.choice(values)) for part in some]
        elif roll < 0.88 or not rates:
            yield "edit", day, some[0], cents(151 + number), 200 + number
        else:
            yield "convert", day, rates.pop()


def assert_as_replayed(events):
    model = Model()
    for name, *details in events.values():
        getattr(model, name)(*details)
    cards = Gpu.objects.values_list("slug", "price", "price_date", "price_basis")
    offers = Offer.objects.values_list("part__slug", "supplier__name", "cost", "stock", "seen_on")
    assert {card[0]: card[1:] for card in cards} == model.prices
    assert {offer[:2]: offer[2:] for offer in offers} == model.offers
    assert dict(Gpu.objects.values_list("slug", "tdp_w")) == model.power


def undo_one(dice, loads, events):
    number = dice.choice(list(loads))
    job, before = loads.pop(number), snapshot()
    jobs.undo(job=job)
    del events[number]
    assert_as_replayed(events)
    after = snapshot()
    assert job.found["restored"] == sum(before[part] != after[part] for part in PARTS)


def snapshot():
    columns = ("supplier", "cost", "stock", "seen_on")
    return {
        card.slug: (card.version, set(Offer.objects.filter(part=card).values_list(*columns)))
        for card in Gpu.objects.all()
    }


@pytest.mark.parametrize("seed", range(16))
def test_undos_among_loads_edits_and_currency_changes(db, write, seed):
    dice, shop, events, loads = random.Random(seed), Shop(write), {}, {}
    for number, event in enumerate(random_events(dice, [5, 7, "", "sold out", "yes"])):
        events[number] = event
        if job := getattr(shop, event[0])(*event[1:]):
            loads[number] = job
        if loads and dice.random() < 0.2:
            undo_one(dice, loads, events)
    while loads:
        undo_one(dice, loads, events)


@pytest.mark.parametrize("seed", range(100, 105))
def test_undos_of_price_loads_from_before_the_import_log(db, write, time_machine, seed):
    dice, shop, loads = random.Random(seed), Shop(write), {}
    wanted = (event for event in random_events(dice, [5, 7, 0]) if event[0] != "parts_file")
    events = dict(enumerate(wanted))
    for number, event in events.items():
        time_machine.shift(60)  # The migration orders the loads by their times.
        if job := getattr(shop, event[0])(*event[1:]):
            loads[number] = job
    for row in PreviewRow.objects.all():
        del row.data["stock"], row.data["sku"]
        row.save()
    ImportLogEntry.objects.all().delete()
    import_module("catalog.imports.migrations.0004_ledger_of_earlier_loads").fill_ledger(
        old_models(), None
    )
    while loads:
        undo_one(dice, loads, events)
