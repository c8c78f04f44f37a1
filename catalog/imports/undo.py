"""Takes a load back: its parts become what the other loads and the edits would have given."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from catalog.imports.models import ImportJob, ImportLogEntry, Offer, PreviewRow
from catalog.imports.opendb.edits import SHOP_OWNED_COLUMNS
from catalog.imports.prices.publishing import (
    OfferValues,
    costs_of,
    offers_of,
    remove_offers,
    write_offers,
)
from catalog.imports.prices.replay import OfferReplay, PriceLoad
from catalog.imports.prices.review import OFFER_FIELDS
from catalog.records.prices import PRICE_COLUMNS, restamped
from catalog.services.batch_write import stored
from catalog.services.history import BatchReversal
from catalog.services.replay import ChangeValues, PartReplay, groups_of
from planner.common.bulk import among

TAKEN = (PreviewRow.Status.NEW, PreviewRow.Status.CHANGED, PreviewRow.Status.UNCHANGED)


class LoadReversal(BatchReversal):
    """Loads are replayed from their rows, since a row that changed nothing then may matter now."""

    def __init__(self, *, job: ImportJob, user: Any = None) -> None:
        self.job = job
        super().__init__(batch=job.batch, user=user)

    def _is_outdated(self) -> bool:
        return self.marks != self._marks() or super()._is_outdated()

    def _marks(self) -> tuple[int, ...]:
        undone = ImportJob.objects.filter(state=ImportJob.State.UNDONE).exclude(pk=self.job.pk)
        return ImportLogEntry.objects.count(), undone.count(), Offer.objects.count()

    def _prepare(self) -> None:
        self.marks = self._marks()
        self.import_log = list(ImportLogEntry.objects.select_related("job").defer("job__found"))
        jobs = [entry.job for entry in self.import_log if entry.job]
        self.loads = {job.batch for job in jobs}
        self.undone |= {job.batch for job in jobs if job.state == ImportJob.State.UNDONE}
        self.offers: dict[str, OfferReplay] = {}
        super()._prepare()
        self._prepare_offers()

    def _parts_concerned(self) -> set[str]:
        rows = self.job.rows.filter(status__in=(*TAKEN, PreviewRow.Status.HELD))
        return super()._parts_concerned().union(rows.values_list("slug", flat=True))

    def _skips(self, entry: ChangeValues) -> bool:
        return entry.action == "converted" or entry.batch in self.loads or super()._skips(entry)

    def _may_delete(self) -> bool:
        return self.job.kind != ImportJob.Kind.PRICES

    def _replay(self, parts: dict[str, PartReplay]) -> None:
        self.keys = stored(parts, "pk")
        now: dict[int, dict[int, OfferValues]] = defaultdict(dict)
        for supplier in set(Offer.objects.values_list("supplier", flat=True).distinct()):
            for key, offer in offers_of(supplier).items():
                now[key][supplier] = offer
        self.offers = {slug: OfferReplay(parts[slug], now[key]) for slug, key in self.keys.items()}
        for entry in self.import_log:
            if entry.job is None:
                self._replay_conversion(entry)
            elif entry.job.kind == ImportJob.Kind.PRICES:
                self._replay_prices(entry, entry.job)
            else:
                self._replay_parts(entry, entry.job)
        super()._replay(parts)

    def _replay_conversion(self, entry: ImportLogEntry) -> None:
        for offers in self.offers.values():
            if offers.part.since <= entry.last_change:
                offers.part.advance(entry.last_change)
                offers.part.convert(Decimal(entry.rate), entry.currency)
                offers.convert(Decimal(entry.rate), entry.currency)

    def _replay_prices(self, entry: ImportLogEntry, job: ImportJob) -> None:
        load = PriceLoad.of(entry, job.supplier_id, job.found["columns"])
        remains = job.batch not in self.undone
        for row in self._rows(entry, job, (*TAKEN, PreviewRow.Status.HELD)):
            self.offers[row.slug].take(load, row, remains=remains, is_target=job == self.job)

    def _replay_parts(self, entry: ImportLogEntry, job: ImportJob) -> None:
        for row in self._rows(entry, job, TAKEN):
            part = self.offers[row.slug].part
            columns = _stated_columns(job, row, part)
            if job == self.job:
                part.stated |= groups_of(columns)
            elif job.batch not in self.undone:
                # An export's untouched row asks for nothing, not even for the part.
                part.is_loaded_again |= row.data.get("stated") != []
                after = part.result | {column: part.actual[column] for column in columns}
                if columns.intersection(PRICE_COLUMNS):
                    after = restamped(part.result, after, entry.day)
                part.result = after

    def _rows(
        self, entry: ImportLogEntry, job: ImportJob, statuses: tuple[str, ...]
    ) -> Iterator[PreviewRow]:
        """Those for the parts concerned, each of which is then at this step of its history."""
        for some in among(self.offers):
            for row in job.rows.filter(status__in=statuses, slug__in=some).order_by():
                part = self.offers[row.slug].part
                # Otherwise the row was for an earlier part with this id.
                if part.since <= entry.last_change:
                    part.advance(entry.last_change)
                    yield row

    def _prepare_offers(self) -> None:
        self.new_offers: dict[int, OfferValues] = {}
        self.lost_offers: list[int] = []
        for slug, offers in self.offers.items():
            if offers.supplier is None:
                continue
            now, result = offers.now.get(offers.supplier), offers.result.get(offers.supplier)
            # An offer that someone has deleted stays so, and a cost needs its rate to come back.
            is_stuck = now is None or (result is not None and result["currency"] != self.currency)
            new = now if is_stuck else result and {name: result[name] for name in OFFER_FIELDS}
            if offers.changed and costs_of(new) == costs_of(now):
                (self.left if is_stuck or offers.changed_again else self.kept).add(slug)
            if new == now:
                continue
            self.restored.add(slug)
            if new:
                self.new_offers[self.keys[slug]] = new
            else:
                self.lost_offers.append(self.keys[slug])

    def _write(self) -> None:
        write_offers(self.job.supplier_id or 0, self.new_offers)
        remove_offers(self.job.supplier_id or 0, self.lost_offers)
        super()._write()


def _stated_columns(job: ImportJob, row: PreviewRow, part: PartReplay) -> set[str]:
    """The columns to which the row gave a value, new or not."""
    if job.kind == ImportJob.Kind.OPENDB:
        return part.actual.keys() - SHOP_OWNED_COLUMNS - {"kind"}
    return part.actual.keys() & {*row.data.get("stated", row.data.get("record", ()))}
