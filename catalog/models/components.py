"""CPUs, coolers, memory, drives, power supplies, accessories and other items."""

from django.utils.translation import gettext_lazy as _

from catalog.models import choices
from catalog.models.columns import Boolean, Float, Generation, Integer, Lanes, ListOf, OneOf, Text
from catalog.models.part import Part
from catalog.records import spellings


class Cpu(Part):
    KIND = "cpu"

    family = Text(
        _("family"), 60, spellings.cpu_family, help_text=_("As boards list it: epyc-7002.")
    )
    socket = Text(_("socket"), 40, spellings.socket)
    max_sockets = Integer(_("most CPUs in one machine"), 1, 8)
    cores = Integer(_("cores"), 1, 512)
    threads = Integer(_("threads"), 1, 2048)
    performance_cores = Integer(
        _("performance cores"), 1, 512, help_text=_("Only where the rest are Intel's E-cores.")
    )
    tdp_w = Integer(_("TDP"), 5, 1000, "W")
    peak_power_w = Integer(_("peak power"), 5, 1500, "W")
    integrated_graphics = Boolean(_("integrated graphics"))

    pcie_lanes = Lanes(_("PCIe lanes"), 1, 256, help_text=_("Without the chipset link."))
    pcie_gen = Generation(_("PCIe generation"), 1, 7)
    memory_type = OneOf(_("memory type"), choices.MEMORY_TYPES)
    second_memory_type = OneOf(
        _("second memory type"), choices.MEMORY_TYPES, help_text=_("For a CPU that runs two.")
    )
    memory_modules = ListOf(_("module types"), OneOf("", choices.MEMORY_MODULES))
    memory_channels = Integer(_("memory channels"), 1, 32)
    memory_speed_mt_s = Integer(
        _("fastest memory"), 800, 16_000, "MT_s", help_text=_("With one module on a channel.")
    )
    memory_max_gb = Integer(_("most memory"), 2, 65_536, "GB")

    class Meta:
        verbose_name = _("CPU")
        verbose_name_plural = _("CPUs")


class Cooler(Part):
    KIND = "cooler"

    cooling = OneOf(_("type"), choices.COOLER_TYPES)
    height_mm = Float(_("height"), 15, 250, "mm")
    radiator_mm = Integer(_("radiator"), 80, 560, "mm")
    sockets = ListOf(_("sockets"), Text("", 40, spellings.socket))
    rated_w = Integer(_("rated for"), 20, 1500, "W")
    sold_for_4u = Boolean(_("sold for 4U cases"))

    class Meta:
        verbose_name = _("CPU cooler")
        verbose_name_plural = _("CPU coolers")


class Memory(Part):
    """A kit of `modules` sticks."""

    KIND = "memory"

    memory_type = OneOf(_("memory type"), choices.MEMORY_TYPES)
    module = OneOf(_("module type"), choices.MEMORY_MODULES)
    ecc = Boolean(_("ECC"))
    modules = Integer(_("modules in the kit"), 1, 32)
    module_gb = Integer(_("size of one module"), 1, 1024, "GB")
    total_gb = Integer(
        _("size of the kit"), 1, 32_768, "GB", help_text=_("Where its modules are not known.")
    )
    speed_mt_s = Integer(_("speed"), 400, 20_000, "MT_s")

    class Meta:
        verbose_name = _("memory kit")
        verbose_name_plural = _("memory kits")


class Storage(Part):
    KIND = "storage"

    medium = OneOf(_("medium"), choices.DRIVE_MEDIA)
    interface = OneOf(_("interface"), choices.DRIVE_INTERFACES)
    form_factor = Text(_("form factor"), 24, default="")
    pcie_gen = Generation(_("PCIe generation"), 1, 7)
    pcie_lanes = Lanes(_("PCIe lanes"), 0, 16)
    capacity_gb = Integer(_("capacity"), 8, 500_000, "disk_GB")
    power_w = Float(_("power"), 0.01, 100, "W")

    class Meta:
        verbose_name = _("drive")
        verbose_name_plural = _("drives")


