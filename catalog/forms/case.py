"""The form of a case, with its mounts."""

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog import models
from catalog.forms.base import (
    ChildRows,
    Faults,
    PartForm,
    Record,
    columns_of,
    exceeds,
    form_of,
)


@columns_of(models.Case)
class CaseForm(PartForm):
    sections = {"style": gettext_lazy("Layout"), "max_board_width_mm": gettext_lazy("Clearances")}
    needed = (
        "style",
        "board_form_factors",
        "expansion_slots",
        "psu_bays",
        "max_gpu_length_mm",
        "max_cooler_height_mm",
        "riser_mounts",
        "radiator_mounts",
    )
    needless = dict.fromkeys(("max_gpu_length_mm", "max_cooler_height_mm"), Q(style="open_frame"))
    rows = {
        "riser_mounts": ChildRows(
            form_of(models.RiserMount),
            gettext_lazy("Riser mounts"),
            gettext_lazy("riser mount"),
            gettext_lazy("Where a card on a riser can be fixed."),
            optional=True,
        ),
        "radiator_mounts": ChildRows(
            form_of(models.RadiatorMount),
            gettext_lazy("Radiator mounts"),
            gettext_lazy("radiator mount"),
            gettext_lazy("Nominal sizes: 360 is three 120 mm fans."),
            optional=True,
        ),
        "fan_mounts": ChildRows(
            form_of(models.FanMount),
            gettext_lazy("Fan mounts"),
            gettext_lazy("fan mount"),
            gettext_lazy("Layouts are alternatives, such as 4x120, 3x140."),
            optional=True,
        ),
    }

    @classmethod
    def faults(cls, record: Record) -> Faults:
        yield from super().faults(record)
        if exceeds(record, "max_gpu_length_with_radiator_mm", "max_gpu_length_mm"):
            yield "max_gpu_length_with_radiator_mm", _("A radiator cannot add room for a card.")
