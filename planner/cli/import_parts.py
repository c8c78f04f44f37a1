"""`rigplan import-parts`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.utils import timezone

from catalog.imports import jobs, results
from catalog.imports.models import ImportJob, PreviewRow
from catalog.kinds import KINDS
from planner.cli.import_output import add_output_arguments, describe_part, print_result
from planner.common.encodings import EncodingField


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="CSV, XLSX, XLS, ODS or YAML")
    parser.add_argument("--kind", choices=KINDS, default="", help="for rows that name none")
    parser.add_argument("--encoding", help="of a CSV file, such as cp1250; default: detect")
    parser.add_argument("--apply", action="store_true", help="without this, only preview")
    add_output_arguments(parser)
    parser.epilog = "The exit status is 1 if a row is rejected; --apply still takes the others."


def run(args: Namespace) -> int:
    with jobs.run_now(
        kind=ImportJob.Kind.PARTS,
        path=args.file,
        apply=args.apply,
        today=timezone.localdate(),
        options={"kind": args.kind, "encoding": EncodingField().clean(args.encoding)},
    ) as job:
        print_result(job, args, results.part_rows(job), describe_part)
        return int(job.rows.filter(status=PreviewRow.Status.REJECTED).exists())
