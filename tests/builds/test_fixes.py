"""Fixes and “Make it valid”, as the builder offers and applies them."""

from decimal import Decimal

import pytest

from planner.builds import checking
from planner.builds.checking import check_document
from planner.engine.report import Verdict
from tests.builds.tab import CARD, MEMORY, Tab, text_of


@pytest.fixture
def short_of_ram(tab):
    tab.edit("options", line=f"{MEMORY}.1", count=4)
    return tab


def first_offer(tab):
    [problem] = tab.get("fixes/", version=tab.version).context["checks"].problems
    return problem.offers[0]


def test_neither_the_page_nor_an_edit_waits_for_fixes(tab, monkeypatch):
    monkeypatch.delattr(checking, "fixes_for")
    monkeypatch.delattr(checking, "stock")
    assert "Looking for fixes" in tab.edit("options", line=f"{MEMORY}.1", count=4)
    assert "Show fixes" in text_of(tab.get())


def test_a_fix_costs_what_it_says_and_can_be_undone(short_of_ram):
    tab, before = short_of_ram, short_of_ram.document
    offer = first_offer(tab)
    tab.edit("apply", document=offer.document, label=offer.fix.label)
    old, new = check_document(before), check_document(tab.document)
    assert (new.verdict, new.build.name) == (Verdict.VALID, "384 GB workstation")
    assert new.price.amount - old.price.amount == offer.fix.price_change
    tab.edit("undo")
    assert tab.document == before


def test_a_fix_spells_out_every_change_that_it_makes(tab):
    tab.edit("pick", line=f"{CARD}.1", part="gigabyte-rtx-4090-gaming-oc")
    response = tab.get("fixes/", version=tab.version)
    fixes = [
        offer.fix for problem in response.context["checks"].problems for offer in problem.offers
    ]
    assert any(len(fix.changes) > 1 for fix in fixes)
    assert all(change.text in text_of(response) for fix in fixes for change in fix.changes)


def test_a_double_click_applies_a_fix_once(short_of_ram):
    values = {"document": first_offer(short_of_ram).document, "label": "Fix", "version": 2}
    short_of_ram.edit("apply", **values)
    assert "not applied" not in short_of_ram.edit("apply", **values)
    assert short_of_ram.saved.version == 3


def test_a_fix_never_overwrites_a_later_edit(short_of_ram):
    offer = first_offer(short_of_ram)
    short_of_ram.edit("rename", name="Later")
    assert "not applied" in short_of_ram.edit(
        "apply", document=offer.document, label="x", version=2
    )
    assert short_of_ram.saved.name == "Later"
    assert short_of_ram.get("fixes/", version=2).status_code == 204


def test_make_it_valid_shows_its_changes_before_applying_them(short_of_ram):
    response = short_of_ram.get("make-valid/")
    assert "Nothing has changed yet" in text_of(response)
    assert response.context["repair"].changes[0].text in text_of(response)
    assert short_of_ram.saved.version == 2
    short_of_ram.edit("apply", document=response.context["document"], label="Make it valid")
    assert check_document(short_of_ram.document).verdict is Verdict.VALID
    assert short_of_ram.lines(CARD)[0]["count"] == 4


def test_make_it_valid_says_what_stands_in_the_way(tab):
    tab.edit("pick", part="asus-proart-x870e-creator-wifi")
    for line in ("asus-proart-x870e-creator-wifi", "amd-threadripper-pro-9975wx"):
        tab.edit("options", line=f"{line}.1", count=1, locked="on")
    response = tab.get("make-valid/")
    assert "stands in the way" in text_of(response)
    assert "cpu-board" in {finding.rule for finding in response.context["repair"].obstacles}


def test_too_little_ram_offers_the_cheaper_kit_and_repeats_no_fix(starter):
    tab = Tab.opening(example="two-card-desktop")
    assert 'meter error" id="meter-vram"' not in tab.get().text
    tab.edit("workload", task="inference", model="qwen3-32b")
    assert 'meter error" id="meter-vram"' in tab.get().text
    _too_large, ram = tab.get("fixes/", version=tab.version).context["checks"].problems
    # The 96 GB kit at $1,545.00 takes the place of the 64 GB one at $1,029.99.
    assert [offer.fix.price_change for offer in ram.offers] == [Decimal("515.01")]
    assert ram.fixed_above


def test_make_it_valid_says_what_to_do_about_a_missing_fact(starter):
    tab = Tab.opening(document="parts: [geforce-rtx-3090]")
    assert "then “Correct its facts”" in text_of(tab.get("make-valid/"))
