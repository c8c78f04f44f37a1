"""OpenDB's fields as the catalog's columns. What may be a mere default is left out."""

import re
from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.imports.opendb.gpus import gpu
from catalog.imports.opendb.record import OpenDbRecord
from catalog.models.choices import BOARD_FORM_FACTORS, EFFICIENCIES, MEMORY_TYPES, PSU_FORM_FACTORS
from planner.common.text import match_key

Columns = dict[str, Any]

FAMILIES = (
    (r"Threadripper PRO ([3579])\d{3}WX", "threadripper-pro-{}000"),
    (r"Threadripper ([379])\d{3}X", "threadripper-{}000"),
    (r"Ryzen [3579] ([1-9])\d{3}", "ryzen-{}000"),
    (r"Core i[3579][ -](1[234])\d{3}", "core-{}th-gen"),
    (r"Core Ultra [3579] (2)\d\d", "core-ultra-{}00s"),
)
# CPUs for these sockets draw well over their TDP, which the engine would otherwise count.
BOOSTING_SOCKETS = {"am4", "am5", "lga1200", "lga1700", "lga1851"}
SERVER_MEMORY = re.compile(r"regist|\bL?RDIMM|(?<!non-)\bECC\b|\bREG\b|server", re.IGNORECASE)
# How Kingston, Samsung, Micron, SK hynix and G.Skill number registered and load-reduced modules.
SERVER_NUMBER = re.compile(
    r"\b(?:K(?:SM|VR)\d+[RL][\dDSQ]|KF5\d\dR|M3(?:93|86|21)[A-Z]|MTA\d+AS\w+[PL]\w?Z"
    r"|MTC\d+F\d+\w+RC|HMA\w{3}[RL]7|HMCG\w{5}R|F5-\d+R)",
    re.IGNORECASE,
)


def _words(spellings: list[str], known: dict[str, Any]) -> list[str]:
    return [word for word in known if match_key(word) in map(match_key, spellings)]


def _word(spelling: str, known: dict[str, Any]) -> str | None:
    return next(iter(_words([spelling], known)), None)


def _socket(text: str) -> str | None:
    return {"TR4": "sTR4"}.get(text, text) or None


def _most_memory(gigabytes: float | None) -> float | None:
    """Some records give terabytes, as 1 or 2."""
    return gigabytes if gigabytes and gigabytes >= 8 else None


def motherboard(facts: OpenDbRecord) -> Columns:
    """M.2 counts, slot generations and lanes are mostly filler, and slots have no positions."""
    several = re.fullmatch(r"(\d) x (.+)", facts.text("socket"))
    sizes = [
        size
        for group in map(OpenDbRecord, facts.items("pcie_slots"))
        if (size := group.number("lanes"))
        for _slot in range(int(min(group.number("quantity") or 0, 12)))
    ]
    slots = [
        {"name": f"x{size:g} #{sizes[: index + 1].count(size)}", "physical": size}
        for index, size in enumerate(sizes)
    ]
    return {
        "socket": _socket(several[2] if several else facts.text("socket")),
        "sockets": int(several[1]) if several else 1 if facts.text("socket") else None,
        "chipset": facts.text("chipset"),
        "form_factor": _word(facts.text("form_factor"), BOARD_FORM_FACTORS),
        "memory_type": facts.text("memory.ram_type") or None,
        "memory_slots": facts.number("memory.slots"),
        "memory_max_gb": _most_memory(facts.number("memory.max")),
        "sata_ports": facts.number("storage_devices.sata_6_gb_s"),
        "u2_ports": facts.number("storage_devices.u2"),
        "slots": slots if 16 in sizes and len(slots) <= 11 else None,
    }


def cpu(facts: OpenDbRecord) -> Columns:
    tdp, peak = facts.number("specifications.tdp"), facts.number("specifications.ppt")
    if peak and tdp and peak < tdp:
        peak = None
    if not peak and match_key(facts.text("socket")) in BOOSTING_SOCKETS:
        tdp = None
    # The newer first. Laptop memory is left out, and a list of three is not believed.
    types = _words(facts.texts("specifications.memory.types"), MEMORY_TYPES)[::-1]
    if len(types) > 2:
        types = []
    families = (
        family.format(found[1])
        for pattern, family in FAMILIES
        if (found := re.search(pattern, facts.name))
    )
    return {
        "family": next(families, None),
        "socket": _socket(facts.text("socket")),
        "cores": facts.number("cores.total"),
        "threads": facts.number("cores.threads"),
        "tdp_w": tdp,
        "peak_power_w": peak,
        "memory_type": types[0] if types else None,
        "second_memory_type": types[1] if len(types) == 2 else None,
        "memory_channels": facts.number("specifications.memory.channels"),
        "memory_max_gb": _most_memory(facts.number("specifications.memory.maxSupport")),
    }


def cooler(facts: OpenDbRecord) -> Columns:
    radiator, water = facts.number("radiator_size"), facts.get("water_cooled")
    liquid_name = re.search(r"\b(water|liquid|aio)\b", facts.name, re.IGNORECASE)
    air = water is False and not radiator and not liquid_name
    named = set(re.findall(r"(?<!\d)(240|280|360|420)(?!\d)", facts.name))
    if named and named != {f"{radiator or 0:g}"}:
        radiator = None
    return {
        "cooling": "aio" if water is True else "air" if air else None,
        "height_mm": facts.number("height") if air else None,
        "radiator_mm": radiator if water is True else None,
        "sockets": [_socket(socket) for socket in facts.texts("cpu_sockets")] or None,
    }


