"""A rule that the search has never heard of is satisfied, with no edit outside its own module."""

import sys
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import pytest

from planner.builds.adapter import stock as catalog_stock
from planner.builds.policy import current_policy
from planner.engine import parts as p
from planner.engine import rules
from planner.engine.advice.advise import advise
from planner.engine.advice.values import AdviceRequest
from planner.engine.build import Build, Item, Site, Threshold
from planner.engine.check import check
from planner.engine.findings import Finding, Level
from planner.engine.fixes.offers import fixes_for
from planner.engine.fixes.repair import make_valid
from planner.engine.partial import Pretest, Role
from planner.engine.rules import RULES
from planner.engine.rules.declarations import Facts, Group, Strategy
from planner.engine.rules.registry import rule, thresholds
from planner.engine.rules.shared import POWER
from planner.engine.search.shortlists import MAX_UNPRICED
from planner.engine.search.stock import Stock
from planner.engine.workloads.workload import Workload
from tests.engine import parts as made
from tests.engine.fixes.test_scenarios import THICK, in_a_seven_slot_case

BUILD = made.a_build()
PARTS = [line.part for line in BUILD.items]
REQUEST = AdviceRequest(workload=Workload(vram_gb=24))


@pytest.fixture(autouse=True)
def forget_new_rules():
    before = set(RULES)
    yield
    for rule_id in set(RULES) - before:
        del RULES[rule_id]


def add_rule(is_broken, **declaration):
    @rule("new-rule", title="A new rule", group=Group.PLATFORM, **declaration)
    def new_rule(plan):
        """Only a test has it."""
        if is_broken(plan):
            yield Finding(Level.HARD, "Broken", "The new rule is broken.")


def fixes_of_the_new_rule(build, stock):
    found = fixes_for(check(build), stock)
    return [fix for finding in found if finding.rule == "new-rule" for fix in found[finding]]


def cheapest_advice(stock):
    return advise(REQUEST, stock).options[0].report


class Wish(NamedTuple):
    """A fact that a new rule insists on. The one part that has it costs more, and is no better."""

    kind: type
    fact: str
    value: object
    strategy: Strategy

    def is_broken(self, plan):
        return any(getattr(part, self.fact) != self.value for part in plan.build.units(self.kind))

    @property
    def part(self):
        plain = BUILD.first(self.kind)
        return replace(plain, id="wanted", price=Decimal(150), **{self.fact: self.value})


WISHES = [
    Wish(p.Psu, "efficiency", "titanium", Strategy.OTHER_SUPPLY),
    Wish(p.Psu, "length_mm", 220, Strategy.OTHER_SUPPLY),
    Wish(p.Psu, "inlet", "c14", Strategy.OTHER_SUPPLY),
    Wish(p.Psu, "maker", "Acme", Strategy.OTHER_SUPPLY),
    Wish(p.Memory, "speed_mt_s", 4800, Strategy.OTHER_MEMORY),
    Wish(p.Storage, "pcie_gen", 5, Strategy.OTHER_STORAGE),
    Wish(p.Cooler, "height_mm", 170, Strategy.OTHER_COOLER),
    Wish(p.Cpu, "threads", 32, Strategy.OTHER_CPU),
    Wish(p.Case, "max_gpu_height_mm", 180, Strategy.OTHER_CASE),
    Wish(p.Motherboard, "memory_channels", 4, Strategy.OTHER_BOARD),
    Wish(p.Gpu, "ecc", True, Strategy.OTHER_CARDS),
]


@pytest.fixture(params=WISHES, ids=lambda wish: f"{wish.kind.kind}-{wish.fact}")
def wish(request):
    return request.param


@pytest.fixture(params=["declared", "undeclared"])
def stock(request, wish):
    """The new rule is registered only after a search has used the stock."""
    stock = Stock([*PARTS, wish.part])
    assert wish.part not in [line.part for line in cheapest_advice(stock).bom]
    reads = {"reads": [Facts(wish.kind, wish.fact)]} if request.param == "declared" else {}
    add_rule(wish.is_broken, fixes=[wish.strategy], **reads)
    return stock


def test_make_it_valid_buys_the_part_that_a_new_rule_wants(wish, stock):
    repair = make_valid(BUILD, stock)
    if wish.kind is p.Gpu:
        # It never changes the cards.
        assert (repair.build, repair.obstacles[0].rule) == (None, "new-rule")
    else:
        assert (repair.build.units(wish.kind), repair.price_change) == ((wish.part,), 50)
        assert check(repair.build).verdict == "valid"


def test_a_new_rule_gets_the_fix_that_it_declares(wish, stock):
    (fix,) = fixes_of_the_new_rule(BUILD, stock)
    assert (fix.build.units(wish.kind), fix.price_change) == ((wish.part,), 50)


