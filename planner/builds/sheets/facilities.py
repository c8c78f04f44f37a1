"""What an electrician needs to know about a machine."""

from dataclasses import dataclass
from decimal import Decimal

from catalog.records.prices import converted
from catalog.services import state
from planner.common.rounding import round_half_up
from planner.engine.report import Report

# Round starting figures for the reader to replace, and always printed beside the result.
DEFAULT_TARIFF_USD = Decimal("0.20")
DEFAULT_HOURS = Decimal(24)
DAYS_A_YEAR = 365
BTU_PER_HOUR_PER_TON = 12_000


@dataclass(frozen=True, kw_only=True)
class Facilities:
    """What follows from a report's power. A figure is `None` where a part's draw is not on file."""

    cooling_tons: float | None
    tariff: Decimal  # for a kWh
    hours: Decimal  # at full load each day
    yearly_kwh: int | None
    yearly_cost: Decimal | None


def default_tariff() -> Decimal:
    catalog = state.current()
    return converted(DEFAULT_TARIFF_USD, catalog.usd_rate, catalog.currency)


def facilities_of(
    report: Report, *, tariff: Decimal | None = None, hours: Decimal = DEFAULT_HOURS
) -> Facilities:
    power = report.power
    tariff = default_tariff() if tariff is None else tariff
    kwh = None if power.wall_w is None else power.wall_w * hours * DAYS_A_YEAR / 1000
    btu = power.btu_per_hour
    return Facilities(
        cooling_tons=None if btu is None else btu / BTU_PER_HOUR_PER_TON,
        tariff=tariff,
        hours=hours,
        yearly_kwh=None if kwh is None else int(round_half_up(kwh, 0)),
        yearly_cost=None if kwh is None else round_half_up(kwh * tariff, 2),
    )
