from playwright.sync_api import expect

from tests.browser.builder_page import BuilderPage
from tests.browser.driver import PHONE, follow, scrolls_sideways, serious_axe_findings, settle
from tests.builds.tab import BOARD, CARD, MEMORY, SUPPLY

WORKSTATION = "384 GB workstation"


def test_from_an_empty_build_to_a_validated_parts_list(new_page, starter):
    page = new_page(locale="en-GB")
    builder = BuilderPage(page).start("Start an empty build")
    expect(page.locator("#site")).to_contain_text("230 V · 13 A")
    expect(builder.verdict).to_have_text("Incomplete: 7 parts to choose")
    thick, open_air, blower = "nvidia-rtx-4090-fe", "nvidia-rtx-5090-fe", "nvidia-rtx-6000-ada"

    # Lane counts: a desktop board gives its second card four lanes or fewer.
    builder.add("gpu", "nvidia-rtx-a4000")
    builder.edit(builder.control("more", "nvidia-rtx-a4000").click)
    builder.add("motherboard", "msi-mag-b650-tomahawk-wifi")
    expect(builder.errors("pcie-link").first).to_be_visible()
    builder.change("msi-mag-b650-tomahawk-wifi", BOARD)
    expect(builder.finding("pcie-link")).to_have_count(0)
    builder.add("cpu", "amd-threadripper-pro-9955wx")
    builder.add("case", "phanteks-enthoo-pro-2-server")

    # Slot spacing: four three-slot cards need a connector at position 10.
    builder.change("nvidia-rtx-a4000", thick)
    for _ in range(2):
        builder.edit(builder.control("more", thick).click)
    expect(builder.errors("slot-fit").first).to_be_visible()
    builder.change(thick, open_air)
    expect(builder.finding("slot-fit")).to_have_count(0)

    # Cooling type: four flow-through cards touch, which blowers may.
    expect(builder.errors("gpu-airflow").first).to_be_visible()
    builder.change(open_air, blower)
    expect(builder.finding("gpu-airflow")).to_have_count(0)

    # Power: the picker warns, and still lets the small supply be chosen.
    builder.search(page.locator("#add-psu"), "rm1000x")
    expect(builder.row("corsair-rm1000x-2024")).to_contain_text("overloaded")
    assert serious_axe_findings(page) == []
    builder.edit(builder.row("corsair-rm1000x-2024").click)
    expect(builder.errors("psu-capacity")).to_be_visible()
    assert serious_axe_findings(page) == []
    builder.change("corsair-rm1000x-2024", SUPPLY)
    expect(builder.finding("psu-capacity")).to_have_count(0)

    # RAM against VRAM: 128 GB is less than 4 × 48 GB.
    builder.add("memory", MEMORY)
    builder.edit(builder.control("fewer", MEMORY).click)
    expect(builder.errors("ram-covers-vram")).to_contain_text("192 GB")
    builder.edit(page.get_by_role("button", name="Undo").click)
    expect(builder.finding("ram-covers-vram")).to_have_count(0)

    builder.add("cooler", "noctua-nh-u14s-tr5-sp6")
    builder.add("storage", "samsung-990-pro-2tb")
    expect(builder.verdict).to_have_class("badge large signed valid")
    follow(page.get_by_role("link", name="Parts list"))
    expect(page.get_by_text("Validated parts list").first).to_be_visible()
    expect(page.get_by_role("row").filter(has_text="PCIe 4.0 x16")).to_have_count(4)
    assert serious_axe_findings(page) == []


def test_a_card_moves_by_dragging_and_by_keyboard(page, starter):
    builder = BuilderPage(page).start("2 × RTX 5090 tower")
    card, slot = page.locator('[data-card="2"]'), page.locator('[data-slot="PCIEX16(G5)_5"]')

    def drag():
        card.hover()
        page.mouse.down()
        box = slot.bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
        page.mouse.up()

    builder.edit(drag)
    expect(page.locator("#seat-2 > span").first).to_contain_text("PCIEX16(G5)_5 pinned")

    page.locator("#move-1").press("Enter")
    builder.edit(lambda: page.get_by_role("button", name="PCIEX16(G5)_3").press("Enter"))
    expect(page.locator("#seat-1 > span").first).to_contain_text("PCIEX16(G5)_3 pinned")
    expect(builder.finding("gpu-airflow")).to_be_visible()
    expect(page.locator("#move-1")).to_be_focused()
    builder.edit(lambda: page.keyboard.press("Control+z"))
    expect(builder.finding("gpu-airflow")).to_have_count(0)


def test_quick_clicks_all_count_while_a_second_tab_is_refused(page, starter):
    BuilderPage(page).start(WORKSTATION)
    second = page.context.new_page()
    second.goto(page.url)
    # All three land before any answer can, and the first takes away a line above the others.
    page.evaluate(
        """([board, fewer]) => {
            document.querySelector(`[value="${board}"][data-once]`).click();
            document.getElementById(fewer).click();
            document.getElementById(fewer).click();
        }""",
        [f"{BOARD}.1", f"fewer-{MEMORY}.1"],
    )
    expect(page.locator("#edit")).to_have_attribute("data-version", "4")
    expect(page.locator("#kind-memory .count")).to_have_text("6")
    expect(page.locator("#messages")).to_be_empty()

    BuilderPage(second).control("fewer", CARD).click()
    expect(second.locator("#messages")).to_contain_text("changed in another tab")
    expect(second.locator("#kind-memory .count")).to_have_text("6")
    expect(second.locator("#kind-gpu .count")).to_have_text("4")


