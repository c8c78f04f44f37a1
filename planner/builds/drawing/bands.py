"""The strips of a drawing above and below the slots. Each takes its top and gives its bottom."""

import math
from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from planner.builds.drawing.canvas import NORMAL, Canvas
from planner.builds.drawing.cards import PITCH, draw_card, thickness_of
from planner.builds.sheets.wording import amount, feeds_text
from planner.engine.parts import Cpu, Memory
from planner.engine.placement.layout import Seat
from planner.engine.report import Report

PROCESSORS_MM = 96
GAP = 8


def draw_title(
    canvas: Canvas, x: float, y: float, room: float, text: str, tone: str = "muted"
) -> float:
    canvas.text(x, y + 9, text, tone, size=NORMAL - 1, room=room, bold=True)
    return y + 19


def draw_processors(canvas: Canvas, report: Report, x: float, y: float, width: float) -> None:
    """Sockets and memory slots, in number but not to scale."""
    build, platform = report.build, report.build.platform
    cpus = build.units(Cpu)
    sockets = min(platform.sockets or 1, 4) if platform else 1
    slots = min(platform.memory_slots or 0, 48) if platform else 0
    modules = sum(kit.modules or 0 for kit in build.units(Memory))
    share, per_socket = width / sockets, slots // sockets
    side = min(92.0, share * 0.52)
    step = min(7.0, (share - side - 20) / max(per_socket, 1))
    for socket in range(sockets):
        middle = x + share * (socket + 0.5)
        cpu = cpus[socket] if socket < len(cpus) else None
        canvas.rect(
            *(middle - side / 2, y + 14, side, 66, "surface", "edge"),
            stroke_dasharray="" if cpu else "4 3",
        )
        lines = [_("No CPU")]
        if cpu:
            lines = [_model_of(cpu), _("%d cores") % cpu.cores if cpu.cores else ""]
            lines.append(_("%d lanes") % cpu.pcie_lanes if cpu.pcie_lanes else "")
        for row, line in enumerate(lines):
            canvas.text(
                *(middle, y + 31 + 16 * row + (0 if cpu else 16), line, "muted" if row else "text"),
                room=side - 4,
                bold=not row,
                anchor="middle",
            )
        for slot in range(per_socket):
            offset = side / 2 + 7 + step * (slot // 2)
            filled = slot * sockets + socket < modules
            left = middle + (offset if slot % 2 else -offset) - step * 0.3
            canvas.rect(left, y + 7, step * 0.6, 80, "muted" if filled else "line", rx=1)


def _model_of(cpu: Cpu) -> str:
    """The model number, such as 7975WX."""
    return max(cpu.name.split() or [""], key=lambda word: sum(c.isdigit() for c in word))


def draw_radiators(canvas: Canvas, report: Report, x: float, y: float, width: float) -> float:
    if not report.layout.radiators:
        return y
    y = draw_title(canvas, x + 6, y, width, _("Radiators"))
    left = x + 6
    for radiator in report.layout.radiators:
        length = min(radiator.size_mm or 240, width - 12)
        if left + length > x + width:
            left, y = x + 6, y + 28
        mounted = radiator.position is not None
        tone = "edge" if mounted else "bad"
        canvas.rect(
            *(left, y, length, 23, "surface" if mounted else "bad-soft", tone),
            stroke_dasharray="" if mounted else "5 3",
        )
        for fin in range(4, int(length) - 2, 4):
            canvas.line(tone, (left + fin, y + 19), (left + fin, y + 23), stroke_width=0.5)
        where = radiator.position.replace("_", " ") if radiator.position else "✕ " + _("no mount")
        canvas.text(
            *(left + 7, y + 10, f"{radiator.owner} · {amount(radiator.size_mm, 'mm')} · {where}"),
            "text" if mounted else "bad",
            room=length - 10,
        )
        left += length + 6
    return y + 23 + GAP


def draw_supplies(canvas: Canvas, report: Report, x: float, y: float, width: float) -> float:
    supplies = report.power.supplies
    if not supplies:
        canvas.rect(x + 6, y, 170, 38, "bg", "edge", stroke_dasharray="4 3")
        canvas.text(x + 14, y + 19, _("No supply yet"), room=156)
        return y + 38 + GAP
    shared = report.build.server is not None
    across = min(len(supplies), 4 if shared else 2)
    each = min((width - 6) / across, 270) - 6
    for index, supply in enumerate(supplies):
        left, top = x + 6 + (each + 6) * (index % across), y + 44 * (index // across)
        name = _("Supply %d") % supply.number if len(supplies) > 1 else _("Supply")
        rating = amount(supply.capacity_w, "W")
        load = _("load %s") % amount(supply.load_w, "W")
        if shared:
            first, second = name, rating
        else:
            first = f"{name} · {rating}"
            second = f"{load} · {feeds_text(supply)}" if len(supplies) > 1 else load
        with canvas.group(f"{name}: {supply.name}"):
            canvas.rect(left, top, each, 38, "surface", "edge")
            canvas.text(left + 8, top + 11.5, first, "text", room=each - 12, bold=True)
            canvas.text(
                left + 8, top + 27.5, second, room=each - 12, phone=rating if shared else load
            )
    return y + 44 * math.ceil(len(supplies) / across) + 2


def draw_unseated(
    canvas: Canvas, report: Report, seats: Sequence[Seat], x: float, y: float, width: float
) -> float:
    if not seats:
        return y
    if report.build.platform is None:
        y = draw_title(canvas, x, y + 4, width, _("Waiting for a motherboard"))
    else:
        text = ngettext("No slot for %d card", "No slot for %d cards", len(seats)) % len(seats)
        y = draw_title(canvas, x, y + 4, width, text, "text")
    for seat in seats:
        draw_card(canvas, report, seat, x, y)
        y += thickness_of(seat) + PITCH / 5
    return y


def draw_bridges(canvas: Canvas, report: Report, ends: dict[int, tuple[float, float]]) -> None:
    """`ends` holds the middle of each card's far end."""
    for index, cards in enumerate(report.layout.bridges):
        points = sorted((ends[card] for card in cards if card in ends), key=lambda end: end[1])
        if len(points) < 2:
            continue
        x = max(end[0] for end in points) + 6 + 4 * (index % 2)
        with canvas.group(_("NVLink bridge")):
            canvas.line("ok", (x, points[0][1]), (x, points[-1][1]), stroke_width=3)
            for end in points:
                canvas.line("ok", end, (x + 1.5, end[1]), stroke_width=3)
            middle = (points[0][1] + points[-1][1]) / 2
            canvas.text(x + 6, middle, "NVLink", "ok", bold=True)
