"""What `pcie-link` says about cards behind a PCIe switch, on the board or in a slot."""

from collections.abc import Iterator

from planner.engine.findings import Finding, Level
from planner.engine.placement.layout import Seat
from planner.engine.placement.links import PcieLink, narrowest
from planner.engine.placement.slots import link_policy
from planner.engine.plan import Plan
from planner.engine.rules.seats import about, labels
from planner.engine.text import _


def link_speed(link: PcieLink) -> str:
    lanes, gen = narrowest(*link)
    return f"x{lanes}" if link.gen is None else _("Gen {gen} x{lanes}", gen=gen, lanes=lanes)


def shared_uplinks(plan: Plan) -> Iterator[Finding]:
    board = None if plan.build.server else plan.build.board
    if board is None:
        return
    gpus = [seat for seat in plan.layout.seats if seat.card and seat.slot]
    for switch in board.switches:
        if len(behind := [s for s in gpus if {s.slot, s.host_slot} & set(switch.slots)]) > 1:
            message = _(
                "{cards} share the x{lanes} uplink of one {chip} switch.",
                cards=labels(behind),
                lanes=switch.uplink_lanes,
                chip=switch.chip,
            )
            yield about(behind, Level.NOTE, _("Cards share an uplink"), message, board)
    for host in plan.layout.seats:
        if host.part.role == "pcie_switch" and host.link is not None:
            behind = [seat for seat in gpus if seat.host_slot == host.slot]
            yield from _switch_board(plan, host, host.link, behind)


def _switch_board(plan: Plan, host: Seat, link: PcieLink, behind: list[Seat]) -> Iterator[Finding]:
    uplink = link_speed(link)
    if link.lanes is None:
        uplink = _("{link} at most", link=uplink)
    values = {"switch": host.part.name, "slot": host.slot, "uplink": uplink}
    if len(behind) > 1:
        values["cards"] = labels(behind)
        message = _("{cards} share the uplink of {switch} in {slot}: {uplink}.", **values)
        yield about(behind, Level.NOTE, _("Cards share an uplink"), message, host.part)
    if link_policy(plan.build).is_weak_uplink(link, host.source):
        message = _(
            "{switch} gets {uplink} from {slot}. All traffic between its cards and the CPU "
            "passes through that link.",
            **values,
        )
        if host.source == "chipset":
            message += " " + _("The slot is fed by the chipset.")
        title = _("A slow uplink for the switch board")
        yield about([host, *behind], Level.WARNING, title, message, plan.build.board)
