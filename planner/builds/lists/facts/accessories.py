"""Reads the facts of accessories."""

from planner.builds.lists.facts.values import Facts, pcie_gen, single_number
from planner.builds.lists.words.patterns import END, pattern

_MILLIMETRES = pattern(rf"(?<![\d.])(\d{{2,4}}) ?mm{END}")
_CENTIMETRES = pattern(rf"(?<![\d.])(\d{{1,3}}) ?cm{END}")
_LANES = pattern(r"(?<![\d.])x(1|4|8|16)(?!\d)")
_SPACING = pattern(r"(?<![\d.])([1-6])[- ]slots?")
_GIGABITS = pattern(r"(?<![\d.,])(\d{1,3}) ?(?:gbe|gbps|gb/s|gbit|g(?![a-z]))")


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
