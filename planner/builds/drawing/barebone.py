"""A server barebone from above: its processors, then bays for cards or a baseboard for modules."""

import math

from django.utils.translation import gettext as _

from planner.builds.drawing import bands
from planner.builds.drawing.canvas import NORMAL, Canvas
from planner.builds.drawing.cards import (
    NOMINAL_GPU_MM,
    PITCH,
    SIGNS,
    draw_card,
    length_of,
    sentence_for,
    short_name,
    thickness_of,
    tone_of,
    watts_text,
)
from planner.builds.sheets.wording import card_label
from planner.engine.parts import Server
from planner.engine.placement.layout import Seat
from planner.engine.report import Report

LEFT, TOP, WIDTH = 6, 4, 440  # the inside of a 19-inch chassis
MODULES_ACROSS, MODULE_HEIGHT = 4, 112


def draw_barebone(canvas: Canvas, report: Report, server: Server) -> tuple[float, float]:
    """Gives the drawing's width and height."""
    layout = report.layout
    width = max(WIDTH, *(length_of(seat) + 100 for seat in layout.seats), 0)
    y = bands.draw_title(canvas, LEFT + 6, TOP + 3, width - 12, server.full_name)
    canvas.rect(LEFT + 6, y, width - 12, bands.PROCESSORS_MM, "sunken", "edge", stroke_width=0.6)
    bands.draw_processors(canvas, report, LEFT + 6, y, width - 12)
    y += bands.PROCESSORS_MM + bands.GAP
    seated = [seat for seat in layout.seats if seat.slot]
    names = list(dict.fromkeys([*layout.connectors, *(seat.slot or "" for seat in seated)]))
    bays = {name: [seat for seat in seated if seat.slot == name] for name in names}
    if server.has_baseboard:
        others = {name: seats for name, seats in bays.items() if seats and not seats[0].card}
        modules = {name: seats for name, seats in bays.items() if name not in others}
        y = _draw_modules(canvas, report, server, modules, y, width)
        bays = others
    y = _draw_bays(canvas, report, server, bays, y, width)
    y = bands.draw_supplies(canvas, report, LEFT, y, width)
    canvas.outline(LEFT, TOP, width, y - TOP)
    unseated = [seat for seat in layout.seats if not seat.slot]
    y = bands.draw_unseated(canvas, report, unseated, LEFT, y, width)
    return width + 2 * LEFT, y + 3


def _draw_bays(
    canvas: Canvas,
    report: Report,
    server: Server,
    bays: dict[str, list[Seat]],
    y: float,
    width: float,
) -> float:
    x, length = LEFT + 84, min(server.bay_max_length_mm or NOMINAL_GPU_MM, width - 90)
    ends = {}
    for name, seats in bays.items():
        height = (server.bay_max_slot_width or 2) * PITCH if not seats or seats[0].card else PITCH
        canvas.text(LEFT + 8, y + PITCH / 2 + 2, name, room=74)
        canvas.rect(x, y + 0.8, length, height - 1.6, "sunken", "line", rx=4)
        if name in report.layout.connectors:
            canvas.target(name, LEFT + 4, y + 1, width - 8, height - 2)
        if not seats:
            canvas.text(x + 8, y + height / 2, _("empty"))
        bottom = y + height
        for seat in seats:
            draw_card(canvas, report, seat, x, y)
            if seat.card:
                ends[seat.card] = (x + length_of(seat), y + PITCH / 2)
            y += thickness_of(seat)
        y = max(y, bottom) + 2
    bands.draw_bridges(canvas, report, ends)
    return y + bands.GAP if bays else y


def _draw_modules(
    canvas: Canvas,
    report: Report,
    server: Server,
    sockets: dict[str, list[Seat]],
    y: float,
    width: float,
) -> float:
    rows, each = math.ceil(len(sockets) / MODULES_ACROSS), (width - 18) / MODULES_ACROSS
    height = 22 + rows * (MODULE_HEIGHT + 6)
    canvas.rect(LEFT + 6, y, width - 12, height, "sunken", "edge", stroke_width=0.6)
    title = _("%s baseboard") % (server.bay_form or "").upper()
    top = bands.draw_title(canvas, LEFT + 12, y + 2, width, title)
    for index, (name, seats) in enumerate(sockets.items()):
        row, column = divmod(index, MODULES_ACROSS)
        box = (LEFT + 12 + each * column, top + row * (MODULE_HEIGHT + 6), each - 6, MODULE_HEIGHT)
        canvas.rect(*box, "bg", "edge", stroke_dasharray="4 3", stroke_width=0.6)
        for seat in seats:
            _draw_module(canvas, report, seat, *box)
        middle, bottom = box[0] + box[2] / 2, box[1] + box[3]
        canvas.text(middle, bottom - 13, name, anchor="middle", room=each - 12)
    return y + height + bands.GAP


def _draw_module(
    canvas: Canvas, report: Report, seat: Seat, x: float, y: float, width: float, height: float
) -> None:
    tone, middle = tone_of(report, seat), x + width / 2
    with canvas.group(sentence_for(report, seat)):
        canvas.rect(x, y, width, height, f"{tone}-soft", tone, rx=4, stroke_width=1.3)
        label = SIGNS.get(tone, "") + card_label(seat)
        canvas.text(middle, y + 18, label, tone, size=NORMAL, bold=True, anchor="middle")
        model, _space, rest = short_name(seat.part).partition(" ")
        for row, line in enumerate((model, rest, watts_text(report, seat.card or 0))):
            canvas.text(middle, y + 40 + 17 * row, line, "text", anchor="middle", room=width - 6)
