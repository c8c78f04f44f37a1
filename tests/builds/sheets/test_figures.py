from decimal import Decimal

import pytest

from planner.builds.page.checks import headline
from planner.builds.report_schema import ReportSchema
from planner.builds.sheets.facilities import facilities_of
from planner.builds.sheets.wording import price_caveats, total_text, verdict_sentence
from planner.engine.build import Item, Site
from planner.engine.check import check
from planner.engine.report import Price
from planner.quotes.pricing.data_sheet import circuits_needed
from tests.engine.parts import a_build, a_gpu, a_psu


def test_yearly_energy_is_typical_and_cooling_is_for_the_ceiling():
    report = check(a_build(psu=a_psu(efficiency=None)))
    sheet = facilities_of(report, tariff=Decimal("0.315"), hours=Decimal(10))
    # (270 + 40 + 78) W at 90% is about 430 W. × 10 h × 365 = 1,569.5 kWh, and × 0.315 = 494.3925.
    assert (sheet.yearly_kwh, sheet.yearly_cost) == (1570, Decimal("494.39"))
    assert sheet.cooling_tons == 2487 / 12_000
    assert (sheet.caps, sheet.circuits[0].uncapped_a) == ([], None)


@pytest.mark.parametrize(("amps", "trips"), [(17, True), (18, False)])
def test_the_sheet_names_its_caps_and_the_draw_without_them(amps, trips):
    cards = [Item(a_gpu(), 4, power_limit_w=150)]
    build = a_build(cards=cards, psu=a_psu(efficiency=None), site=Site(100, amps))
    sheet = facilities_of(check(build), tariff=Decimal(1))
    (row,) = sheet.circuits
    # 956 W and 1,556 W, at 90%.
    assert (row.circuit.draw_a, row.uncapped_a, sheet.trips_uncapped) == (10.63, 17.29, trips)
    assert sheet.caps == ["4 × Test Gpu at 150 W of 300 W"]


def test_the_sheet_and_a_quote_count_the_circuit_of_a_redundant_cord():
    build = a_build(psu=a_psu(redundant=True), site=Site(120, 15, 2), mission_critical=True)
    report = check(build)
    assert facilities_of(report, tariff=Decimal(1)).standby_circuits == 1
    assert circuits_needed([(report, 3)]) == "6 × 120 V 15 A"


def test_with_no_site_a_verdict_names_the_outlet():
    report = check(a_build(psu=a_psu(output_100v_w=0, output_115v_w=0)))
    assert headline(report) == "Valid on 208 V 20 A or 230 V 10 A"
    assert verdict_sentence(report).endswith("230 V 10 A. It does not start on 120 V.")
    assert ReportSchema.of(report).outlets.needed == ["208 V 20 A", "230 V 10 A"]
    assert headline(check(a_build(site=Site(230, 16)))) == "Valid"


def test_an_unknown_draw_gives_no_figures(db):
    sheet = facilities_of(check(a_build(cards=[a_gpu(tdp_w=None)])))
    assert (sheet.cooling_tons, sheet.yearly_kwh, sheet.yearly_cost) == (None, None, None)


def test_a_total_says_what_it_rests_on():
    shares = {"unpriced": 2, "estimated": Decimal(250), "stale": Decimal(125)}
    price = Price(amount=Decimal(1000), currency="USD", **shares)
    assert total_text(price) == "at least $1,000.00"
    assert price_caveats(price) == [
        "2 lines have no price and are left out of the total.",
        "$250.00 (25%) of the total rests on estimates.",
        "$125.00 (12.5%) rests on prices over 90 days old.",
    ]
    assert price_caveats(Price(amount=Decimal(0), currency="USD")) == []