def test_the_advisor_buys_the_part_that_a_new_rule_wants(wish, stock):
    report = cheapest_advice(stock)
    assert (report.verdict, report.build.units(wish.kind)) == ("valid", (wish.part,))
    assert report.price.amount == 850


@pytest.mark.parametrize("declared", [True, False], ids=["declared", "undeclared"])
def test_a_new_supply_rule_is_satisfied_from_the_starter_catalog(starter, declared):
    stock = catalog_stock()
    build = make_valid(in_a_seven_slot_case(THICK, 1), stock).build
    (fitted,) = build.units(p.Psu)
    wanted = "gold" if fitted.efficiency == "titanium" else "titanium"
    reads = {"reads": [Facts(p.Psu, "efficiency")]} if declared else {}
    wish = Wish(p.Psu, "efficiency", wanted, Strategy.OTHER_SUPPLY)
    add_rule(wish.is_broken, fixes=[wish.strategy], **reads)
    repair, (fix,) = make_valid(build, stock), fixes_of_the_new_rule(build, stock)
    for mended in (repair.build, fix.build, cheapest_advice(stock).build):
        assert check(mended).verdict == "valid"
        assert {psu.efficiency for psu in mended.units(p.Psu)} == {wanted}
    assert repair.proven or not declared


def test_a_rule_on_two_roles_keeps_a_part_that_only_a_later_one_needs():
    def is_broken(plan):
        kit, psu = plan.build.first(p.Memory), plan.build.first(p.Psu)
        return psu.inlet == "c20" and kit.speed_mt_s < 4800

    add_rule(is_broken, reads=[Facts(p.Memory, "speed_mt_s"), Facts(p.Psu, "inlet")])
    fast = made.a_memory(id="fast", speed_mt_s=4800, price=Decimal(150))
    repair = make_valid(BUILD, Stock([*PARTS, fast]))
    assert (repair.build.units(p.Memory), repair.proven) == ((fast,), True)


def test_a_wrong_guess_at_what_an_undeclared_rule_reads_hides_nothing():
    """On its own every supply breaks this rule, but the right memory mends that."""

    def is_broken(plan):
        speeds = [kit.speed_mt_s for kit in plan.build.units(p.Memory)]
        return bool(plan.build.units(p.Psu)) and 4800 not in speeds

    add_rule(is_broken)
    fast = made.a_memory(id="fast", speed_mt_s=4800, price=Decimal(150))
    assert make_valid(BUILD, Stock([*PARTS, fast])).build.units(p.Memory) == (fast,)


@pytest.mark.parametrize("kind", [p.Storage, p.Memory, p.Gpu])
def test_the_advisor_buys_two_where_a_new_rule_wants_two(kind):
    add_rule(lambda plan: len(plan.build.units(kind)) < 2, reads=[Facts(kind)])
    parts = [made.a_memory(modules=4) if part.kind == "memory" else part for part in PARTS]
    report = cheapest_advice(Stock(parts))
    assert (report.verdict, len(report.build.units(kind))) == ("valid", 2)


def test_a_new_rule_on_the_load_gets_the_highest_cap_that_satisfies_it():
    add_rule(lambda plan: plan.power.load_w > 606, reads=POWER, fixes=[Strategy.POWER_CAP])
    # 356 W besides the card.
    (fix,) = fixes_of_the_new_rule(BUILD, Stock(PARTS))
    for mended in (fix.build, make_valid(BUILD, Stock(PARTS)).build):
        assert mended.cards[0].power_limit_w == 250


def test_what_a_new_rule_says_at_one_site_is_not_remembered_for_another():
    def is_broken(plan):
        return plan.build.site is not None and plan.build.first(p.Psu).inlet != "c14"

    add_rule(is_broken, reads=[Facts(p.Psu, "inlet"), Facts(Build, "site")])
    stock = Stock([*PARTS, made.a_psu(id="c14", inlet="c14", price=Decimal(150))])
    assert make_valid(BUILD, stock).price_change == 0
    assert make_valid(replace(BUILD, site=Site(230, 16)), stock).price_change == 50


def test_a_new_pretest_spares_the_rule_the_parts_that_it_rejects():
    seen = set()

    def is_broken(plan):
        seen.update(psu.id for psu in plan.build.units(p.Psu))
        return plan.build.first(p.Psu).length_mm > 160

    pretest = Pretest(lambda partial: partial.psus[0].length_mm <= 160, (Role.SUPPLY,))
    add_rule(is_broken, reads=[Facts(p.Psu, less="length_mm")], pretests=[pretest])
    psus = [made.a_psu(id=f"{mm}-mm", length_mm=mm, price=Decimal(300 - mm)) for mm in (160, 180)]
    assert make_valid(BUILD, Stock(psus)).build.units(p.Psu) == (psus[0],)
    assert seen == {"test-psu", "160-mm"}


