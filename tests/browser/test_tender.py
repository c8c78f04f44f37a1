"""Three servers, five workstations, a switch and an optional warranty, from request to purchase."""

import re
from decimal import ROUND_HALF_UP, Decimal

from playwright.sync_api import expect

from catalog.imports.models import Offer, Supplier
from catalog.models import Part
from planner.builds.checking import check_document
from planner.builds.examples import examples
from planner.quotes.models import Company
from tests.browser.driver import (
    PHONE,
    follow,
    scrolls_sideways,
    serious_axe_findings,
    settle,
    sign_in,
)
from tests.browser.test_quoting import press
from tests.clock import TODAY
from tests.mail_server import text_of
from tests.quotes.outputs import csv_rows, pdf_text


def with_vat(net):
    return f"${net + (net * Decimal('0.21')).quantize(Decimal('0.01'), ROUND_HALF_UP):,}"


def test_a_tender_from_the_request_to_the_purchase_list(
    new_page, idle_server, starter, sales, smtp, settings
):
    settings.SITE_URL = idle_server.url
    Company.objects.create(name="Example Systems", taxes="VAT 21", sales_email="sales@example.com")
    offered = {"sku": "T-48", "cost": 7000, "stock": 6, "seen_on": TODAY}
    trade, card = Supplier.objects.create(name="Trade"), Part.objects.get(slug="nvidia-l40s")
    Offer.objects.create(supplier=trade, part=card, **offered)
    builds = {example.slug: example.document for example in examples()}
    server, desk = builds["four-l40s"], builds["workstation-384"]
    net = 3 * check_document(server).price.amount + 5 * check_document(desk).price.amount + 9000

    buyer = new_page(viewport=PHONE)
    buyer.goto("/")
    follow(buyer.get_by_role("button", name=server["name"]))
    settle(buyer)
    follow(buyer.get_by_role("link", name="Request a quote"))
    buyer.get_by_label("Your name").fill("Buyer")
    buyer.get_by_label("Email").fill("buyer@example.org")
    buyer.get_by_label("Organisation").fill("Example University")
    buyer.locator("[name=units]").fill("3")
    buyer.locator("[name=message]").fill("Also five workstations and a switch")
    press(buyer, "Send the request")
    assert "Also five workstations" in text_of(smtp.received[0])

    page = new_page()
    sign_in(page, sales)
    expect(page.get_by_role("link", name="Quotes 1 new")).to_be_visible()
    page.goto(text_of(smtp.received[0]).split()[-1])
    press(page, "Create quote")
    page.get_by_label("A system to add").select_option("example:workstation-384")
    press(page, "Add system")
    page.get_by_role("group", name=desk["name"]).get_by_label("Units").fill("5")
    page.get_by_label("Customer’s reference").fill("Tender 14")
    typed = page.get_by_role("group", name="A typed line")
    for name, count, price in (("Switch", "1", "9000"), ("Warranty years 4 and 5", "8", "900")):
        typed.get_by_label("Service or free text").fill(name)
        typed.get_by_label("For", exact=True).select_option("order")
        typed.get_by_label("Quantity").fill(count)
        typed.get_by_label("Unit price").fill(price)
        if name == "Switch":
            typed.get_by_text("Its figures for the site sheet").click()
            typed.get_by_label("Draws").fill("250")
            typed.get_by_label("Height").fill("1")
        else:
            typed.get_by_label("Optional").check()
        press(page, "Add line")
    page.get_by_label("Requirement", exact=True).select_option("gpu_memory_gb")
    page.get_by_label("Minimum or text").fill("48 GB")
    press(page, "Add requirement")
    expect(page.get_by_role("region", name="Option 1")).to_contain_text(with_vat(net))
    assert serious_axe_findings(page) == []

    press(page, "Review and issue")
    expect(page.get_by_text("needs 12 × NVIDIA L40S, and suppliers had 6")).to_be_visible()
    page.get_by_label("I confirm these prices").check()
    press(page, "Issue quote")
    press(page, "Send the quote")
    assert serious_axe_findings(page) == []
    offer = smtp.received[1]
    text = pdf_text(next(offer.iter_attachments()).get_content())
    for wanted in ("Tender 14", with_vat(net), "at least 48 GB 48 GB Yes", "Rack space 7 U"):
        assert wanted in text
    assert (offer["To"], "alternatives" in text) == ("buyer@example.org", False)

    buyer.goto(re.search(r"http\S+", text_of(offer))[0])
    buyer.get_by_label("Name of the person who decides").fill("Buyer")
    total = buyer.get_by_role("status").filter(has_text="Total")
    expect(total).to_contain_text(with_vat(net))
    buyer.get_by_label("Warranty years 4 and 5").check()
    expect(total).to_contain_text(with_vat(net + 7200))
    expect(buyer.locator(".paper dd.total")).to_have_text(with_vat(net + 7200))
    assert (serious_axe_findings(buyer), scrolls_sideways(buyer)) == ([], False)
    buyer.get_by_label("Order number").fill("PO-77")
    press(buyer, "Accept")
    expect(buyer.get_by_role("heading", name="Your order PO-77")).to_be_visible()
    news = text_of(smtp.received[2])
    assert all(wanted in news for wanted in (with_vat(net + 7200), "PO-77"))

    page.goto(news.split()[-1])
    follow(page.get_by_role("link", name="Purchase list"))
    expect(page.get_by_text("6 short of NVIDIA L40S")).to_be_visible()
    assert serious_axe_findings(page) == []
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    first, *others = csv_rows(download.value.path().read_bytes())
    assert [first[key] for key in ("sku", "quantity", "shortage")] == ["T-48", "12", "6"]
    assert (first["cost"], others[-1]["description"]) == ("84000.00", "Warranty years 4 and 5")
