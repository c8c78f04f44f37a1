"""A quote's link and history stay with its customer. Another customer gets a copy."""

import pytest
from django.urls import reverse

from planner.quotes import services
from planner.quotes.issuing.issue import NotIssuable, issue_quote
from planner.quotes.models import Customer, Quote
from tests.clock import TODAY
from tests.quotes import outputs
from tests.quotes.support import (
    Tab,
    a_draft,
    an_issued,
    editor,
    line,
    link_of,
    listed,
    option,
    revision_of,
    words_of,
)

pytestmark = pytest.mark.django_db
ALPHA = {"name": "Alpha Lab", "address": "Old Lane 2", "email": "a@example.org", "tax_id": "NL1"}
STAYS = "issued to Alpha Lab, and its revisions stay with them"


@pytest.fixture
def first():
    return an_issued(option(line("1000"), discount="17%"), customer=ALPHA, title="Farm")


def put(api, draft, **more):
    file = {"tax": "21", "options": [option(line("1000"))], **more}
    return api("PUT", f"/quotes/{draft.pk}?version={draft.version}", file)


@pytest.mark.parametrize("way", ["customer_id", "customer-name", "find-words"])
def test_the_editor_keeps_a_revision_with_its_customer(first, desk, way):
    beta, draft = Customer.objects.create(name="Beta Works"), revision_of(first)
    page = editor(desk, draft)
    assert "Beta Works" not in page.text
    page.press(typed={way: beta.pk if way == "customer_id" else "Beta Works", "title": "Kept"})
    draft.refresh_from_db()
    assert STAYS in page.text
    assert (draft.customer, draft.title) == (first.customer, "Kept")


@pytest.mark.parametrize(
    "customer",
    [
        pytest.param({"name": "Beta Works"}, id="other-name"),
        pytest.param(ALPHA | {"tax_id": "DE2"}, id="namesake-with-other-tax-id"),
        pytest.param(
            {"name": "Alpha Lab", "address": "Far Road 9", "email": "b@example.com"},
            id="namesake-elsewhere",
        ),
    ],
)
def test_the_api_keeps_a_revision_with_its_customer(first, api, customer):
    refused = put(api, revision_of(first), customer=customer)
    assert refused.status_code == 400
    assert STAYS in refused.json()["errors"][0]
    assert Customer.objects.count() == 1


@pytest.mark.parametrize(
    "more",
    [
        pytest.param({"customer": ALPHA | {"address": "New Lane 5"}}, id="moved"),
        pytest.param({"customer": ALPHA | {"name": "ALPHA LAB."}}, id="respelt"),
        pytest.param({}, id="left-out"),
    ],
)
def test_a_revision_may_correct_its_customers_details(first, api, more):
    draft = revision_of(first)
    assert put(api, draft, **more).status_code == 200
    second = api("POST", f"/quotes/{draft.pk}/issue").json()
    assert "discount from 17% to none" in second["changes"][0]
    assert second["customer_url"] in api.client.get(link_of(first)).text


def test_a_record_edited_into_another_company_gets_none_of_the_history(first, desk, api):
    draft = revision_of(first)
    desk.post(first.customer.get_absolute_url(), {"name": "Beta Works"})

    with pytest.raises(NotIssuable, match=STAYS):
        issue_quote(quote=draft, user=None, today=TODAY)
    assert STAYS in editor(desk, draft).press(typed={"title": "Still editable"}).text
    assert services.document_of(draft, today=TODAY).changes == ()
    assert f"{first.number} Alpha Lab Farm" in listed(desk)
    assert [q["customer"] for q in api("GET", "/quotes?q=alpha").json()["items"]] == ["Alpha Lab"]


def test_a_copy_has_the_prices_and_nothing_that_leads_back(first, desk):
    page = desk.post(reverse("quotes:copy", args=[first.pk]), follow=True)
    copy = Quote.objects.latest("pk")
    assert "Total $1,004.30" in words_of(page)
    assert (copy.number, copy.customer, copy.previous) == ("", None, None)

    editor(desk, copy).press("save", {"customer-name": "Beta Works"})
    second = issue_quote(quote=copy, user=None, today=TODAY)
    assert (second.number, second.revision) == (f"Q-{TODAY.year}-0002", 1)
    assert "Alpha" not in outputs.pdf_text(outputs.download(second, "pdf"))
    assert "Your answer" in outputs.customer_page(first)


