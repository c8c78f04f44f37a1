"""A case or open frame from the side, with the board's slots at their real positions."""

from collections import Counter
from itertools import combinations, groupby

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from planner.builds.drawing import bands
from planner.builds.drawing.canvas import Canvas
from planner.builds.drawing.cards import (
    PITCH,
    draw_card,
    draw_reason,
    known_length,
    length_of,
    thickness_of,
)
from planner.builds.sheets.wording import cards_label, is_on_riser, mount_label, overhang_text
from planner.common.locales import format_number
from planner.engine.parts import Slot
from planner.engine.placement.layout import Seat
from planner.engine.report import Report
from planner.engine.rules.risers import riser

TOP = 4
CONNECTOR_FROM_REAR_MM = 45
CONNECTOR_MM = {1: 25, 4: 39, 8: 56, 16: 89}
CABLE_PORT_MM = 24
USUAL_SLOTS = 7
USUAL_BOARD_MM = 244
LEAST_WIDTH_MM = 400


class Chassis:
    def __init__(self, canvas: Canvas, report: Report) -> None:
        self.canvas, self.report, self.layout = canvas, report, report.layout
        self.case, self.board = report.build.case, report.build.board
        cards = [seat for seat in self.layout.seats if seat.part.role != "bifurcation_adapter"]
        self.unseated = [seat for seat in self.layout.seats if not seat.slot]
        self.raised = [seat for seat in cards if seat.slot and is_on_riser(seat)]
        self.direct = [seat for seat in cards if seat.slot and not is_on_riser(seat)]
        self.slots = self.board.slots or () if self.board else ()
        self.brackets = (self.case and self.case.expansion_slots) or 0
        self.to_scale = all(slot.cabled or slot.position is not None for slot in self.slots)
        self.rows = self._rows()
        self.last_position = self._last_position()
        # Cable ports have no position, so they are listed below everything that has one.
        ports = (slot.name for slot in self.slots if slot.cabled)
        self.rows |= {name: row for row, name in enumerate(ports, self.last_position + 1)}
        self.cable_step = min(4.0, 36 / max(len(self.raised), 1))
        self.x = 26 + self.cable_step * len(self.raised)
        self.longest = max(map(length_of, self.layout.seats), default=0)
        self.board_width = (self.board and self.board.width_mm) or USUAL_BOARD_MM
        self.clearance = self.layout.gpu_clearance_mm
        bridge_room = 76 if self.layout.bridges else 0
        self.width = 10 + max(
            self.clearance or 0, self.longest + bridge_room, self.board_width + 6, LEAST_WIDTH_MM
        )
        self.slots_top = TOP + 26 + bands.PROCESSORS_MM + 14
        self.ends: dict[int, tuple[float, float]] = {}

    def _rows(self) -> dict[str, int]:
        """Each slot's position. Without positions on file, the slots are listed clear of cards."""
        slots = [slot for slot in self.slots if not slot.cabled]
        if self.to_scale:
            return {slot.name: slot.position or 0 for slot in slots}
        rows, row = {}, 1
        for slot in slots:
            rows[slot.name] = row
            row += max([s.span for s in self.direct if self._slot_of(s) == slot.name], default=1)
        return rows

    def _last_position(self) -> int:
        ends = [self._row_of(seat) + seat.span - 1 for seat in self.direct]
        brackets = self.brackets if self.to_scale and (self.rows or not self.slots) else 0
        return max([brackets, 0 if self.slots else USUAL_SLOTS, *self.rows.values(), *ends])

    def _slot_of(self, seat: Seat) -> str:
        name = seat.slot or ""
        return name if any(slot.name == name for slot in self.slots) else name.rpartition("/")[0]

    def _row_of(self, seat: Seat) -> int:
        return self.rows.get(self._slot_of(seat)) or seat.position or 1

    def _y(self, position: float) -> float:
        return self.slots_top + (position - min([1, *self.rows.values()])) * PITCH

    def draw(self) -> tuple[float, float]:
        """Gives the drawing's width and height."""
        canvas, report, x, width = self.canvas, self.report, self.x, self.width
        last = max([self.last_position, *self.rows.values()])
        self._draw_board()
        self._draw_positions()
        self._draw_direct()
        y = self._y(last + 1) + bands.GAP + self._draw_last_slot(last)
        y = self._draw_raised(y)
        self._draw_clearance(y - bands.GAP)
        bands.draw_bridges(canvas, report, self.ends)
        y = bands.draw_radiators(canvas, report, x, y, width)
        y = bands.draw_supplies(canvas, report, x, y, width)
        closed = self.case is not None and not self.case.is_open_frame
        canvas.outline(x - 3, TOP, width + 3, y - TOP, dashes="" if closed else "7 4")
        name = self.case.full_name if self.case else _("No case yet")
        bands.draw_title(canvas, x + 6, TOP + 3, width - 12, name)
        y = bands.draw_unseated(canvas, report, self.unseated, x, y, width)
        return x + width + 3, y + 3

    def _draw_board(self) -> None:
        canvas, x, top = self.canvas, self.x + 6, TOP + 26
        usual = min(USUAL_SLOTS, self.last_position) if self.to_scale else 0
        bottom = self._y(max([usual, *self.rows.values()]) + 1)
        with canvas.group(self.board.full_name if self.board else _("No motherboard yet")):
            canvas.rect(
                *(x, top, self.board_width, bottom - top, "sunken" if self.board else "bg", "edge"),
                stroke_width=0.6,
                stroke_dasharray="" if self.board else "4 3",
            )
        bands.draw_processors(canvas, self.report, x, top, self.board_width)
        if not self.slots:
            text = _("Slots are not on file") if self.board else _("No motherboard yet")
            canvas.text(x + self.board_width / 2, self._y(4.5), text, anchor="middle")
        elif not self.to_scale:
            text = "? " + _("Slot positions are not on file")
            canvas.text(x + 8, self.slots_top - 10, text, "unknown", room=self.width - 20)
        for slot in self.slots:
            self._draw_connector(slot)

    def _draw_connector(self, slot: Slot) -> None:
        canvas, row = self.canvas, self.rows[slot.name]
        top, left = self._y(row), self.x + CONNECTOR_FROM_REAR_MM
        names = [n for n in self.layout.connectors if slot.name in (n, n.rpartition("/")[0])]
        for index, name in enumerate(names):
            share = (self.width - 10) / len(names)
            canvas.target(name, self.x + share * index, top + 1, share - 2, PITCH - 2)
        covered = any(0 <= row - self._row_of(seat) < seat.span for seat in self.direct)
        length = CABLE_PORT_MM if slot.cabled else CONNECTOR_MM.get(slot.physical or 16, 89)
        raised = [seat for seat in self.raised if self._slot_of(seat) == slot.name]
        off = slot.name in self.layout.disabled
        fill = "accent" if raised else "line" if off else "edge"
        canvas.rect(left, top + 7, length, 6, fill, rx=1.5)
        mode = dict(self.layout.bifurcation).get(slot.name, "")
        for cut in range(1, mode.count("x")):
            canvas.rect(left + length * cut / mode.count("x") - 1, top + 6, 2, 8, "sunken", rx=0)
        if covered:
            return
        state = mode or (_("off") if off else _("cable port") if slot.cabled else "")
        cards = sorted(seat.card for seat in raised if seat.card)
        leads = cards_label(cards) if cards else ""
        canvas.text(
            *(left + 96, top + PITCH / 2, " · ".join(filter(None, (slot.name, state, leads)))),
            "accent" if raised else "muted",
            room=self.width - CONNECTOR_FROM_REAR_MM - 104,
            phone=" ".join(filter(None, (slot.name, state))),
        )

    def _draw_positions(self) -> None:
        for position in range(1, self.last_position + 1) if self.to_scale else ():
            y, outside = self._y(position), 0 < self.brackets < position
            tone = "bad" if outside else "muted"
            self.canvas.text(10, y + PITCH / 2, str(position), tone, anchor="middle")
            if position <= self.brackets:
                self.canvas.rect(
                    self.x - 6, y + 2, 6, PITCH - 4, "line", "edge", rx=1.5, stroke_width=0.5
                )

    def _draw_direct(self) -> None:
        seats = sorted(self.direct, key=self._row_of)
        # Cards pinned to one slot are fanned out, so that each can still be read.
        tops, taken = [], Counter[int]()
        for seat in seats:
            tops.append(self._row_of(seat) + taken[self._row_of(seat)] * 0.9)
            taken[self._row_of(seat)] += 1
        for index, (seat, top) in enumerate(zip(seats, tops, strict=True)):
            free = round(tops[index + 1] - top) if index + 1 < len(seats) else seat.span
            pinned = _("pinned") if seat.pinned else ""
            note = " · ".join(filter(None, (seat.slot, seat.mode, pinned)))
            self._draw_card(
                seat, self._y(top), rows=max(free, 1), note="" if seat.overhang else note
            )
        for upper, lower in combinations(seats, 2):
            shared = self._row_of(upper) + upper.span - self._row_of(lower)
            if (upper.collides or lower.collides) and shared > 0:
                size = min(length_of(upper), length_of(lower)), min(shared, lower.span) * PITCH
                self.canvas.rect(
                    *(self.x, self._y(self._row_of(lower)), *size, "bad"),
                    fill_opacity=0.2,
                    pointer_events="none",
                )

    def _draw_card(self, seat: Seat, y: float, *, rows: int = 3, note: str = "") -> None:
        draw_card(self.canvas, self.report, seat, self.x, y, rows=rows, note=note)
        end = self.x + length_of(seat)
        if seat.card:
            self.ends[seat.card] = (end, y + PITCH / 2)
        if not self.layout.bridges:
            lines = min(rows, seat.span)
            draw_reason(
                self.canvas, self.report, seat, end + 7, y, self.x + self.width - end - 14, lines
            )

    def _draw_last_slot(self, last: int) -> float:
        """Gives the height that its label takes."""
        overhang = max((seat.overhang for seat in self.direct), default=0)
        if not (overhang and self.brackets and self.to_scale):
            return 0
        y, right = self._y(self.brackets + 1), self.x + self.width
        self.canvas.line("bad", (self.x - 6, y), (right, y), stroke_width=1.3)
        text = "✕ " + overhang_text(overhang)
        self.canvas.text(
            self.x + 6, self._y(last + 1) + 10, text, "bad", bold=True, room=self.width
        )
        return 16

    def _draw_raised(self, y: float) -> float:
        seats = sorted(self.raised, key=lambda seat: (seat.mount, seat.mount_position or 0))
        lacks_mounts = any(f.rule == riser.id and f.level.is_error for f in self.report.findings)
        lane = 0
        for style, group in groupby(seats, key=lambda seat: seat.mount):
            mount = mount_label(style) or (_("no mount") if lacks_mounts else "")
            title = _("On risers: %s") % mount if mount else _("On risers")
            y = bands.draw_title(self.canvas, self.x + 6, y, self.width - 12, title)
            next_position = None
            for seat in group:
                free = (seat.mount_position or 0) - next_position if next_position else 0
                if free > 0:
                    # A long rail is mostly air, so its gaps are given in words.
                    text = ngettext("%d free slot", "%d free slots", free) % free
                    self.canvas.text(self.x + 8, y + 6, text)
                    y += 16
                next_position = seat.mount_position and seat.mount_position + seat.span
                lane += 1
                side, start = self.x - 6 - self.cable_step * lane, self._y(self._row_of(seat) + 0.5)
                # A switch board is drawn over its slot, so its cables leave from its edge.
                switched = any(other.slot == seat.host_slot for other in self.direct)
                self.canvas.line(
                    "accent",
                    *((self.x + (0 if switched else CONNECTOR_FROM_REAR_MM), start), (side, start)),
                    *((side, y + PITCH / 2), (self.x, y + PITCH / 2)),
                    stroke_opacity=0.55,
                    stroke_width=1.4,
                )
                self._draw_card(seat, y, note=_("riser from %s") % seat.slot)
                y += max(thickness_of(seat), seat.span * PITCH)
            y += bands.GAP
        return y

    def _draw_clearance(self, bottom: float) -> None:
        """A dimension from the end of the longest card to the most that the case allows."""
        if self.clearance is None:
            return
        canvas, limit, y = self.canvas, self.x + self.clearance, self.slots_top - 6
        lengths = [known_length(seat) for seat in self.direct + self.raised if seat.card]
        longest = max(filter(None, lengths), default=0)
        spare = self.clearance - longest
        tone = "bad" if spare < 0 else "muted"
        canvas.line(tone, (limit, y - 4), (limit, bottom), stroke_dasharray="2 3", stroke_width=0.8)
        if lengths and all(lengths):
            end = self.x + longest
            canvas.line(tone, (end, y - 4), (end, y + 4), (end, y), (limit, y), stroke_width=0.8)
            text = "✕ " + _("%s mm too long") if spare < 0 else _("%s mm to spare")
            text %= format_number(int(spare) if spare > 10 else abs(spare), 1)
        else:
            text = _("cards to %s mm") % format_number(self.clearance, 1)
        canvas.text(
            max(limit, self.x + longest) - 2, y - 11, text, tone, bold=spare < 0, anchor="end"
        )
