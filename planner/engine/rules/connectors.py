"""Whether each card gets its power: plugs, cables and caps."""

from collections import Counter
from collections.abc import Iterator

from planner.engine.build import Item
from planner.engine.findings import Finding, Level, Numbers
from planner.engine.partial import PartialBuild, Pretest, Role, RoleOption
from planner.engine.parts import Gpu, Psu
from planner.engine.plan import Plan
from planner.engine.power.cables import (
    PLUG_16PIN_W,
    PLUGS_PER_EPS,
    SLOT_W,
    Sockets,
    board_sockets,
    card_sockets,
    most_sockets,
    plugs_on_file,
    wire,
)
from planner.engine.power.caps import lowest_cap, speed_range
from planner.engine.power.values import Supply, Wiring
from planner.engine.rules.declarations import Concern, Facts, Group, Resource, Strategy
from planner.engine.rules.registry import rule
from planner.engine.rules.shared import ON_THE_LOAD, load_rule
from planner.engine.rules.supply import draws_less, supply_name
from planner.engine.rules.wording import (
    all_rest_on,
    blank_among,
    figure,
    listed,
    not_on_file,
    rests_on,
)
from planner.engine.text import _

_SUPPLY_PLUGS = ("plugs_eps", "plugs_8pin", "plugs_16pin")
_CARD_PLUGS = ("plugs_8pin", "plugs_16pin", "plugs_6pin", "plugs_eps")
_BOARD_PLUGS = ("eps_required", "aux_6pin", "aux_8pin")


def _sockets_of(gpus: RoleOption) -> list[Sockets]:
    return [card_sockets(card) for card in gpus.build.cards]


