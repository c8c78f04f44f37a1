"""What happens to a quote when several people act on it at once."""

from playwright.sync_api import expect

from planner.quotes.drafts import storage
from planner.quotes.models import Quote
from planner.quotes.services import seller_today
from tests.browser.driver import (
    PHONE,
    follow,
    scrolls_sideways,
    serious_axe_findings,
    settle,
    sign_in,
)
from tests.browser.test_quoting import press
from tests.quotes.support import a_draft, accept, an_issued, line, option, system_of


def type_into(field, text):
    with field.page.expect_response(lambda response: response.request.method == "POST"):
        field.fill(text)
        field.blur()
    settle(field.page)


def test_a_clash_stays_open_while_other_fields_are_saved(new_page, sales):
    draft = a_draft(option(line("100"), units=1))
    mine, theirs = new_page(viewport=PHONE), new_page()
    for page in (mine, theirs):
        sign_in(page, sales)
        page.goto(draft.get_absolute_url())
    type_into(theirs.locator(".option").get_by_label("Units"), "3")
    type_into(mine.locator(".option").get_by_label("Units"), "4")
    type_into(mine.get_by_label("Subject"), "Mine")

    expect(mine.get_by_text("Someone else has changed this to “3”")).to_be_visible()
    assert (system_of(draft).units, draft.title) == (3, "Mine")
    assert not scrolls_sideways(mine)
    press(mine, "Use mine")
    assert system_of(draft).units == 4


def test_a_typed_date_is_one_step_to_undo(page, sales):
    draft = a_draft(option(line("100")), valid_until="2030-01-20")
    sign_in(page, sales)
    page.goto(draft.get_absolute_url())
    last_day = page.get_by_label("Valid until")
    last_day.focus()
    page.keyboard.type("02152031", delay=30)
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.get_by_label("Subject").focus()
    settle(page)
    assert str(storage.current_draft(Quote.objects.get()).valid_until) == "2031-02-15"
    press(page, "Undo")
    expect(last_day).to_have_value("2030-01-20")


def test_an_order_stops_the_issue_then_the_revision_is_withdrawn_and_copied(new_page, sales):
    first = an_issued(option(line("3000"), line("-400"), discount="10%"), today=seller_today())
    page = new_page(viewport=PHONE)
    sign_in(page, sales)
    page.goto(first.get_absolute_url())
    press(page, "Revise")
    press(page, "Review and issue")
    accept(first, note="PO-7")
    press(page, "Issue quote")
    expect(page.get_by_role("alert").filter(has_text="Buyer accepted Only")).to_have_count(1)
    assert serious_axe_findings(page) == []
    page.get_by_label("Supersede the accepted revision").check()
    press(page, "Issue quote")

    page.get_by_text("Withdraw", exact=True).click()
    assert not scrolls_sideways(page)
    press(page, "Withdraw this quote")
    expect(page.get_by_text("sales withdrew this quote")).to_be_visible()
    follow(page.get_by_role("button", name="Copy to a new quote"))
    expect(page.get_by_label("Customer", exact=True)).to_have_value("")
