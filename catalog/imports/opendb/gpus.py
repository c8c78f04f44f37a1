"""A graphics card's facts, less those that its own name, power or siblings contradict."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from catalog.imports.opendb.record import OpenDbRecord

SLOT_WATTS = 75
PLUG_WATTS = {"plugs_6pin": 75, "plugs_8pin": 150, "plugs_16pin": 600}
# "1 Fan" covers blowers and small open coolers; "Water Cooled", closed loops and bare blocks.
COOLING = {
    "2 Fans": "open_air",
    "3 Fans": "open_air",
    "4 Fans": "open_air",
    "Blower": "blower",
    "Passive": "passive",
    "Hybrid": "aio",
}
LIQUID = re.compile(r"water|liquid|hybrid|hydro|frostbite|sea ?hawk|\bLC\b|\bAIO\b", re.IGNORECASE)
# Two slots is OpenDB's default, and also stands on many coolers that are thicker.
TWO_SLOT_OPEN_AIR_WATTS = 200
OVERCLOCKED = re.compile(
    r"\b(S?OC|OCV?\d|FTW\d?|SUPRIM|STRIX|ASTRAL|AORUS|AMP|HOF|NITRO|TOXIC|DEVIL|TRIO|GAMEROCK"
    r"|LIGHTNING|ICHILL|K.?I?NGP.?N|E?XTREME|OVERCLOCKED)\b",
    re.IGNORECASE,
)
POWER_HUNGRY_WATTS = 250


def gpu(facts: OpenDbRecord) -> dict[str, Any]:
    tdp = facts.number("tdp")
    cooling = COOLING.get(facts.text("cooling"))
    if cooling == "open_air" and LIQUID.search(facts.name):
        cooling = None
    chip_maker = facts.text("chipset_manufacturer").lower() or None
    # A bare "PCIe x16" is the connector's length, also on cards with eight lanes.
    link = re.fullmatch(r"PCIe (\d)\.0 x(\d+)", facts.text("interface"))
    return {
        "chip": facts.text("chipset"),
        "chip_maker": chip_maker,
        "vram_gb": _vram(facts),
        "cuda_cores": facts.number("core_count") if chip_maker == "nvidia" else None,
        "tdp_w": tdp,
        "slot_width": _slot_width(facts, tdp, cooling),
        "length_mm": facts.number("length"),
        "cooling": cooling,
        "radiator_mm": facts.number("radiator_size") if cooling == "aio" else None,
        "pcie_gen": link and int(link[1]),
        "pcie_lanes": link and int(link[2]),
        **_plugs(facts, tdp),
    }


def _vram(facts: OpenDbRecord) -> float | None:
    memory = facts.number("memory")
    named = {int(size) for size in re.findall(r"\b(\d{1,3}) ?GB?\b", facts.name)}
    return memory if not named or named == {memory} else None


def _slot_width(facts: OpenDbRecord, tdp: float | None, cooling: str | None) -> float | None:
    # The bracket is often narrower than the cooler, so it can only widen a known width.
    width = facts.number("total_slot_width")
    if width is None:
        return None
    if width < 2.2 and cooling == "open_air" and (tdp is None or tdp > TWO_SLOT_OPEN_AIR_WATTS):
        return None
    return max(width, facts.number("case_expansion_slot_width") or 0)


def _plugs(facts: OpenDbRecord, tdp: float | None) -> dict[str, Any]:
    """Only plugs that could feed the card: many 450 W cards are listed with none."""

    def count(name: str) -> float:
        return facts.number(f"power_connectors.pcie_{name}") or 0

    plugs = {
        "plugs_6pin": count("6_pin"),
        "plugs_8pin": count("8_pin"),
        "plugs_16pin": max(count("12VHPWR"), count("12V_2x6")),
    }
    watts = sum(PLUG_WATTS[plug] * number for plug, number in plugs.items())
    return {**plugs, "plugs_eps": 0} if watts and tdp and SLOT_WATTS + watts >= tdp else {}


def drop_doubtful_power(cards: Iterable[dict[str, Any]]) -> None:
    """A TDP that is too low undersizes the supply.

    One far under that of other cards with the same chip is a slip. An overclocked card is usually
    given the reference card's, though it may draw a fifth more.
    """
    by_chip = defaultdict(list)
    for card in cards:
        if card["chip"] and card["tdp_w"]:
            by_chip[card["chip"]].append(card)
    for siblings in by_chip.values():
        usual = statistics.median_high(card["tdp_w"] for card in siblings)
        has_reference = len(siblings) >= 3 and usual >= POWER_HUNGRY_WATTS
        for card in siblings:
            if card["tdp_w"] < 0.9 * usual:
                card.update(dict.fromkeys(("tdp_w", "plugs_eps", *PLUG_WATTS)))
            elif has_reference and card["tdp_w"] <= usual and OVERCLOCKED.search(card["name"]):
                note = _("OpenDB gives %d W, the reference card’s TDP. This model may draw more.")
                card.update(notes=note % card["tdp_w"], tdp_w=None)
