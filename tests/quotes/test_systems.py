"""Several systems in one option, and lines that the customer may choose."""

import io

import openpyxl
import pytest
from django.core.exceptions import ValidationError
from django.test import Client
from django.urls import reverse

from planner.quotes import services
from planner.quotes.exports.display_text import document_text, notices
from planner.quotes.exports.option_text import distinct_sheets
from planner.quotes.exports.xlsx import quote_xlsx
from planner.quotes.issuing.acceptance import accept_quote
from planner.quotes.issuing.review import review
from planner.quotes.models import Quote
from planner.quotes.orders.accepted import order_confirmation
from planner.quotes.schema.responses import PricedQuoteSchema
from tests.catalog.factories import OtherFactory
from tests.clock import TODAY
from tests.quotes import outputs
from tests.quotes.cases import LOT
from tests.quotes.support import (
    a_draft,
    a_file,
    an_issued,
    cards,
    editor,
    field,
    line,
    link_of,
    listed,
    option,
    options_of,
    revision_of,
    words_of,
)

pytestmark = pytest.mark.django_db
# With the warranty: (110,350 + 7,200) × 0.95 = 111,672.50, and 21% of that is 23,451.225.
WITHOUT, WITH = "$126,847.33", "$135,123.73"


def answer(quote, **sent):
    [option_id] = quote.totals
    data = {"option": option_id, "name": "Buyer", f"lines-{option_id}": sent.pop("lines", [])}
    return words_of(Client().post(link_of(quote), data | sent, follow=True))


def test_the_json_gives_each_system_its_own_figures():
    [lot] = PricedQuoteSchema.of(a_file(LOT).document).model_dump()["options"]
    assert [(s["name"], s["units"], s["unit_net"], s["net"]) for s in lot["systems"]] == [
        ("Server", 3, "20450.00", "61350.00"),
        ("Workstation", 5, "8000.00", "40000.00"),
    ]
    assert [(row["number"], row["net"], row["optional"]) for row in lot["lines"]] == [
        ("1.1", "60000.00", False),
        ("1.2", "1350.00", False),
        ("2.1", "40000.00", False),
        ("3", "9000.00", False),
        ("4", "7200.00", True),
    ]


def test_a_system_key_beside_systems_is_refused():
    with pytest.raises(ValidationError, match="beside systems, units belongs in one of them"):
        a_file(LOT | {"units": 2})


def test_one_option_is_no_alternative_and_takes_one_page():
    details = {"reference": "Tender 14", "ship_to": "Gate 3", "payment_terms": "30 days net"}
    quote = an_issued(LOT, **details)
    pdf = outputs.download(quote, "pdf")
    assert outputs.pdf_pages(pdf) == 1
    for text in (outputs.pdf_text(pdf), outputs.customer_page(quote)):
        assert "alternatives" not in text
        for wanted in (*details.values(), "One machine: $20,450.00", f"the total is {WITH}"):
            assert wanted in text


def test_a_tick_is_priced_and_stores_nothing():
    quote = an_issued(LOT)
    page = answer(quote, lines=["4"], update="")
    assert (f"Total {WITH}" in page, WITHOUT in page) == (True, False)
    assert Quote.objects.get().state == "issued"


def test_what_is_accepted_is_frozen(desk, api):
    quote = an_issued(LOT)
    pdf = outputs.download(quote, "pdf")
    assert f"Total {WITH}" in answer(quote, lines=["4"], order_number="PO-77")
    assert "already been accepted" in answer(quote, lines=[])

    assert WITH in listed(desk)
    assert outputs.download(quote, "pdf") == pdf
    stored = api("GET", f"/quotes/{quote.pk}").json()
    assert (stored["order_number"], stored["options"][0]["total"]) == ("PO-77", "135123.73")
    order = Client().get(reverse("quotes:link-order", args=[quote.link_key, "pdf"]))
    text = outputs.pdf_text(order.content)
    assert all(wanted in text for wanted in ("Order confirmation", "PO-77", "Warranty", WITH))
    assert f"Total {WITH}" in editor(desk, revision_of(Quote.objects.get())).text


def test_a_line_that_was_not_chosen_is_not_confirmed():
    answer(quote := an_issued(LOT))
    order = Client().get(reverse("quotes:link-order", args=[quote.link_key, "csv"]))
    assert outputs.in_csv(order.content) == [
        outputs.figures("104832.50", ["22014.83"], "126847.33")
    ]
    assert "Warranty" not in order.text


def test_only_an_optional_line_can_be_ticked():
    assert "has no optional line 3" in answer(an_issued(LOT), lines=["3"])
    assert Quote.objects.get().state == "issued"


def test_the_order_number_may_follow_the_acceptance(desk):
    quote = an_issued(LOT)
    answer(quote, lines=["4"])
    answer(quote, lines=["4"], order_number="PO-78")
    assert "Their order number is PO-78" in editor(desk, quote).text
    assert str(quote) in words_of(desk.get(reverse("quotes:index"), {"q": "po-78"}))


def test_lines_reach_one_system_each_machine_or_the_order(desk):
    draft = a_draft(option(systems=LOT["systems"]))
    server, _workstation = options_of(draft)[0].systems
    page = editor(desk, draft)
    for name, target in (("Rails", server.id), ("Burn-in", "machine"), ("Delivery", "order")):
        page.press(
            "add-line", {"line-description": name, "line-price": "10", "line-target": target}
        )
    # 101,350 + (3 + 8 + 1) × 10
    assert "Net $101,470.00" in page.text
    delivery = options_of(draft)[0].lines[0]
    assert "Net $101,460.00" in page.press(f"make-optional:{delivery.id}").text
    assert "Net $40,050.00" in page.press(f"remove-system:{server.id}").text
    assert "Net $101,460.00" in page.press("undo").text


