"""Everything else that is listed or sold: RAID cards, switches, PDUs, UPSes, licences."""

from django.utils.translation import gettext_lazy as _

from catalog.models import choices
from catalog.models.columns import Float, Integer, OneOf
from catalog.models.part import Part


class Other(Part):
    KIND = "other"

    category = OneOf(_("category"), choices.OTHER_CATEGORIES, default="misc")
    slot_width = Float(
        _("slot width"), 0.5, 5, "slots", help_text=_("For a card that takes a PCIe slot.")
    )
    pcie_gen = Integer(_("PCIe generation"), 1, 7)
    pcie_lanes = Integer(_("PCIe lanes"), 1, 16)
    power_w = Float(_("power"), 0, 20_000, "W", help_text=_("What it draws itself."))
    rack_units = Integer(_("height"), 0, 60, "U")
    weight_kg = Float(_("weight"), 0.01, 2000, "kg")

    class Meta:
        verbose_name = _("other item")
        verbose_name_plural = _("other items")
