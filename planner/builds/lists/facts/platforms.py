"""Reads the facts of boards, barebones and cases."""

from typing import NamedTuple

from planner.builds.lists.facts.values import (
    Facts,
    first_match,
    memory_type,
    single_number,
    single_value,
    socket,
)
from planner.builds.lists.words.patterns import END, any_of, pattern
from planner.builds.lists.words.vocabulary import CHIPSET


class _Chipset(NamedTuple):
    socket: str
    families: str
    memory_type: str | None  # None where boards are made for either


_AM4 = "ryzen-3000 ryzen-5000 ryzen-5000g"
_LGA1700 = "core-12th-gen core-13th-gen core-14th-gen"
_THREADRIPPER_PRO = "threadripper-pro-7000 threadripper-pro-9000"
_BY_NAMES = {
    "X570": _Chipset("AM4", f"ryzen-2000 {_AM4}", "ddr4"),
    "B550 A520": _Chipset("AM4", _AM4, "ddr4"),
    "X370 B350 X470 B450 A320": _Chipset("AM4", f"ryzen-1000 ryzen-2000 {_AM4}", "ddr4"),
    "X670 X670E B650 B650E A620 X870 X870E B850 B840": _Chipset(
        "AM5", "ryzen-7000 ryzen-8000 ryzen-9000", "ddr5"
    ),
    "X399": _Chipset("sTR4", "threadripper-1000 threadripper-2000", "ddr4"),
    "TRX40": _Chipset("sTRX4", "threadripper-3000", "ddr4"),
    "WRX80": _Chipset("sWRX8", "threadripper-pro-3000 threadripper-pro-5000", "ddr4"),
    "TRX50": _Chipset("sTR5", f"threadripper-7000 threadripper-9000 {_THREADRIPPER_PRO}", "ddr5"),
    "WRX90": _Chipset("sTR5", _THREADRIPPER_PRO, "ddr5"),
    "Z690 Z790 B660 B760 H610 H670 H770 W680": _Chipset("LGA1700", _LGA1700, None),
    "Z890 B860 H810 W880": _Chipset("LGA1851", "core-ultra-200s", "ddr5"),
    "W790": _Chipset("LGA4677", "xeon-w-2400 xeon-w-2500 xeon-w-3400 xeon-w-3500", "ddr5"),
    "X299": _Chipset("LGA2066", "core-x", "ddr4"),
    "C422": _Chipset("LGA2066", "xeon-w-2100 xeon-w-2200", "ddr4"),
    # Some X99 boards are made for DDR3.
    "X99": _Chipset("LGA2011-3", "core-x99 xeon-e5-v3 xeon-e5-v4", None),
    "Z490 Z590 B460 B560 H410 H470 H510 H570 W480": _Chipset("LGA1200", "", "ddr4"),
    "Z270 Z370 Z390": _Chipset("LGA1151", "", "ddr4"),
}
_CHIPSETS = {name: chipset for names, chipset in _BY_NAMES.items() for name in names.split()}
# Every board with one of these sockets or chipsets has one CPU. The memory's type and module
# are given where they all agree. X99 and the server sockets also come on boards for two.
_ONE_CPU: dict[str, tuple[str | None, str | None]] = {
    **dict.fromkeys(("AM4", "sTR4", "sTRX4", "LGA1200", "X299"), ("ddr4", "udimm")),
    **dict.fromkeys(("AM5", "LGA1851"), ("ddr5", "udimm")),
    **dict.fromkeys(("LGA1151", "LGA1700"), (None, "udimm")),
    **dict.fromkeys(("sTR5", "W790"), ("ddr5", "rdimm")),
    **dict.fromkeys(("sWRX8", "LGA2066"), ("ddr4", None)),
}
# A few small boards take laptop modules, such as the X570D4I.
_SMALL_MODULES = any_of(r"so-?dimms?|thin|\w+d4i")
_BOARD_SIZES = {
    "ssi_eeb": any_of(r"eeb"),
    "ssi_ceb": any_of(r"ceb"),
    "xl_atx": any_of(r"xl-?atx"),
    "e_atx": any_of(r"e-?atx|extended atx"),
    "micro_atx": any_of(r"micro[ -]?atx|[mu]-?atx"),
    "mini_itx": any_of(r"m?itx"),
    "atx": any_of(r"atx"),
}
_DDR4_EDITION = any_of("d4")
_RACK_UNITS = pattern(rf"(?<![\w-])(\d{{1,2}}) ?r?u{END}")
_CASE_STYLES = {
    "open_frame": any_of(
        r"open[- ](?:air|frame|bench|rig)|(?:mining|gpu|rig)(?: \w+)? frame|test ?bench|开放式"
    ),
    "rack": any_of(r"rack(?:-?mount\w*)?"),
    "tower": any_of(r"(?:mid|midi|full|mini|super|big)?tower"),
}


def board_facts(text: str) -> Facts:
    name = single_value([found.upper() for found in CHIPSET.findall(text)])
    stated_memory = memory_type(text) or ("ddr4" if _DDR4_EDITION.search(text) else None)
    facts: Facts = {
        "form_factor": first_match(_BOARD_SIZES, text),
        "socket": socket(text),
        "memory_type": stated_memory,
    }
    if chipset := _CHIPSETS.get(name or ""):
        facts |= {
            "chipset": name,
            "socket": chipset.socket,
            "cpu_families": chipset.families.split() or None,
            "memory_type": chipset.memory_type or stated_memory,
        }
    if memory := _ONE_CPU.get(name or "") or _ONE_CPU.get(facts["socket"]):
        generation, module = memory
        facts |= {"sockets": 1, "memory_type": generation or facts["memory_type"]}
        if module and not _SMALL_MODULES.search(text):
            facts["memory_modules"] = [module]
    return facts


def server_facts(text: str) -> Facts:
    units = single_number(_RACK_UNITS, text)
    style = "rack" if units else first_match(_CASE_STYLES, text)
    return {"style": None if style == "open_frame" else style, "rack_units": units}


def case_facts(text: str) -> Facts:
    units = single_number(_RACK_UNITS, text)
    style = first_match(_CASE_STYLES, text) or ("rack" if units else None)
    return {"style": style, "rack_units": units if style == "rack" else None}
