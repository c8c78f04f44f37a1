"""Each rule does what it declares. The search prunes on the strength of those declarations."""

from dataclasses import replace

import pytest

from planner.engine.build import Build, Item
from planner.engine.findings import Level
from planner.engine.fixes.strategies import RECIPES
from planner.engine.partial import PartialBuild, PartialCheck, Pretest, Role, RoleOption, role_of
from planner.engine.parts import Case, Gpu, Motherboard, Psu, Server
from planner.engine.plan import Plan
from planner.engine.power.load import load_of
from planner.engine.rules import RULES
from planner.engine.rules.declarations import Facts, Strategy
from planner.engine.rules.registry import rule as register
from planner.engine.rules.registry import rules_that_reach, thresholds
from planner.engine.rules.shared import ON_THE_LOAD
from tests.engine.rules.recording import thresholds_read, undeclared_reads
from tests.engine.rules.varied import varied_builds

BUILDS = varied_builds(400)
FEW_BUILDS = BUILDS[:80]
JUDGING = rules_that_reach(Level.WARNING)
each_rule = pytest.mark.parametrize("rule", JUDGING, ids=lambda rule: rule.id)


@pytest.fixture(scope="module")
def plans():
    return [Plan(build) for build in BUILDS]


def worst(rule, plan):
    return max((finding.level for finding in rule(plan)), default=Level.PASS)


@each_rule
def test_a_rule_reads_only_what_it_declares(rule):
    assert undeclared_reads(rule, FEW_BUILDS) == set()


@pytest.mark.parametrize(
    ("rule_id", "left_out", "noticed"),
    [
        pytest.param("psu-fit", Psu, "Psu.length_mm", id="a-fact"),
        pytest.param("psu-fit", Server, "Server", id="only-whether-there-is-one"),
        pytest.param("psu-capacity", Case, "Case.fans_included", id="through-the-power"),
        pytest.param("pcie-link", Motherboard, "Motherboard.slots", id="through-the-layout"),
        pytest.param("radiator-fit", Gpu, "Gpu.radiator_mm", id="through-the-radiators"),
        pytest.param("psu-redundancy", Build, "Build.mission_critical", id="of-the-build"),
        pytest.param("power-limit", Item, "Item.power_limit_w", id="a-cap"),
    ],
)
def test_an_undeclared_read_is_noticed(rule_id, left_out, noticed):
    reads = [facts for facts in RULES[rule_id].reads if facts.kind is not left_out]
    assert noticed in undeclared_reads(replace(RULES[rule_id], reads=reads), FEW_BUILDS)


@each_rule
def test_a_rule_declares_the_thresholds_that_it_reads(rule):
    assert thresholds_read(rule, FEW_BUILDS) == set(rule.thresholds)


def test_no_rule_is_worse_than_it_declares(plans):
    for rule in RULES.values():
        if rule.worst < Level.HARD:
            assert max(worst(rule, plan) for plan in plans[:80]) <= rule.worst, rule.id


