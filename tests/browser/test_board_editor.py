import pytest
from playwright.sync_api import expect

from planner.builds.services import create_build
from tests.browser.driver import PHONE, scrolls_sideways, serious_axe_findings, settle, sign_in
from tests.catalog import factories

SLOTS = [
    {"name": name, "position": position, "physical": 16, "lanes": 16, "gen": 5, "source": "cpu"}
    for name, position in (("Upper", 1), ("Lower", 3))
]
OTHER_PARTS = (
    factories.CpuFactory,
    factories.CoolerFactory,
    factories.MemoryFactory,
    factories.StorageFactory,
    factories.PsuFactory,
    factories.CaseFactory,
)


def test_copy_a_board_move_a_slot_and_see_a_verdict_change(page, editor):
    factories.MotherboardFactory(name="Original", slots=SLOTS)
    parts = [{"part": factories.GpuFactory().slug, "count": 2}]
    parts += [{"part": make().slug, "count": 1} for make in OTHER_PARTS]
    sign_in(page, editor)

    page.goto("/admin/catalog/motherboard/")
    page.get_by_role("link", name="Copy Acme Original").click()
    expect(page.locator("#trial")).to_contain_text("Every card has a slot")
    page.locator("#id_state").select_option("active")
    page.locator("#id_name").fill("Sister")
    # The trial is the last request that typing sets off, so nothing is in flight after this.
    expect(page.locator("#trial")).to_contain_text("Sister")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved Acme Sister.")).to_be_visible()
    expect(page.locator("#trial")).to_contain_text("Every card has a slot")
    editor_url = page.url

    document = {"name": "Lab trainer", "parts": [*parts, {"part": "acme-sister", "count": 1}]}
    build = create_build(document=document, owner=editor)
    page.goto(build.get_absolute_url())
    expect(page.locator("#verdict")).to_contain_class("valid")
    settle(page)

    # Two-slot cards cannot sit in neighbouring positions.
    page.goto(editor_url)
    expect(page.locator("#trial")).to_contain_text("Every card has a slot")
    page.get_by_label("slot 2: Position").fill("2")
    expect(page.locator("#preview").get_by_role("img", name="Lower at position 2")).to_be_visible()
    expect(page.locator("#trial .error").first).to_be_visible()
    page.get_by_role("button", name="Save", exact=True).click()
    row = page.locator("#consequences").get_by_role("row", name="Lab trainer")
    expect(row).to_contain_text("→")
    expect(page.locator("#trial .error").first).to_be_visible()
    assert serious_axe_findings(page) == []
    expect(page.locator(".review")).to_be_focused()
    page.get_by_role("button", name="Save these changes").click()
    expect(page.get_by_text("Saved Acme Sister.")).to_be_visible()
    expect(page.locator("#trial .error").first).to_be_visible()

    page.goto(build.get_absolute_url())
    expect(page.locator("#verdict")).to_contain_class("invalid")
    settle(page)


def test_rows_are_added_and_removed_in_place_on_a_dark_phone(new_page, editor):
    board = factories.MotherboardFactory(slots=SLOTS)
    page = new_page(viewport=PHONE, color_scheme="dark")
    sign_in(page, editor)
    page.goto(f"/admin/catalog/motherboard/{board.pk}/change/")
    page.get_by_role("button", name="Add slot").click()
    expect(page.get_by_label("slot 3: Name")).to_be_focused()
    settle(page)
    page.get_by_role("button", name="Remove slot 1").click()
    expect(page.get_by_label("slot 1: Name")).to_have_value("Lower")
    expect(page.locator("#preview svg")).not_to_contain_text("Upper")
    assert not scrolls_sideways(page)
    assert serious_axe_findings(page) == []

    page.goto("/admin/catalog/part/")
    assert not scrolls_sideways(page)
    assert serious_axe_findings(page) == []


@pytest.mark.parametrize("width", [1440, 1200])
def test_the_button_that_removes_a_slot_is_never_clipped(new_page, editor, width):
    board = factories.MotherboardFactory(slots=SLOTS)
    page = new_page(viewport={"width": width, "height": 900})
    sign_in(page, editor)
    page.goto(f"/admin/catalog/motherboard/{board.pk}/change/")
    remove = page.get_by_role("button", name="Remove slot 1")
    button, frame = remove.bounding_box(), page.locator(".scroll", has=remove).bounding_box()
    assert button["x"] + button["width"] <= frame["x"] + frame["width"]


@pytest.mark.parametrize("width", [1440, 1200, 390])
def test_a_long_slot_name_shows_whole(new_page, editor, width):
    board = factories.MotherboardFactory(slots=[SLOTS[0] | {"name": "PCIEX16(G5)_7"}])
    page = new_page(viewport={"width": width, "height": 900})
    sign_in(page, editor)
    page.goto(f"/admin/catalog/motherboard/{board.pk}/change/")
    name = page.get_by_label("slot 1: Name")
    assert name.evaluate("input => input.scrollWidth - input.clientWidth") == 0
    if width != 1200:
        table = page.locator("#id_slots .scroll")
        assert table.evaluate("frame => frame.scrollWidth - frame.clientWidth") == 0
