"""A job's outcome, as counts, as JSON and as a file of the rows that were not taken."""

import csv
import heapq
import io
from collections.abc import Iterator
from decimal import Decimal

from django.db.models import Count
from django.utils.translation import gettext as _

from catalog.imports.models import ImportJob, PreviewRow
from catalog.imports.prices.cells import POINT, amount_of
from catalog.imports.schema import PartRowSchema, PriceRowSchema
from catalog.imports.stored_files import unmatched_rows
from catalog.records.prices import converted
from planner.common.locales import format_number
from planner.common.spreadsheet_text import safe_cell
from planner.common.text import first_few

UNMATCHED = "unmatched"
NAMED_PARTS = 200


def counts_of(job: ImportJob) -> dict[str, int]:
    """By status, in the order that people want them, without the zeros."""
    return counts_of_each([job])[job.pk]


def counts_of_each(jobs: list[ImportJob]) -> dict[int, dict[str, int]]:
    """In one query. A job that is not ready has none, whatever it has staged."""
    shown = [job for job in jobs if job.has_rows]
    grouped = PreviewRow.objects.filter(job__in=shown).order_by().values_list("job", "status")
    counted = {(job, status): count for job, status, count in grouped.annotate(Count("pk"))}
    counted |= {(job.pk, UNMATCHED): job.found.get("unmatched", 0) for job in shown}
    return {
        job.pk: {
            status: count
            for status in (*PreviewRow.Status.values, UNMATCHED)
            if (count := counted.get((job.pk, status)))
        }
        for job in jobs
    }


def status_label(status: str) -> str:
    return _("not ours") if status == UNMATCHED else str(PreviewRow.Status(status).label)


def headline(counts: dict[str, int]) -> str:
    """Such as "212 changed, 6 held, 90,000 not ours"."""
    shown = counts if counts.keys() & {"new", "changed"} else {"changed": 0, **counts}
    return ", ".join(f"{format_number(n)} {status_label(status)}" for status, n in shown.items())


def undo_report(job: ImportJob) -> list[str]:
    """What the undo did not simply take back. Loads undone by 0.1.0 have only the first list."""
    sentences = {
        "left": _("Changed again since, and left as they are: %s"),
        "kept": _("Left as they are, because another load gives the same: %s"),
        "retired": _("In use, so retired instead of deleted: %s"),
    }
    return [
        sentence % first_few(slugs, NAMED_PARTS)
        for key, sentence in sentences.items()
        if (slugs := job.found.get(key))
    ]


def price_rows(job: ImportJob) -> Iterator[PriceRowSchema]:
    """Every row of a price file in order, with its cost in the catalog's currency."""
    listed = (
        PriceRowSchema.from_object(row, price=_price_after(row)) for row in job.rows.iterator()
    )
    return heapq.merge(listed, _unmatched_rows(job), key=lambda row: row.line)


def _price_after(row: PreviewRow) -> str | None:
    taken = row.status in (PreviewRow.Status.CHANGED, PreviewRow.Status.UNCHANGED)
    return (taken and row.data.get("price")) or row.data.get("old_price")


def _unmatched_rows(job: ImportJob) -> Iterator[PriceRowSchema]:
    found, reason = job.found, _("No part has this SKU, part number or barcode.")
    rate = Decimal(found["rate"])
    for row in unmatched_rows(job):
        amount = amount_of(row.cost, found["mark"] or POINT)
        cost = None
        in_files_currency = amount and (
            not amount.currencies or found["currency"] in amount.currencies
        )
        if amount and in_files_currency and amount.value >= 0:
            cost = f"{converted(amount.value, rate, found['catalog_currency']):.2f}"
        yield PriceRowSchema(line=row.line, status=UNMATCHED, cost=cost, reason=reason)


def part_rows(job: ImportJob) -> Iterator[PartRowSchema]:
    for row in job.rows.iterator():
        changes = {
            column: {"before": before, "after": row.data["record"][column]}
            for column, before in row.data.get("before", {}).items()
        }
        yield PartRowSchema.from_object(row, changes=changes)


def rejected_csv(job: ImportJob) -> bytes:
    """The rejected and held rows with their line numbers, to mend or to send to the supplier."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["line", "status", "code", "name", "as written", "reason"])
    not_taken = job.rows.filter(status__in=(PreviewRow.Status.REJECTED, PreviewRow.Status.HELD))
    for row in not_taken.iterator():
        cells = (row.data.get("code", ""), row.label, row.data.get("text", ""), row.reason)
        writer.writerow([row.line, row.status, *map(safe_cell, cells)])
    return text.getvalue().encode("utf-8-sig")
