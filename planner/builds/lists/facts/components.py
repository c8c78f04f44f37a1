"""Reads the facts of cards, drives, supplies, coolers and accessories."""

from planner.builds.lists.facts.values import (
    Facts,
    first_match,
    gigabytes,
    pcie_gen,
    single_match,
    single_number,
    single_value,
    sockets,
)
from planner.builds.lists.words.kinds import name_in
from planner.builds.lists.words.patterns import END, SIZE, START, any_of, pattern

_CARD_COOLING = {
    "water_block": any_of(r"water ?blocks?|full[- ]cover"),
    "aio": any_of(r"aio"),
    "blower": any_of(r"blowers?"),
    "passive": any_of(r"passive(?:ly)?|fanless"),
    "open_air": any_of(r"open[- ]air|(?:dual|triple|[23])[- ]fans?"),
}
_SLOTS = pattern(rf"(?<![\w.])(\d(?:\.\d\d?)?|single|dual|two|triple|three)[- ]slots?{END}")
_SLOT_WORDS = {"single": 1, "dual": 2, "two": 2, "triple": 3, "three": 3}
_CHIP_MAKERS = {
    "nvidia": any_of(r"nvidia|geforce|[rg]tx\d*|quadro|tesla"),
    "amd": any_of(r"amd|radeon|instinct|rx\d*"),
    "intel": any_of(r"intel|arc"),
}

_HARD_DISK = any_of(
    r"hdds?|hard (?:disk|drive)s?(?! .*ssd)|7200(?! ?mb)|\d+k? ?rpm|ironwolf|exos",
    r"disque dur|机械硬盘",
)
_SOLID_STATE = any_of(r"ssds?|nvme|solid state|[mu]\.2|e3\.s")
_MEDIA = {"hdd": _HARD_DISK, "ssd": _SOLID_STATE}
_INTERFACES = {
    "e3s_nvme": any_of(r"e3\.?s"),
    "u2_nvme": any_of(r"u\.[23]"),
    "sata": any_of(r"sata ?(?:\d|iii)?"),
}
_NVME, _M2, _SAS = any_of("nvme"), any_of(r"m\.?2"), any_of("sas")
# Data-centre drives come in these sizes, and in several shapes.
_DATA_CENTRE_GB = {800, 960, 1600, 1920, 3200, 3840, 6400, 7680}
_LARGEST_M2_GB = 8192

_WATTS = pattern(rf"(?<![\d.,-])(?<!\d - )(\d,\d{{3}}|\d{{3,4}})[ -]?(?:w|watts?){END}")
_KILOWATTS = pattern(rf"(?<![\d.,])(\d(?:[.,]\d{{1,2}})?) ?kw{END}")
_DRAWN = pattern(r"\d[\d,.]{0,6} ?k?w (?:draw|load|idle|peak|tdp|cap|limit|total|combined)")
_RANGE = pattern(r"\d ?w? ?(?:-|to) ?[\d,]{3,5} ?w")
_WATTS_IN_A_NAME = pattern(
    rf"{START}(?:(?:rm|hx|ax|sf|sx|cx|[gpt]x-?|hela |supernova )"
    rf"([4-9]\d0|[123]\d\d0)(?:[xielmr]|rz)?){END}"
)
# "EVGA 750 G2". Every maker puts the output there.
_ROUND_NUMBER = pattern(r"(?<=[a-z] )([5-9][05]0|1[0-6][05]0)(?= [a-z]|$)")
_EFFICIENCY = pattern(rf"{START}(bronze|silver|gold|platinum|titanium){END}")
_SUPPLY_FORMS = {
    "sfx_l": any_of(r"sfx-?l"),
    "sfx": any_of(r"sfx(?!-l)"),
    "crps": any_of(r"crps"),
    "flex_atx": any_of(r"flex[ -]?atx"),
    "atx": any_of(r"(?<!flex[ -])atx(?! ?(?:12v)? ?v?[23])"),
}
_ATX_VERSION = pattern(r"atx ?v?([23]\.\d{1,2})")

_LIQUID = any_of(
    r"aio|all-in-one|(?:liquid|water) ?(?:cpu )?cooler|liquid freezer|水冷",
    r"watercooling|wasserkühlung",
)
_DENIAL = any_of(r"not?|except|without|needs?|requires?")
_AIR = any_of(r"air(?![- ]?flow)|nh-[a-z]\d+\w?|tower cooler")
_RADIATOR = pattern(r"(?<!\d)(120|140|240|280|360|420)(?: ?mm)?(?!\d| ?w(?:atts?)?\b)")

