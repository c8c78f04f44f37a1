"""Figures that the checks use but cannot trust far, and how far each could plausibly be off.

These are facts imported in bulk, the reference TDP of a GPU model, and the allowance that the load
makes for a small part whose draw is not on file.
"""

from collections.abc import Callable, Iterator
from dataclasses import fields
from typing import Any

from planner.engine.parts import Case, Gpu, Memory, Part
from planner.engine.power.cables import PLUG_16PIN_W
from planner.engine.rules.what_if import Supposed

SIZE_MARGIN = 0.05
OUTPUT_MARGIN = 0.10
# Makers' overclocked cards draw up to a fifth more than the reference card.
DRAW_MARGIN = 0.20
_ATX_SLOTS = 7
# By role: about the least that such a part draws at work.
_LEAST_DRAW_W = {"storage": 5, "network_card": 5, "expansion_card": 5}

Worse = Callable[[Any, Any], Any]  # from a part and its value to the worse value


def _larger(share: float) -> Worse:
    return lambda _part, value: round(value * (1 + share))


def _smaller(share: float) -> Worse:
    return lambda _part, value: round(value * (1 - share))


def _one_fewer(least: int) -> Worse:
    return lambda _part, value: max(value - 1, min(value, least))


def _card_draw(_gpu: Gpu, watts: int) -> int:
    """No maker builds a card past what one 16-pin cable carries."""
    return min(round(watts * (1 + DRAW_MARGIN)), max(watts, PLUG_16PIN_W))


def _ordinary_boards(case: Case, listed: tuple[str, ...]) -> tuple[str, ...]:
    """Without the large sizes, which shops list freely. Seven slots bear out ATX."""
    sure = ["mini_itx", "mini_dtx", "micro_atx"]
    if (case.expansion_slots or 0) >= _ATX_SLOTS:
        sure.append("atx")
    return tuple(form for form in listed if form in sure)


_WORSE: dict[str, dict[str, Worse]] = {
    "gpu": {
        "length_mm": _larger(SIZE_MARGIN),
        "slot_width": lambda _gpu, width: width + 0.5,
        "tdp_w": _card_draw,
        "plugs_8pin": lambda _gpu, plugs: plugs + 1 if 0 < plugs < 3 else plugs,
    },
    "motherboard": {
        "memory_slots": _one_fewer(2),
        "memory_max_gb": _smaller(OUTPUT_MARGIN),
        "sata_ports": _one_fewer(2),
        "u2_ports": _one_fewer(0),
    },
    "cpu": {
        "tdp_w": _larger(DRAW_MARGIN),
        "peak_power_w": _larger(DRAW_MARGIN),
        "memory_max_gb": _smaller(OUTPUT_MARGIN),
    },
    "cooler": {"height_mm": _larger(SIZE_MARGIN)},
    "psu": {
        "output_230v_w": _smaller(OUTPUT_MARGIN),
        "length_mm": _larger(SIZE_MARGIN),
        "plugs_eps": _one_fewer(1),
        "plugs_8pin": _one_fewer(0),
        "plugs_16pin": _one_fewer(0),
    },
    "case": {
        "board_form_factors": _ordinary_boards,
        "expansion_slots": _one_fewer(2),
        "max_gpu_length_mm": _smaller(SIZE_MARGIN),
        "max_cooler_height_mm": _smaller(SIZE_MARGIN),
        "max_psu_length_mm": _smaller(SIZE_MARGIN),
    },
}


def has_reference_tdp(part: Part) -> bool:
    """Whether its TDP is its model's, and not that of this very card."""
    if not isinstance(part, Gpu) or part.tdp_w is None or "tdp_w" in part.overridden:
        return False
    return part.generic or "tdp_w" in part.inherited


def at_lightest(part: Part) -> Iterator[Supposed]:
    """The fact behind an allowance, which is the most that the part could draw, at its least."""
    if part.role in _LEAST_DRAW_W and getattr(part, "power_w", 0) is None:
        yield Supposed(part, "power_w", _LEAST_DRAW_W[part.role])
    if isinstance(part, Memory) and part.modules is None and part.total_gb:
        yield Supposed(part, "modules", 1)


def has_doubtful_facts(part: Part) -> bool:
    return bool(part.bulk) or has_reference_tdp(part) or any(at_lightest(part))


def at_worst(part: Part) -> Iterator[Supposed]:
    """Each doubtful fact that has a margin, at the harmful end of it."""
    for fact, worse in _WORSE.get(part.kind, {}).items():
        value = getattr(part, fact)
        doubtful = fact in part.bulk or (fact == "tdp_w" and has_reference_tdp(part))
        if doubtful and value is not None and worse(part, value) != value:
            yield Supposed(part, fact, worse(part, value))


def left_blank(part: Part) -> Iterator[Supposed]:
    """Each bulk fact, as if it were not on file."""
    for field in fields(part):
        may_be_blank = field.default is None
        if may_be_blank and field.name in part.bulk and getattr(part, field.name) is not None:
            yield Supposed(part, field.name, None)