class Psu(Part):
    KIND = "psu"

    output_100v_w = Integer(_("output at 100 V"), 0, 10_000, "W")
    output_115v_w = Integer(_("output at 115 V"), 0, 10_000, "W")
    output_208v_w = Integer(_("output at 208 V"), 0, 10_000, "W")
    output_230v_w = Integer(_("output at 230 V"), 0, 10_000, "W")
    efficiency = OneOf(_("efficiency"), choices.EFFICIENCIES)
    efficiency_scheme = OneOf(_("efficiency scheme"), choices.EFFICIENCY_SCHEMES)
    atx_version = Text(_("ATX version"), 16, spellings.atx_version)
    form_factor = OneOf(_("form factor"), choices.PSU_FORM_FACTORS)
    length_mm = Float(_("length"), 80, 400, "mm")
    inlet = OneOf(_("inlet"), choices.INLETS)
    redundant = Boolean(_("redundant"))

    plugs_eps = Integer(_("EPS plugs"), 0, 8)
    plugs_8pin = Integer(_("PCIe 8-pin plugs"), 0, 32)
    cables_8pin = Integer(_("PCIe 8-pin cables"), 0, 32, help_text=_("One may carry two plugs."))
    plugs_16pin = Integer(_("16-pin plugs"), 0, 12)
    total_16pin_limit_w = Integer(_("limit of all 16-pin plugs"), 100, 7200, "W")
    shared_sockets = Integer(
        _("shared sockets"), 1, 32, help_text=_("Those that EPS and PCIe cables compete for.")
    )
    sockets_per_16pin = Integer(_("shared sockets per 16-pin cable"), 0, 4)

    class Meta:
        verbose_name = _("power supply")
        verbose_name_plural = _("power supplies")


class Accessory(Part):
    KIND = "accessory"

    purpose = OneOf(_("purpose"), choices.PURPOSES, blank=False)
    power_w = Float(_("power"), 0, 500, "W")
    plugs_6pin = Integer(_("6-pin plugs that it takes"), 0, 8)
    plugs_8pin = Integer(_("8-pin plugs that it takes"), 0, 8)

    pcie_gen = Generation(_("PCIe generation"), 1, 7)
    pcie_lanes = Lanes(_("PCIe lanes"), 1, 16)
    length_mm = Float(_("length"), 20, 2000, "mm")
    slot_width = Float(_("slot width"), 0.5, 5, "slots")
    modes = ListOf(
        _("modes"),
        Text("", 48, spellings.lane_mode),
        help_text=_("The links that an adapter or a switch board gives, such as x8x8."),
    )
    cabled = Boolean(
        _("for cable ports"),
        help_text=_(
            "A riser that connects to MCIO or SlimSAS ports, and not to a slot. An adapter or a "
            "switch board that has such ports, and not slots."
        ),
    )
    port_type = OneOf(_("type of cable port"), choices.PORT_TYPES)
    ports = Integer(_("network ports"), 1, 16)
    gbit_per_port = Float(_("Gbit/s per port"), 0.01, 3200)

    slot_spacing = Integer(_("bridge spacing"), 1, 6, "slots")
    fits_cards = ListOf(_("fits these GPU models"), Text("", 80))
    extra_supplies = Integer(_("extra supplies started"), 1, 8)
    plugs_eps = Integer(_("EPS plugs that it takes"), 0, 8)
    adapts_to = OneOf(_("plug that a power adapter gives"), choices.ADAPTED_PLUGS)

    size_mm = Integer(_("fan or radiator size"), 25, 1680, "mm")
    thickness_mm = Float(_("thickness"), 5, 150, "mm")
    heat_removed_w = Integer(_("heat removed"), 20, 10_000, "W")
    cards_cooled = Integer(_("cards on one ducted fan"), 1, 8, help_text=_("Blank counts as one."))
    max_rpm = Integer(_("top speed in rpm"), 200, 40_000)
    airflow_cfm = Float(_("airflow in CFM"), 1, 600)

    class Meta:
        verbose_name = _("accessory")
        verbose_name_plural = _("accessories")


class Other(Part):
    """All else that is listed or sold: RAID cards, switches, racks, PDUs, UPSes, licences."""

    KIND = "other"

    category = OneOf(_("category"), choices.OTHER_CATEGORIES, default="misc")
    slot_width = Float(
        _("slot width"), 0.5, 5, "slots", help_text=_("For a card that takes a PCIe slot.")
    )
    pcie_gen = Generation(_("PCIe generation"), 1, 7)
    pcie_lanes = Lanes(_("PCIe lanes"), 1, 16)
    power_w = Float(_("power"), 0, 20_000, "W", help_text=_("What it draws itself."))
    output_w = Integer(
        _("output of a UPS or PDU"),
        50,
        200_000,
        "W",
        help_text=_("What it can deliver all day, in watts. A UPS’s VA figure is higher."),
    )
    mains_volts = Integer(_("mains voltage of a UPS or PDU"), 100, 480)
    outlets = Integer(_("outlets of a PDU"), 1, 200)
    rack_units = Integer(
        _("height"), 0, 60, "U", help_text=_("Of a rack, the units that it holds.")
    )
    weight_kg = Float(_("weight"), 0.01, 2000, "kg")
    max_load_kg = Float(_("weight that a rack bears"), 10, 5000, "kg")

    class Meta:
        verbose_name = _("other item")
        verbose_name_plural = _("other items")
