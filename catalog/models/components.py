"""CPUs, coolers, memory, drives, power supplies and accessories."""

from django.utils.translation import gettext_lazy as _

from catalog.models import words
from catalog.models.columns import Measure, Several, Text, Whole, Word, YesNo
from catalog.models.part import Part
from catalog.records import spellings


class Cpu(Part):
    KIND = "cpu"

    family = Text(
        _("family"), 60, spellings.cpu_family, help_text=_("As boards list it: epyc-7002.")
    )
    socket = Text(_("socket"), 40, spellings.socket)
    max_sockets = Whole(_("most CPUs in one machine"), 1, 8)
    cores = Whole(_("cores"), 1, 512)
    threads = Whole(_("threads"), 1, 2048)
    tdp_w = Whole(_("TDP"), 5, 1000, "W")
    peak_power_w = Whole(_("peak power"), 5, 1500, "W")
    integrated_graphics = YesNo(_("integrated graphics"))

    pcie_lanes = Whole(_("PCIe lanes"), 1, 256, help_text=_("Without the chipset link."))
    pcie_gen = Whole(_("PCIe generation"), 1, 7)
    memory_type = Word(_("memory type"), words.MEMORY_TYPES)
    second_memory_type = Word(
        _("second memory type"), words.MEMORY_TYPES, help_text=_("For a CPU that runs two.")
    )
    memory_modules = Several(_("module types"), Word("", words.MEMORY_MODULES))
    memory_channels = Whole(_("memory channels"), 1, 32)
    memory_max_gb = Whole(_("most memory"), 2, 65_536, "GB")

    class Meta:
        verbose_name = _("CPU")
        verbose_name_plural = _("CPUs")


class Cooler(Part):
    KIND = "cooler"

    cooling = Word(_("type"), words.COOLER_TYPES)
    height_mm = Measure(_("height"), 15, 250, "mm")
    radiator_mm = Whole(_("radiator"), 80, 560, "mm")
    sockets = Several(_("sockets"), Text("", 40, spellings.socket))
    rated_w = Whole(_("rated for"), 20, 1500, "W")
    sold_for_4u = YesNo(_("sold for 4U cases"))

    class Meta:
        verbose_name = _("CPU cooler")
        verbose_name_plural = _("CPU coolers")


class Memory(Part):
    """A kit of `modules` sticks."""

    KIND = "memory"

    memory_type = Word(_("memory type"), words.MEMORY_TYPES)
    module = Word(_("module type"), words.MEMORY_MODULES)
    ecc = YesNo(_("ECC"))
    modules = Whole(_("modules in the kit"), 1, 32)
    module_gb = Whole(_("size of one module"), 1, 1024, "GB")
    total_gb = Whole(
        _("size of the kit"), 1, 32_768, "GB", help_text=_("Where its modules are not known.")
    )
    speed_mt_s = Whole(_("speed"), 400, 20_000, "MT_s")

    class Meta:
        verbose_name = _("memory kit")
        verbose_name_plural = _("memory kits")


class Storage(Part):
    KIND = "storage"

    medium = Word(_("medium"), words.DRIVE_MEDIA)
    interface = Word(_("interface"), words.DRIVE_INTERFACES)
    form_factor = Text(_("form factor"), 24, default="")
    pcie_gen = Whole(_("PCIe generation"), 1, 7)
    pcie_lanes = Whole(_("PCIe lanes"), 0, 16)
    capacity_gb = Whole(_("capacity"), 8, 500_000, "disk_GB")
    power_w = Measure(_("power"), 0.01, 100, "W")

    class Meta:
        verbose_name = _("drive")
        verbose_name_plural = _("drives")


class Psu(Part):
    KIND = "psu"

    output_100v_w = Whole(_("output at 100 V"), 0, 10_000, "W")
    output_115v_w = Whole(_("output at 115 V"), 0, 10_000, "W")
    output_208v_w = Whole(_("output at 208 V"), 0, 10_000, "W")
    output_230v_w = Whole(_("output at 230 V"), 0, 10_000, "W")
    efficiency = Word(_("efficiency"), words.EFFICIENCIES)
    efficiency_scheme = Word(_("efficiency scheme"), words.EFFICIENCY_SCHEMES)
    atx_version = Text(_("ATX version"), 16, spellings.atx_version)
    form_factor = Word(_("form factor"), words.PSU_FORM_FACTORS)
    length_mm = Measure(_("length"), 80, 400, "mm")
    inlet = Word(_("inlet"), words.INLETS)
    redundant = YesNo(_("redundant"))

    plugs_eps = Whole(_("EPS plugs"), 0, 8)
    plugs_8pin = Whole(_("PCIe 8-pin plugs"), 0, 32)
    cables_8pin = Whole(_("PCIe 8-pin cables"), 0, 32, help_text=_("One may carry two plugs."))
    plugs_16pin = Whole(_("16-pin plugs"), 0, 12)
    total_16pin_limit_w = Whole(_("limit of all 16-pin plugs"), 100, 7200, "W")
    shared_sockets = Whole(
        _("shared sockets"), 1, 32, help_text=_("Those that EPS and PCIe cables compete for.")
    )
    sockets_per_16pin = Whole(_("shared sockets per 16-pin cable"), 0, 4)

    class Meta:
        verbose_name = _("power supply")
        verbose_name_plural = _("power supplies")


class Accessory(Part):
    KIND = "accessory"

    purpose = Word(_("purpose"), words.PURPOSES, blank=False)
    power_w = Measure(_("power"), 0, 500, "W")

    pcie_gen = Whole(_("PCIe generation"), 1, 7)
    pcie_lanes = Whole(_("PCIe lanes"), 1, 16)
    length_mm = Measure(_("length"), 20, 2000, "mm")
    slot_width = Measure(_("slot width"), 0.5, 5, "slots")
    modes = Several(
        _("modes"),
        Text("", 48, spellings.lane_mode),
        help_text=_("The links that an adapter or a switch board gives, such as x8x8."),
    )
    cabled = YesNo(
        _("for cable ports"),
        help_text=_("A riser that connects to MCIO or SlimSAS ports, and not to a slot."),
    )
    ports = Whole(_("network ports"), 1, 16)
    gbit_per_port = Measure(_("Gbit/s per port"), 0.01, 3200)

    slot_spacing = Whole(_("bridge spacing"), 1, 6, "slots")
    fits_cards = Several(_("fits these GPU models"), Text("", 80))
    extra_supplies = Whole(_("extra supplies started"), 1, 8)

    size_mm = Whole(_("fan or radiator size"), 25, 1680, "mm")
    thickness_mm = Measure(_("thickness"), 5, 150, "mm")
    heat_removed_w = Whole(_("heat removed"), 20, 10_000, "W")
    max_rpm = Whole(_("top speed in rpm"), 200, 40_000)
    airflow_cfm = Measure(_("airflow in CFM"), 1, 600)

    class Meta:
        verbose_name = _("accessory")
        verbose_name_plural = _("accessories")
