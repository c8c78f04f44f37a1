"""One expansion card, seen from its edge: as long and as thick as it really is."""

import re
import textwrap

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from planner.builds.drawing.canvas import NORMAL, PHONE, SMALL, Canvas, text_width
from planner.builds.sheets.wording import card_label, link_text, seat_faults, where_text
from planner.engine.findings import Finding, Level
from planner.engine.parts import Gpu, Other, Part
from planner.engine.placement.layout import Seat
from planner.engine.report import Report
from planner.engine.rules import RULES
from planner.engine.rules.declarations import Group

PITCH = 20.32  # from one slot position to the next
# What is drawn, with a broken outline, where a length is not on file.
NOMINAL_GPU_MM, NOMINAL_CARD_MM = 267.0, 168.0
SIGNS = {"bad": "✕ ", "warn": "▲ ", "unknown": "? "}


def known_length(seat: Seat) -> float | None:
    return None if isinstance(seat.part, Other) else seat.part.length_mm


def length_of(seat: Seat) -> float:
    return known_length(seat) or (NOMINAL_GPU_MM if seat.card else NOMINAL_CARD_MM)


def thickness_of(seat: Seat) -> float:
    return max(1, seat.part.slot_width or seat.span) * PITCH


def short_name(part: Part) -> str:
    """Without the words that most cards share."""
    name = part.name.removeprefix(f"{part.maker} ") if part.maker else part.name
    name = name.replace("Founders Edition", "FE").replace("Max-Q Workstation", "Max-Q")
    return re.sub(r"\b(NVIDIA|GeForce) | (Blackwell|Generation|Edition)\b", "", name)


_ABOUT_THE_SEAT = (Group.SLOTS, Group.LANES, Group.COOLING)


def findings_about(report: Report, seat: Seat) -> list[Finding]:
    """What is wrong with this card where it sits, worst first."""
    return [
        finding
        for finding in report.findings
        if seat.card in finding.cards
        and finding.level >= Level.WARNING
        and not finding.waived
        and (RULES[finding.rule].group in _ABOUT_THE_SEAT or seat.mount == "bay")
    ]


def tone_of(report: Report, seat: Seat) -> str:
    worst = max((f.level for f in findings_about(report, seat)), default=Level.PASS)
    if worst.is_error or seat.collides or seat.overhang:
        return "bad"
    tones = {Level.UNKNOWN: "unknown", Level.WARNING: "warn"}
    return tones.get(worst, "accent" if seat.card else "ok")


def sentence_for(report: Report, seat: Seat) -> str:
    facts = [seat.slot or _("no slot"), where_text(seat) if seat.slot else "", link_text(seat)]
    facts += seat_faults(seat)
    facts += dict.fromkeys(finding.title for finding in findings_about(report, seat))
    return f"{card_label(seat)}, {seat.part.name}: {'; '.join(filter(None, facts))}."


def details_of(report: Report, seat: Seat, room: float) -> str:
    """Where room is short, the thickness and length go first, since the shape shows them."""
    part = seat.part
    details = []
    if part.slot_width:
        slots = ngettext("%s slot", "%s slots", 1 if part.slot_width == 1 else 2)
        details.append(slots % f"{part.slot_width:g}")
    length = known_length(seat)
    details.append(f"{length:g} mm" if length else _("length not on file"))
    if isinstance(part, Gpu) and seat.card:
        coolings = {
            "open_air": _("open air"),
            "flow_through": _("flow-through"),
            "blower": _("blower"),
            "passive": _("passive"),
            "aio": _("liquid-cooled"),
            "water_block": _("water block"),
        }
        details += [coolings.get(part.cooling or "", ""), watts_text(report, seat.card)]
    details = list(filter(None, details))
    while len(details) > 2 and text_width(" · ".join(details), SMALL) > room:
        del details[0]
    return " · ".join(details)


def watts_text(report: Report, number: int) -> str:
    card = report.build.cards[number - 1]
    if card.power_limit_w is not None:
        return _("capped at %d W") % card.power_limit_w
    return f"{card.watts} W" if card.watts else ""


