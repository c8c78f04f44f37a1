"""What a line that is no machine takes from the site or gives to it: a switch, rack, PDU or UPS."""

from dataclasses import dataclass, fields
from typing import Self

from django import forms
from django.utils.translation import gettext_lazy as _

from planner.common.fields import ChoiceField, QuantityField
from planner.engine.parts import Other, Part

_CATEGORIES = {"rack": _("Rack"), "pdu": "PDU", "ups": "UPS", "other": _("Other equipment")}


@dataclass(frozen=True, kw_only=True)
class Equipment:
    """The fields carry the names of the catalog's columns. `None` is a figure that is not known."""

    category: str = "other"
    power_w: float | None = None
    rack_units: int | None = None  # what it takes; of a rack, what it holds
    weight_kg: float | None = None
    output_w: int | None = None
    mains_volts: int | None = None
    outlets: int | None = None
    max_load_kg: float | None = None

    @classmethod
    def of(cls, part: Part) -> Self | None:
        """`None` for a licence, and for what goes inside a machine."""
        if not isinstance(part, Other) or part.role != "external" or part.category == "licence":
            return None
        facts = {field.name: getattr(part, field.name) for field in fields(cls)}
        facts["category"] = part.category if part.category in _CATEGORIES else "other"
        return cls(**facts)

    @property
    def draws_power(self) -> bool:
        """A UPS's and a PDU's own losses are left out."""
        return self.category == "other"

    @property
    def lacks_category(self) -> bool:
        """It has the figures of a rack, a PDU or a UPS, and is marked as none of them."""
        return self.draws_power and bool(self.output_w or self.max_load_kg)


def _figure(label: object, unit: str, low: float, high: int, *, whole: bool) -> forms.Field:
    return QuantityField(
        label=label, unit=unit, low=low, high=high, whole=whole, on_page=whole, required=False
    )


def weight_field(label: object) -> forms.Field:
    return _figure(label, "kg", 0.01, 5000, whole=False)


EQUIPMENT_FIELDS: dict[str, forms.Field] = {
    "category": ChoiceField(label=_("It is"), words=_CATEGORIES, blank="—", required=False),
    "power_w": _figure(_("Draws (W)"), "W", 0, 20_000, whole=False),
    "rack_units": _figure(_("Height (U)"), "U", 0, 60, whole=True),
    "weight_kg": weight_field(_("Weight (kg)")),
    "output_w": _figure(_("Delivers (W)"), "W", 50, 200_000, whole=True),
    "mains_volts": _figure(_("Voltage (V)"), "V", 100, 480, whole=True),
    "outlets": _figure(_("Outlets"), "", 1, 200, whole=True),
    "max_load_kg": weight_field(_("Bears (kg)")),
}
