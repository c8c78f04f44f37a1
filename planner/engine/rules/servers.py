"""Whether a barebone takes the cards and CPUs put in it."""

from collections.abc import Iterator

from planner.engine.build import Build, Card, Item
from planner.engine.findings import Finding, Level, Numbers
from planner.engine.partial import PartialBuild, PartialCheck, Role
from planner.engine.parts import Case, Cpu, Gpu, Motherboard, Psu, Server, are_alike
from planner.engine.plan import Plan
from planner.engine.rules.cpus import over_tdp_limit
from planner.engine.rules.declarations import Concern, Facts, Group, Resource, Strategy
from planner.engine.rules.registry import rule
from planner.engine.rules.shared import is_on_a_board
from planner.engine.rules.wording import counted, figure, ids, listed, not_on_file
from planner.engine.text import _

_BAY_COOLING = {
    "passive": "passive",
    "blower": "active",
    "open_air": "active",
    "flow_through": "active",
}
# What any bay gives: its slot's power, or in a double-width bay that of the smallest such card.
_SURE_SINGLE_BAY_W = 75
_SURE_DOUBLE_BAY_W = 250


def _only_cards_on_a_board(partial: PartialBuild) -> bool:
    all_cards = all(card.gpu.form == "pcie" for card in partial.cards)
    return all_cards and is_on_a_board(partial)


@rule(
    "server-bays",
    title="Server bays",
    group=Group.PLATFORM,
    reads=[
        Facts(Server, "gpu_bays bay_form bay_max_slot_width bay_max_w"),
        Facts(Server, "gpu_cooling_accepted max_cpu_tdp_w"),
        Facts(Gpu, "form slot_width tdp_w min_power_limit_w cooling"),
        Facts(Item, "power_limit_w"),
        Facts(Cpu, less="tdp_w"),
        *map(Facts, (Motherboard, Case, Psu)),
    ],
    fixes=[
        Strategy.REMOVE_SPARE_PARTS,
        Strategy.CAP_FOR_BAYS,
        Strategy.OTHER_CPU,
        Strategy.BAREBONE,
        Strategy.OTHER_BOARD,
        Strategy.OTHER_CARDS,
        Strategy.FEWER_CARDS,
    ],
    concerns=[Concern.PLATFORM],
    partial_checks=[
        PartialCheck((Role.HOST,), with_gpus=True, can_skip=_only_cards_on_a_board),
        PartialCheck((Role.HOST, Role.CPU), with_gpus=True, can_skip=_only_cards_on_a_board),
    ],
    runs_out=Resource.GPU_BAYS,
    picker_order=2,
    tuned=True,
)
def server_bays(plan: Plan) -> Iterator[Finding]:
    """A barebone takes only so many cards, of a given form, width, power and cooling type.

    Number, form and width are physical, and cannot be waived. SXM and OAM modules are not cards:
    they come as a full set of one model on the baseboard of their own generation, and go nowhere
    else. A barebone has no room for another board, case or supply. One with no GPU bays takes no
    GPU.

    A bay's power, the cooling types and the CPU's power are what the maker supports. Machines do
    run beyond them, without that support, so these errors can be waived. A card counts at its cap.

    Limits: the maker's list of validated cards, and any fan or cable kit that a card calls for,
    are not checked.

    Example: a 450 W three-slot gaming card fails three ways in a bay for passive two-slot cards of
    up to 350 W.
    """
    build, server = plan.build, plan.build.server
    by_model: dict[Gpu, list[Card]] = {}
    for card in build.cards:
        by_model.setdefault(card.gpu, []).append(card)
    if server is None:
        for gpu, cards in by_model.items():
            if gpu.form != "pcie" and (build.board or build.case):
                message = _(
                    "{name} is an {form} module, which fits only a barebone with that baseboard.",
                    name=gpu.name,
                    form=gpu.form.upper(),
                )
                title = _("Not a PCIe card")
                yield Finding(Level.HARD, title, message, parts=(gpu.key,), cards=_numbers(cards))
        return
    faults = [*_spare_parts(build, server), *_cpu_faults(build, server)]
    faults += _count_faults(build, server)
    for gpu, cards in by_model.items() if server.gpu_bays != 0 else ():
        faults += _card_faults(gpu, cards, server)
    yield from dict.fromkeys(faults)
    if by_model and all(fault.level is Level.NOTE for fault in faults):
        message = _(
            "{server} takes {cards} in its {bays} bays.",
            server=server.name,
            cards=counted(card.gpu for card in build.cards),
            bays=server.gpu_bays,
        )
        title = _("The barebone takes these cards")
        yield Finding(Level.PASS, title, message, parts=(server.key,))


def _numbers(cards: list[Card]) -> tuple[int, ...]:
    return tuple(card.number for card in cards)


def _spare_parts(build: Build, server: Server) -> Iterator[Finding]:
    own = (Motherboard, Case, Psu, Server)
    spare = [i.part for i in build.items if isinstance(i.part, own) for _unit in range(i.count)]
    spare.remove(server)
    if spare:
        message = _(
            "{server} is a whole chassis with its own board and supplies. It has no place for "
            "{parts}.",
            server=server.name,
            parts=counted(spare),
        )
        yield Finding(Level.HARD, _("Parts that a barebone has already"), message, parts=ids(spare))


