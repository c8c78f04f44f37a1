"""The own-or-rent page: its editable assumptions and its chart."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.models import Part
from catalog.services import state
from planner.advisor.charts import ChartFrame
from planner.advisor.rent import Rental, RentAssumptions, best_rental, cheapest_at_each_provider
from planner.builds.sheets.facilities import default_tariff
from planner.builds.sheets.wording import price_caveats
from planner.common.fields import MoneyField, QuantityField
from planner.engine.advice.cloud import CloudMatch
from planner.engine.report import Report

Context = dict[str, Any]

# Round starting figures for the reader to replace.
DEFAULTS = {"hours": 8, "idle_watts": 0, "upkeep": 0, "cloud_hours": 1, "months": 36}
LINE_STYLES = 4


class RentForm(forms.Form):
    price = MoneyField(label=gettext_lazy("Purchase price"))
    hours = QuantityField(label=gettext_lazy("Hours of work a day"), low=0.01, high=24)
    months = QuantityField(label=gettext_lazy("Months to compare"), whole=True, low=1, high=120)
    tariff = MoneyField(label=gettext_lazy("Price of a kWh"), exact=True)
    watts = QuantityField(
        on_page=True,
        label=gettext_lazy("Watts while working"),
        help_text=gettext_lazy("Starts at an estimate for its work."),
        unit="W",
        low=1,
        high=100_000,
    )
    idle_watts = QuantityField(
        label=gettext_lazy("Watts while idle"),
        help_text=gettext_lazy("0 if you switch it off."),
        unit="W",
        high=100_000,
    )
    upkeep = MoneyField(
        label=gettext_lazy("Other costs a month"),
        help_text=gettext_lazy("Cooling, space, repairs."),
    )
    cloud_hours = QuantityField(
        label=gettext_lazy("Cloud hours per hour"),
        help_text=gettext_lazy("Under 1 if its GPUs are faster."),
        low=0.01,
        high=100,
    )

    def __init__(
        self, data: Mapping[str, Any], matches: Sequence[CloudMatch], currency: str
    ) -> None:
        super().__init__(data)
        for match in matches:
            label = _("An hour at %s") % match.offer.provider
            self.fields[_rate_field(match)] = MoneyField(label=label, required=False, exact=True)
        for field in self.fields.values():
            if isinstance(field, MoneyField):
                field.currency = currency


def _rate_field(match: CloudMatch) -> str:
    return f"rate-{match.offer.id}"


def rent_context(report: Report, typed: Mapping[str, str]) -> Context:
    catalog, matches = state.current(), cheapest_at_each_provider(report.build.cards)
    rates = {"USD": catalog.usd_rate, catalog.currency: Decimal(1)}
    start: Context = {
        **DEFAULTS,
        "tariff": default_tariff(),
        "watts": report.typical_wall_w,
        # With a part unpriced or still to choose, the total would flatter owning.
        "price": None
        if report.price.unpriced or report.build.missing_kinds
        else report.price.amount,
    }
    for match in matches:
        if (rate := rates.get(match.offer.currency)) and match.offer.price:
            start[_rate_field(match)] = f"{match.offer.price * match.machines * rate:.2f}"
    form = RentForm({**start, **typed}, matches, catalog.currency)
    bought = Part.objects.filter(slug__in=[line.part.id for line in report.bom])
    dates = dict(bought.values_list("slug", "price_date"))
    context = {
        "dated_lines": [
            (line, None if "price" in line.part.overridden else dates.get(line.part.id))
            for line in report.bom
        ],
        "caveats": price_caveats(report.price),
        "report": report,
        "currency": catalog.currency,
        "usd_rate": catalog.usd_rate if catalog.currency != "USD" else None,
        "matches": matches,
        "form": form,
    }
    return context | _comparison(form, matches) if matches and form.is_valid() else context


def _comparison(form: RentForm, matches: Sequence[CloudMatch]) -> Context:
    values: Context = {k: Decimal(str(v)) for k, v in form.cleaned_data.items() if v is not None}
    values["months"] = form.cleaned_data["months"]
    given = RentAssumptions(**{name: values[name] for name in RentForm.base_fields})
    rentals = [
        Rental(m, values[_rate_field(m)], given) for m in matches if _rate_field(m) in values
    ]
    rentals.sort(key=lambda rental: rental.hourly)
    best = best_rental(rentals)
    return {"given": given, "best_rental": best, "chart": _chart(given, rentals, best)}


def _chart(given: RentAssumptions, rentals: Sequence[Rental], best: Rental | None) -> Context:
    # A far dearer provider runs off the top instead of flattening the lines that matter.
    months = given.months
    frame = ChartFrame.around(
        months, float(max(given.owning_in_all, best.in_all if best else 0)) * 1.1
    )

    def ray(rental: Rental) -> str:
        slope = float(rental.a_month)
        end = min(months, frame.ys[-1] / slope) if slope else months
        return frame.line([(0, 0), (end, slope * end)])

    chart = {
        "axes": frame.axes(),
        "owning": frame.line([(0, float(given.price)), (months, float(given.owning_in_all))]),
        "rentals": [(r, ray(r), f"style-{n % LINE_STYLES}") for n, r in enumerate(rentals)],
    }
    if best and best.break_even is not None and not best.wins:
        cost = float(best.a_month * best.break_even)
        chart["crossing"] = {"x": frame.x(float(best.break_even)), "y": frame.y(cost)}
    return chart
