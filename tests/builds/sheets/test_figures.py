from dataclasses import replace
from decimal import Decimal

from planner.builds.sheets.facilities import facilities_of
from planner.builds.sheets.wording import price_caveats, total_text
from planner.engine.check import check
from planner.engine.power.values import Power
from planner.engine.report import Price
from tests.engine.parts import a_build, a_gpu


def test_yearly_energy():
    report = replace(check(a_build()), power=Power(wall_w=1500, btu_per_hour=6000))
    sheet = facilities_of(report, tariff=Decimal("0.315"), hours=Decimal(10))
    # 1.5 kW × 10 h × 365 = 5,475 kWh, and × 0.315 = 1,724.625.
    assert (sheet.yearly_kwh, sheet.yearly_cost) == (5475, Decimal("1724.63"))
    assert sheet.cooling_tons == 0.5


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
