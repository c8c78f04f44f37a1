"""How an issued quote ends: the customer accepts or declines it, or sales withdraw it."""

from datetime import date

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from planner.quotes.models import Quote, QuoteStatus

MAX_REMARKS = 20


class QuoteClosed(ValidationError):
    """The quote is in a state that does not allow this."""


def accept_quote(*, quote: Quote, option_id: str, name: str, today: date, note: str = "") -> None:
    """Accept one option of a current quote. Accepting it again only adds a new `note`."""
    if option_id not in (quote.totals or ()):
        raise ValidationError(_("Choose one of the options."))
    _answer(quote, QuoteStatus.ACCEPTED, option_id, name=name, note=note, today=today)


def decline_quote(*, quote: Quote, name: str, today: date, note: str = "") -> None:
    _answer(quote, QuoteStatus.DECLINED, "", name=name, note=note, today=today)


@transaction.atomic
def withdraw_quote(*, quote: Quote, user: User | None) -> None:
    """Take back an offer that has no answer yet. Withdrawing it again changes nothing."""
    _lock(quote)
    if quote.state == QuoteStatus.WITHDRAWN:
        return
    if quote.state != QuoteStatus.ISSUED:
        message = _("Only an issued quote with no answer can be withdrawn. Its status is “%s”.")
        raise QuoteClosed(message % QuoteStatus(quote.state).label)
    quote.state = QuoteStatus.WITHDRAWN
    quote.withdrawn_by = user.get_username() if user else ""
    quote.withdrawn_at = quote.updated_at = timezone.now()
    quote.save()


def closed_reason(quote: Quote, today: date) -> str:
    """Why a quote can no longer be answered; empty while it can."""
    return {
        QuoteStatus.ISSUED: "",
        QuoteStatus.DRAFT: _("This quote has not been issued."),
        QuoteStatus.ACCEPTED: _("This quote has already been accepted."),
        QuoteStatus.DECLINED: _("This quote was declined."),
        QuoteStatus.EXPIRED: _("This quote has expired, so it can no longer be accepted."),
        QuoteStatus.SUPERSEDED: _("A newer revision replaces this one, so it cannot be accepted."),
        QuoteStatus.WITHDRAWN: _("This quote has been withdrawn, so it cannot be accepted."),
    }[quote.status_on(today)]


@transaction.atomic
def _answer(
    quote: Quote, state: QuoteStatus, option_id: str, *, name: str, note: str, today: date
) -> None:
    _lock(quote)
    if (quote.state, quote.accepted_option) == (state, option_id):
        _add_remark(quote, name=name, note=note)
        return
    too_late = state is QuoteStatus.ACCEPTED and quote.status_on(today) is QuoteStatus.EXPIRED
    if quote.state != QuoteStatus.ISSUED or too_late:
        raise QuoteClosed(closed_reason(quote, today))
    quote.state, quote.accepted_option = state, option_id
    quote.answered_by, quote.answer_note = name, note
    quote.answered_at = quote.updated_at = timezone.now()
    quote.save()


def _add_remark(quote: Quote, *, name: str, note: str) -> None:
    known = list(quote.remarks.values_list("note", flat=True))
    if note in ("", quote.answer_note, *known):
        return
    if len(known) >= MAX_REMARKS:
        raise QuoteClosed(_("This quote can take no more remarks. Send yours to the seller."))
    quote.remarks.create(name=name, note=note, made_at=timezone.now())


def _lock(quote: Quote) -> None:
    """Read the quote afresh, and hold its row against other answers and its successor's issue."""
    quote.refresh_from_db(from_queryset=Quote.objects.select_for_update())
