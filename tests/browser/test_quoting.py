import re
from decimal import ROUND_HALF_UP, Decimal

from playwright.sync_api import expect

from planner.builds.checking import check_document
from planner.builds.examples import examples
from planner.quotes.models import Quote
from tests.browser.driver import (
    PHONE,
    follow,
    scrolls_sideways,
    serious_axe_findings,
    settle,
    sign_in,
)
from tests.quotes.outputs import pdf_text
from tests.quotes.support import a_draft, line, option


def total_of(parts_price, units):
    """With assembly at 450 and warranty at 900 a unit, 5% off and 21% VAT."""

    def cents(amount):
        return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)

    subtotal = (parts_price + 450 + 900) * units
    net = subtotal - cents(subtotal * Decimal("0.05"))
    return f"${net + cents(net * Decimal('0.21')):,}"


def press(page, name, within=None):
    """Press a button that loads a page."""
    settle(page)
    follow((within or page).get_by_role("button", name=name, exact=True))


def test_from_a_visitors_request_to_the_accepted_revision(new_page, starter, sales):
    builds = {example.slug: example.document for example in examples()}
    reports = {slug: check_document(builds[slug]) for slug in ("workstation-384", "four-l40s")}
    drive = next(
        line.part for line in reports["workstation-384"].bom if line.part.kind == "storage"
    )
    good = reports["workstation-384"].price.amount
    better, best = good + drive.price, reports["four-l40s"].price.amount

    visitor = new_page(viewport=PHONE)
    visitor.goto("/")
    follow(visitor.get_by_role("button", name=builds["workstation-384"]["name"]))
    settle(visitor)
    follow(visitor.get_by_role("link", name="Request a quote"))
    visitor.get_by_label("Your name").fill("Lab manager")
    visitor.get_by_label("Email").fill("lab@example.org")
    visitor.get_by_label("Organisation").fill("Example Lab")
    press(visitor, "Send the request")
    expect(visitor.get_by_text("Your request is with our sales team")).to_be_visible()

    page = new_page()
    sign_in(page, sales)
    page.goto("/quotes/")
    follow(page.get_by_role("link", name="1 request is waiting"))
    press(page, "Create quote")
    first, second, third = (page.get_by_role("region", name=f"Option {n}") for n in (1, 2, 3))

    press(page, "Copy option", first)
    press(page, "Edit build", second)
    settle(page)
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.locator(f"#more-{drive.id}\\.1").click()
    settle(page)
    follow(page.get_by_role("link", name="Back to the quote"))
    page.get_by_label("Its build").select_option("example:four-l40s")
    press(page, "Add option")

    page.get_by_label("Tax", exact=True).fill("VAT 21")
    page.get_by_label("Tax", exact=True).blur()
    expect(first).to_contain_text("VAT 21%")
    for_all = page.get_by_role("region", name="Set for all options")
    for_all.get_by_label("Units").fill("3")
    for_all.get_by_label("Discount").fill("5%")
    press(page, "Apply to all")
    new_line = page.get_by_role("region", name="Add a line").get_by_role(
        "group", name="A typed line"
    )
    for service, price in (("Assembly and burn-in", "450"), ("Three-year warranty", "900")):
        new_line.get_by_label("Service or free text").fill(service)
        new_line.get_by_label("Unit price").fill(price)
        new_line.get_by_label("Unit cost").fill("300")
        press(page, "Add line")
    for card, price in ((first, good), (second, better), (third, best)):
        expect(card).to_contain_text(total_of(price, 3))

    # A fresh install knows no supplier's cost, so the margin is unknown until they are typed.
    expect(third).to_contain_text(re.compile(r"Margin\s*unknown"))
    lines = page.get_by_role("region", name="Lines", exact=True)
    for index, bom_line in enumerate(reports["four-l40s"].bom):
        lines.get_by_label("Unit cost").nth(index).fill(f"{bom_line.part.price:.2f}")
    page.keyboard.press("Tab")
    expect(third).to_contain_text("under the 10% floor")
    assert serious_axe_findings(page) == []

    press(page, "Review and issue")
    page.get_by_label("I confirm these prices").check()
    press(page, "Issue quote")
    expect(page.get_by_role("heading", level=1)).to_have_text(re.compile(r"Q-\d{4}-0001$"))
    first_link = page.get_by_role("textbox", name="Customer’s link").input_value()

    press(page, "Revise")
    second.get_by_label("Units").fill("4")
    page.keyboard.press("Tab")
    expect(second).to_contain_text(total_of(better, 4))
    expect(second.get_by_label("Weight")).to_be_focused()
    press(page, "Review and issue")
    press(page, "Issue quote")
    expect(page.get_by_role("heading", level=1)).to_have_text(re.compile("0001, revision 2"))

    visitor.goto(first_link)
    expect(visitor.get_by_text("A newer revision replaces this one")).to_be_visible()
    follow(visitor.get_by_role("link", name="See the current revision"))
    expect(visitor.get_by_text("Better: units from 3 to 4")).to_be_visible()
    assert serious_axe_findings(visitor) == []
    assert not scrolls_sideways(visitor)
    last_total = visitor.locator(".comparison .is-total td").last.bounding_box()
    assert last_total["x"] + last_total["width"] < PHONE["width"]
    with visitor.expect_download() as download:
        visitor.get_by_role("link", name="Download the PDF").click()
    text = pdf_text(download.value.path().read_bytes())
    assert all(wanted in text for wanted in (total_of(better, 4), "4 × NVIDIA L40S"))
    visitor.get_by_role("radio", name="Better").check()
    visitor.get_by_label("Name of the person who decides").fill("Lab manager")
    press(visitor, "Accept")
    expect(visitor.get_by_text("Lab manager has accepted Better")).to_be_visible()
    assert list(Quote.objects.order_by("revision").values_list("state", flat=True)) == [
        "superseded",
        "accepted",
    ]


def test_no_amount_and_no_price_to_confirm_is_hidden(page, starter, sales):
    service = line("12450.00", description="On-site installation", cost="9000")
    builds = [example.document for example in examples()[-3:]]
    quote = a_draft(*(option(service, name=each["name"], build=each, units=40) for each in builds))
    sign_in(page, sales)
    sizes = [{"width": width, "height": 800} for width in (1280, 1220, 1100)] + [PHONE]

    page.goto(quote.get_absolute_url())
    lines = page.get_by_role("region", name="Lines", exact=True)
    page.set_viewport_size(sizes[0])
    assert len({card.bounding_box()["y"] for card in page.locator(".option").all()}) == 1
    for size in sizes:
        page.set_viewport_size(size)
        assert lines.evaluate("box => box.scrollWidth - box.clientWidth") == 0, size

    press(page, "Review and issue")
    prices = page.get_by_role("table").filter(has_text="Prices to confirm").get_by_role("row")
    assert prices.count() > 14
    for size in sizes:
        page.set_viewport_size(size)
        last, tick = prices.last.bounding_box(), page.get_by_label("I confirm").bounding_box()
        assert last["y"] + last["height"] <= tick["y"], size
        assert not scrolls_sideways(page)

    page.goto("/quotes/")
    listed = page.get_by_role("region", name="Quotes")
    assert listed.evaluate("box => box.scrollWidth - box.clientWidth") == 0
