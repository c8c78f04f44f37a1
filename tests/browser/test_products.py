"""From a fresh install to a product that a visitor configures, asks for and is quoted."""

import re

from playwright.sync_api import expect

from planner.accounts.first_administrator import setup_path
from planner.shop.models import Storefront
from tests.browser.driver import PHONE, follow, scrolls_sideways, serious_axe_findings, settle
from tests.browser.test_quoting import press
from tests.factories import PASSWORD
from tests.products.support import a_picture, a_product


def assert_usable(page):
    assert (serious_axe_findings(page), scrolls_sideways(page)) == ([], False)


def upload(field):
    field.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": a_picture().read()})


def test_from_a_fresh_install_to_the_issued_quote(new_page, starter):
    page = new_page()
    page.goto(setup_path())
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert_usable(page)
    follow(page.get_by_role("link", name="Enter your company"))
    page.get_by_label("Name:", exact=True).fill("Example Systems")
    page.get_by_label("Accent colour").fill("#ffd400")
    page.get_by_label("Usual tax").fill("VAT 21")
    upload(page.get_by_label("New logo"))
    press(page, "Save")
    assert_usable(page)

    page.goto("/admin/")
    follow(page.get_by_role("link", name="Publish your first product"))
    page.get_by_label("Its standard build").select_option(label="Four-card lab trainer")
    press(page, "Create the product")
    page.get_by_role("textbox", name="Name").first.fill("Lab 4")
    upload(page.get_by_label("Picture"))
    for group, part in (
        ("Graphics card", "NVIDIA RTX PRO 5000 Blackwell 48GB"),
        ("Graphics card", "ASUS ROG Strix GeForce RTX 4090"),
        ("Memory", "Samsung 64 GB DDR5-6400"),
    ):
        parts = page.get_by_role("group", name=group).first
        parts.locator("details").evaluate("details => details.open = true")
        parts.get_by_role("checkbox", name=part).check()
    warranty = page.get_by_role("group", name="Warranty")
    for row, (name, price) in enumerate((("One year", "0"), ("Three years", "900"))):
        warranty.get_by_label("Name").nth(row).fill(name)
        warranty.get_by_label("Price").nth(row).fill(price)
    press(page, "Publish")
    expect(page.locator("#unusable")).to_contain_text("RTX 4090")
    assert_usable(page)
    press(page, "Publish")
    expect(page.get_by_text("Published.", exact=True)).to_be_visible()

    buyer = new_page(viewport=PHONE, color_scheme="dark")
    buyer.goto("/products/")
    expect(buyer).to_have_title("Products · Example Systems")
    assert_usable(buyer)
    follow(buyer.get_by_role("link", name="Lab 4"))
    expect(buyer.get_by_role("radio", name="RTX 4090")).to_be_disabled()
    card = buyer.get_by_role("radio", name=re.compile("RTX PRO 5000.*as the supply"))
    card.check()
    expect(buyer.locator("#outlet")).to_have_text("1 × 208 V 20 A")
    expect(buyer.get_by_role("radio", name="RTX PRO 5000")).to_be_focused()
    expect(buyer.locator("#price")).to_be_in_viewport()
    buyer.get_by_role("radio", name="One year").focus()
    buyer.keyboard.press("ArrowDown")
    expect(buyer).to_have_url(re.compile("warranty=three-years"))
    assert_usable(buyer)
    price = buyer.locator("#price").inner_text()
    buyer.reload()
    expect(buyer.locator("#price")).to_have_text(price)
    follow(buyer.get_by_role("button", name="Request a quote"))
    buyer.get_by_label("Your name").fill("Buyer")
    buyer.get_by_label("Email").fill("buyer@example.org")
    assert_usable(buyer)
    press(buyer, "Send the request")
    expect(buyer.get_by_text("Your request is with our sales team")).to_be_visible()

    page.reload()
    follow(page.get_by_role("link", name="Quotes 1 new"))
    follow(page.get_by_role("link", name="1 request is waiting"))
    press(page, "Create quote")
    press(page, "Review and issue")
    assert_usable(page)
    page.get_by_label("I confirm these prices").check()
    press(page, "Issue quote")
    expect(page.get_by_role("heading", level=1)).to_have_text(re.compile(r"Q-\d{4}-0001$"))
    expect(page.locator(".paper dl.sums")).to_contain_text(re.compile(rf"Net\s*{re.escape(price)}"))


def test_an_embedded_product_works_without_the_sites_frame(page, idle_server, starter):
    """The test's own server, under its other name, stands in for the shop's site."""
    other = idle_server.url.replace("localhost", "127.0.0.1")
    Storefront.objects.create(embedding_sites=[other])
    address = idle_server.url + a_product(counts=(2,)).get_absolute_url()
    frame = f'<iframe src="{address}" width="1200" height="800"></iframe>'
    page.route(f"{other}/**", lambda route: route.fulfill(content_type="text/html", body=frame))
    page.context.grant_permissions(["local-network-access"])
    page.goto(f"{other}/shop")
    inside = page.frame_locator("iframe")
    inside.get_by_role("radio", name="2 cards").check()
    expect(inside.get_by_role("radio", name="2 cards")).to_have_accessible_name(
        re.compile("Chosen")
    )
    expect(inside.get_by_role("link", name="Catalog")).to_be_hidden()
    follow(inside.get_by_role("button", name="Request a quote"))
    settle(page)
    expect(page.get_by_text("2 cards")).to_be_visible()
