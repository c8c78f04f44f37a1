"""What the import commands print."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

from django.db.models import Q
from django.utils.translation import gettext as _

from catalog.imports import results
from catalog.imports.models import ImportJob, PreviewRow
from catalog.imports.schema import ImportSummarySchema
from planner.common.encodings import encoding_label
from planner.common.schema import OutputSchema
from planner.common.text import printable

ROWS_PER_STATUS = 200


def add_output_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print every row as JSON")
    parser.add_argument(
        "--rejected", type=Path, metavar="OUT", help="write the rejected and held rows as CSV"
    )


def print_result(
    job: ImportJob,
    args: Namespace,
    rows: Iterable[OutputSchema],
    describe: Callable[[PreviewRow], str],
) -> None:
    batch = job.batch if job.state == ImportJob.State.APPLIED else None
    counts, warnings = results.counts_of(job), job.found.get("warnings", [])
    if args.json:
        # Written row by row, since a million of them would not fit in memory as one value.
        summary = ImportSummarySchema(batch=batch, counts=counts, warnings=warnings)
        sys.stdout.write(summary.to_json().removesuffix("}") + ', "rows": [')
        for index, row in enumerate(rows):
            sys.stdout.write((", " if index else "") + row.model_dump_json(ensure_ascii=True))
        print("]}")
    else:
        _list_rows(job, describe)
        print(f"{job.name}: {results.headline(counts)}.")
        if (encoding := job.found.get("encoding")) and not encoding.startswith("utf"):
            print(_("Read as %s. If that is wrong, give --encoding.") % encoding_label(encoding))
        if batch:
            print(_("Applied. To take it back: rigplan undo-import %s") % batch)
        else:
            print(_("Nothing has been changed. Add --apply to apply it."))
    for warning in warnings:
        print(printable(warning), file=sys.stderr)
    if args.rejected:
        args.rejected.write_bytes(results.rejected_csv(job))


def describe_part(row: PreviewRow) -> str:
    changes = row.data.get("before", {})
    return ", ".join(changes) or row.data.get("code", "")


def _list_rows(job: ImportJob, describe: Callable[[PreviewRow], str]) -> None:
    is_opendb = job.kind == ImportJob.Kind.OPENDB
    statuses = [PreviewRow.Status.REJECTED] if is_opendb else PreviewRow.Status.values
    worth_a_line = job.rows.filter(~Q(status=PreviewRow.Status.UNCHANGED) | Q(below_cost=True))
    for status in statuses:
        rows = worth_a_line.filter(status=status)
        for row in rows[:ROWS_PER_STATUS]:
            about = "  ".join(filter(None, (row.slug or row.label, describe(row), row.reason)))
            print(f"{row.line:>7}  {row.get_status_display():<9} {printable(about)}")
        if (more := rows.count() - ROWS_PER_STATUS) > 0:
            rest = {"count": more, "status": results.status_label(status)}
            print(_("… and %(count)d more %(status)s; --json lists them all.") % rest)
