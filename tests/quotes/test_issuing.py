import contextlib
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.db.models import F
from django.urls import reverse

from catalog.records.prices import DatedPrice
from catalog.services import editing as catalog
from planner.builds.examples import examples
from planner.quotes import services
from planner.quotes.exports.display_text import document_text
from planner.quotes.issuing.issue import NotIssuable, issue_quote
from planner.quotes.models import Counter, Issue, Quote
from tests.clock import TODAY
from tests.quotes import outputs
from tests.quotes.support import (
    Tab,
    a_draft,
    a_file,
    an_issued,
    cards,
    editor,
    field,
    line,
    option,
)

pytestmark = pytest.mark.django_db


def issue(quote, **more):
    return issue_quote(**{"quote": quote, "user": None, "today": TODAY} | more)


def review_page(client, quote):
    return Tab(client, reverse("quotes:issue", args=[quote.pk]))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("shared_lock", [True, False], ids=["threads", "as-separate-processes"])
def test_twenty_quotes_issued_at_once_take_twenty_numbers(monkeypatch, shared_lock):
    monkeypatch.setattr(
        "planner.quotes.issuing.issue.quote_pdf", lambda document: document.number.encode()
    )
    if not shared_lock:
        monkeypatch.setattr("planner.quotes.issuing.issue._numbering", contextlib.nullcontext())
    drafts = [a_draft(option(line("10"))) for _ in range(20)]
    assert {draft.number for draft in drafts} == {""}
    start = threading.Barrier(21)

    def click(draft):
        start.wait(timeout=300)
        with contextlib.closing(connection):
            return issue(draft).number

    with ThreadPoolExecutor(21) as pool:
        numbers = list(pool.map(click, [*drafts, drafts[0]]))
    assert numbers[0] == numbers[-1]
    assert sorted(numbers[:20]) == [f"Q-{TODAY.year}-{n:04d}" for n in range(1, 21)]
    assert Counter.objects.get().last == 20
    assert all(bytes(i.pdf).decode() == i.quote.number for i in Issue.objects.all())


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("lost", "locked"), [(0, [False]), (3, [False, False, False, True])])
def test_rendering_holds_no_lock_unless_others_keep_taking_the_number(monkeypatch, lost, locked):
    in_transaction = []

    def render(document):
        in_transaction.append(connection.in_atomic_block)
        if len(in_transaction) <= lost:
            Counter.objects.update(last=F("last") + 1)
        return document.number.encode()

    monkeypatch.setattr("planner.quotes.issuing.issue.quote_pdf", render)
    quote = issue(a_draft(option(line("10"))))
    assert in_transaction == locked
    assert quote.number == bytes(quote.issue.pdf).decode() == f"Q-{TODAY.year}-{lost + 1:04d}"


KILLED = """
import os, signal
from django.db.models.signals import post_save
from planner.cli.main import main
from planner.ops import prepare
from planner.quotes.models import Issue
prepare.load_starter_data = lambda: None
def die(**kwargs):
    os.kill(os.getpid(), signal.SIGKILL)
post_save.connect(die, sender=Issue)
main(["quote", {path!r}, "--issue"])
"""
AFTERWARDS = """
from planner.quotes import services
from planner.quotes.issuing.issue import issue_quote
from planner.quotes.models import *
quote = Quote.objects.get()
print(quote.state, repr(quote.number), quote.link_key, quote.steps.count(), Issue.objects.count())
print(issue_quote(quote=quote, user=None, today=services.seller_today()).number[-4:])
"""


def test_a_process_killed_in_the_middle_of_an_issue_leaves_a_whole_draft(real_site, tmp_path):
    path = tmp_path / "quote.yaml"
    path.write_text("customer: Lab\noptions: [{lines: [{description: Item, unit_price: 10}]}]")
    process = real_site.start(
        "manage", "shell", "--no-imports", "-c", KILLED.format(path=str(path))
    )
    _, err = process.communicate(timeout=600)
    assert process.returncode == -signal.SIGKILL, err
    assert real_site.python(AFTERWARDS).splitlines() == ["draft '' None 1 0", "0001"]


def test_a_double_click_on_issue_gives_one_quote(desk):
    page = review_page(desk, a_draft(option(line("10"))))
    for _ in range(2):
        assert f"Q-{TODAY.year}-0001" in desk.post(page.url, page.values, follow=True).text
    assert (Counter.objects.get().last, Issue.objects.count()) == (1, 1)


def test_numbers_start_again_each_year():
    drafts = [a_draft(option(line("10"))) for _ in range(2)]
    assert issue(drafts[0]).number == f"Q-{TODAY.year}-0001"
    new_year = date(TODAY.year + 1, 1, 1)
    assert issue(drafts[1], today=new_year).number == f"Q-{new_year.year}-0001"