def test_no_click_is_lost_to_an_answer_or_to_leaving_the_page(page, starter):
    builder = BuilderPage(page).start(WORKSTATION)
    more = builder.control("more", "arctic-p14-max")
    more.hover()
    page.mouse.down()
    with page.expect_response("**/edit/more/") as answer:
        more.dispatch_event("click")
    answer.value.finished()
    expect(page.locator("#edit-queue")).not_to_contain_class("htmx-request")
    page.mouse.up()
    expect(page.locator("#kind-accessory .count")).to_have_text("8")

    # A link that is clicked behind two edits leads to a page that shows both.
    page.evaluate(
        "ids => ids.forEach(id => document.getElementById(id).click())",
        ["more-arctic-p14-max.1", "more-arctic-p14-max.1", "parts-list"],
    )
    fans = page.get_by_role("row").filter(has_text="P14 Max").filter(has_text="$")
    expect(fans.locator("td, th").first).to_have_text("10")


def test_dialogs_on_a_dark_phone(new_page, starter):
    page = new_page(viewport=PHONE, color_scheme="dark")
    builder = BuilderPage(page).start(WORKSTATION)
    builder.control("limit", CARD).click()
    limit = builder.dialog.get_by_label("Power limit")
    limit.fill("450 kg")
    limit.press("Enter")
    expect(limit).to_have_attribute("aria-invalid", "true")
    expect(limit).to_be_focused()
    assert serious_axe_findings(page) == []
    limit.fill("250 W")
    builder.edit(lambda: limit.press("Enter"))
    expect(builder.control("limit", CARD)).to_be_focused()

    page.get_by_role("link", name="Change the site").click()
    builder.dialog.get_by_label("Country and outlet").select_option("230 13")
    expect(builder.dialog.get_by_label("Breaker amps")).to_have_value("13")
    builder.edit(builder.dialog.get_by_role("button", name="Save").click)
    expect(page.locator("#meter-wall")).to_contain_text("of 13 A at 230 V")
    assert not scrolls_sideways(page)


def test_the_builder_works_without_javascript(new_page, starter):
    page = new_page(java_script_enabled=False)
    builder = BuilderPage(page).start(WORKSTATION)
    follow(builder.control("change", SUPPLY))
    page.get_by_role("searchbox").fill("straight power")
    follow(page.get_by_role("button", name="Search"))
    expect(page.get_by_text("1 part matches.")).to_be_visible()
    follow(page.get_by_role("button", name="Straight Power"))
    expect(builder.errors("psu-capacity")).to_be_visible()

    follow(page.get_by_role("link", name="Show fixes"))
    follow(builder.errors("psu-capacity").get_by_role("button").first)
    expect(builder.errors("psu-capacity")).to_have_count(0)
    follow(page.get_by_role("button", name="Undo"))
    follow(page.get_by_role("link", name="Make it valid"))
    follow(page.get_by_role("button", name="Apply these changes"))
    expect(builder.verdict).to_contain_text("Valid")

    page.locator("#move-1").click()
    follow(page.get_by_role("button", name="PCIEX16(G5)_7"))
    expect(page.locator("#seat-1")).to_contain_text("PCIEX16(G5)_7 pinned")


def test_after_an_edit_the_passed_checks_fetch_their_unconfirmed_facts(page, starter):
    builder = BuilderPage(page).start("Two-card desktop")
    builder.edit(builder.control("more", "samsung-990-pro-2tb").click)
    settle(page)
    passed, fact = page.locator("#passed"), "Torrent: PSU form factors"
    expect(passed).not_to_contain_text(fact)
    page.locator("#passed-summary").click()
    expect(passed).to_contain_text(fact)
    builder.edit(builder.control("fewer", "samsung-990-pro-2tb").click)
    passed.scroll_into_view_if_needed()
    expect(passed).to_contain_text(fact)


def test_a_double_click_makes_one_build_and_a_copied_link_says_so(new_page, starter):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto("/builds/")
    sent = []
    # An answer of 204 leaves the page in place, as a slow one does.
    page.route("**/builds/new/", lambda route: (sent.append(route), route.fulfill(status=204)))
    button = page.get_by_role("button", name="New build")
    button.click()
    button.click()
    page.reload()
    assert len(sent) == 1
    page.unroute("**/builds/new/")
    follow(button)
    page.locator("#share").click()
    page.get_by_role("button", name="Create a link").click()
    page.get_by_role("button", name="Copy the link").click()
    expect(page.locator("#dialog").get_by_role("status")).to_have_text("Copied")
    link = page.get_by_label("Read-only link").input_value()
    assert page.evaluate("navigator.clipboard.readText()") == link
