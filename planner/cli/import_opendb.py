"""`rigplan import-opendb`"""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from django.utils import timezone

from catalog.imports import jobs, results
from catalog.imports.models import ImportJob
from catalog.imports.opendb.attribution import opendb_credit
from planner.cli.import_output import add_output_arguments, describe_part, print_result


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a folder, tar archive or zip")
    parser.add_argument(
        "--apply", action=BooleanOptionalAction, default=True, help="--no-apply only previews"
    )
    add_output_arguments(parser)


def run(args: Namespace) -> int:
    with jobs.run_now(
        kind=ImportJob.Kind.OPENDB, path=args.path, apply=args.apply, today=timezone.localdate()
    ) as job:
        print_result(job, args, results.part_rows(job), describe_part)
    print(opendb_credit(), file=sys.stderr if args.json else sys.stdout)
    return 0
