"""Whether the supplies are the right kind: efficient, redundant where needed, and a fit."""

from collections.abc import Iterator

from planner.engine.build import Build, Threshold
from planner.engine.findings import Finding, Level, Numbers
from planner.engine.partial import PartialBuild, PartialCheck, Pretest, Role
from planner.engine.parts import Accessory, Case, Psu, Server
from planner.engine.plan import Plan
from planner.engine.power.ratings import TIERS, best_output, output_at
from planner.engine.rules.declarations import Concern, Display, Facts, Group, Resource, Strategy
from planner.engine.rules.registry import rule
from planner.engine.rules.shared import POWER, load_rule
from planner.engine.rules.supply import load_not_on_file, output_not_on_file, output_rests_on
from planner.engine.rules.wording import all_rest_on, figure, ids, listed, not_on_file, rests_on
from planner.engine.text import _, gettext_noop

MIN_EFFICIENCY = Threshold(
    "min_efficiency",
    gettext_noop("lowest 80 PLUS rating"),
    "gold",
    choices={tier: tier.title() for tier in TIERS},
)


def _could_be_redundant(partial: PartialBuild) -> bool:
    return not partial.original.mission_critical or all(psu.redundant for psu in partial.psus)


def _could_have_bays(partial: PartialBuild) -> bool:
    return partial.case is None or len(partial.psus) <= (partial.case.psu_bays or 1)


@load_rule(
    "psu-efficiency",
    title="Supply efficiency",
    thresholds=[MIN_EFFICIENCY],
    worst=Level.WARNING,
    fixes=[Strategy.OTHER_SUPPLY, Strategy.OTHER_BAREBONE],
)
def psu_efficiency(plan: Plan) -> Iterator[Finding]:
    """The supply should be 80 PLUS Gold or better, or the tier that the shop sets.

    What a supply wastes is paid for twice: as electricity, and as heat to remove from the room.
    Wall power is worked out from the least efficiency that the tier allows at the build's load and
    voltage, or from 90% where no tier is on file.

    Limits: efficiency does not lower what a supply can deliver. Cybenetics tiers are read as the
    80 PLUS tiers of the same name.

    Example: at half load on 230 V, 1,000 W costs 1,136 W at the wall with Bronze and 1,087 W with
    Gold.
    """
    wanted = plan.build.policy[MIN_EFFICIENCY]
    for part in dict.fromkeys(supply.part for supply in plan.power.supplies):
        if part.efficiency not in TIERS:
            question = _("how efficient it is, so wall power assumes 90%")
            fact = _("efficiency rating")
            yield not_on_file(part, "efficiency", fact, question, level=Level.NOTE)
            continue
        poor = TIERS.index(part.efficiency) < TIERS.index(wanted)
        yield Finding(
            Level.WARNING if poor else Level.PASS,
            _("The supply is inefficient") if poor else _("The supply is efficient"),
            _(
                "{name} is rated {tier}; the guideline is {wanted} or better.",
                name=part.name,
                tier=part.efficiency.title(),
                wanted=wanted.title(),
            ),
            parts=(part.key,),
            rests_on=rests_on(part, "efficiency"),
        )