def test_only_the_quote_that_was_reviewed_is_issued(desk):
    draft = a_draft(option(line("10"), units=1))
    page = review_page(desk, draft)
    editor(desk, draft).press(typed={field(draft, "units"): "2"})
    assert "has just been changed elsewhere" in page.press().text
    assert not Issue.objects.exists()
    assert f"Issued as Q-{TODAY.year}-0001" in page.press().text


@pytest.mark.parametrize(
    ("options", "more", "cause"),
    [
        ([option(line(None))], {}, "Only has no price for: Item"),
        ([option(line("1"))], {"customer": None}, "Choose or add the customer"),
        ([option(line("1"))], {"valid_until": "2025-12-19"}, "December 19, 2025, has passed"),
        ([cards()], {}, "Not validated.*needs an override"),
    ],
)
def test_a_refused_issue_keeps_the_draft_and_the_number(card, options, more, cause):
    draft = a_draft(*options, **more)
    with pytest.raises(NotIssuable, match=cause):
        issue(draft, confirm_prices=True)
    assert Quote.objects.get().is_draft
    assert an_issued(option(line("1"))).number == f"Q-{TODAY.year}-0001"


def test_every_output_states_an_override(card):
    quote = issue(a_draft(cards()), override_reason="The lab has the rest")
    stated = "Quoted without validation. Reason: The lab has the rest"
    assert stated in outputs.customer_page(quote)
    assert stated in outputs.pdf_text(outputs.download(quote, "pdf"))
    assert stated in outputs.download(quote, "csv").decode()


@pytest.mark.parametrize(
    ("price", "reason"),
    [
        (DatedPrice(Decimal(8000), TODAY, "street", starter=True), "starter price"),
        (DatedPrice(Decimal(8000), TODAY, "estimate", "By size"), "estimated price"),
        (DatedPrice(Decimal(8000), TODAY - timedelta(91), "street"), "stale price"),
    ],
)
def test_doubtful_prices_are_confirmed_once_or_retyped(card, desk, price, reason):
    catalog.publish(records=catalog.price_records({"card": price}))
    confirmed, retyped = a_draft(cards()), a_draft(cards())
    with pytest.raises(NotIssuable, match=rf"Acme Card X \({reason}\)"):
        issue(confirmed, override_reason="Spares")
    first = issue(confirmed, override_reason="Spares", confirm_prices=True)
    revision = services.revise_quote(quote=first, user=None, today=TODAY)
    assert issue(revision, override_reason="Spares").revision == 2
    editor(desk, retyped).press(typed={field(retyped, "price", line=0): "8000"})
    assert issue(retyped, override_reason="Spares").number == f"Q-{TODAY.year}-0002"


def test_a_price_that_came_with_a_visitors_build_must_be_confirmed(card):
    build = {"parts": [{"part": "card", "override": {"price": 1}}]}
    with pytest.raises(ValidationError, match="price set in the build"):
        issue(a_draft(option(build=build)), override_reason="Spares")


def test_a_zero_rate_needs_its_reason_in_the_browser(desk):
    draft = a_draft(option(line("10")), tax="0")
    assert "give the reason for the zero rate" in review_page(desk, draft).press().text
    editor(desk, draft).press(typed={"zero_rate_reason": "Export"})
    assert "Zero rate of tax: Export" in review_page(desk, draft).press().text
    assert Issue.objects.exists()


def test_a_valid_build_prints_its_drawing_and_the_circuits_of_all_units(starter):
    (example,) = (e for e in examples() if e.slug == "workstation-384")
    build = example.document | {"site": {"volts": 230, "amps": 16, "circuits": 1}}
    quote = issue(a_draft(option(build=build, units=3)), confirm_prices=True, override_reason="No")
    text = outputs.pdf_text(outputs.download(quote, "pdf"))
    for wanted in ("Circuits needed: 3 × 230 V 16 A", "Data sheet", "BTU/h", "GPU 4", "384 GB"):
        assert wanted in text
    for unwanted in ("without validation", "Checks passed", "Cannot tell"):
        assert unwanted not in text


@pytest.mark.parametrize(("currency", "rate", "other"), [("USD", None, "€"), ("EUR", "0.9", "$")])
def test_a_quote_prints_money_in_its_own_currency_alone(starter, currency, rate, other):
    file = a_file(option(build=examples()[0].document), currency=currency, exchange_rate=rate)
    text = str(document_text(file.document))
    assert ("a kWh" in text, other in text) == (currency == "USD", False)
