"""Arithmetic that rules out hopeless supplies before any power rule is run."""

from planner.engine.build import Build
from planner.engine.power.cables import PLUGS_PER_EPS, Sockets, board_sockets
from planner.engine.power.outlets import ASSUMED_VOLTS
from planner.engine.power.ratings import efficiency_at, output_at
from planner.engine.search.judge import Judge
from planner.engine.search.lines import UNCAPPED
from planner.engine.search.options import RoleOption

# Keeps rounding from ruling out what the rules would pass.
_SLACK_W = 0.001


def could_carry(supply: RoleOption, cards: Build, rest_w: float, judge: Judge) -> bool:
    """`cards` is the build with only its cards, capped as the supply's option says."""
    psus, site, policy = supply.psus, cards.site, cards.policy
    if not psus:
        return True
    volts = site.volts if site else ASSUMED_VOLTS
    outputs = [output_at(psu, volts) or 0 for psu in psus]
    if not all(outputs):
        return not judge.is_strict("psu-voltage")
    if (
        cards.mission_critical
        and not all(psu.redundant for psu in psus)
        and judge.is_strict("psu-redundancy")
    ):
        return False
    each = [card.watts or 0 for card in cards.cards]
    load_w = rest_w + sum(each)
    if judge.is_strict("psu-capacity"):
        percent = policy.max_supply_load_percent if judge.is_strict("psu-headroom") else 100
        if not _could_share([output * percent / 100 for output in outputs], each, rest_w):
            return False
    if site is None or not judge.is_strict("wall-circuit"):
        return True
    usable_w = site.volts * site.amps * policy.max_circuit_load_percent / 100
    if len(psus) == 1:
        return load_w <= usable_w * efficiency_at(psus[0], volts, load_w) + _SLACK_W
    # Every tier is at its best at half load.
    best = max(efficiency_at(psu, volts, w / 2) for psu, w in zip(psus, outputs, strict=True))
    return _could_share([usable_w * best + _SLACK_W] * min(site.circuits, len(psus)), each, rest_w)


def _could_share(limits: list[float], cards_w: list[int], rest_w: float) -> bool:
    """No card can be split between two feeds, and one feed takes the rest of the machine."""
    if rest_w + sum(cards_w) > sum(limits) + _SLACK_W:
        return False
    if len(limits) == 1 or not (smallest := min(cards_w, default=0)):
        return True
    room = [(limit + _SLACK_W) // smallest for limit in limits]
    return any(
        sum(room) - alone + (limit + _SLACK_W - rest_w) // smallest >= len(cards_w)
        for limit, alone in zip(limits, room, strict=True)
    )


def could_plug(supply: RoleOption, cards: list[Sockets], host: Build, judge: Judge) -> bool:
    """Pools the supplies' plugs, which can only flatter them."""
    psus = supply.psus
    if not psus or not judge.is_strict("psu-connectors"):
        return True
    sockets = [board_sockets(host), *cards]
    wide = sorted((s.plugs_per_16pin for s in sockets for _ in range(s.pin16)), reverse=True)
    lightest = min((s.watts_per_16pin for s in sockets if s.pin16), default=1)
    native = sum(
        min(psu.plugs_16pin or 0, (psu.total_16pin_limit_w or UNCAPPED) // lightest) for psu in psus
    )
    spare_eps = sum(psu.plugs_eps or 1 for psu in psus) - sum(s.eps for s in sockets)
    needed = sum(s.pin6 + s.pin8 for s in sockets) + sum(wide[native:])
    needed += PLUGS_PER_EPS * max(-spare_eps, 0)
    return needed <= sum(psu.plugs_8pin or psu.cables_8pin or 0 for psu in psus)
