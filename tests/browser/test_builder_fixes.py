"""From a build that cannot work to a valid one, by the offered fixes alone."""

from playwright.sync_api import expect

from tests.browser.builder_page import BuilderPage
from tests.browser.driver import settle

MOST_CLICKS = 12
CROWDED = """
name: Four in a small case
parts:
  - {{part: {card}, count: 4}}
  - {{part: asrock-rack-romed8-2t}}
  - {{part: amd-epyc-7302p}}
  - {{part: arctic-freezer-4u-m-rev-2}}
  - {{part: kingston-server-premier-ddr4-3200-32, count: 4}}
  - {{part: samsung-990-pro-2tb}}
  - {{part: corsair-rm1000x-2024}}
  - {{part: corsair-4000d-airflow}}
"""


def take_the_first_fix_until_valid(page, card):
    builder = BuilderPage(page).open_file(CROWDED.format(card=card))
    expect(builder.verdict).to_contain_text("Not valid")
    for _ in range(MOST_CLICKS):
        settle(page)
        if builder.verdict.inner_text().startswith("Valid"):
            break
        builder.edit(page.locator("#problems button.fix").first.click)
    expect(builder.verdict).to_have_class("badge large signed valid")
    expect(page.locator("#total")).not_to_contain_text("at least")
    counts = page.locator(f'#kind-gpu .line:has([id^="change-{card}."]) .count').all_inner_texts()
    assert sum(map(int, counts)) == 4
    expect(page.locator(".seats > li")).to_have_count(4)


def test_four_thick_cards_end_on_risers(page, starter):
    take_the_first_fix_until_valid(page, "gigabyte-rtx-4090-gaming-oc")
    expect(page.locator(".seats > li").filter(has_text="on a riser")).to_have_count(4)


def test_four_liquid_cooled_cards_end_with_their_radiators_mounted(page, starter):
    take_the_first_fix_until_valid(page, "inno3d-rtx-4090-ichill-frostbite")
    expect(page.locator('#passed a[href="/rules/radiator-fit/"]').first).to_be_attached()


def test_fixes_that_do_not_come_can_be_asked_for_again(page, starter):
    page.route("**/fixes/?*", lambda route: route.fulfill(status=204))
    BuilderPage(page).open_file(CROWDED.format(card="nvidia-rtx-4090-fe"))
    expect(page.get_by_role("link", name="Show fixes")).to_be_visible()
    expect(page.get_by_text("Looking for fixes")).to_have_count(0)


def test_fixes_that_ran_out_of_time_can_be_looked_for_again(page, starter, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("planner.builds.checking.FIX_SECONDS", 0)
        BuilderPage(page).open_file(CROWDED.format(card="nvidia-rtx-4090-fe"))
        expect(page.locator("#problems")).to_contain_text("ran out of time")
    expect(page.locator("#problems .finding.error").first).to_be_visible()
    page.get_by_role("link", name="Look again").click()
    expect(page.locator("#problems button.fix").first).to_be_visible()
    expect(page.get_by_text("ran out of time")).to_have_count(0)


def test_refused_slow_work_is_explained(page, starter, monkeypatch, console_errors):
    BuilderPage(page).open_file(CROWDED.format(card="nvidia-rtx-4090-fe"))
    expect(page.locator("#problems button.fix").first).to_be_visible()
    monkeypatch.setattr("planner.workers.visitors.MAX_PENDING_PER_ADDRESS", 0)
    page.locator("#make-valid").click()
    expect(page.locator("#request-failed")).to_contain_text("still being worked on")
    settle(page)
    assert all("429" in error for error in console_errors)
    console_errors.clear()
