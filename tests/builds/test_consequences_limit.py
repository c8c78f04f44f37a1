"""Builds and draft quotes share one limit on how many are checked."""

from itertools import count

import pytest

from planner.builds.adapter import parts_by_slug
from planner.builds.catalog_hooks import edit_impact
from planner.builds.services import create_build
from planner.quotes.services import create_quote
from tests.catalog.factories import GpuFactory
from tests.clock import TODAY


@pytest.mark.parametrize(("drafts", "checked"), [(0, [4, 0]), (1, [3, 1]), (3, [2, 2])])
def test_drafts_take_up_to_half_and_builds_the_rest(db, monkeypatch, drafts, checked):
    monkeypatch.setattr(edit_impact, "MAX_BUILDS_CHECKED", 4)
    GpuFactory(slug="card")
    document = {"name": "One card", "parts": [{"part": "card"}]}
    for _ in range(5):
        create_build(document=document)
    for _ in range(drafts):
        create_quote(documents=[("", document)], user=None, today=TODAY)
    found = edit_impact.consequences_of([parts_by_slug(["card"])["card"]])
    assert [len(each.uses.subjects) for each in found] == checked
    assert [each.uses.total for each in found] == [5, drafts]


def test_slow_builds_end_the_checking_early(db, monkeypatch):
    GpuFactory(slug="card")
    for _ in range(5):
        create_build(document={"name": "One card", "parts": [{"part": "card"}]})
    monkeypatch.setattr("planner.workers.clock.now", count(0, 2).__next__)
    builds, _drafts = edit_impact.consequences_of([parts_by_slug(["card"])["card"]])
    assert (len(builds.uses.subjects), builds.uses.total) == (3, 5)