def test_copying_a_draft_takes_what_was_just_typed(desk):
    editor(desk, a_draft(option(line("10")))).press("copy-quote", {"title": "Typed"})
    assert list(Quote.objects.values_list("title", flat=True)) == ["Typed", "Typed"]


def test_the_api_copies_a_quote(first, api):
    answer = api("POST", f"/quotes/{first.pk}/copy")
    copy = answer.json()
    assert (answer.status_code, copy["status"], copy["number"]) == (201, "draft", None)
    assert (copy["customer"]["name"], copy["options"][0]["total"]) == ("", "1004.30")


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param({"address": "New Lane 5", "email": "a@example.com"}, id="same-tax-id"),
        pytest.param({"tax_id": ""}, id="same-address-and-email"),
    ],
)
def test_a_renamed_customer_keeps_their_quote(first, desk, client, changes):
    Tab(desk, first.customer.get_absolute_url()).press(typed={"name": "Alpha Institute", **changes})
    second = issue_quote(quote=revision_of(first), user=None, today=TODAY)
    assert (second.number, second.issued_to) == (first.number, "Alpha Institute")
    assert link_of(second) in client.get(link_of(first)).text


@pytest.mark.parametrize(
    ("customer", "changes"),
    [
        pytest.param(ALPHA, {"tax_id": "NL2"}, id="other-tax-id"),
        pytest.param(ALPHA, {"tax_id": "", "email": "b@example.com"}, id="same-building"),
        pytest.param(ALPHA | {"tax_id": "n/a"}, {"address": "Far Road 9"}, id="filler-tax-id"),
        pytest.param({"name": "Alpha Lab"}, {}, id="nothing-to-tell-by"),
    ],
)
def test_a_new_name_with_too_little_in_common_is_another_customer(desk, customer, changes):
    first = an_issued(option(line("1000")), customer=customer)
    Tab(desk, first.customer.get_absolute_url()).press(typed={"name": "Beta Works", **changes})
    with pytest.raises(NotIssuable, match=STAYS):
        issue_quote(quote=revision_of(first), user=None, today=TODAY)


def test_two_peoples_changes_to_one_customer_merge(desk, colleague):
    alpha = Customer.objects.create(name="Alpha Lab", address="Old Lane 2\nDelft")
    mine, theirs = (Tab(client, alpha.get_absolute_url()) for client in (desk, colleague))
    theirs.press(typed={"address": "New Lane 5"})
    mine.press(typed={"phone": "555 0100"})
    alpha.refresh_from_db()
    assert (alpha.address, alpha.phone) == ("New Lane 5", "555 0100")


def test_a_clash_on_a_customer_is_shown_before_either_value_is_lost(desk, colleague):
    alpha = Customer.objects.create(name="Alpha Lab", phone="1")
    mine, theirs = (Tab(client, alpha.get_absolute_url()) for client in (desk, colleague))
    theirs.press(typed={"phone": "2", "contact": "Ada"})

    mine.press(typed={"phone": "3"})
    assert "Someone else has changed this to “2”" in mine.text
    assert (mine.values["phone"], Customer.objects.get().phone) == ("3", "2")

    mine.press()
    assert Customer.objects.values_list("phone", "contact").get() == ("3", "Ada")


def test_a_second_customer_of_the_same_name_and_contact_is_questioned(desk):
    url, typed = reverse("quotes:new-customer"), {"name": "Müller Lab", "contact": "Buyer"}
    desk.post(url, typed)
    assert "is on file already" in desk.post(url, typed | {"name": "muller  lab"}).text
    assert Customer.objects.count() == 1
    desk.post(url, typed | {"is_another": "on"})
    assert Customer.objects.count() == 2