def draw_card(
    canvas: Canvas, report: Report, seat: Seat, x: float, y: float, *, rows: int = 3, note: str = ""
) -> None:
    """`rows` is how many slot positions are free for labels before another card covers this one."""
    tone = tone_of(report, seat)
    length, thickness = length_of(seat), thickness_of(seat)
    broken = seat.collides or seat.overhang or not seat.slot or not known_length(seat)
    handle = {"data_card": seat.card, "data_item": seat.item} if seat.card else {}
    with canvas.group(sentence_for(report, seat), **(handle if canvas.for_page else {})):
        canvas.rect(
            *(x, y + 0.8, length, thickness - 1.6, f"{tone}-soft", tone),
            rx=4,
            stroke_width=1.3,
            fill_opacity=0.9,
            stroke_dasharray="5 3" if broken else "",
        )
        _draw_labels(canvas, report, seat, x, y, min(rows, round(thickness / PITCH)), note)


def _draw_labels(
    canvas: Canvas, report: Report, seat: Seat, x: float, y: float, rows: int, note: str
) -> None:
    """The link's badge leaves the first row to a name that needs all of it."""
    tone, length = tone_of(report, seat), length_of(seat)
    label, name = SIGNS.get(tone, "") + card_label(seat), short_name(seat.part)
    title = f"{label} · {name}" if seat.card else label
    if isinstance(seat.part, Other):
        title = SIGNS.get(tone, "") + name
    middles = [y + PITCH / 2 + (2 if rows > 1 else 0) + 17 * row for row in range(max(rows, 1))]
    rooms = [length - 14] * len(middles)
    link, width = _link_badge(seat)
    link_row = 0 if text_width(title, NORMAL, bold=True) <= rooms[0] - width else len(rooms) - 1
    if link:
        rooms[link_row] -= width
        _draw_link(canvas, seat, tone, x + length - 5, middles[link_row])
    fits = text_width(title, NORMAL, bold=True) <= rooms[0]
    canvas.text(
        *(x + 8, middles[0], title, tone),
        size=NORMAL if fits else SMALL,
        room=rooms[0],
        bold=True,
        phone=label,
    )
    if rows > 1:
        details = details_of(report, seat, rooms[1])
        canvas.text(x + 8, middles[1], details, "text", room=rooms[1], phone=name)
    if rows > 2:
        canvas.text(x + 8, middles[2], note, "text", room=rooms[2])


def _lanes(seat: Seat) -> str:
    return f"x{seat.lanes}" if seat.lanes else ""


def _link_badge(seat: Seat) -> tuple[str, float]:
    """The badge's words and its width."""
    text, lanes = link_text(seat), _lanes(seat)
    if length_of(seat) < 220:
        text = lanes or text
    width = max(text_width(text, SMALL - 0.5, bold=True), text_width(lanes, PHONE, bold=True))
    return text, width + 9 if text else 0


def _draw_link(canvas: Canvas, seat: Seat, tone: str, right: float, middle: float) -> None:
    text, width = _link_badge(seat)
    canvas.rect(right - width, middle - 7.5, width, 15, "surface", tone, rx=7.5, stroke_width=0.8)
    canvas.text(
        *(right - width / 2, middle, text, tone),
        size=SMALL - 0.5,
        bold=True,
        anchor="middle",
        phone=_lanes(seat),
    )


def draw_reason(
    canvas: Canvas, report: Report, seat: Seat, x: float, y: float, room: float, lines: int
) -> None:
    """Beside a marked card, why it is marked."""
    titles = [_("Collision")] if seat.collides else [f.title for f in findings_about(report, seat)]
    if not titles or seat.overhang or room < 70:
        return
    wrapped = textwrap.wrap(titles[0], int(room / (SMALL * 0.6)), max_lines=lines, placeholder="…")
    for row, line in enumerate(wrapped):
        canvas.text(x, y + 11 + 13 * row, line, tone_of(report, seat), room=room + 8, phone="")