def memory(facts: OpenDbRecord) -> Columns:
    """Nearly every record says unbuffered and non-ECC, registered modules included."""
    modules, size = facts.number("modules.quantity"), facts.number("modules.capacity_gb")
    total, memory_type = facts.number("capacity"), facts.text("ram_type")
    named = re.search(r"\((\d+) ?x ?(\d+) ?GB\)", facts.name)
    if modules and size:
        wrong_name = named and (int(named[1]), int(named[2])) != (modules, size)
        if wrong_name or (total and modules * size != total):
            raise ValidationError(
                _("%(modules)g modules of %(size)g GB contradict the kit’s name or capacity.")
                % {"modules": modules, "size": size}
            )
    if set(re.findall(r"DDR\d", facts.name)) - {memory_type}:
        memory_type = ""
    largest_unbuffered = {"DDR3": 8, "DDR4": 32}.get(memory_type, 64)
    module = None
    if re.search("SO-?DIMM", facts.text("form_factor") + facts.name, re.IGNORECASE):
        module = "sodimm"
    elif facts.text("registered") == "Unbuffered" and not _may_be_server_memory(facts):
        module = "udimm" if size and size <= largest_unbuffered else None
    return {
        "memory_type": memory_type or None,
        "module": module,
        "ecc": True if facts.text("ecc") == "ECC" else None,
        "modules": modules,
        "module_gb": size,
        "speed_mt_s": facts.number("speed"),
    }


def _may_be_server_memory(facts: OpenDbRecord) -> bool:
    numbers = " ".join([facts.name, *facts.texts("metadata.part_numbers")])
    return bool(SERVER_MEMORY.search(facts.name) or SERVER_NUMBER.search(numbers))


def storage(facts: OpenDbRecord) -> Columns:
    connector, form = facts.text("interface"), facts.text("form_factor")
    interface = None
    if connector.startswith("M.2 PCIe") and form.startswith("M.2"):
        interface = "m2_nvme"
    elif connector == "U.2":
        interface = "u2_nvme"
    elif connector.startswith("SATA") and form in ('2.5"', '3.5"'):
        interface = "sata"
    elif connector:
        raise ValidationError(
            _("Rigplan plans M.2 NVMe, U.2 and SATA drives, and this is %(connector)s (%(form)s).")
            % {"connector": connector, "form": form}
        )
    link = re.fullmatch(r"M\.2 PCIe (\d)\.0 x([124])", connector)
    return {
        "medium": {"SSD": "ssd", "HDD": "hdd", "SSHD": "hdd"}.get(facts.text("storage_type")),
        "interface": interface,
        "form_factor": form,
        "pcie_gen": link and int(link[1]),
        "pcie_lanes": link and int(link[2]),
        "capacity_gb": facts.number("capacity"),
    }


def psu(facts: OpenDbRecord) -> Columns:
    """No voltage is given, and many supplies give less on 115 V or do not start there."""
    watts = facts.number("wattage")
    named = {int(number) for number in re.findall(r"\b(\d{3,4}) ?W\b", facts.name)}
    rating = facts.text("efficiency_rating")
    grade = rating.removeprefix("80+").replace("White", "").strip() or "standard"
    efficiency = _word(grade, EFFICIENCIES) if rating.startswith("80+") else None
    return {
        "output_230v_w": watts if not named or named == {watts} else None,
        "efficiency": efficiency,
        "efficiency_scheme": efficiency and "80plus",
        "form_factor": _word(facts.text("form_factor"), PSU_FORM_FACTORS),
        "length_mm": facts.number("length"),
        "plugs_eps": facts.number("connectors.eps_8_pin"),
        "plugs_8pin": facts.number("connectors.pcie_6_plus_2_pin"),
        "plugs_16pin": facts.number("connectors.pcie_12vhpwr"),
    }


def case(facts: OpenDbRecord) -> Columns:
    shape, slots = facts.text("form_factor"), facts.number("expansion_slots")
    tower = shape.endswith("Tower") and not re.search(r"rack|\b\dU\b", facts.name, re.IGNORECASE)
    # The count may take in vertical slots, or mean half-height ones that hold no graphics card.
    vertical = facts.number("riser_expansion_slots") or 0
    most = 4 if "Micro" in shape else 2 if "ITX" in shape else 8 if "Full" in shape else 7
    if not tower or "Slim" in shape or vertical >= 3 or (slots and slots > most):
        slots = None
    boards = _words(facts.texts("supported_motherboard_form_factors"), BOARD_FORM_FACTORS)
    supplies = _words(facts.texts("supported_power_supply_form_factors"), PSU_FORM_FACTORS)
    return {
        "style": "tower" if tower else None,
        "board_form_factors": boards or None,
        "expansion_slots": slots,
        "psu_form_factors": supplies or None,
        "max_gpu_length_mm": facts.number("max_video_card_length"),
        "max_cooler_height_mm": facts.number("max_cpu_cooler_height"),
        "max_psu_length_mm": facts.number("max_psu_length"),
    }


def network_card(facts: OpenDbRecord) -> Columns:
    """These records have nothing but a name."""
    link = re.search(r"PCIe x(1|2|4|8|16)\b", facts.name)
    if not link:
        raise ValidationError(_("The name does not say that this is a PCIe card."))
    return {"purpose": "network_card", "pcie_lanes": int(link[1])}


CATEGORIES: dict[str, tuple[str, Callable[[OpenDbRecord], Columns]]] = {
    "GPU": ("gpu", gpu),
    "Motherboard": ("motherboard", motherboard),
    "CPU": ("cpu", cpu),
    "CPUCooler": ("cooler", cooler),
    "RAM": ("memory", memory),
    "Storage": ("storage", storage),
    "PSU": ("psu", psu),
    "PCCase": ("case", case),
    "NetworkCard": ("accessory", network_card),
}
