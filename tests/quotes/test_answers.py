"""An order is never lost: not to the next revision, a second acceptance or a withdrawal."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, time

import pytest
from django.db import connection, transaction
from django.urls import reverse

from planner.quotes.issuing import acceptance
from planner.quotes.issuing.issue import NotIssuable, issue_quote
from planner.quotes.models import Company, Issue, Quote, QuoteRequest
from tests.clock import TODAY, as_on_pages, day
from tests.quotes import outputs
from tests.quotes.support import (
    Tab,
    a_draft,
    accept,
    an_issued,
    editor,
    line,
    option,
    revision_of,
    words_of,
)

pytestmark = pytest.mark.django_db
STOP = "Buyer accepted Only of revision 1 (PO-7) after this revision began"


@pytest.fixture
def first():
    return an_issued(option(line("100")))


def states():
    return list(Quote.objects.order_by("pk").values_list("state", flat=True))


def issue(draft):
    return issue_quote(quote=draft, user=None, today=TODAY)


def test_an_acceptance_during_the_review_stops_the_issue_until_it_is_confirmed(first, desk):
    review = Tab(desk, reverse("quotes:issue", args=[revision_of(first).pk]))
    accept(first, note="PO-7")
    assert STOP in review.press().text
    assert STOP in review.press().text
    assert states() == ["accepted", "draft"]
    assert "Accepted by Buyer. PO-7" in review.press(typed={"confirm_accepted": "on"}).text
    assert states() == ["superseded", "issued"]


def test_the_api_stops_too(first, api):
    path = f"/quotes/{revision_of(first).pk}"
    accept(first, note="PO-7")
    assert STOP in api("GET", f"{path}/review").json()["acceptance_to_confirm"]
    refused = api("POST", f"{path}/issue?confirm_prices=true")
    assert (refused.status_code, states()) == (409, ["accepted", "draft"])
    assert STOP in refused.json()["errors"][0]
    assert api("POST", f"{path}/issue?confirm_accepted=true").json()["status"] == "issued"


def test_revising_an_order_that_sales_knew_of_needs_no_confirmation(first):
    accept(first)
    issue(revision_of(Quote.objects.get()))
    assert states() == ["superseded", "issued"]


def test_an_acceptance_while_the_pdf_is_rendered_stops_the_issue(first, monkeypatch):
    draft = revision_of(first)
    monkeypatch.setattr(
        "planner.quotes.issuing.issue.quote_pdf",
        lambda document: accept(first, note="PO-7").encode(),
    )
    with pytest.raises(NotIssuable):
        issue(draft)
    assert (states(), Issue.objects.count()) == (["accepted", "draft"], 1)


def overtaken(winner, loser):
    """Runs `loser` into the uncommitted transaction of `winner`, and gives its future."""
    started = threading.Event()

    def note_start(execute, sql, *rest):
        if sql.startswith("BEGIN"):
            started.set()
        return execute(sql, *rest)

    def run():
        with closing(connection), connection.execute_wrapper(note_start):
            loser()

    def is_waiting():
        if connection.vendor == "sqlite":
            return started.is_set()
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            )
            return cursor.fetchone()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        winner()
        future = pool.submit(run)
        while not (future.done() or is_waiting()):
            pass
    return future


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("winner", ["accept", "issue"])
def test_of_an_acceptance_and_an_issue_at_once_the_later_is_refused(first, winner):
    draft, [option_id] = revision_of(first), first.totals

    def accepting():
        acceptance.accept_quote(quote=first, option_id=option_id, name="Buyer", today=TODAY)

    if winner == "accept":
        assert isinstance(overtaken(accepting, lambda: issue(draft)).exception(), NotIssuable)
        assert states() == ["accepted", "draft"]
    else:
        assert "newer revision" in str(overtaken(lambda: issue(draft), accepting).exception())
        assert states() == ["superseded", "issued"]
        assert not Quote.objects.exclude(answered_at=None)


def test_a_second_acceptance_keeps_its_order_number(first, desk, api):
    accept(first, "Engineer")
    for _double_click in range(2):
        assert "Recorded with your answer: PO-7" in accept(first, "Purchasing", "PO-7")
    assert f"Purchasing added on {as_on_pages(TODAY)}: PO-7" in editor(desk, first).text
    assert api("GET", f"/quotes/{first.pk}").json()["answers"] == [
        {"name": "Engineer", "note": "", "date": str(TODAY)},
        {"name": "Purchasing", "note": "PO-7", "date": str(TODAY)},
    ]


def test_a_link_cannot_store_remarks_without_end(first, monkeypatch):
    monkeypatch.setattr(acceptance, "MAX_REMARKS", 1)
    pages = [accept(first, note=note) for note in ("a", "b", "c")]
    assert ["no more remarks" in page for page in pages] == [False, False, True]


def test_answers_and_requests_are_dated_where_the_seller_is(first, desk, api, time_machine):
    Company.objects.create(name="Example Systems", time_zone="America/Los_Angeles")
    late = datetime.combine(day(2), time(3), UTC)
    time_machine.move_to(late)
    accept(first)
    draft = a_draft(option(line("1")))
    QuoteRequest.objects.create(document={"parts": []}, quote=draft, created_at=late)
    QuoteRequest.objects.create(document={"parts": []}, created_at=late)
    assert f"Buyer accepted Only on {as_on_pages(day(1))}" in editor(desk, first).text
    assert api("GET", f"/quotes/{first.pk}").json()["answers"][0]["date"] == str(day(1))
    assert as_on_pages(day(1)) in editor(desk, draft).text
    assert as_on_pages(day(1)) in words_of(desk.get(reverse("quotes:requests")))


def test_a_withdrawn_quote_cannot_be_accepted_but_can_be_revised(first, desk):
    page = desk.post(reverse("quotes:withdraw", args=[first.pk]), follow=True)
    assert f"sales withdrew this quote on {as_on_pages(TODAY)}" in words_of(page)
    assert "has been withdrawn" in accept(first)
    assert states() == ["withdrawn"]
    assert "Your answer" in outputs.customer_page(issue(revision_of(first)))


def test_an_order_that_came_first_is_not_withdrawn(first, desk, api):
    accept(first)
    page = desk.post(reverse("quotes:withdraw", args=[first.pk]), follow=True)
    assert "Its status is “Accepted”" in words_of(page)
    assert api("POST", f"/quotes/{first.pk}/withdraw").status_code == 409
    assert states() == ["accepted"]


def test_the_api_withdraws_a_quote_once(first, api):
    for _ in range(2):
        assert api("POST", f"/quotes/{first.pk}/withdraw").json()["status"] == "withdrawn"
    assert len(api("GET", "/quotes?status=withdrawn").json()["items"]) == 1


@pytest.mark.parametrize("stored", [a_draft, an_issued])
def test_the_api_lists_totals_in_the_order_of_the_options(api, stored):
    quote = stored(*(option(line(price), name=price) for price in ("300", "100", "200")))
    # As PostgreSQL may give them back.
    Quote.objects.update(totals=dict(reversed(quote.totals.items())))
    [item] = api("GET", "/quotes").json()["items"]
    assert item["totals"] == ["363.00", "121.00", "242.00"]
