"""A tender's minimums, as sales type them."""

from dataclasses import dataclass, field

from django import forms
from django.utils.translation import gettext_lazy as _

from planner.common.fields import QuantityField
from planner.quotes.schema.ids import new_id

FREE_TEXT = "text"
REDUNDANT_POWER = "redundant_power"


def _minimum(label: object, unit: str = "") -> forms.Field:
    return QuantityField(label=label, unit=unit, whole=True, on_page=True, low=1, high=10_000_000)


# Each is for one machine. The names are the keys of a quote file.
MINIMUM_FIELDS = {
    "gpus": _minimum(_("GPUs")),
    "gpu_memory_gb": _minimum(_("Memory of each GPU"), "GB"),
    "vram_gb": _minimum(_("GPU memory in all"), "GB"),
    "cpu_cores": _minimum(_("CPU cores")),
    "ram_gb": _minimum(_("System memory"), "GB"),
    "storage_gb": _minimum(_("Raw storage"), "disk_GB"),
}
REQUIREMENT_LABELS = {
    **{kind: each.label for kind, each in MINIMUM_FIELDS.items()},
    REDUNDANT_POWER: _("Redundant power supplies"),
    FREE_TEXT: _("Free text"),
}


@dataclass(frozen=True, kw_only=True)
class Requirement:
    """`offered` and `complies` are the answer of sales. It counts where the build gives none."""

    id: str = field(default_factory=new_id)
    kind: str = FREE_TEXT
    minimum: int = 0
    text: str = ""
    offered: str = ""
    complies: bool | None = None