def test_nothing_works_is_proven_where_no_part_in_stock_will_do():
    add_rule(WISHES[0].is_broken, reads=[Facts(p.Psu, "efficiency")])
    repair = make_valid(BUILD, Stock(PARTS))
    assert (repair.build, repair.proven, repair.obstacles[0].rule) == (None, True, "new-rule")


def test_nothing_is_proven_where_a_rule_wants_a_part_that_the_search_never_adds():
    add_rule(lambda plan: not plan.build.units(p.Other), reads=[Facts(p.Other)])
    repair = make_valid(BUILD, Stock([*PARTS, made.an_item(category="ups")]))
    assert (repair.build, repair.proven, repair.obstacles[0].rule) == (None, False, "new-rule")


def test_nothing_is_proven_where_a_rule_wants_a_cap_lifted():
    add_rule(
        lambda plan: any(card.power_limit_w for card in plan.build.cards),
        reads=[Facts(p.Gpu), Facts(Item, "power_limit_w")],
    )
    repair = make_valid(made.a_build(cards=[Item(made.a_gpu(), power_limit_w=200)]), Stock(PARTS))
    assert (repair.build, repair.proven) == (None, False)


def test_nothing_is_proven_where_a_rule_wants_unlike_drives():
    def is_broken(plan):
        return {drive.interface for drive in plan.build.units(p.Storage)} != {"m2_nvme", "sata"}

    add_rule(is_broken, reads=[Facts(p.Storage, "interface")])
    advice = advise(REQUEST, Stock([*PARTS, made.a_drive(id="sata", interface="sata")]))
    assert (advice.options, advice.proven) == ((), False)


def test_a_new_rule_may_judge_any_fact_that_the_power_figures_show():
    add_rule(lambda plan: any(s.inlet != "c14" for s in plan.power.supplies), reads=POWER)
    wanted = made.a_psu(id="wanted", inlet="c14", price=Decimal(150))
    assert make_valid(BUILD, Stock([*PARTS, wanted])).build.units(p.Psu) == (wanted,)


def test_nothing_is_proven_where_some_unpriced_parts_were_not_tried():
    add_rule(Wish(p.Psu, "length_mm", 99, None).is_broken, reads=[Facts(p.Psu, "length_mm")])
    others = [made.a_psu(id=f"a-{n}", length_mm=100 + n, price=None) for n in range(MAX_UNPRICED)]
    repair = make_valid(BUILD, Stock([*others, made.a_psu(id="z", length_mm=99, price=None)]))
    assert (repair.build, repair.proven) == (None, False)


def test_a_new_rule_on_the_cards_limits_the_room_to_grow():
    assert check(BUILD).growth.more_cards == 3
    add_rule(lambda plan: len(plan.build.cards) > 2, reads=[Facts(p.Gpu)])
    growth = check(BUILD).growth
    assert (growth.more_cards, growth.limit) == (1, "A new rule")


def test_a_new_threshold_is_on_the_policy_page_and_the_rule_page(client, administrator):
    longest = Threshold("longest_psu_mm", "longest supply (mm)", 250, between=(100, 300))
    add_rule(lambda _plan: False, thresholds=[longest])
    client.force_login(administrator)
    url, values = "/admin/builds/shoppolicy/1/change/", {t.name: t.default for t in thresholds()}
    assert "Longest supply (mm)" in client.get(url).text
    assert client.post(url, values | {"longest_psu_mm": 301}).status_code == 200
    assert client.post(url, values | {"longest_psu_mm": 180}).status_code == 302
    assert current_policy()[longest] == 180
    assert 'name="longest_psu_mm" value="180"' in client.get(url).text
    assert "<strong>180</strong>" in client.get("/rules/new-rule/").text


def test_new_modules_are_found_and_follow_the_others_by_name(tmp_path, monkeypatch):
    before = list(RULES)
    for name in ("zinc", "alloy"):
        (tmp_path / f"{name}.py").write_text(
            "from planner.engine.rules.registry import rule\n"
            f"rule({name!r}, title='Metal', group='platform')(lambda plan: ())\n"
        )
    monkeypatch.setattr(rules, "__path__", [*rules.__path__, str(tmp_path)])
    rules.import_rules()
    for name in ("zinc", "alloy"):
        del sys.modules[f"{rules.__name__}.{name}"]
    assert list(RULES) == [*before, "alloy", "zinc"]
