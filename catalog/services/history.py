"""Reads the history, and takes single changes back.

A revert is a change too, and never undoes a later one.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.forms.base import Record
from catalog.kinds import KINDS
from catalog.models import Change
from catalog.records.loading import records
from catalog.records.validation import clean_record
from catalog.services import editing, state
from catalog.services.batch_write import BatchWrite
from catalog.services.replay import MODEL_LINKS, ChangeValues
from planner.common.bulk import rows_in


def obstacle(change: Change, now: Record | None, currency: str) -> str:
    """Why the change cannot be taken back from the part as it is `now`; empty if it can."""
    if change.action == "converted":
        return _("Change the catalog currency again to take a conversion back.")
    if change.currency != currency and (change.before or {}).get("price"):
        return _("Its price is in %s, which is no longer the catalog currency.") % change.currency
    if change.after is None:
        return _("A part with this id exists again.") if now else ""
    if now is None or now["kind"] != change.kind:
        return _("The part has been deleted.")
    if change.before is None:
        return ""
    later = [key for key, value in change.after.items() if now.get(key) != value]
    labels = ", ".join(KINDS[change.kind].label_of(key) for key in later)
    return _("Changed again since: %s. Revert the later change first.") % labels if later else ""


def revert(*, change: Change, user: Any = None) -> None:
    with state.writing() as settings:
        now = next(iter(records([change.slug])), None)
        if cause := obstacle(change, now, settings.currency):
            raise ValidationError(cause)
        if change.before is None:
            editing.delete_part(slug=change.slug, user=user)
        else:
            record = clean_record(change.kind, (now or {}) | change.before)
            BatchWrite(records=[record], user=user, origin="admin", action="reverted").commit()


def newest_change() -> int:
    return Change.objects.values_list("pk", flat=True).first() or 0


def histories(slugs: Iterable[str]) -> dict[str, list[ChangeValues]]:
    """Each part's changes, oldest first."""
    found = defaultdict(list)
    changes = Change.objects.order_by("pk").values_list("slug", *ChangeValues._fields)
    for slug, *values in rows_in(changes, "slug", slugs):
        found[slug].append(ChangeValues._make(values))
    return found


def edited_parts(*, besides: Iterable[str], ignoring: Collection[str]) -> set[str]:
    """The parts changed outside the batches `besides`, in a column not ignored."""
    changes = Change.objects.exclude(batch__in=[*besides, MODEL_LINKS])
    edits = changes.exclude(action__in=("priced", "converted")).values_list("slug", "after")
    return {slug for slug, after in edits if after and after.keys() - set(ignoring)}