@load_rule(
    "psu-redundancy",
    title="Redundant power",
    reads=[*POWER, Facts(Build, "mission_critical")],
    fixes=[
        Strategy.OTHER_SUPPLY,
        Strategy.SECOND_SUPPLY,
        Strategy.POWER_CAP,
        Strategy.OTHER_CIRCUIT,
        Strategy.BAREBONE,
        Strategy.FEWER_CARDS,
    ],
    pretests=[Pretest(_could_be_redundant, (Role.SUPPLY,))],
    runs_out=Resource.SPARE_CAPACITY,
    shown_on=[Display.FACILITIES_SHEET],
)
def psu_redundancy(plan: Plan) -> Iterator[Finding]:
    """A mission-critical machine must keep running when one supply fails.

    That takes a redundant unit, or a barebone whose remaining supplies and circuits carry the
    whole load. Two ordinary supplies give no redundancy: each feeds its own cards, and losing
    either stops the job.

    Any barebone is warned when its load is more than n of its n+m supplies give, since the spares
    are then no longer spare.

    Limits: the loss of a whole circuit, and any UPS, are not checked.

    Example: a server with 1+1 supplies of 2,000 W runs at 2,500 W, but stops if one fails.
    """
    build, power = plan.build, plan.power
    if build.server:
        yield from _barebone_redundancy(plan, build.server)
        return
    psus = build.units(Psu)
    if not build.mission_critical or not psus:
        return
    if single := [psu for psu in psus if psu.redundant is False]:
        message = _(
            "The build is mission-critical, and it stops if {names} fails. It needs a redundant "
            "supply, or a barebone with a spare.",
            names=listed(dict.fromkeys(psu.name for psu in single)),
        )
        numbers = Numbers(power.known_load_w, 0, "W")
        yield Finding(Level.WAIVABLE, _("No redundant power"), message, numbers, parts=ids(single))
    elif doubtful := [psu for psu in psus if psu.redundant is None]:
        question = _("whether it survives a failed supply")
        yield not_on_file(doubtful[0], "redundant", _("redundancy"), question)
    else:
        message = _("Each supply has two modules, and either one gives its whole rating.")
        facts = all_rest_on(psus, "redundant")
        yield Finding(Level.PASS, _("Power is redundant"), message, parts=ids(psus), rests_on=facts)


def _barebone_redundancy(plan: Plan, server: Server) -> Iterator[Finding]:
    power, critical = plan.power, plan.build.mission_critical
    load, question = power.known_load_w, _("whether it survives a failed supply")
    exact = output_at(server, power.volts)
    each = best_output(server) if exact is None else exact
    needed, spare = server.supplies_needed, server.supplies_spare
    if each is None or needed is None or spare is None:
        if critical:
            yield output_not_on_file(server, power.volts, question)
        return
    if not each:
        return
    tripped = [c for c in power.circuits if c.amps and (c.failover_w or 0) > c.volts * c.amps]
    count = needed + spare - 1 if critical else needed
    if critical and count * each >= load > needed * each and not tripped:
        count = needed
    numbers = Numbers(load, count * each, "W")
    message = _(
        "{server} has {needed}+{spare} supplies of {each} W. {count} of them give {left} W, and "
        "the load is {load} W.",
        server=server.name,
        needed=needed,
        spare=spare,
        each=figure(each),
        count=count,
        left=figure(count * each),
        load=figure(load),
    )
    if critical and load > (needed + spare - 1) * each:
        level, title = Level.WAIVABLE, _("One failed supply stops it")
    elif critical and tripped:
        circuit = max(tripped, key=lambda c: c.failover_w or 0)
        level, title = Level.WAIVABLE, _("One failed supply overloads a circuit")
        numbers = Numbers(circuit.failover_w or 0, circuit.volts * (circuit.amps or 0), "W")
        message += _(
            " With one lost, circuit {n} would carry {load} W of the {rated} W that it is rated "
            "for.",
            n=circuit.number,
            load=figure(numbers.needed),
            rated=figure(numbers.available),
        )
    elif load > needed * each:
        level, title = Level.WARNING, _("The load needs the spare supplies")
    elif exact is None or load + power.gap_w > count * each:
        level, title = Level.PASS, ""
    else:
        level, title = Level.PASS, _("Power is redundant") if spare else _("No spare is needed")
    if title:
        facts = output_rests_on(server, power.volts)
        yield Finding(level, title, message, numbers, parts=(server.key,), rests_on=facts)
    if critical and not level.is_error:
        if exact is None:
            yield output_not_on_file(server, power.volts, question)
        elif load + power.gap_w > (needed + spare - 1) * each:
            yield from load_not_on_file(plan, question)


