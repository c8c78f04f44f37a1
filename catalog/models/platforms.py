"""What holds CPUs and memory: motherboards with their slots, and server barebones."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from catalog.models import choices
from catalog.models.child_row import ChildRow
from catalog.models.columns import Boolean, Float, Generation, Integer, Lanes, ListOf, OneOf, Text
from catalog.models.part import Part
from catalog.records import spellings


class Platform(Part):
    socket = Text(_("socket"), 40, spellings.socket)
    sockets = Integer(_("CPU sockets"), 1, 8)
    cpu_families = ListOf(_("CPU families"), Text("", 60, spellings.cpu_family))
    revision_families = ListOf(
        _("CPU families that need a certain revision"), Text("", 60, spellings.cpu_family)
    )
    revision_needed = Text(_("revision needed"), 120, help_text=_("Such as “2.0 or later”."))
    firmware_families = ListOf(
        _("CPU families that need certain firmware"), Text("", 60, spellings.cpu_family)
    )
    firmware_needed = Text(_("firmware needed"), 120, help_text=_("Such as “1106 or later”."))
    memory_type = OneOf(_("memory type"), choices.MEMORY_TYPES)
    memory_modules = ListOf(_("module types"), OneOf("", choices.MEMORY_MODULES))
    memory_slots = Integer(_("memory slots"), 1, 96)
    memory_max_gb = Integer(_("most memory"), 2, 65_536, "GB")
    m2_slots = Integer(_("M.2 sockets"), 0, 16)
    sata_ports = Integer(_("SATA ports"), 0, 64)
    u2_ports = Integer(_("U.2 ports"), 0, 64)

    class Meta:
        abstract = True


class Motherboard(Platform):
    KIND = "motherboard"

    form_factor = OneOf(_("form factor"), choices.BOARD_FORM_FACTORS)
    width_mm = Float(_("width"), 120, 420, "mm", help_text=_("From the rear panel; ATX is 244."))
    chipset = Text(_("chipset"), 60, default="")
    memory_channels = Integer(_("memory channels"), 1, 32)
    bmc = Boolean(_("remote management (BMC)"))
    max_cpu_tdp_w = Integer(_("most CPU power"), 30, 1000, "W", help_text=_("For each socket."))

    eps_required = Integer(_("EPS plugs needed"), 0, 6)
    eps_total = Integer(_("EPS sockets"), 0, 6)
    aux_6pin = Integer(_("6-pin plugs on the board"), 0, 6)
    aux_8pin = Integer(_("8-pin plugs on the board"), 0, 6)

    position_confidence = OneOf(_("slot positions are"), choices.POSITION_CONFIDENCE)
    position_basis = Text(_("evidence for slot positions"), 600, default="")

    slots_on_file = models.BooleanField(default=False, editable=False)
    sharing_on_file = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("motherboard")
        verbose_name_plural = _("motherboards")


class Slot(ChildRow):
    parent = models.ForeignKey(Motherboard, models.CASCADE, related_name="slots")
    name = Text(_("name"), 40, blank=False)
    position = Integer(_("position"), 1, 20)
    physical = Lanes(_("connector"), 1, 16)
    lanes = Lanes(_("lanes"), 1, 16)
    gen = Generation(_("generation"), 1, 7)
    source = OneOf(_("fed by"), choices.LANE_SOURCES)
    bifurcation = ListOf(_("bifurcation"), Text("", 24, spellings.lane_mode))
    cabled = Boolean(_("cable ports"), default=False)
    max_card_length_mm = Float(_("longest card"), 50, 500, "mm")


class M2Socket(ChildRow):
    parent = models.ForeignKey(Motherboard, models.CASCADE, related_name="m2_sockets")
    name = Text(_("name"), 40, blank=False)
    lanes = Lanes(_("lanes"), 1, 4)
    source = OneOf(_("fed by"), choices.LANE_SOURCES)


class PcieSwitch(ChildRow):
    parent = models.ForeignKey(Motherboard, models.CASCADE, related_name="switches")
    chip = Text(_("chip"), 60, blank=False)
    uplink_lanes = Lanes(_("uplink lanes"), 1, 64, blank=False)
    slots = ListOf(_("slots behind it"), Text("", 40), default=list, blank=False)


class SharingRule(ChildRow):
    parent = models.ForeignKey(Motherboard, models.CASCADE, related_name="sharing")
    slots_filled = ListOf(_("when these slots are filled"), Text("", 40), default=list)
    m2_filled = ListOf(_("when these M.2 sockets are filled"), Text("", 40), default=list)
    cpu_families = ListOf(
        _("with these CPU families"), Text("", 60, spellings.cpu_family), default=list
    )
    setting = Text(_("with this jumper or firmware setting"), 120, default="")
    is_default = Boolean(_("factory setting"), default=False)
    confirmed = Boolean(_("confirmed"), default=True)
    note = Text(_("note"), 400, default="")


class SharingEffect(ChildRow):
    parent = models.ForeignKey(SharingRule, models.CASCADE, related_name="effects")
    slot = Text(_("slot"), 40, default="")
    m2 = Text(_("or M.2 socket"), 40, default="")
    lanes = Lanes(_("lanes left"), 0, 16)
    gen = Generation(_("generation"), 1, 7)
    memory_channels = Integer(_("memory channels"), 1, 32)
    memory_slots = Integer(_("memory slots"), 1, 96)
    ports_off = ListOf(_("ports turned off"), Text("", 40), default=list)


class Server(Platform):
    """A barebone: chassis, board, coolers and supplies as one part."""

    KIND = "server"

    style = OneOf(_("style"), choices.SERVER_STYLES)
    rack_units = Integer(_("height"), 1, 16, "U")
    weight_kg = Float(_("weight when empty"), 0.5, 500, "kg")
    max_cpu_tdp_w = Integer(_("most CPU power"), 30, 1000, "W")
    other_slots = Integer(_("other PCIe slots"), 0, 32)
    drive_bays = Integer(_("drive bays"), 0, 64, help_text=_("Shared by the SATA and U.2 ports."))
    e3s_bays = Integer(_("E3.S bays"), 0, 64)

    gpu_bays = Integer(_("GPU bays"), 0, 20)
    bay_form = OneOf(_("bay form"), choices.GPU_FORMS)
    bay_max_slot_width = Float(_("widest card"), 1, 5, "slots")
    bay_max_length_mm = Float(_("longest card"), 100, 500, "mm")
    bay_max_w = Integer(_("most power per bay"), 25, 2000, "W")
    bay_lanes = Lanes(_("lanes per bay"), 1, 16)
    bay_gen = Generation(_("bay PCIe generation"), 1, 7)
    bay_topology = OneOf(_("bay topology"), choices.BAY_TOPOLOGIES)
    gpu_cooling_accepted = ListOf(_("card cooling accepted"), OneOf("", choices.BAY_COOLING))

    supplies_needed = Integer(_("supplies needed"), 1, 12, help_text=_("The n of n+m."))
    supplies_spare = Integer(_("spare supplies"), 0, 12, help_text=_("The m of n+m."))
    output_100v_w = Integer(_("one supply's output at 100 V"), 0, 10_000, "W")
    output_115v_w = Integer(_("one supply's output at 115 V"), 0, 10_000, "W")
    output_208v_w = Integer(_("one supply's output at 208 V"), 0, 10_000, "W")
    output_230v_w = Integer(_("one supply's output at 230 V"), 0, 10_000, "W")
    efficiency = OneOf(_("efficiency"), choices.EFFICIENCIES)
    non_gpu_power_w = Integer(
        _("power without GPUs"), 100, 20_000, "W", help_text=_("Of the SXM reference system.")
    )

    class Meta:
        verbose_name = _("server barebone")
        verbose_name_plural = _("server barebones")
