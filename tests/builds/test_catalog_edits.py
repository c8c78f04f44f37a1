"""What the catalog admin asks about builds, and what its edits do to them."""

import json
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from catalog.records.loading import records
from catalog.services import editing as catalog
from catalog.services.currency import change_currency
from planner.builds.catalog_hooks import edit_impact
from tests.builds.tab import BOARD, CARD, Tab, text_of
from tests.catalog.factories import GpuFactory


@pytest.fixture
def ask(editor):
    client = Client()
    client.force_login(editor)
    return lambda path, record, **more: client.post(
        f"/builds/{path}/", {"record": json.dumps(record), **more}
    )


def edited(slug, /, **changes):
    return {**records([slug])[0], **changes}


def test_consequences_list_the_builds_whose_verdict_would_change(tab, ask):
    Tab.opening(example="two-card-desktop")
    Tab.opening(document=f"{{name: Loose card, parts: [{CARD}]}}")
    page = text_of(ask("consequences", edited(CARD, tdp_w=600)))
    assert "2 have this part. The verdict or price would change in 1" in page
    assert "384 GB workstation Valid → Not valid" in page.partition("Example builds")[0]
    assert "Loose card" not in page
    assert records([CARD])[0]["tdp_w"] == 300


def test_consequences_include_the_start_pages_examples(starter, ask):
    page = text_of(ask("consequences", edited(CARD, tdp_w=600)))
    assert "384 GB workstation Valid → Not valid" in page.partition("Example builds")[2]
    assert "no longer offer" not in page


@pytest.mark.parametrize("state", ["draft", "retired"])
def test_consequences_name_the_examples_that_would_leave_the_start_page(starter, ask, state):
    page = text_of(ask("consequences", edited(CARD, state=state)))
    assert "would no longer offer this example: 384 GB workstation." in page


def test_consequences_show_a_change_of_price_alone(tab, ask):
    price = Decimal(edited(CARD)["price"]) + 10
    [effect] = ask("consequences", edited(CARD, price=str(price))).context["found"][0].effects
    assert effect.after.price.amount - effect.before.price.amount == 40


def test_consequences_say_when_only_some_were_checked(tab, ask, monkeypatch):
    monkeypatch.setattr(edit_impact, "MAX_BUILDS_CHECKED", 1)
    Tab.opening(example="workstation-384")
    page = text_of(ask("consequences", [edited(CARD, notes="Nothing that matters")]))
    assert "Only the 1 most recently changed were checked. No verdict or price" in page


@pytest.mark.parametrize("record", [5, {"kind": []}, {"kind": "gpu", "slot_width": 77}])
def test_a_bad_record_is_explained(db, ask, record):
    assert text_of(ask("consequences", record)).startswith("Part: ")


def test_cards_are_tried_in_a_board_as_edited(starter, ask):
    board = edited(BOARD, slug="a-new-board")
    assert "Every card has a slot" in text_of(ask("try-board", board, gpu=CARD, count=4))
    board.update(slots=board["slots"][:5], sharing=[])
    findings = ask("try-board", board, gpu=CARD, count=4).context["report"].findings
    assert "slot-fit" in {finding.rule for finding in findings if finding.blocks}
    assert "unknown part" in text_of(ask("try-board", board, gpu="no-such-card", count=4))


def test_a_board_with_two_sockets_is_tried_with_two_cpus(starter, ask):
    board = edited("asrock-rack-rome2d32gm-2t")
    report = ask("try-board", board, gpu=CARD, count=1).context["report"]
    [cpus] = [item for item in report.build.items if item.part.kind == "cpu"]
    assert (cpus.count, cpus.part.max_sockets) == (2, 2)


def test_a_part_in_a_build_or_an_example_is_not_deleted(starter):
    slug = GpuFactory().slug
    tab = Tab.opening(document=f"parts: [{slug}]")
    for used in (slug, CARD):
        with pytest.raises(ValidationError, match="in use"):
            catalog.delete_part(slug=used)
    tab.edit("remove", line=f"{slug}.1")
    catalog.delete_part(slug=slug)
    assert records([slug]) == []


def test_a_stated_price_follows_a_change_of_currency(db):
    slug = GpuFactory().slug
    tab = Tab.opening(document=f"parts: [{{part: {slug}, override: {{price: '1,000.00'}}}}]")
    tab.edit("more", line=f"{slug}.1")
    change_currency(old="USD", new="EUR", rate=Decimal("0.9"))
    assert "€1,800.00" in text_of(tab.get())
    assert "€900.00" in Tab(tab.client, tab.key).edit("undo")


def test_a_risers_stated_price_follows_a_change_of_currency(db):
    riser = "riser: described/accessory, riser_override: {purpose: riser, price: 50}"
    tab = Tab.opening(document=f"parts: [{{part: {GpuFactory().slug}, {riser}}}]")
    change_currency(old="USD", new="EUR", rate=Decimal("0.9"))
    assert "€45.00" in text_of(tab.get())