def _could_plug(partial: PartialBuild) -> bool:
    """Pools the supplies' plugs, which can only flatter them."""
    psus, sockets = partial.psus, [*partial.gpus.facet(_sockets_of)]
    if Role.HOST in partial.chosen:
        sockets.append(board_sockets(partial.chosen[Role.HOST].build))
    wide = sorted((s.plugs_per_16pin for s in sockets for _pin in range(s.pin16)), reverse=True)
    lightest = min((s.watts_per_16pin for s in sockets if s.pin16), default=1)
    native = 0
    for psu in psus:
        plugs, limit_w = psu.plugs_16pin or 0, psu.total_16pin_limit_w
        native += min(plugs, limit_w // lightest) if limit_w else plugs
    spare_eps = sum(psu.plugs_eps or 1 for psu in psus) - sum(s.eps for s in sockets)
    needed = sum(s.pin6 + s.pin8 for s in sockets) + sum(wide[native:])
    needed += PLUGS_PER_EPS * max(-spare_eps, 0)
    return not psus or needed <= sum(psu.plugs_8pin or psu.cables_8pin or 0 for psu in psus)


@load_rule(
    "psu-connectors",
    title="Power plugs",
    fixes=[
        Strategy.OTHER_SUPPLY,
        Strategy.SECOND_SUPPLY,
        Strategy.POWER_CAP,
        Strategy.FRUGAL_CARDS,
        Strategy.FEWER_CARDS,
    ],
    concerns=[Concern.SUPPLY],
    better_card=draws_less,
    pretests=[Pretest(_could_plug, (Role.SUPPLY,)), Pretest(_could_plug, (Role.HOST, Role.SUPPLY))],
    runs_out=Resource.PLUGS,
)
def psu_connectors(plan: Plan) -> Iterator[Finding]:
    """Every power socket on the cards and the board needs a plug from the supply.

    The board comes first: its EPS sockets, and the PCIe sockets that workstation boards have.
    A 16-pin socket takes a 16-pin cable if the supply has one rated for the card, and otherwise an
    adapter fed by two to four 8-pin plugs. An EPS socket can be fed by an adapter from two 8-pin
    plugs. The cable plan lists each adapter. If there are enough plugs only by using both plugs of
    one cable, that is a warning: the cable then carries up to 300 W.

    Where a card's sockets are not on file, or those on file could not carry its power, the result
    is unknown unless the supply has plugs for the most that such a card could need.

    Limits: only the cables in the box count, and adapters are not priced, since most cards come
    with theirs. Cable lengths, and SATA and Molex plugs, are not checked. Where a board's own
    plugs are not on file, it is given one EPS plug for each CPU and a note says so.

    Example: two cards with three 8-pin sockets each need six plugs; a supply with three fails,
    whatever its wattage.
    """
    build = plan.build
    if build.server:
        message = _("A barebone has cables for every card that it accepts.")
        yield Finding(Level.PASS, _("Every socket has a plug"), message)
        return
    if not plan.power.supplies:
        return
    most_w = PLUG_16PIN_W + SLOT_W
    for card in build.cards:
        if card.gpu.plugs_16pin and (watts := card_sockets(card).watts_per_16pin) > most_w:
            message = _(
                "{name} draws {watts} W; a 16-pin cable and the slot give 675 W.",
                name=card.gpu.name,
                watts=watts,
            )
            title, numbers = _("Too much for a 16-pin cable"), Numbers(watts, most_w, "W")
            yield Finding(Level.HARD, title, message, numbers, (card.gpu.key,), (card.number,))
    for supply in plan.power.supplies:
        if isinstance(supply.part, Psu) and supply.wiring:
            finding = _wiring_finding(plan, supply, supply.part, supply.wiring)
            doubts = list(_socket_doubts(plan, supply, supply.part))
            yield from doubts
            if finding.level is not Level.PASS or not doubts:
                yield finding
    board = build.board
    if board and None in (board.eps_required, board.aux_6pin, board.aux_8pin):
        question = _("whether the board needs more plugs than were counted")
        fact = _("full list of power sockets")
        yield not_on_file(board, _BOARD_PLUGS, fact, question, level=Level.NOTE)


def _socket_doubts(plan: Plan, supply: Supply, psu: Psu) -> Iterator[Finding]:
    """Only a note if the supply has plugs for the most that its cards could need."""
    cards = [card for card in plan.build.cards if card.number in supply.cards]
    doubtful = [card.gpu for card in cards if most_sockets(card) != card_sockets(card)]
    if not doubtful:
        return
    board = (board_sockets(plan.build),) if supply.feeds_board else ()
    at_worst = wire(psu, (*board, *map(most_sockets, cards)))
    if at_worst.short or at_worst.uncertain:
        level, question = Level.UNKNOWN, _("whether the supply has the plugs for it")
    else:
        level, question = Level.NOTE, _("which cables it takes, though the supply has enough")
    for gpu in dict.fromkeys(doubtful):
        if plugs_on_file(gpu):
            fact = _("TDP")
        elif gpu.tdp_w is None:
            fact = _("power sockets")
        else:
            fact = _("power sockets that carry {w} W", w=gpu.tdp_w)
        fields = ("tdp_w",) if plugs_on_file(gpu) else _CARD_PLUGS
        yield not_on_file(gpu, fields, fact, question, level=level)


def _wiring_finding(plan: Plan, supply: Supply, psu: Psu, wiring: Wiring) -> Finding:
    if wiring.uncertain:
        names = {"plugs_eps": "EPS", "plugs_8pin": "8-pin", "plugs_16pin": "16-pin"}
        if fields := blank_among(psu, *_SUPPLY_PLUGS):
            fact = _("number of {kinds} plugs", kinds=listed(names[field] for field in fields))
        else:
            fields, fact = ["shared_sockets", "cables_8pin"], _("socket layout")
        return not_on_file(psu, fields, fact, _("whether every power socket gets a plug"))
    message = _(
        "From {name} the build takes {eps} × EPS and {wide} × 16-pin, and needs {needed} × PCIe "
        "8-pin",
        name=supply_name(plan, supply.number),
        eps=wiring.native_eps,
        wide=len(wiring.native_16pin),
        needed=wiring.plugs_needed,
    )
    message += "." if psu.plugs_8pin is None else _(" of the {n} available.", n=wiring.plugs)
    cables = (cable for cable in plan.power.cables if cable.supply == supply.number)
    if adapters := Counter(cable.adapter for cable in cables if cable.adapter):
        counts = listed(f"{name} ({n})" for name, n in adapters.items())
        message += _(" Adapters: {list}.", list=counts)
    gpus = [card.gpu for card in plan.build.cards if card.number in supply.cards]
    could_be_native = min(sum(gpu.plugs_16pin or 0 for gpu in gpus), psu.plugs_16pin or 0)
    if (limit_w := psu.total_16pin_limit_w) and len(wiring.native_16pin) < could_be_native:
        message += _(" Its 16-pin cables are rated for only {w} W in all.", w=figure(limit_w))
    plugs = Numbers(wiring.plugs_needed, wiring.plugs, "plugs")
    numbers = None if psu.plugs_8pin is None else plugs
    if wiring.short:
        level, title = Level.HARD, _("Too few power plugs")
    elif wiring.shares_cables:
        level, title = Level.WARNING, _("Plugs share cables")
        numbers = Numbers(wiring.plugs_needed, wiring.cables or 0, "cables")
        message += _(" They come on {n} cables, so some cables carry two.", n=wiring.cables)
    else:
        level, title = Level.PASS, _("Every socket has a plug")
        if wiring.cables is None and wiring.plugs_needed > 1:
            message += _(" How many of them have a cable to themselves is not on file.")
    facts = rests_on(psu, *_SUPPLY_PLUGS, "cables_8pin", "total_16pin_limit_w")
    facts += all_rest_on(gpus, *_SUPPLY_PLUGS, "plugs_6pin")
    facts += rests_on(plan.build.board, *_BOARD_PLUGS)
    cards = supply.cards if level is not Level.PASS else ()
    return Finding(level, title, message, numbers, (psu.key,), cards, facts)


@rule(
    "power-limit",
    title="Power limits",
    group=Group.POWER,
    reads=[Facts(Gpu, "tdp_w min_power_limit_w"), Facts(Item, "power_limit_w")],
    fixes=[Strategy.MEND_CAP],
    partial_checks=[ON_THE_LOAD],
    tuned=True,
)
def power_limit(plan: Plan) -> Iterator[Finding]:
    """A power cap must lie between the card's lowest accepted limit and its stock power.

    The driver refuses a cap below the card's floor, and the card then runs at full power on a
    supply that was sized for less. A cap costs little speed in work that is bound by memory, and
    more in work that is bound by compute, so the cost is given as a range.

    Limits: a limit above stock power is refused, although some cards accept one. A cap is lost at
    every boot unless a service sets it again; the hand-over pack has one.

    Example: an RTX 5090 accepts 400 to 575 W, so a cap of 300 W fails.
    """
    capped: dict[tuple[Gpu, int], list[int]] = {}
    for card in plan.build.cards:
        if card.power_limit_w is not None:
            capped.setdefault((card.gpu, card.power_limit_w), []).append(card.number)
    for (gpu, cap), cards in capped.items():
        floor, stock = gpu.min_power_limit_w, gpu.tdp_w
        values = {"name": gpu.name, "cap": cap}
        question = _("whether it accepts a cap of {cap} W", **values)
        level, title, numbers = Level.HARD, _("The card refuses this cap"), None
        if floor is not None and cap < floor:
            numbers = Numbers(floor, cap, "W")
            message = _(
                "{name} is capped at {cap} W, and accepts no less than {w} W.", w=floor, **values
            )
        elif stock is None:
            yield not_on_file(gpu, "tdp_w", _("TDP"), question, cards=cards)
            continue
        elif cap > stock:
            numbers = Numbers(cap, stock, "W")
            message = _("{name} has a limit of {cap} W, above its stock {w} W.", w=stock, **values)
        elif cap < (lowest_cap(gpu) or 0):
            fact = _("lowest power limit")
            yield not_on_file(gpu, "min_power_limit_w", fact, question, cards=cards)
            continue
        else:
            level, title, speed = Level.PASS, _("The cap is accepted"), speed_range(gpu, cap)
            message = _(
                "Capped at {cap} W of its stock {stock} W, {name} {speed}.",
                stock=stock,
                speed=speed.text if speed else "",
                **values,
            )
        facts = rests_on(gpu, "min_power_limit_w", "tdp_w")
        yield Finding(level, title, message, numbers, (gpu.key,), tuple(cards), facts)