def improved(build, facts):
    """The build with each figure of these facts moved in its better direction."""

    def better(part):
        if not isinstance(part, facts.kind):
            return part
        more = {name: value * 2 for name in facts.more if (value := getattr(part, name))}
        less = {name: value // 2 for name in facts.less if (value := getattr(part, name))}
        return replace(part, **more, **less)

    return replace(build, items=tuple(replace(n, part=better(n.part)) for n in build.items))


def test_a_better_figure_never_breaks_a_rule_that_passed(plans):
    directed = {facts for rule in JUDGING for facts in rule.reads if facts.more or facts.less}
    for facts in directed:
        for plan in plans[:30]:
            better = Plan(improved(plan.build, facts))
            for rule in (rule for rule in JUDGING if facts in rule.reads):
                if all(worst(each, plan) < Level.UNKNOWN for each in (rule, *rule.requires)):
                    assert worst(rule, better) < Level.UNKNOWN, (rule.id, facts.names)


def as_a_search_sees(build, roles):
    chosen = {r: RoleOption(tuple(n for n in build.items if role_of(n) is r)) for r in roles}
    gpus = RoleOption(tuple(line for line in build.items if isinstance(line.part, Gpu)))
    return PartialBuild(build, chosen, gpus, load_of(build).rest_w)


def rejections(rule, pretest, plans):
    """For each build that the pretest rejects, whether the rule agrees."""
    return [
        any(worst(each, plan) >= pretest.level for each in (rule, *rule.requires))
        for plan in plans
        if not pretest.could_pass(as_a_search_sees(plan.build, pretest.roles))
    ]


@pytest.mark.parametrize(
    ("rule", "pretest"),
    [
        pytest.param(rule, pretest, id=f"{rule.id}-{number}")
        for rule in RULES.values()
        for number, pretest in enumerate(rule.pretests, 1)
    ],
)
def test_a_pretest_never_rejects_what_its_rule_passes(rule, pretest, plans):
    agreed = rejections(rule, pretest, plans)
    assert agreed or not rule.tuned, "No varied build fails this pretest, so it is untested."
    assert all(agreed)


def test_a_pretest_that_is_too_strict_is_noticed(plans):
    only_one_supply = Pretest(lambda partial: len(partial.psus) < 2, (Role.SUPPLY,))
    assert not all(rejections(RULES["psu-fit"], only_one_supply, plans))


def missed_by_partial_checks(rule, plans):
    """The titles of the errors that show in a whole build, but in none of the rule's checks."""
    missed = set()
    for plan in plans:
        errors = {finding.title for finding in rule(plan) if finding.blocks}
        parts = (Plan(cut_down(plan.build, check)) for check in rule.partial_checks)
        if errors and not any(worst(rule, part) >= Level.UNKNOWN for part in parts):
            missed |= errors
    return missed


def cut_down(build, check):
    if check is ON_THE_LOAD:
        return build
    roles, gpus = check.roles, check.with_gpus
    lines = (n for n in build.items if role_of(n) in roles or (gpus and isinstance(n.part, Gpu)))
    return replace(build, items=tuple(lines))


@each_rule
def test_the_partial_checks_of_a_tuned_rule_find_all_its_errors(rule, plans):
    assert not rule.tuned or missed_by_partial_checks(rule, plans[:150]) == set()


def test_a_missing_partial_check_is_noticed(plans):
    without_the_case = replace(RULES["psu-fit"], partial_checks=[PartialCheck((Role.SUPPLY,))])
    assert "Too few supply bays" in missed_by_partial_checks(without_the_case, plans)


def faults_that_other_parts_clear(check, rules, plans):
    """The rules that object to the check's roles alone, in a build that they pass as a whole."""
    found = set()
    # With no usable CPU, or no place for a card, other rules are silent or have less to go on.
    guards = (*rules, RULES["slot-fit"], RULES["cpu-board"])
    for plan in plans:
        if all(worst(rule, plan) < Level.UNKNOWN for rule in guards):
            alone = Plan(cut_down(plan.build, check), any_case=True)
            found |= {rule.id for rule in rules if worst(rule, alone) >= Level.UNKNOWN}
    return found


def test_no_other_part_clears_what_a_partial_check_finds(plans):
    for check in {check for rule in JUDGING for check in rule.partial_checks}:
        rules = [rule for rule in JUDGING if check in rule.partial_checks]
        assert faults_that_other_parts_clear(check, rules, plans) == set(), check.roles


def test_a_partial_check_that_leaves_out_a_deciding_role_is_noticed(plans):
    check, rules = PartialCheck((Role.STORAGE,)), [RULES["sas-controller"]]
    assert faults_that_other_parts_clear(check, rules, plans) == {"sas-controller"}


def test_a_misspelt_fact_is_refused():
    with pytest.raises(ValueError, match="Psu has no lenght_mm"):
        Facts(Psu, less="lenght_mm")


def test_a_second_rule_with_one_id_is_refused():
    with pytest.raises(ValueError, match="psu-fit already"):
        register("psu-fit", title="Again", group="power")(lambda _plan: ())


def test_every_strategy_has_a_recipe():
    assert set(RECIPES) == set(Strategy)


def test_each_threshold_is_stored_under_a_name_of_its_own():
    names = [threshold.name for threshold in thresholds()]
    assert len(names) == len(set(names))
