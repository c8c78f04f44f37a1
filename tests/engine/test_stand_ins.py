"""Overrides let two lines share an id while they describe different parts."""

from dataclasses import replace
from decimal import Decimal

import pytest

from planner.engine.build import Site
from planner.engine.findings import Level
from planner.engine.workloads.workload import Workload
from tests.engine.parts import (
    a_board,
    a_build,
    a_cpu,
    a_gpu,
    a_psu,
    a_server,
    an_accessory,
)
from tests.engine.rules.judging import level_of


def pairs(part, **stated):
    """The part beside a changed copy of itself, in both orders."""
    changed = replace(part, overridden=frozenset(stated), **stated)
    return [[part, changed], [changed, part]]


@pytest.mark.parametrize("psus", pairs(a_psu(), output_115v_w=0))
def test_each_supply_must_run_on_the_mains(psus):
    assert level_of("psu-voltage", a_build(psu=psus, site=Site(120, 20))) is Level.HARD


@pytest.mark.parametrize(
    ("stated", "expected"), [({"name": "Other"}, Level.HARD), ({"price": Decimal(5)}, Level.PASS)]
)
def test_two_cpus_must_be_alike_whatever_they_cost(stated, expected):
    for cpus in pairs(a_cpu(max_sockets=2), **stated):
        assert level_of("cpu-board", a_build(cpu=cpus, board=a_board(sockets=2))) is expected


@pytest.mark.parametrize("cards", pairs(a_gpu(form="sxm4"), vram_gb=40))
def test_a_baseboard_takes_one_model(cards):
    server = a_server(bay_form="sxm4", gpu_bays=2)
    assert level_of("server-bays", a_build(cards=cards, server=server)) is Level.HARD


@pytest.mark.parametrize("cards", pairs(a_gpu(), name="Older card", vram_gb=11))
def test_a_stand_in_is_unlike_its_original(cards):
    build = a_build(cards=cards, workload=Workload(task="lora"))
    assert level_of("gpu-mix", build) is Level.WARNING


@pytest.mark.parametrize("cards", pairs(a_gpu(nvlink="2way"), price=Decimal(5)))
def test_a_bridge_joins_like_cards_whatever_they_cost(cards):
    bridge = an_accessory(purpose="nvlink_bridge", slot_spacing=2, fits_cards=("Test Gpu",))
    assert level_of("nvlink", a_build(cards=cards, extras=[bridge])) is Level.PASS
