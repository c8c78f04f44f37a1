from decimal import Decimal
from types import SimpleNamespace

import pytest

from planner.builds.adapter import to_build
from planner.builds.buildfile import normalise
from planner.builds.picker import rows
from planner.engine.findings import Level
from tests.builds.tab import BOARD, CARD, SUPPLY, Tab, text_of
from tests.catalog.factories import (
    CaseFactory,
    CpuFactory,
    GpuFactory,
    MemoryFactory,
    MotherboardFactory,
    PsuFactory,
)

pytestmark = pytest.mark.django_db


def search(kind, *lines, query="", replacing=None, page=1):
    build = to_build(normalise({"parts": list(lines)}))
    found, total = rows.search(build=build, kind=kind, query=query, replacing=replacing, page=page)
    return SimpleNamespace(rows=found, total=total)


def slugs(results):
    return [row.line.part.id for row in results.rows]


def test_a_part_that_fits_comes_before_a_page_of_cheaper_ones_that_do_not(monkeypatch):
    case = CaseFactory(max_gpu_length_mm=300)
    GpuFactory.create_batch(rows.PAGE_ROWS + 1, length_mm=301, price="10")
    short = GpuFactory(length_mm=300, price="900")
    checked, problems = [], rows._problems
    monkeypatch.setattr(rows, "_problems", lambda build: checked.append(1) or problems(build))
    first = search("gpu", case.slug)
    assert slugs(first)[0] == short.slug
    assert [row.fits for row in first.rows] == [True] + [False] * (rows.PAGE_ROWS - 1)
    assert first.rows[1].problem.rule == "gpu-length"
    assert len(checked) <= rows.PAGE_ROWS + 1
    every = slugs(first) + slugs(search("gpu", case.slug, page=2))
    assert len(set(every)) == len(every) == first.total == rows.PAGE_ROWS + 2


def test_another_card_in_an_open_frame_comes_with_its_riser(starter, client):
    tab = Tab.opening(client, example="open-frame")
    tab.edit("pick", part="nvidia-rtx-a4000")
    first, added = tab.document["parts"][0], *tab.lines("nvidia-rtx-a4000")
    assert added["riser"] == first["riser"]


def test_an_estimated_price_is_labelled_in_the_picker(tab):
    assert "estimate" in text_of(tab.get("pick/server/", q="r760xa"))
    assert "estimate" not in text_of(tab.get("pick/storage/", q="9100 pro 4tb"))


def test_a_missing_fact_does_not_pass_as_a_fit():
    GpuFactory(length_mm=None)
    [row] = search("gpu", CaseFactory(max_gpu_length_mm=300).slug).rows
    assert (row.fits, row.problem.level) == (False, Level.UNKNOWN)


def test_a_problem_elsewhere_in_the_build_is_not_blamed_on_the_part():
    wrong_socket = [MotherboardFactory().slug, CpuFactory(socket="AM5").slug]
    PsuFactory()
    assert [row.fits for row in search("psu", *wrong_socket).rows] == [True]


def test_a_replacement_that_leaves_the_error_does_not_fit():
    def supply(watts):
        return PsuFactory(**{f"output_{volts}v_w": watts for volts in (100, 115, 208, 230)}).slug

    cards, current, small, large = (
        {"part": GpuFactory().slug, "count": 2},
        *map(supply, (500, 600, 1600)),
    )
    results = search("psu", cards, current, replacing=1)
    assert {row.line.part.id: row.fits for row in results.rows} == {
        current: False,
        small: False,
        large: True,
    }


def test_a_warning_that_the_build_already_has_is_not_repeated_on_every_row(tab):
    tab.edit("remove", line="arctic-p14-max.1")
    found = tab.get("pick/gpu/", line=f"{CARD}.1", q="max-q").context["rows"]
    assert [(row.current, row.problem) for row in found] == [(True, None)]


def test_the_price_change_is_for_the_whole_line():
    old, new = GpuFactory(price="100"), GpuFactory(price="130.50")
    unpriced = GpuFactory(price=None, price_date=None, price_basis=None)
    results = search("gpu", {"part": old.slug, "count": 3}, replacing=0)
    assert {row.line.part.id: row.price_change for row in results.rows} == {
        old.slug: 0,
        new.slug: Decimal("91.50"),
        unpriced.slug: None,
    }


def test_first_memory_comes_in_enough_kits_to_cover_the_cards():
    MemoryFactory(modules=2, module_gb=16)
    [row] = search("memory", {"part": GpuFactory(vram_gb=24).slug, "count": 3}).rows
    assert row.line.count == 3


@pytest.mark.parametrize("query", ["rtx4090", "4090 ACME", "  Acme   rtx-4090 ", "AB/12"])
def test_a_search_ignores_case_spacing_and_order(query):
    wanted = GpuFactory(maker="Acme", name="RTX 4090", mpn="AB-12")
    GpuFactory(maker="Acme", name="RTX 5090", mpn="X")
    assert slugs(search("gpu", query=query)) == [wanted.slug]


def test_only_active_parts_are_offered_and_a_new_one_shows_at_once():
    GpuFactory(state="draft")
    GpuFactory(state="retired")
    assert slugs(search("gpu")) == []
    assert [GpuFactory().slug] == slugs(search("gpu"))


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("gpu", CARD),
        ("motherboard", BOARD),
        ("cpu", "amd-threadripper-pro-9975wx"),
        ("cooler", "noctua-nh-u14s-tr5-sp6"),
        ("memory", "kingston-server-premier-ddr5-4800-64"),
        ("storage", None),
        ("psu", SUPPLY),
        ("case", None),
        ("accessory", None),
    ],
)
def test_every_picker_opens_with_a_part_that_fits(tab, kind, line):
    response = tab.get(f"pick/{kind}/", line=f"{line}.1" if line else "")
    assert response.context["rows"][0].fits
    assert "Fits this build" in text_of(response)


def test_the_barebone_picker_says_what_would_go(tab):
    page = text_of(tab.get("pick/server/"))
    assert "Your choice replaces Pro WS WRX90E-SAGE SE," in page
    assert "Needs other changes" in page
