"""Issuing: one transaction takes the number and freezes the content, the reports, packs and PDF.

The PDF prints its number, yet rendering must not hold the database's write lock. So it is rendered
for the number that comes next, and the transaction takes that number only if it still does.
"""

import threading
from dataclasses import replace
from datetime import date

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from planner.builds.models import new_key
from planner.builds.report_schema import ReportSchema
from planner.common.text import search_text
from planner.quotes.drafts import option_builds, storage
from planner.quotes.drafts.storage import StaleDraft
from planner.quotes.exports.pdf import quote_pdf
from planner.quotes.fields import PlainTextField
from planner.quotes.issuing.review import Review, reason_to_confirm, review
from planner.quotes.models import Counter, FrozenPack, Issue, Quote, QuoteStatus
from planner.quotes.orders.packs import packed
from planner.quotes.pricing.priced_draft import PricedDraft
from planner.quotes.schema.document import DOCUMENT_JSON, QuoteDocument
from planner.quotes.schema.draft import Draft, DraftLine
from planner.quotes.schema.limits import REASON_LENGTH

# After this many numbers lost to other processes, the counter is locked for the rendering.
UNLOCKED_ATTEMPTS = 3
# Threads take turns, because all but one of them would render a number that they then lose.
_numbering = threading.Lock()


class NotIssuable(ValidationError):
    """The draft is sound, but lacks something that issuing needs."""


def require_issuable(priced: PricedDraft, *, confirm_prices: bool, override_reason: str) -> Review:
    found = review(priced)
    if found.faults:
        raise ValidationError(found.faults)
    causes = list(found.gaps)
    if found.unvalidated and not override_reason:
        needs = _("Issuing it needs an override with a reason.")
        causes += [f"{text} {needs}" for text in found.unvalidated]
    if found.prices_to_confirm and not confirm_prices:
        listed = "; ".join(
            f"{price.description} ({price.reason})" for price in found.prices_to_confirm
        )
        causes.append(_("Confirm or retype these prices first: %s.") % listed)
    if causes:
        raise NotIssuable(causes)
    return found


def unconfirmed_acceptance(quote: Quote, previous: Quote | None) -> str:
    """A warning if the previous revision was accepted after this one began; otherwise empty."""
    if previous is None or previous.state != QuoteStatus.ACCEPTED or quote.revises_accepted:
        return ""
    values = {
        "name": previous.answered_by,
        "option": storage.issued_document(previous.pk).option_name(previous.accepted_option),
        "revision": previous.revision,
        "note": f" ({previous.answer_note})" if previous.answer_note else "",
    }
    message = _(
        "%(name)s accepted %(option)s of revision %(revision)d%(note)s after this revision began. "
        "Issuing it supersedes that order, so it must be confirmed."
    )
    return message % values


def issue_quote(
    *,
    quote: Quote,
    user: User | None,
    today: date,
    confirm_prices: bool = False,
    confirm_accepted: bool = False,
    override_reason: str | None = None,
    fingerprint: str | None = None,
) -> Quote:
    """Issue a draft, or give it back as it is if that has happened already.

    `fingerprint` is that of the priced draft which the user reviewed; any other is refused.
    With no `override_reason`, the one in the draft's quote file applies.
    """
    quote = Quote.objects.get(pk=quote.pk)
    if not quote.is_draft:
        return quote
    priced = storage.priced_draft_of(quote, today=today)
    if override_reason is None:
        override_reason = priced.draft.override_reason
    override_reason = PlainTextField(max_length=REASON_LENGTH).clean(override_reason)
    try:
        if fingerprint not in (None, priced.fingerprint):
            raise StaleDraft
        found = require_issuable(
            priced, confirm_prices=confirm_prices, override_reason=override_reason
        )
        reason = override_reason if found.unvalidated else ""
        _Issuing(quote, priced, user, reason, confirm_accepted).run()
    except StaleDraft:
        if not Issue.objects.filter(pk=quote.pk).exists():
            raise
    return Quote.objects.get(pk=quote.pk)


class _Issuing:
    def __init__(
        self, quote: Quote, priced: PricedDraft, user: User | None, reason: str, confirmed: bool
    ) -> None:
        self.acceptance_confirmed = confirmed
        self.quote, self.priced, self.today = quote, priced, priced.today
        self.issued_by = user.get_username() if user else ""
        self.document = replace(priced.document, issued=True, override_reason=reason)
        self.draft = _confirmed(priced.draft, self.today)
        self.reports = {
            key: ReportSchema.of(r).model_dump() for key, r in priced.checked.reports.items()
        }
        self.packs = [packed(key, report) for key, report in priced.checked.reports.items()]

    def run(self) -> None:
        if self.quote.number:
            self._freeze(self.document, quote_pdf(self.document))
            return
        counter = Counter.objects.filter(year=self.today.year)
        with _numbering:
            Counter.objects.get_or_create(year=self.today.year)
            for _attempt in range(UNLOCKED_ATTEMPTS):
                last = counter.get().last
                rendered = self._rendered(last + 1)
                with transaction.atomic():
                    if counter.filter(last=last).update(last=last + 1):
                        self._freeze(*rendered)
                        return
            with transaction.atomic():
                last = counter.select_for_update().get().last
                counter.update(last=last + 1)
                self._freeze(*self._rendered(last + 1))

    def _rendered(self, serial: int) -> tuple[QuoteDocument, bytes]:
        number = f"{self.priced.company.number_prefix}-{self.today.year}-{serial:04d}"
        document = replace(self.document, number=number)
        return document, quote_pdf(document)

    def _freeze(self, document: QuoteDocument, pdf: bytes) -> None:
        quote, number = self.quote, document.number or ""
        stored = DOCUMENT_JSON.dump_python(document, mode="json")
        summary = storage.summary_of(self.draft, number)
        summary["search"] = search_text(summary["search"], document.customer.name)
        with transaction.atomic():
            storage.compare_and_swap(
                quote,
                state=QuoteStatus.ISSUED,
                number=number,
                issued_to=document.customer.name,
                issued_on=self.today,
                valid_until=document.valid_until,
                link_key=new_key(),
                **summary,
            )
            if quote.previous_id:
                self._supersede(quote.previous_id)
            quote.steps.all().delete()
            option_builds.release(open_builds=quote.open_builds.all())
            storage.add_step(quote, self.draft)
            issue = Issue.objects.create(
                quote=quote,
                issued_by=self.issued_by,
                document=stored,
                reports=self.reports,
                pdf=pdf,
            )
            FrozenPack.objects.bulk_create(FrozenPack(issue=issue, **pack) for pack in self.packs)

    def _supersede(self, previous_id: int) -> None:
        # Under this lock an acceptance has either happened, or waits and is then refused.
        previous = Quote.objects.select_for_update().get(pk=previous_id)
        stop = unconfirmed_acceptance(self.quote, previous)
        if stop and not self.acceptance_confirmed:
            raise NotIssuable(stop)
        previous.state = QuoteStatus.SUPERSEDED
        previous.save(update_fields=["state"])


def _confirmed(draft: Draft, today: date) -> Draft:
    """Remembers each confirmation, so that a revision does not ask again."""

    def confirm(line: DraftLine) -> DraftLine:
        if reason_to_confirm(line, today):
            line = replace(line, confirmed_on=today, typed_in="")
        return replace(line, discount_in="")

    draft = draft.map_options(lambda option: replace(option, discount_in=""))
    return replace(draft.map_lines(confirm), override_reason="")
