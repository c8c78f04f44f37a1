"""Cases and open frames, with their mounts."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from catalog.models import words
from catalog.models.columns import Measure, Several, Text, Whole, Word, YesNo
from catalog.models.part import Part
from catalog.models.row import Row
from catalog.records import spellings


class Case(Part):
    KIND = "case"

    style = Word(_("style"), words.CASE_STYLES)
    rack_units = Whole(_("height"), 1, 16, "U")
    board_form_factors = Several(_("board form factors"), Word("", words.BOARD_FORM_FACTORS))
    expansion_slots = Whole(_("expansion slots"), 0, 24, help_text=_("Horizontal ones only."))
    psu_bays = Whole(_("supply bays"), 0, 6)
    psu_form_factors = Several(_("supply form factors"), Word("", words.PSU_FORM_FACTORS))
    fans_included = Whole(_("fans included"), 0, 40)

    max_board_width_mm = Measure(_("widest board"), 120, 450, "mm")
    max_gpu_length_mm = Measure(_("longest card"), 100, 800, "mm")
    max_gpu_length_with_radiator_mm = Measure(
        _("longest card with a front radiator"), 100, 800, "mm"
    )
    max_gpu_height_mm = Measure(_("tallest card"), 40, 400, "mm")
    max_cooler_height_mm = Measure(_("tallest CPU cooler"), 15, 400, "mm")
    max_psu_length_mm = Measure(_("longest supply"), 80, 600, "mm")

    riser_mounts_on_file = models.BooleanField(default=False, editable=False)
    radiator_mounts_on_file = models.BooleanField(default=False, editable=False)
    fan_mounts_on_file = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("case")
        verbose_name_plural = _("cases")


class RiserMount(Row):
    parent = models.ForeignKey(Case, models.CASCADE, related_name="riser_mounts")
    style = Word(_("style"), words.RISER_STYLES, blank=False)
    count = Whole(_("cards"), 1, 24, blank=False)
    max_slot_width = Measure(_("widest card"), 1, 8, "slots")
    blocks_horizontal_slots = YesNo(_("blocks the horizontal slots"))
    excludes = Word(_("rules out"), words.RISER_EXCLUSIONS, default="")

    def __str__(self) -> str:
        return self.style


class RadiatorMount(Row):
    parent = models.ForeignKey(Case, models.CASCADE, related_name="radiator_mounts")
    position = Text(_("position"), 40, spellings.mount_position, blank=False)
    max_mm = Whole(_("largest radiator"), 80, 1680, "mm", blank=False)

    def __str__(self) -> str:
        return self.position


class FanMount(Row):
    parent = models.ForeignKey(Case, models.CASCADE, related_name="fan_mounts")
    position = Text(_("position"), 40, spellings.mount_position, blank=False)
    layouts = Several(
        _("alternative layouts"), Text("", 16, spellings.fan_layout), default=list, blank=False
    )

    def __str__(self) -> str:
        return self.position