_MILLIMETRES = pattern(rf"(?<![\d.])(\d{{2,4}}) ?mm{END}")
_CENTIMETRES = pattern(rf"(?<![\d.])(\d{{1,3}}) ?cm{END}")
_LANES = pattern(r"(?<![\d.])x(1|4|8|16)(?!\d)")
_SPACING = pattern(r"(?<![\d.])([1-6])[- ]slots?")
_GIGABITS = pattern(r"(?<![\d.,])(\d{1,3}) ?(?:gbe|gbps|gb/s|gbit|g(?![a-z]))")


def gpu_facts(text: str) -> Facts:
    """Leaves out VRAM, which `vram_in` reads once the GPU model is known."""
    slots = single_value([found.lower() for found in _SLOTS.findall(text)])
    width = slots and (_SLOT_WORDS.get(slots) or float(slots))
    return {
        "chip_maker": single_match(_CHIP_MAKERS, text),
        "cooling": first_match(_CARD_COOLING, text),
        "slot_width": width,
    }


def drive_facts(text: str) -> Facts:
    size = SIZE.search(text)
    capacity = gigabytes(size, per_terabyte=1000) if size else None
    interface = first_match(_INTERFACES, text)
    is_m2 = bool(_M2.search(text))
    is_nvme = bool(_NVME.search(text))
    if interface == "sata" and (is_m2 or is_nvme or _SAS.search(text)):
        interface = None
    elif not interface and not is_nvme and _SAS.search(text):
        interface = "sas"
    elif is_taken_as_m2(text) or (is_m2 and not interface and (is_nvme or pcie_gen(text))):
        interface = "m2_nvme"
    return {
        "capacity_gb": capacity,
        "medium": single_match(_MEDIA, text),
        "interface": interface,
        "pcie_gen": pcie_gen(text) if interface not in ("sata", "sas") else None,
    }


def is_taken_as_m2(text: str) -> bool:
    """Plain "NVMe" on a drive of a size that shops sell to consumers."""
    size = SIZE.search(text)
    if not size or not _NVME.search(text) or _M2.search(text) or first_match(_INTERFACES, text):
        return False
    capacity = gigabytes(size, per_terabyte=1000)
    return capacity <= _LARGEST_M2_GB and capacity not in _DATA_CENTRE_GB


def supply_facts(text: str) -> Facts:
    version = _ATX_VERSION.search(text)
    return {
        "output_230v_w": watts_in(name_in(text)) or watts_in(text),
        "efficiency": single_value([word.lower() for word in _EFFICIENCY.findall(text)]),
        "form_factor": single_match(_SUPPLY_FORMS, text),
        "atx_version": version and version[1],
    }


def watts_in(text: str) -> int | None:
    text = _DRAWN.sub(" ", text)
    if _RANGE.search(text):
        return None
    if kilowatts := _KILOWATTS.search(text):
        return round(float(kilowatts[1].replace(",", ".")) * 1000)
    return (
        single_number(_WATTS, text)
        or single_number(_WATTS_IN_A_NAME, text)
        or single_number(_ROUND_NUMBER, text)
    )


def cooler_facts(text: str) -> Facts:
    """`sockets` may be incomplete, so `with_cooler_sockets` later decides whether to keep it."""
    cooling = single_match({"aio": _LIQUID, "air": _AIR}, text)
    radiator_mm = single_number(_RADIATOR, name_in(text)) or single_number(_RADIATOR, text)
    return {
        "sockets": None if _DENIAL.search(text) else sockets(text) or None,
        "cooling": cooling,
        "radiator_mm": radiator_mm if cooling == "aio" else None,
    }


def accessory_facts(purpose: str, text: str) -> Facts:
    centimetres = single_number(_CENTIMETRES, text)
    millimetres = single_number(_MILLIMETRES, text) or (centimetres and centimetres * 10)
    facts: Facts = {"purpose": purpose}
    if purpose in ("riser", "bifurcation_adapter", "pcie_switch", "network_card"):
        facts["pcie_gen"] = pcie_gen(text)
    if purpose in ("riser", "network_card"):
        facts["pcie_lanes"] = min(map(int, _LANES.findall(text)), default=None)
    if purpose == "riser":
        facts["length_mm"] = millimetres
    elif purpose in ("case_fan", "radiator"):
        facts["size_mm"] = millimetres
    elif purpose == "nvlink_bridge":
        facts["slot_spacing"] = single_number(_SPACING, text)
    elif purpose == "network_card":
        facts["gbit_per_port"] = single_number(_GIGABITS, text)
    return facts
