"""Whether two revisions are for one customer. A quote's link and history never cross to another."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from planner.common.text import match_key
from planner.quotes.models import Issue
from planner.quotes.schema.document import Party


@dataclass(frozen=True)
class Recipient:
    """A customer's record, with its details as they were at one moment."""

    customer_id: int | None
    party: Party

    def is_same_as(self, other: "Recipient") -> bool:
        """Compares the details as well as the record.

        A record can be edited into another company, and a quote file with a corrected address
        makes a second record of the same one.
        """
        mine, theirs = self.party, other.party
        same_record = self.customer_id == other.customer_id
        if _spelling(mine.name) != _spelling(theirs.name):
            return same_record and _is_renamed(mine, theirs)
        if same_record:
            return True
        elsewhere = _differ(mine.address, theirs.address) and _differ(mine.email, theirs.email)
        return not (elsewhere or _differ(mine.tax_id, theirs.tax_id))


def other_customer_message(name: str) -> str:
    message = _(
        "This quote was issued to %s, and its revisions stay with them. "
        "For another customer, copy it to a new quote."
    )
    return message % name


def recipient_of(quote_id: int) -> Recipient:
    """Whom an issued revision went to."""
    issues = Issue.objects.values_list("quote__customer", "document__customer")
    customer_id, details = issues.get(pk=quote_id)
    return Recipient(customer_id, Party(**details))


def _is_renamed(one: Party, other: Party) -> bool:
    """Companies may share a building, so an address counts only while nothing speaks against it."""
    if _differ(one.tax_id, other.tax_id):
        return False
    # A filler such as "n/a" identifies nobody.
    if _agree(one.tax_id, other.tax_id) and any(map(str.isdigit, one.tax_id)):
        return True
    return _agree(one.address, other.address) and not _differ(one.email, other.email)


def _agree(one: str, other: str) -> bool:
    return bool(one and other) and _spelling(one) == _spelling(other)


def _spelling(text: str) -> str:
    return match_key(text) or text


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and _spelling(one) != _spelling(other)
