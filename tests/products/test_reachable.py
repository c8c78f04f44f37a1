"""Whatever a buyer can click leads to a valid machine, at the price that was shown beside it."""

import itertools
import random
import re
from collections import Counter

import pytest

from catalog.models import Part
from planner.builds.checking import check_document
from planner.builds.examples import examples
from planner.engine.check import check
from planner.engine.configuring.configurator import Configurator
from planner.engine.configuring.menu import Selection
from planner.products.offering import offering_of
from planner.quotes.models import QuoteRequest
from tests.products.support import ASKING, WARRANTIES, BuyersPage, a_product

CLICKS = 7


def random_parts(dice, example):
    """Mostly parts of some example, which may well fit, and a few from anywhere in the catalog."""
    used = {line["part"] for each in examples() for line in each.document["parts"]}
    for kind, counts in (("gpu", [1]), ("cpu", [1]), ("memory", [1, 2, 8]), ("storage", [1, 2, 6])):
        priced = Part.objects.filter(kind=kind, state="active").exclude(price=None)
        slugs = list(priced.order_by("slug").values_list("slug", flat=True))
        for slug in dice.sample(sorted(used.intersection(slugs)), 2) + dice.sample(slugs, 2):
            yield slug, dice.choice(counts)


@pytest.mark.parametrize("example", [each.slug for each in examples()])
def test_every_click_gives_a_valid_machine_at_the_price_shown(starter, client, example):
    dice, prices = random.Random(example), dict(Part.objects.values_list("slug", "price"))
    parts = random_parts(dice, example)
    product = a_product(*parts, example=example, counts=(1, 2, 3, 6), warranty=WARRANTIES)
    page, states = BuyersPage(client, product), Counter()
    for click in range(CLICKS):
        states.update(radio.state for radio in page.radios)
        open_to_it = [radio for radio in page.radios if not radio.state]
        radio = dice.choice([r for r in open_to_it if "Comes with" in r.text] * 3 + open_to_it)
        before, page = page, page.choose(radio.key)
        assert page.chosen[radio.group] == radio.key
        assert page.price == before.price + radio.price_change
        others = {group for group, key in page.chosen.items() if key != before.chosen[group]}
        assert others == {radio.group} or re.search("Comes with|Limited to", radio.text)

        client.post(page.request_address, ASKING | {"message": str(click)})
        asked = QuoteRequest.objects.get(message=str(click))
        assert check_document(asked.document, growth=False, bases=False).verdict == "valid"
        pieces = [
            prices[line[key]] * line["count"]
            for line in asked.document["parts"]
            for key in ("part", "riser")
            if key in line
        ]
        assert page.price == sum(pieces) + (900 if page.chosen["warranty"] == "three-years" else 50)
    assert states["disabled"]


def test_an_address_never_gives_a_machine_that_is_not_valid(starter, client):
    dice = random.Random(1)
    product = a_product(*random_parts(dice, "four-card-lab"), counts=(1, 2, 6))
    radios, refused = BuyersPage(client, product).radios, 0
    for attempt in range(12):
        asked = {radio.group: radio.key for radio in dice.sample(radios, 3)}
        page = BuyersPage(client, product, asked)
        refused += "do not work together" in page.text
        client.post(page.request_address, ASKING | {"message": str(attempt)})
        document = QuoteRequest.objects.get(message=str(attempt)).document
        assert check_document(document, growth=False, bases=False).verdict == "valid"
    assert 0 < refused < 12


def test_no_answer_depends_on_what_was_asked_before(starter):
    """Passes and supplies are remembered between selections, which must change nothing."""
    product = a_product(
        *("nvidia-rtx-pro-6000-blackwell-max-q", "nvidia-rtx-5090-fe", "amd-ryzen-9-9950x"),
        *("amd-threadripper-pro-9995wx", ("samsung-ddr5-6400-64-rdimm", 8)),
        *(
            ("crucial-pro-ddr5-5600-2x64", 2),
            ("samsung-990-pro-1tb", 4),
            ("samsung-990-pro-1tb", 9),
        ),
        counts=(2,),
    )
    one = offering_of(product).configurator
    other, seen = Configurator(one.menu, one._stock), Counter()
    selections = list(map(Selection._make, itertools.product(*one.menu.keys.values())))
    backwards = {selection: other.configure(selection) for selection in reversed(selections)}
    for selection in selections:
        found = one.configure(selection)
        assert found == backwards[selection]
        seen[found.fault is None, check(found.build, growth=False).verdict == "valid"] += 1
    assert set(seen) == {(True, True), (False, False)}
