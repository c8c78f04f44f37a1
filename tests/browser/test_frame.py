"""The pages around the three main jobs: catalog, account, errors and the API's reference."""

import re

from playwright.sync_api import expect

from planner.accounts.first_administrator import setup_path
from tests.browser.driver import PHONE, scrolls_sideways, serious_axe_findings, settle
from tests.factories import PASSWORD


def test_search_sort_and_compare_in_the_catalog(page, starter):
    response = page.goto("/catalog/gpu/")
    assert "default-src 'self'" in response.headers["content-security-policy"]
    page.get_by_label("Compare NVIDIA H200 NVL").check()
    page.get_by_label("Search").fill("l40")
    expect(page).to_have_url(re.compile("q=l40"))
    settle(page)
    expect(page.get_by_label("Search")).to_be_focused()
    page.get_by_label("Compare NVIDIA L40S").check()
    page.get_by_role("link", name="TDP").click()
    expect(page.locator("[aria-sort=ascending]")).to_have_text("TDP")
    expect(page.get_by_role("rowheader").filter(has_not_text="L40")).to_have_count(0)
    assert serious_axe_findings(page) == []
    page.set_viewport_size(PHONE)
    page.reload()
    expect(page.locator("td.price").first).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Compare the ticked parts").click()
    expect(page.get_by_role("row", name="VRAM 141 GB 48 GB", exact=True)).to_be_visible()
    expect(page.get_by_role("columnheader", name="L40S")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Back to the list").click()
    expect(page.get_by_label("Search")).to_have_value("l40")
    expect(page.get_by_label("Compare NVIDIA L40S")).to_be_checked()


def test_a_failed_request_tells_the_user(page, starter, console_errors):
    page.goto("/catalog/")
    page.route("**/catalog/?q=*", lambda route: route.fulfill(status=500))
    page.get_by_label("Search all parts").fill("l40")
    expect(page.get_by_role("alert")).to_contain_text("Something went wrong")
    settle(page)
    console_errors.clear()


def test_the_first_administrator_on_a_phone_in_the_dark(new_page, starter):
    page = new_page(viewport=PHONE, color_scheme="dark")
    page.goto(setup_path())
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("You are the administrator")).to_be_visible()
    for path in ("/accounts/", "/catalog/gpu/", "/catalog/parts/asrock-rack-romed8-2t/"):
        page.goto(path)
        assert (serious_axe_findings(page), scrolls_sideways(page)) == ([], False)


def test_the_api_reference_works_under_the_security_policy(page):
    page.goto("/api/v1/")
    expect(page.get_by_text("/api/v1/check", exact=True)).to_be_visible()
