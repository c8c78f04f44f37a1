"""The slots that a card can be moved to, and what is in the way at each."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from planner.builds.sheets.wording import card_label
from planner.engine.build import Build
from planner.engine.placement.layout import Layout, Seat


@dataclass(frozen=True)
class SlotChoice:
    name: str
    remark: str  # empty for a free slot
    current: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} ({self.remark})" if self.remark else self.name


def slot_choices(build: Build, layout: Layout, moving: Seat | None) -> list[SlotChoice]:
    """The slots that the moving card covers itself count as free."""
    others = [seat for seat in layout.seats if seat is not moving and seat.slot]
    remarks = dict.fromkeys(layout.disabled, _("turned off"))
    for slot in (build.board and build.board.slots) or ():
        if above := next((seat for seat in others if _covers(seat, slot.position)), None):
            remarks[slot.name] = _("covered by %s") % card_label(above)
    remarks |= {seat.slot: _("holds %s") % card_label(seat) for seat in others if seat.slot}
    return [
        SlotChoice(name, _("current"), current=True)
        if moving and moving.slot == name
        else SlotChoice(name, remarks.get(name, ""))
        for name in layout.connectors
    ]


def _covers(seat: Seat, position: int | None) -> bool:
    if seat.riser or seat.position is None or position is None:
        return False
    return seat.position < position < seat.position + seat.span
