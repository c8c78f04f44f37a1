"""Adds, edits, retires and deletes parts. Each write leaves Change rows."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog import signals
from catalog.forms.base import Record
from catalog.models import CatalogSettings, Change, Gpu, Part
from catalog.records.loading import compact, records
from catalog.records.prices import DatedPrice
from catalog.records.validation import clean_record, plain
from catalog.services import state
from catalog.services.batch_write import BatchWrite, WriteResult, signature, stored
from catalog.services.successors import stored_successor_fault
from planner.common.bulk import BulkInsert, among, chunks, purge
from planner.common.money import MAX_MONEY


def save_record(
    *,
    record: Mapping[str, Any],
    user: Any = None,
    version: int | None = None,
    origin: str = "admin",
    batch: str = "",
) -> Part:
    """Validate and store a whole part. With the `version` read (0: new), may raise StalePart."""
    clean = clean_record(record.get("kind", ""), record)
    versions = None if version is None else {clean["slug"]: version}
    publish(records=[clean], user=user, batch=batch, origin=origin, versions=versions)
    return Part.objects.get(slug=clean["slug"])


def publish(
    *,
    records: Iterable[Record],
    user: Any = None,
    batch: str = "",
    origin: str = "import",
    versions: Mapping[str, int] | None = None,
) -> WriteResult:
    """Create or update parts from clean records, all or none. `origin` marks the new ones."""
    return BatchWrite(
        records=records, user=user, batch=batch, origin=origin, versions=versions
    ).commit()


def price_records(prices: Mapping[str, DatedPrice]) -> list[Record]:
    """What a BatchWrite needs to set these prices."""
    for slug, price in prices.items():
        if price.amount is not None and not (0 < round(price.amount, 2) <= MAX_MONEY):
            cause = _("%(slug)s: %(amount)s cannot be a selling price.")
            raise ValidationError({"price": cause % {"slug": slug, "amount": price.amount}})
    return [
        {"slug": slug, **{key: plain(value) for key, value in price.columns().items()}}
        for slug, price in prices.items()
    ]


def retire(
    *,
    slugs: Iterable[str],
    user: Any = None,
    successor: str | None = None,
    batch: str = "",
) -> WriteResult:
    """Builds keep a retired part and offer its successor. None leaves the successor as it is."""
    if cause := stored_successor_fault(successor):
        raise ValidationError({"successor": cause})
    change = {"state": "retired"} | ({"successor": successor} if successor else {})
    edits = [{"slug": slug, **change} for slug in slugs]
    return publish(records=edits, user=user, batch=batch)


def in_use(slugs: Iterable[str]) -> set[str]:
    """Those that a build or a quote holds, that succeed another part, or that cards inherit from.

    A card that is itself among `slugs`, and unused, does not hold its model.
    """
    wanted = set(slugs)
    used: set[str] = set()
    for some in chunks(wanted):
        for _receiver, answer in signals.parts_in_use.send(sender=Part, slugs=some):
            used.update(answer or ())
    succeeded = Part.objects.exclude(successor=None).values_list("successor", flat=True)
    used.update(filter(None, succeeded))
    links = Gpu.objects.exclude(model="").values_list("slug", "model")
    return wanted & (used | {model for card, model in links if card in used or card not in wanted})


def hold_parts(slugs: Iterable[str]) -> None:
    """Call first in a transaction that starts to use parts which were looked up before it.

    A deletion then waits for that transaction and finds them in use. One that came first is
    reported as a ValidationError.
    """
    if not (wanted := set(slugs)):
        return
    CatalogSettings.objects.select_for_update().get_or_create(pk=1)
    absent = wanted.difference(Part.objects.filter(slug__in=wanted).values_list("slug", flat=True))
    if deleted := Change.objects.filter(slug__in=absent, action="deleted").first():
        raise ValidationError(_("“%s” has been deleted from the catalog.") % deleted.slug)


class Deletion:
    """Reads the parts for the history when it is made, so that `commit` holds the lock briefly."""

    def __init__(self, *, slugs: Iterable[str], user: Any = None, batch: str = "") -> None:
        self.slugs, self.user, self.batch = list(slugs), user, batch
        self._prepare()

    def commit(self) -> set[str]:
        """Delete the parts that nothing uses, and give the ids of the others."""
        with state.writing():
            if stored(self.slugs, "stamp") != self.stamps:
                self._prepare()
            used = in_use(self.slugs)
            for some in among(slug for slug in self.slugs if slug not in used):
                purge(Part.objects.filter(slug__in=some))
            self.changes.discard("slug", used)
            self.changes.run()
        return used

    def _prepare(self) -> None:
        self.stamps = stored(self.slugs, "stamp")
        self.changes = BulkInsert(Change)
        signed = signature(self.user, self.batch, state.current().currency)
        for some in chunks(self.slugs):
            for record in records(some):
                change = {"action": "deleted", "before": compact(record), "after": None}
                self.changes.add(record | change | signed)


def delete_part(*, slug: str, user: Any = None) -> None:
    if Deletion(slugs=[slug], user=user).commit():
        raise ValidationError(_("%s is in use, so it cannot be deleted. Retire it instead.") % slug)
