"""What a supply delivers at a voltage, and what it takes from the wall to do so."""

from functools import lru_cache

from planner.engine.parts import Psu, Server
from planner.engine.power.curves import interpolate

# Worst first.
TIERS = ("standard", "bronze", "silver", "gold", "platinum", "titanium")
ASSUMED_EFFICIENCY = 0.90

# 80 PLUS minimums in per cent at 20, 50 and 100% load: at 115 V, at 230 V, and at 230 V for
# redundant units. Tables disagree on Titanium at full load on 230 V; this is the lower figure.
_MINIMUMS = {
    "standard": ((80, 80, 80), (82, 85, 82), (80, 80, 80)),
    "bronze": ((82, 85, 82), (85, 88, 85), (81, 85, 81)),
    "silver": ((85, 88, 85), (87, 90, 87), (85, 89, 85)),
    "gold": ((87, 90, 87), (90, 92, 89), (88, 92, 88)),
    "platinum": ((90, 92, 89), (92, 94, 90), (90, 94, 91)),
    "titanium": ((92, 94, 90), (94, 96, 91), (94, 96, 91)),
}
_CURVES = {
    tier: [tuple(zip((0.2, 0.5, 1.0), row, strict=True)) for row in rows]
    for tier, rows in _MINIMUMS.items()
}
BEST_EFFICIENCY = 0.96
WORST_EFFICIENCY = 0.80

_BANDS = (
    (100, 109, "output_100v_w"),
    (110, 127, "output_115v_w"),
    (200, 219, "output_208v_w"),
    (220, 240, "output_230v_w"),
)


@lru_cache(maxsize=256)
def band_of(volts: int) -> str | None:
    """The field that holds a supply's output at this voltage; `None` outside every band."""
    return next((field for low, high, field in _BANDS if low <= volts <= high), None)


def output_at(unit: Psu | Server, volts: int) -> int | None:
    """One supply's output: 0 if it does not run at this voltage, `None` if that is not on file."""
    band = band_of(volts)
    watts: int | None = getattr(unit, band) if band else None
    if watts is None and volts <= 127 and unit.output_115v_w == 0:
        return 0
    return watts


def best_output(unit: Psu | Server) -> int | None:
    """The most that it gives at any voltage, which bounds a band that is not on file."""
    if unit.output_230v_w is None:
        return None
    return max(getattr(unit, field) or 0 for _low, _high, field in _BANDS)


def supply_count(server: Server) -> int | None:
    if server.supplies_needed is None:
        return None
    return server.supplies_needed + (server.supplies_spare or 0)


def efficiency_at(unit: Psu | Server, volts: int, load_w: float) -> float:
    """The least efficiency that the unit's rating allows at this load, as a fraction."""
    curves = _CURVES.get(unit.efficiency or "")
    if curves is None:
        return ASSUMED_EFFICIENCY
    redundant = isinstance(unit, Server) or unit.redundant
    curve = curves[0 if volts < 200 else 2 if redundant else 1]
    output = output_at(unit, volts) or best_output(unit)
    if not output:
        return min(percent for _share, percent in curve) / 100
    return interpolate(curve, load_w / output) / 100
