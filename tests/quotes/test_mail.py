"""What sales hear, by mail and in the navigation, and what happens when mail fails."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse

from planner.builds.models import SavedBuild
from planner.quotes.models import Company, Mail, Quote, QuoteRequest
from tests import clock
from tests.mail_server import text_of
from tests.quotes import outputs
from tests.quotes.support import accept, an_issued, editor, line, link_of, listed, option, words_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def committed(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)


@pytest.fixture
def quote(db):
    Company.objects.create(name="Example Systems", sales_email="sales@example.com")
    return an_issued(option(line("100")))


def ask(**details):
    visitor = Client()
    visitor.post(
        reverse("builds:open"), {"document": '{"parts": [{"part": "card", "owned": true}]}'}
    )
    url = reverse("quotes:request", args=[SavedBuild.objects.latest("pk").key])
    return visitor.post(url, {"contact": "Buyer", "email": "b@example.org", "units": 1} | details)


def send(desk, quote, to="buyer@example.org"):
    sent = {"mail-to": to, "mail-message": "As promised"}
    return words_of(desk.post(reverse("quotes:send", args=[quote.pk]), sent, follow=True))


def test_sales_hear_of_a_request_once(smtp, quote, card, committed):
    with committed():
        for _ in range(2):
            ask(organisation="Lab\r\nBcc: other@example.org", message="Before March")
    [mail] = smtp.received
    assert (mail["To"], mail["Reply-To"], mail["Bcc"]) == (
        "sales@example.com",
        "b@example.org",
        None,
    )
    assert "Before March" in text_of(mail)


def test_sales_hear_of_an_acceptance_once_and_of_a_refusal(smtp, quote, committed):
    other = an_issued(option(line("5")))
    with committed():
        accept(quote)
        accept(quote)
        Client().post(link_of(other), {"decline": "", "name": "Buyer"})
        assert Quote.objects.get(pk=other.pk).state == "issued"
        Client().post(link_of(other), {"decline": "", "confirmed": "", "name": "B", "note": "Dear"})
    accepted, declined = smtp.received
    assert accepted["Subject"] == f"Example Lab accepted {quote}"
    assert "at a total of $121.00" in text_of(accepted)
    assert (declined["Subject"], "Dear" in text_of(declined)) == (
        f"Example Lab declined {other}",
        True,
    )


def test_the_quote_goes_once_with_its_pdf_and_link(smtp, quote, desk):
    for _ in range(2):
        assert "Sent to buyer@example.org" in send(desk, quote)
    [mail] = smtp.received
    [pdf] = mail.iter_attachments()
    assert pdf.get_content() == outputs.download(quote, "pdf")
    assert f"http://testserver{link_of(quote)}" in text_of(mail)
    assert "Enter a valid email address" in send(desk, quote, to="nobody")


def test_a_failure_loses_nothing_and_is_shown(smtp, quote, desk, committed):
    smtp.refusal = "451 Mailbox busy"
    assert "was not sent, and is kept" in send(desk, quote)
    with committed():
        assert "Buyer has accepted" in accept(quote)
    assert "2 mails were not sent" in listed(desk)
    assert "The mail server answered: 451 Mailbox busy" in words_of(
        desk.get(reverse("quotes:mail"))
    )

    smtp.refusal = ""
    offer, news = (reverse("quotes:retry-mail", args=[mail.pk]) for mail in Mail.objects.all())
    assert "already been accepted" in words_of(desk.post(offer, follow=True))
    desk.post(offer, {"drop": ""})
    desk.post(news)
    assert [mail["Subject"] for mail in smtp.received] == [f"Example Lab accepted {quote}"]
    assert "not sent" not in listed(desk)


def test_mail_that_was_lost_with_its_process_is_shown(smtp, quote, desk, time_machine):
    accept(quote)  # The commit, after which it would be sent, never comes.
    assert "not sent" not in listed(desk)
    time_machine.move_to(clock.NOW + timedelta(minutes=6))
    assert "1 mail was not sent" in listed(desk)


def test_without_mail_the_navigation_marks_what_is_new(quote, card, desk):
    def navigation():
        return words_of(desk.get("/rules/"))

    assert "Send the quote" not in editor(desk, quote).text
    ask(message="Before March")
    accept(quote)
    assert "Quotes 2 new" in navigation()
    assert "Quotes 2 new" not in words_of(Client().get("/rules/"))
    assert "1 × Acme Card X they own this" in words_of(desk.get(reverse("quotes:requests")))
    editor(desk, quote)
    assert "Quotes 1 new" in navigation()
    assert not Mail.objects.exists()

    QuoteRequest.objects.update(quote=quote)
    assert "Before March" in editor(desk, quote).text
    assert " new" not in navigation().partition("Sign out")[0]


def test_a_revoked_link_is_never_sent_later(smtp, quote, desk):
    smtp.refusal = "451 Mailbox busy"
    send(desk, quote)
    assert Mail.objects.exists()
    desk.post(reverse("quotes:renew-link", args=[quote.pk]), {"confirmed": ""})
    assert not Mail.objects.exists()