@rule(
    "psu-fit",
    title="Supply fit",
    group=Group.POWER,
    reads=[
        Facts(Psu, "form_factor", less="length_mm"),
        Facts(Case, "is_open_frame psu_form_factors", more="psu_bays max_psu_length_mm"),
        Facts(Accessory, "purpose extra_supplies"),
        Facts(Server),
    ],
    fixes=[Strategy.SYNC_ADAPTER, Strategy.OTHER_CASE, Strategy.OTHER_SUPPLY],
    concerns=[Concern.SUPPLY],
    pretests=[Pretest(_could_have_bays, (Role.CASE, Role.SUPPLY))],
    partial_checks=[PartialCheck((Role.CASE, Role.SUPPLY))],
    tuned=True,
)
def psu_fit(plan: Plan) -> Iterator[Finding]:
    """Each supply needs a bay of its form factor and length, and all must start together.

    The board switches on only the supply that holds its 24-pin cable. Every other one needs a sync
    adapter, or its cards stay dark.

    Limits: few cases state the longest supply that they take; where either length is not on file,
    a note says so. A board that comes with its own sync cable is still warned.

    Example: two supplies in a case with one bay fail. So does a 220 mm supply in a 180 mm bay.
    """
    build = plan.build
    if build.server:
        yield Finding(Level.PASS, _("The supplies fit"), _("A barebone brings its own supplies."))
        return
    psus, case = build.units(Psu), build.case
    faults = list(_bay_faults(psus, case)) if psus and case else []
    yield from faults
    started = 1 + sum(a.extra_supplies or 1 for a in build.accessories("psu_sync_adapter"))
    if len(psus) > started:
        message = _(
            "There are {count} supplies, and the power button starts only {started}. Add a sync "
            "adapter for each of the others.",
            count=len(psus),
            started=started,
        )
        numbers = Numbers(len(psus), started, "supplies")
        yield Finding(
            Level.WARNING, _("Supplies do not start together"), message, numbers, ids(psus)
        )
    if psus and case and all(finding.level is Level.NOTE for finding in faults):
        message = _(
            "{case} has a bay of the right form factor for each supply ({count}).",
            case=case.name,
            count=len(psus),
        )
        facts = rests_on(case, "psu_bays", "psu_form_factors", "max_psu_length_mm")
        facts += all_rest_on(psus, "form_factor", "length_mm")
        yield Finding(Level.PASS, _("The supply fits"), message, parts=ids(psus), rests_on=facts)


def _bay_faults(psus: tuple[Psu, ...], case: Case) -> Iterator[Finding]:
    question, too_long = _("whether the supply fits the case"), _("whether the supply is too long")
    if case.psu_bays is None:
        if len(psus) > 1:
            yield not_on_file(case, "psu_bays", _("number of supply bays"), question)
    elif len(psus) > case.psu_bays:
        count, bays = len(psus), case.psu_bays
        message = _(
            "{n} supplies need a bay each; {case} has {bays}.", n=count, case=case.name, bays=bays
        )
        title, numbers = _("Too few supply bays"), Numbers(count, bays, "bays")
        facts = rests_on(case, "psu_bays")
        yield Finding(Level.HARD, title, message, numbers, ids((*psus, case)), rests_on=facts)
    forms, limit = case.psu_form_factors, case.max_psu_length_mm
    if forms is None:
        yield not_on_file(case, "psu_form_factors", _("supply form factors"), question)
    if limit is None and not case.is_open_frame:
        fact = _("limit for supply length")
        yield not_on_file(case, "max_psu_length_mm", fact, too_long, level=Level.NOTE)
    for psu in dict.fromkeys(psus):
        names = {"psu": psu.name, "case": case.name}
        if psu.form_factor is None:
            yield not_on_file(psu, "form_factor", _("form factor"), question)
        elif forms is not None and psu.form_factor not in forms:
            form, taken = psu.form_factor.upper(), listed(map(str.upper, forms)) or _("none")
            message = _("{psu} is {form}; {case} takes {forms}.", form=form, forms=taken, **names)
            yield Finding(Level.HARD, _("Wrong size of supply"), message, parts=ids((psu, case)))
        if limit is None or case.is_open_frame:
            continue
        if psu.length_mm is None:
            yield not_on_file(psu, "length_mm", _("length"), too_long, level=Level.NOTE)
        elif psu.length_mm > limit:
            sizes = {"length": figure(psu.length_mm), "limit": figure(limit)}
            message = _("{psu} is {length} mm long; {case} takes {limit} mm.", **names, **sizes)
            title, numbers = _("The supply is too long"), Numbers(psu.length_mm, limit, "mm")
            facts = rests_on(psu, "length_mm") + rests_on(case, "max_psu_length_mm")
            yield Finding(Level.HARD, title, message, numbers, ids((psu, case)), rests_on=facts)