def test_a_catalog_part_is_found_for_the_order_and_keeps_its_price(card, desk):
    for ports in (8, 32):
        OtherFactory(slug=f"switch-{ports}", name=f"Switch {ports} ports", price=f"{ports}00.00")
    draft = a_draft(cards(1))
    page = editor(desk, draft).press("add-line", {"part-words": "switch", "part-quantity": "2"})
    assert "Several parts match" in page.text
    assert "Net $14,400.00" in page.press("add-line", {"part-chosen": "switch-32"}).text


def test_a_revision_names_the_system_that_changed(desk):
    draft = revision_of(an_issued(LOT))
    editor(desk, draft).press(typed={field(draft, "units"): "4"})
    [change] = services.document_of(Quote.objects.get(revision=2), today=TODAY).changes
    assert "Server" in change
    assert "units from 3 to 4" in change


def test_an_amount_off_must_be_confirmed_in_another_currency(desk):
    draft = a_draft(option(line("5000"), discount="500"))
    typed = {"currency": "JPY", "exchange_rate": "150", field(draft, "price", line=0): "750000"}
    assert "Discount on Only typed in USD ¥500" in editor(desk, draft).press("review", typed).text


def test_no_tax_at_all_needs_a_reason_as_a_zero_rate_does(desk):
    page = editor(desk, a_draft(option(line("10")))).press(typed={"taxes": ""})
    assert "Set the tax, or give the reason for the zero rate" in page.text


def test_every_detail_comes_back_from_the_api(api):
    keys = ("lead_time", "note", "terms", "reference", "ship_to", "payment_terms")
    details = {key: f"Some {key}" for key in keys}
    made = api("POST", "/quotes", {"options": [LOT], **details}).json()
    assert details.items() <= api("GET", f"/quotes/{made['id']}").json().items()


@pytest.mark.parametrize(("desks", "warned"), [(9, False), (1, True)])
def test_orders_of_several_systems_are_ranked_by_their_whole_price(desks, warned):
    def tier(name, desks):
        systems = [{"lines": [line("9000")]}, {"units": desks, "lines": [line("1000")]}]
        return option(name=name, systems=systems)

    warnings = review(a_file(tier("Good", 2), tier("Better", desks))).warnings
    assert any("Better is cheaper" in text for text in warnings) == warned


def test_both_sides_read_what_was_ordered_and_a_revision_starts_from_it(desk):
    quote = an_issued(LOT)
    said = f"The total is {WITH}, with: Warranty"
    assert said in answer(quote, lines=["4"])
    assert said in words_of(desk.get(quote.get_absolute_url()))
    quote.refresh_from_db()
    changes = services.document_of(revision_of(quote), today=TODAY).changes
    assert changes == ("No price, part or term has changed.",)


@pytest.mark.parametrize("with_ups", [False, True])
def test_an_order_confirmation_has_only_the_notices_about_what_was_ordered(card, with_ups):
    ups = line("500", optional=True, equipment={"category": "ups", "output_w": 100})
    switch = line("900", equipment={"power_w": 250})
    exported = option(line("1", tax="0"), name="Export")
    quote = an_issued(option(switch, ups), exported, cards(name="Cards"), zero_rate_reason="Abroad")
    sold = options_of(quote)[0].id
    accept_quote(quote=quote, option_id=sold, name="Buyer", today=TODAY, lines=["2"] * with_ups)
    expected = [
        "Only: UPS, with the optional lines. 250 W is needed, and the quote has 100 W.",
        "Quoted without validation. Reason: Spare cards",
    ]
    assert notices(order_confirmation(quote)) == (expected if with_ups else [])


def test_systems_are_told_apart_in_every_layout(card):
    def tier(name, count):
        once = line("1000", once=True)
        extra = line("5", description="Warranty", optional=True)
        systems = [
            {"name": "4 × X server", "build": cards(4)["build"], "units": 3, "lines": [once]},
            {"name": "Desk", "build": cards(count)["build"], "lines": [extra]},
        ]
        return option(line("9", description="Cable"), name=name, systems=systems)

    document = a_file(tier("Good", 1), tier("Better", 2), itemised=False).document
    text = document_text(document)
    server, desk = (row["cells"] for row in text["comparison"][:2])
    assert server[0].startswith("3 × (4 × X server)\neach with 4 × ")
    assert ["each with 2 × " in cell for cell in desk] == [False, True]
    rows = [row["description"] for row in text["options"][0]["rows"]]
    assert "System: Desk" in rows
    assert "One machine: $32,000.00. Subtotal for 3, with what is charged once" in rows
    sheets = [sheet["name"] for sheet in distinct_sheets(document, text["options"])]
    assert sheets == ["Good, Better: 4 × X server", "Good: Desk", "Better: Desk"]
    sheet = openpyxl.load_workbook(io.BytesIO(quote_xlsx(document))).worksheets[1]
    names = [cell.value for cell in sheet["A"]]
    assert names[names.index("Cable") - 1] == "For the whole order"
    assert "Warranty (Desk)" in names


def test_another_build_does_not_inherit_the_weight_or_the_answers(card, desk):
    asked = {"text": "Two 100 GbE ports", "offered": "ConnectX-6", "complies": True}
    quote = a_draft(cards(weight_kg=30, requirements=[asked]))
    editor(desk, quote).press("add-option", {"new-build": "none"})
    editor(desk, quote).press(typed={f"build-{options_of(quote)[0].systems[0].id}": "none"})
    systems = [each.systems[0] for each in options_of(quote)]
    assert [(s.weight_kg, s.requirements[0].complies) for s in systems] == [(None, None)] * 2
