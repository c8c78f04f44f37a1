"""What holds CPUs and memory: motherboards with their slots, and server barebones."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from catalog.models import words
from catalog.models.columns import Measure, Several, Text, Whole, Word, YesNo
from catalog.models.part import Part
from catalog.models.row import Row
from catalog.records import spellings


class Platform(Part):
    socket = Text(_("socket"), 40, spellings.socket)
    sockets = Whole(_("CPU sockets"), 1, 8)
    cpu_families = Several(_("CPU families"), Text("", 60, spellings.cpu_family))
    memory_type = Word(_("memory type"), words.MEMORY_TYPES)
    memory_modules = Several(_("module types"), Word("", words.MEMORY_MODULES))
    memory_slots = Whole(_("memory slots"), 1, 96)
    memory_max_gb = Whole(_("most memory"), 2, 65_536, "GB")
    m2_slots = Whole(_("M.2 sockets"), 0, 16)
    sata_ports = Whole(_("SATA ports"), 0, 64)
    u2_ports = Whole(_("U.2 ports"), 0, 64)

    class Meta:
        abstract = True


class Motherboard(Platform):
    KIND = "motherboard"

    form_factor = Word(_("form factor"), words.BOARD_FORM_FACTORS)
    width_mm = Measure(_("width"), 120, 420, "mm", help_text=_("From the rear panel; ATX is 244."))
    chipset = Text(_("chipset"), 60, default="")
    memory_channels = Whole(_("memory channels"), 1, 32)
    bmc = YesNo(_("remote management (BMC)"))
    max_cpu_tdp_w = Whole(_("most CPU power"), 30, 1000, "W", help_text=_("For each socket."))

    eps_required = Whole(_("EPS plugs needed"), 0, 6)
    eps_total = Whole(_("EPS sockets"), 0, 6)
    aux_6pin = Whole(_("6-pin plugs on the board"), 0, 6)
    aux_8pin = Whole(_("8-pin plugs on the board"), 0, 6)

    position_confidence = Word(_("slot positions are"), words.POSITION_CONFIDENCE)
    position_basis = Text(_("evidence for slot positions"), 600, default="")

    slots_on_file = models.BooleanField(default=False, editable=False)
    sharing_on_file = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("motherboard")
        verbose_name_plural = _("motherboards")


class Slot(Row):
    parent = models.ForeignKey(Motherboard, models.CASCADE, related_name="slots")
    name = Text(_("name"), 40, blank=False)
    position = Whole(_("position"), 1, 20)
    physical = Whole(_("connector"), 1, 16)
    lanes = Whole(_("lanes"), 1, 16)
    gen = Whole(_("generation"), 1, 7)
    source = Word(_("fed by"), words.LANE_SOURCES)
    bifurcation = Several(_("bifurcation"), Text("", 24, spellings.lane_mode))
    cabled = YesNo(_("cable ports"), default=False)
    max_card_length_mm = Measure(_("longest card"), 50, 500, "mm")

    def __str__(self) -> str:
        return self.name


class M2Socket(Row):
    parent = models.ForeignKey(Motherboard, models.CASCADE, related_name="m2_sockets")
    name = Text(_("name"), 40, blank=False)
    lanes = Whole(_("lanes"), 1, 4)
    source = Word(_("fed by"), words.LANE_SOURCES)

    def __str__(self) -> str:
        return self.name


class PcieSwitch(Row):
    parent = models.ForeignKey(Motherboard, models.CASCADE, related_name="switches")
    chip = Text(_("chip"), 60, blank=False)
    uplink_lanes = Whole(_("uplink lanes"), 1, 64, blank=False)
    slots = Several(_("slots behind it"), Text("", 40), default=list, blank=False)

    def __str__(self) -> str:
        return self.chip


class SharingRule(Row):
    parent = models.ForeignKey(Motherboard, models.CASCADE, related_name="sharing")
    slots_filled = Several(_("when these slots are filled"), Text("", 40), default=list)
    m2_filled = Several(_("when these M.2 sockets are filled"), Text("", 40), default=list)
    cpu_families = Several(
        _("with these CPU families"), Text("", 60, spellings.cpu_family), default=list
    )
    setting = Text(_("with this jumper or firmware setting"), 120, default="")
    is_default = YesNo(_("factory setting"), default=False)
    confirmed = YesNo(_("confirmed"), default=True)
    note = Text(_("note"), 400, default="")

    def __str__(self) -> str:
        return self.setting or ", ".join(self.slots_filled + self.m2_filled + self.cpu_families)


class SharingEffect(Row):
    parent = models.ForeignKey(SharingRule, models.CASCADE, related_name="effects")
    slot = Text(_("slot"), 40, default="")
    m2 = Text(_("or M.2 socket"), 40, default="")
    lanes = Whole(_("lanes left"), 0, 16)
    gen = Whole(_("generation"), 1, 7)
    memory_channels = Whole(_("memory channels"), 1, 32)
    memory_slots = Whole(_("memory slots"), 1, 96)
    ports_off = Several(_("ports turned off"), Text("", 40), default=list)

    def __str__(self) -> str:
        return self.slot or self.m2


class Server(Platform):
    """A barebone: chassis, board, coolers and supplies as one part."""

    KIND = "server"

    style = Word(_("style"), words.SERVER_STYLES)
    rack_units = Whole(_("height"), 1, 16, "U")
    max_cpu_tdp_w = Whole(_("most CPU power"), 30, 1000, "W")
    other_slots = Whole(_("other PCIe slots"), 0, 32)
    drive_bays = Whole(_("drive bays"), 0, 64, help_text=_("Shared by the SATA and U.2 ports."))
    e3s_bays = Whole(_("E3.S bays"), 0, 64)

    gpu_bays = Whole(_("GPU bays"), 0, 20)
    bay_form = Word(_("bay form"), words.GPU_FORMS)
    bay_max_slot_width = Measure(_("widest card"), 1, 5, "slots")
    bay_max_length_mm = Measure(_("longest card"), 100, 500, "mm")
    bay_max_w = Whole(_("most power per bay"), 25, 2000, "W")
    bay_lanes = Whole(_("lanes per bay"), 1, 16)
    bay_gen = Whole(_("bay PCIe generation"), 1, 7)
    bay_topology = Word(_("bay topology"), words.BAY_TOPOLOGIES)
    gpu_cooling_accepted = Several(_("card cooling accepted"), Word("", words.BAY_COOLING))

    supplies_needed = Whole(_("supplies needed"), 1, 12, help_text=_("The n of n+m."))
    supplies_spare = Whole(_("spare supplies"), 0, 12, help_text=_("The m of n+m."))
    output_100v_w = Whole(_("one supply's output at 100 V"), 0, 10_000, "W")
    output_115v_w = Whole(_("one supply's output at 115 V"), 0, 10_000, "W")
    output_208v_w = Whole(_("one supply's output at 208 V"), 0, 10_000, "W")
    output_230v_w = Whole(_("one supply's output at 230 V"), 0, 10_000, "W")
    efficiency = Word(_("efficiency"), words.EFFICIENCIES)
    non_gpu_power_w = Whole(
        _("power without GPUs"), 100, 20_000, "W", help_text=_("Of the SXM reference system.")
    )

    class Meta:
        verbose_name = _("server barebone")
        verbose_name_plural = _("server barebones")
