"""Draws a motherboard's slots to scale, in millimetres, with the rear panel on the left."""

from dataclasses import dataclass

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from catalog.forms.base import Record

_PITCH = 20.32
_FIRST_SLOT = 62  # The CPU's end of the board is cut short: only the slots are to scale.
_LEFT = 22
_ATX_WIDTH, _ATX_POSITIONS = 244, 7
# A connector's length by the most lanes that it has pins for.
_CONNECTOR_MM = {1: 25, 4: 39, 8: 56, 16: 89}
_NAME_LENGTH = 24


@dataclass(frozen=True)
class _Connector:
    y: float
    length: int
    wired: float
    name: str
    link: str
    from_chipset: bool


def board_svg(record: Record) -> SafeString:
    """Inline SVG in the page's colours. Slots with no position on file are listed underneath."""
    slots = record["slots"] or []
    placed = [slot for slot in slots if slot["position"]]
    loose = [slot for slot in slots if not slot["position"]]
    positions = max([_ATX_POSITIONS, *(slot["position"] for slot in placed)]) if placed else 0
    bottom = _y(positions + 0.6)
    connectors = [_connector(slot, _y(slot["position"]), record) for slot in placed]
    connectors += [
        _connector(slot, bottom + (row + 1.4) * _PITCH, record) for row, slot in enumerate(loose)
    ]
    if record["slots"] is None:
        remark = _("Slots are not on file")
    elif loose:
        remark = _("Position not on file")
    else:
        remark = "" if slots else _("No slots")
    width = max(record["width_mm"] or _ATX_WIDTH, _ATX_WIDTH)
    context = {
        "record": record,
        "left": _LEFT,
        "board_width": width,
        "bottom": round(bottom, 1),
        "width": width + _LEFT + 2,
        "height": round(bottom + (len(loose) + 0.9 if remark else 0.1) * _PITCH, 1),
        "positions": [(number, _y(number)) for number in range(1, positions + 1)],
        "connectors": connectors,
        "remark": remark,
        "description": _description(placed, loose, record) or remark,
    }
    return mark_safe(render_to_string("catalog/board.svg", context))


def _y(position: float) -> float:
    return round(_FIRST_SLOT + (position - 1) * _PITCH, 2)


def _length(lanes: int) -> int:
    return next(mm for most, mm in _CONNECTOR_MM.items() if lanes <= most)


def _link(slot: Record, record: Record) -> str:
    words = [f"x{slot['lanes']}" if slot["lanes"] else _("lanes unknown")]
    if slot["gen"]:
        words.append(_("Gen %d") % slot["gen"])
    if slot["source"] in ("chipset", "switch"):
        words.append(_("chipset") if slot["source"] == "chipset" else _("switch"))
    effects = (effect for rule in record["sharing"] or () for effect in rule["effects"])
    if any(effect["slot"] == slot["name"] for effect in effects):
        words.append(_("shared"))
    return " · ".join(words)


def _connector(slot: Record, y: float, record: Record) -> _Connector:
    return _Connector(
        y=round(y, 2),
        length=_length(slot["physical"] or slot["lanes"] or 16),
        wired=_length(slot["lanes"]) if slot["lanes"] else 0,
        name=Truncator(slot["name"]).chars(_NAME_LENGTH),
        link=_link(slot, record),
        from_chipset=slot["source"] == "chipset",
    )


def _description(placed: list[Record], loose: list[Record], record: Record) -> str:
    sentences = [
        _("%(name)s at position %(position)d: %(link)s.") % {**slot, "link": _link(slot, record)}
        for slot in sorted(placed, key=lambda slot: slot["position"])
    ]
    sentences += [
        _("%(name)s, position not on file: %(link)s.") % {**slot, "link": _link(slot, record)}
        for slot in loose
    ]
    return " ".join(sentences)
