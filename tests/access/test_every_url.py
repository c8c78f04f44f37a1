"""Walks every URL as each kind of person, against `table.py`."""

import re
import runpy
from collections import defaultdict
from urllib.parse import urlsplit

import pytest
from django.template.backends.django import Template
from django.urls import URLResolver, get_resolver, resolve

from planner.engine.plan import Plan
from tests.access.table import ANYONE, LIMITS, MEMBER, OUTSIDE_THE_ADMIN, TABLE, VISITORS
from tests.access.world import World
from tests.real_site import ROOT


@pytest.fixture
def world(db, monkeypatch, caplog):
    """Pages are left blank: drawing them is most of the cost, and decides nothing here."""
    caplog.set_level("ERROR", "django.request")
    made = World()
    monkeypatch.setattr(Template, "render", lambda *args, **kwargs: "")
    return made


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route


def mismatches(world, rows, people, *, closed):
    for row in rows:
        for method in row.methods:
            for role in sorted(people):
                outcome, may = (
                    world.ask(role, method, row),
                    role in row.allowed(method, closed=closed),
                )
                request = f"{method} {row.path} as {role} gave {outcome.status}"
                # A 400 is the verdict on a blank form, so the person was let in.
                if may and (outcome.refused or outcome.status > 400):
                    yield f"{request}, but is allowed"
                elif not may and not outcome.refused:
                    yield f"{request}, but is not allowed"
                elif outcome.written and (not may or method == "GET"):
                    yield f"{request}, and wrote to {outcome.written}"


def test_the_table_has_every_url():
    names = defaultdict(lambda: "1", reset="a/b", on_site="1/1")
    listed = {resolve(urlsplit(row.path.format_map(names)).path).route for row in TABLE}
    assert set(routes(get_resolver().url_patterns)) - listed == set()


def test_each_role_can_do_what_the_table_says_and_no_more(world):
    wrong = list(mismatches(world, TABLE, ANYONE, closed=False))
    assert not wrong, "\n".join(wrong)


def test_a_closed_site_leaves_visitors_only_signing_in_and_links_sent_to_them(world, settings):
    """The admin is left out, since it turns these people away even on an open site."""
    settings.VISITORS_ALLOWED = False
    wrong = list(mismatches(world, OUTSIDE_THE_ADMIN, VISITORS | MEMBER, closed=True))
    assert not wrong, "\n".join(wrong)


def test_whatever_a_visitor_can_create_or_compute_is_limited(world, settings, monkeypatch):
    checks, start_check, wrong = [], Plan.__init__, []
    monkeypatch.setattr(Plan, "__init__", lambda *given: checks.append(start_check(*given)))
    for row in TABLE:
        for method in (m for m in row.methods if "owner" in row.allowed(m)):
            limit = row.limit_of(method)
            # A limited request meets only its own allowance used up; a free one, all of them.
            settings.VISITOR_LIMITS = dict.fromkeys([limit] if limit else LIMITS, 0)
            checks.clear()
            outcome = world.ask("owner", method, row)
            if (outcome.status == 429) != bool(limit) or outcome.written or checks:
                wrong.append(f"{method} {row.path} ({limit}): {outcome}, {len(checks)} checks")
    assert not wrong, "\n".join(wrong)


def test_the_manual_states_the_limits_that_are_set(monkeypatch):
    monkeypatch.delenv("RIGPLAN_LIMITS")
    limits = runpy.run_path(str(ROOT / "planner/config/settings.py"))["VISITOR_LIMITS"]
    section = (ROOT / "docs/limits.md").read_text().split("## Limits on visitors")[1]
    stated = re.findall(r"^\| (\w+).*\| (\d+) \|$", section.split("\n## ")[0], re.MULTILINE)
    assert dict(stated) == {LIMITS[kind]: str(allowed) for kind, allowed in limits.items()}