def _cpu_faults(build: Build, server: Server) -> Iterator[Finding]:
    limit, question = server.max_cpu_tdp_w, _("whether the barebone can cool this CPU")
    for cpu in build.units(Cpu):
        if limit is None:
            yield not_on_file(server, "max_cpu_tdp_w", _("CPU power limit"), question)
        elif cpu.tdp_w is None:
            yield not_on_file(cpu, "tdp_w", _("TDP"), question)
        elif cpu.tdp_w > limit:
            title = _("The CPU is over the barebone's limit")
            yield over_tdp_limit(title, cpu, server)


def _count_faults(build: Build, server: Server) -> Iterator[Finding]:
    gpus, bays = [card.gpu for card in build.cards], server.gpu_bays
    if not gpus:
        return
    baseboard = server.has_baseboard
    if bays is None:
        question = _("whether it takes this many cards")
        yield not_on_file(server, "gpu_bays", _("number of GPU bays"), question)
    elif len(gpus) > bays or (baseboard and len(gpus) != bays):
        too_many = len(gpus) > bays
        values = {"server": server.name, "bays": bays, "n": len(gpus)}
        yield Finding(
            Level.HARD,
            _("Too many cards for the barebone") if too_many else _("The baseboard comes full"),
            _("{server} takes {bays} GPUs; the build has {n}.", **values),
            Numbers(max(len(gpus), bays), min(len(gpus), bays), "bays"),
            (server.key,),
            tuple(card.number for card in build.cards[bays:]),
        )
    if baseboard and not are_alike(gpus):
        message = _(
            "A baseboard holds modules of one model; the build has {parts}.", parts=counted(gpus)
        )
        yield Finding(Level.HARD, _("Unlike modules"), message, parts=ids(gpus))


def _card_faults(gpu: Gpu, units: list[Card], server: Server) -> Iterator[Finding]:
    cards = _numbers(units)
    names = {"gpu": gpu.name, "server": server.name}
    question = _("whether {server} takes {gpu}", **names)

    def refused(
        title: str, field: str, has: str, takes: str, numbers: Numbers | None = None
    ) -> Finding:
        text = _(
            "{gpu} is {has}; the bays of {server} take {takes}.", has=has, takes=takes, **names
        )
        return Finding(Level.HARD, title, text, numbers, ids((gpu, server)), cards)

    if server.bay_form is None:
        yield not_on_file(server, "bay_form", _("form of bay"), question)
    elif gpu.form != server.bay_form:
        yield refused(_("Wrong form of GPU"), "bay_form", gpu.form.upper(), server.bay_form.upper())
        return
    width, widest = gpu.slot_width, server.bay_max_slot_width
    if gpu.form == "pcie":
        if width is None:
            yield not_on_file(gpu, "slot_width", _("slot width"), question, cards=cards)
        elif widest is None and width > 1:
            yield not_on_file(server, "bay_max_slot_width", _("bay width"), question)
        elif widest is not None and width > widest:
            numbers = Numbers(width, widest, "slots")
            has, takes = _("{n} slots thick", n=figure(width)), figure(widest)
            yield refused(_("Too thick for the bay"), "bay_max_slot_width", has, takes, numbers)
    yield from _power_faults(gpu, units, server, question)
    accepted = server.gpu_cooling_accepted
    if gpu.cooling is None:
        yield not_on_file(gpu, "cooling", _("cooling type"), question, cards=cards)
    elif accepted is None:
        yield not_on_file(server, "gpu_cooling_accepted", _("accepted cooling types"), question)
    elif _BAY_COOLING.get(gpu.cooling) not in accepted:
        message = _(
            "{gpu} is {type}-cooled; the maker of {server} supports {types} cards in its bays.",
            type=_BAY_COOLING.get(gpu.cooling, _("liquid")),
            types=listed(accepted),
            **names,
        )
        title, numbers = _("Wrong cooling for the bay"), Numbers(len(cards), 0, "cards")
        yield Finding(Level.WAIVABLE, title, message, numbers, ids((gpu, server)), cards)


def _power_faults(gpu: Gpu, units: list[Card], server: Server, question: str) -> Iterator[Finding]:
    if gpu.tdp_w is None:
        yield not_on_file(gpu, "tdp_w", _("TDP"), question, cards=_numbers(units))
        return
    draws = {card.number: min(card.watts or 0, gpu.tdp_w) for card in units}
    most, limit = max(draws.values()), server.bay_max_w
    if limit is None:
        is_double = (server.bay_max_slot_width or 0) >= 2
        if most > (_SURE_DOUBLE_BAY_W if is_double else _SURE_SINGLE_BAY_W):
            yield not_on_file(server, "bay_max_w", _("power limit for a bay"), question)
        return
    values = {"gpu": gpu.name, "server": server.name, "watts": most, "limit": limit}
    parts = ids((gpu, server))
    if over := tuple(number for number, watts in draws.items() if watts > limit):
        message = _(
            "{gpu} draws up to {watts} W; the maker of {server} supports {limit} W in a bay.",
            **values,
        )
        title, numbers = _("Too much power for the bay"), Numbers(most, limit, "W")
        yield Finding(Level.WAIVABLE, title, message, numbers, parts, over, code="bay-power")
    elif gpu.tdp_w > limit:
        message = _(
            "{gpu} is rated {tdp} W, and only its cap keeps it within the {limit} W of a bay in "
            "{server}. Set the cap at every start, and order power cables for the card's rating.",
            tdp=gpu.tdp_w,
            **values,
        )
        title = _("The bay's limit rests on a cap")
        yield Finding(Level.NOTE, title, message, None, parts, _numbers(units))
