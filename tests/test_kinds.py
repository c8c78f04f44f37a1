"""Each of the catalog's kinds of part is known to every layer. A failure says what to add."""

from dataclasses import fields

import pytest

from catalog.kinds import KINDS
from catalog.models import Part
from catalog.services import editing
from planner.builds.checking import check_document
from planner.builds.kinds import BUILDER_KINDS, spec_line
from planner.engine import parts as engine
from planner.engine.build import Build, Item
from planner.engine.power.load import load_of
from tests.builds.tab import Tab, text_of
from tests.catalog.factories import a_record

each_kind = pytest.mark.parametrize("kind", KINDS)

# The columns in which a part states what it draws.
DRAW_COLUMNS = {"tdp_w", "power_w"}
# Changes to the factory's part, so that the stated draw is allowed and is all that it draws.
POWERED = {
    "gpu": {"min_power_limit_w": None},
    "accessory": {"purpose": "network_card", "size_mm": None},
    "cpu": {"peak_power_w": None},
}


def facts_of(kind):
    return {*KINDS[kind].columns, *KINDS[kind].rows}


def engine_class(kind):
    assert kind in engine.KINDS, f"Add a {kind} class to KINDS in planner/engine/parts.py."
    return engine.KINDS[kind]


def builder_kind(kind):
    assert kind in BUILDER_KINDS, f"Register {kind} in planner/builds/kinds.py."
    return BUILDER_KINDS[kind]


def report_of_one(kind, **facts):
    engine_class(kind)
    part = editing.save_record(record=a_record(kind, **facts))
    return check_document({"parts": [{"part": part.slug}]})


def test_the_catalog_has_every_kind_that_a_model_or_another_layer_has():
    known = {*(model.KIND for model in Part.__subclasses__() if model.KIND), *engine.KINDS}
    missing = {*known, *BUILDER_KINDS} - set(KINDS)
    assert not missing, f"List the form of {missing} in catalog/kinds.py."


@each_kind
def test_every_fact_of_the_engine_has_a_column(kind):
    common = {field.name for field in fields(engine.Part)}
    missing = {field.name for field in fields(engine_class(kind))} - common - facts_of(kind)
    assert not missing, f"The catalog's {kind} model has no column for {missing}."


@each_kind
def test_a_stated_draw_reaches_the_load(db, kind):
    columns = DRAW_COLUMNS & facts_of(kind)
    if columns:
        report = report_of_one(kind, **POWERED.get(kind, {}), **dict.fromkeys(columns, 37))
        cause = f"The load leaves out {columns}: give the engine's {kind} class that field."
        assert report.power.load_w == 37, cause
    else:
        cause = f"Give {kind} a power_w column, or set draws_power = False on its engine class."
        assert not report_of_one(kind).power.gaps, cause


def test_a_kind_that_says_nothing_of_its_draw_leaves_the_load_unknown():
    class Pump(engine.Part):
        kind = "pump"

    pump = Pump(id="pump", name="Pump")
    assert load_of(Build(items=(Item(pump),))).gaps == ((pump, "power_w"),)


@each_kind
def test_the_short_form_asks_for_columns(kind):
    unknown = set(builder_kind(kind).short_form) - facts_of(kind)
    assert not unknown, f"The short form of {kind} in planner/builds/kinds.py names {unknown}."


@each_kind
def test_an_empty_build_offers_it_and_shows_it_once_picked(starter, client, kind):
    builder_kind(kind)
    engine_class(kind)
    assert Part.objects.filter(kind=kind).count() >= 2, (
        f"Add two parts to fixtures/parts/{kind}.yaml."
    )
    tab = Tab.opening(client, document='{"parts": []}')
    offered = f"pick/{kind}/" in tab.get().text
    assert offered, f"Set always_offered for {kind} in planner/builds/kinds.py."

    part = tab.get(f"pick/{kind}/").context["rows"][0].line.part
    tab.edit("pick", part=part.id)
    page = text_of(tab.get())
    assert part.name in page
    assert spec_line(part), f"The specs of {kind} in planner/builds/kinds.py are blank."
    assert " ".join(spec_line(part).split()) in page
