"""Takes changes back. A revert is a change too, and never undoes a later one."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.kinds import COMMON_COLUMNS, KINDS
from catalog.models import Change
from catalog.records.loading import Record, clean_record, records
from catalog.records.prices import PRICE_COLUMNS
from catalog.records.validation import examine
from catalog.services import editing, state
from catalog.services.batch_write import BatchWrite
from catalog.services.replay import MODEL_LINKS, ChangeValues, PartReplay, groups_of
from planner.common.bulk import among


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


def reverted(change: Change, now: Record | None) -> Record | None:
    """The part as reverting would leave it; None if there would be no part."""
    if change.before is None:
        return None
    return clean_record(change.kind, {**(now or {}), **change.before})


def revert(*, change: Change, user: Any = None) -> None:
    with state.writing() as settings:
        now = next(iter(records([change.slug])), None)
        if cause := obstacle(change, now, settings.currency):
            raise ValidationError(cause)
        if record := reverted(change, now):
            BatchWrite(records=[record], user=user, origin="admin", action="reverted").commit()
        else:
            editing.delete_part(slug=change.slug, user=user)


def newest_change() -> int:
    return Change.objects.values_list("pk", flat=True).first() or 0


def histories(slugs: Iterable[str]) -> dict[str, list[ChangeValues]]:
    """Each part's changes, oldest first."""
    found = defaultdict(list)
    for some in among(slugs):
        changes = Change.objects.filter(slug__in=some).order_by("pk")
        for slug, *entry in changes.values_list("slug", *ChangeValues._fields):
            found[slug].append(ChangeValues._make(entry))
    return found


class BatchReversal:
    """Takes back a batch's edits, and deletes the parts it made or, where in use, retires them.

    It works out the writes when it is made, so that `commit` holds the write lock only briefly.
    Afterwards it tells the parts that it `restored` or `retired`, those `left` with a later
    change, and those `kept` as they are because another batch gives the same.
    """

    edits: BatchWrite
    deletion: editing.Deletion
    restored: set[str]

    def __init__(self, *, batch: str, user: Any = None) -> None:
        if not batch:
            raise ValidationError(_("Name the batch to take back."))
        self.batch, self.user, self.undo = batch, user, f"undo-{batch}"[:64]
        self.undone = {batch}
        self._prepare()

    def commit(self) -> list[str]:
        """Gives the ids of the parts left alone, because someone has changed them since."""
        with state.writing():
            if self._is_outdated():
                self._prepare()
            self._write()
        self.kept -= self.left
        return sorted(self.left)

    def _is_outdated(self) -> bool:
        since = Change.objects.filter(pk__gt=self.newest).values_list("slug", flat=True)
        return state.current().currency != self.currency or not self.slugs.isdisjoint(since)

    def _write(self) -> None:
        self.edits.commit()
        self.retired = self.deletion.commit()
        editing.retire(slugs=self.retired, user=self.user, batch=self.undo)
        self.restored = self.restored.union(self.deletion.slugs) - self.retired

    def _parts_concerned(self) -> set[str]:
        return set(Change.objects.filter(batch=self.batch).values_list("slug", flat=True))

    def _skips(self, entry: ChangeValues) -> bool:
        """A part that an undo had to retire stays retired."""
        return entry.batch.removeprefix("undo-") in self.undone and not (
            entry.batch.startswith("undo-") and entry.action == "retired"
        )

    def _may_delete(self) -> bool:
        return True

    def _replay(self, parts: dict[str, PartReplay]) -> None:
        for part in parts.values():
            part.advance(math.inf)

    def _prepare(self) -> None:
        # These first: a write after them shows at commit, and the work is done again.
        self.newest = newest_change()
        self.currency = state.current().currency
        self.slugs = self._parts_concerned()
        self.restored = set()
        self.kept: set[str] = set()
        past = histories(self.slugs)
        parts = {
            now["slug"]: PartReplay(now, past[now["slug"]], batch=self.batch, skips=self._skips)
            for now in _edited_columns(self.slugs, past)
        }
        # Parts that the batch edited, and that have been deleted since.
        self.left = {
            slug
            for slug, entries in past.items()
            for entry in entries
            if entry.batch == self.batch and entry.before
            if slug not in parts or entry.pk < parts[slug].since
        }
        self._replay(parts)
        self.edits = BatchWrite(
            records=[edit for part in parts.values() if (edit := self._edit(part))],
            user=self.user,
            batch=self.undo,
            action="reverted",
        )
        unwanted = sorted(slug for slug, part in parts.items() if self._is_unwanted(part))
        self.deletion = editing.Deletion(slugs=unwanted, user=self.user, batch=self.undo)

    def _edit(self, part: PartReplay) -> Record:
        slug, writes = part.now["slug"], part.writes()
        if writes.keys() - set(COMMON_COLUMNS) and examine(part.now["kind"], part.now | writes)[1]:
            # The old facts do not fit the later ones.
            writes = {column: writes[column] for column in PRICE_COLUMNS if column in writes}
            self.left.add(slug)
        for group in part.changed - groups_of(writes):
            (self.left if group in part.changed_again else self.kept).add(slug)
        if not writes:
            return {}
        self.restored.add(slug)
        return {"slug": slug, **writes}

    def _is_unwanted(self, part: PartReplay) -> bool:
        if not (self._may_delete() and part.creation and part.creation.batch in self.undone):
            return False
        is_wanted = part.is_edited or part.is_loaded_again
        if is_wanted and part.creation.batch == self.batch:
            (self.left if part.is_edited else self.kept).add(part.now["slug"])
        return not is_wanted


def _edited_columns(slugs: set[str], past: dict[str, list[ChangeValues]]) -> list[Record]:
    """The parts' records. A kind's own columns are slow to read, and only matter once edited."""
    common = set(COMMON_COLUMNS)
    detailed = {
        slug
        for slug, entries in past.items()
        if any(entry.before and not common.issuperset(entry.after or ()) for entry in entries)
    }
    return records(detailed) + records(slugs - detailed, details=False)


def edited_parts(*, besides: Iterable[str], ignoring: Collection[str]) -> set[str]:
    """The parts changed outside the batches `besides`, in a column not ignored."""
    changes = Change.objects.exclude(batch__in=[*besides, MODEL_LINKS])
    edits = changes.exclude(action__in=("priced", "converted")).values_list("slug", "after")
    return {slug for slug, after in edits if after and after.keys() - set(ignoring)}
