"""Whole builds of starter parts, from build file to report."""

import pytest

from planner.builds.buildfile import normalise
from planner.builds.checking import check_document
from planner.engine.findings import Level
from planner.engine.rules import RULES
from tests.acceptance import hard_builds, towers
from tests.acceptance.machines import BIG_PSU, DELL, EUROPE, WORKSTATION, machine, many

FANS_W = 30  # the expected loads leave fans out


def worst_level(report, rule):
    """Notes aside. A rule that gave no finding has not passed the build: it is silent."""
    assert rule in RULES
    levels = {finding.level for finding in report.findings if finding.rule == rule} - {Level.NOTE}
    return max(levels).name.lower() if levels else "silent"


@pytest.mark.parametrize(("document", "levels", "figures"), towers.CASES + hard_builds.CASES)
def test_build(starter, document, levels, figures):
    report = check_document(normalise(document, "acceptance"))
    assert {rule: worst_level(report, rule) for rule in levels} == levels

    gpus = [seat for seat in report.layout.seats if seat.card and seat.slot]
    found = {
        "verdict": report.verdict,
        "positions": sorted(seat.position or 0 for seat in gpus),
        "lanes": sorted(seat.lanes for seat in gpus),
        "vram_gb": report.vram_gb,
        "ram_gb": report.ram_gb,
        "capacity_w": report.power.capacity_w,
    }
    for name, expected in figures.items():
        if name == "load_w":
            assert expected <= report.power.load_w <= expected + FANS_W
        else:
            assert found[name] == expected, name


def test_eight_h100_modules_check_and_have_a_price(starter):
    modules = many(8, "nvidia-h100-sxm5-80gb")
    document = machine(DELL, modules, server="supermicro-sys-821ge-tnhr")
    report = check_document(normalise(document, "acceptance"))
    assert (report.verdict, report.vram_gb, report.price.unpriced) == ("valid", 640, 0)


def test_four_water_blocks_run_on_the_starter_loop(starter):
    loop = [
        "ek-quantum-kinetic-d5-loop-kit",
        many(2, "ek-coolstream-xe-480"),
        "ek-coolstream-xe-360",
    ]
    cards = many(4, "inno3d-rtx-4090-ichill-frostbite")
    document = machine(WORKSTATION, cards, *loop, psu=BIG_PSU, site=EUROPE)
    report = check_document(normalise(document, "acceptance"))
    assert (report.verdict, report.price.unpriced) == ("valid", 0)
