"""The site sheet: an order's power, circuits, heat, rack units and weight."""

from collections.abc import Callable, Iterator, Sequence

from django.utils.translation import gettext as _

from planner.builds.sheets.wording import amount
from planner.common.locales import format_number
from planner.engine.power.compute import BTU_PER_WATT_HOUR
from planner.quotes.schema.document import SiteSheet, TextTable
from planner.quotes.site.checks import site_checks
from planner.quotes.site.loads import SiteItem


def site_sheet_of(items: Sequence[SiteItem], circuits: str) -> SiteSheet | None:
    """`None` for one machine alone, whose data sheet says it all, and if nothing is known."""
    is_known = any(item.equipment or item.volts for item in items)
    if sum(item.count for item in items) < 2 or not is_known:
        return None
    return SiteSheet(
        items=TextTable(
            heads=(_("Item"), _("Qty"), _("Power, each"), _("Height, each"), _("Weight, each")),
            rows=tuple(map(_row, items)),
        ),
        totals=tuple(_totals([item for item in items if not item.optional], circuits)),
        checks=tuple(check for check in site_checks(items) if check.level != "unknown"),
        basis=_(
            "Only the items listed are counted, and optional ones are not in the totals. Power is "
            "a ceiling for sustained work, and all of it becomes heat. Circuits are counted as if "
            "each machine had its own, with no PDU or UPS between."
        ),
    )


def _row(item: SiteItem) -> tuple[str, ...]:
    weight = amount(item.weight_kg, "kg", 1)
    if item.weight_kg and item.weight_is_partial:
        weight = _("at least %s") % weight
    return (
        _("%s (optional)") % item.name if item.optional else item.name,
        format_number(item.count),
        "–" if item.watts == 0 else amount(item.watts, "W"),
        amount(item.rack_units, "U") if item.in_rack else "–",
        weight,
    )


def _totals(items: Sequence[SiteItem], circuits: str) -> Iterator[tuple[str, str]]:
    def total(
        figure: Callable[[SiteItem], float | None],
        unit: str,
        scale: float = 1,
        places: int = 0,
        *,
        is_partial: bool = False,
    ) -> str:
        known = sum((figure(item) or 0) * item.count for item in items)
        if not is_partial and all(figure(item) is not None for item in items):
            return amount(known * scale, unit, places)
        return _("at least %s") % amount(known * scale, unit, places) if known else _("unknown")

    yield _("Power, at most"), total(lambda item: item.watts, "kW", 0.001, 2)
    yield _("Typical power (estimate)"), total(lambda item: item.typical_watts, "kW", 0.001, 1)
    if circuits:
        yield _("Circuits for the machines"), circuits
    yield _("Heat, at most"), total(lambda item: item.watts, "BTU/h", BTU_PER_WATT_HOUR)
    if any(item.in_rack for item in items):
        yield _("Rack space"), total(lambda item: item.rack_units, "U")
    partial = any(item.weight_is_partial for item in items)
    yield _("Weight"), total(lambda item: item.weight_kg, "kg", is_partial=partial)
