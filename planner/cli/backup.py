"""`rigplan backup`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.ops.backup.full_disk import allow_reading_without_room
from planner.ops.backup.write import write_automatic_backup, write_backup
from planner.ops.migration_state import applied_migrations
from planner.ops.prepare import prepare_site, refuse_newer_database


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        nargs="?",
        help="the zip to write (default: a dated one in the data folder)",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")


def run(args: Namespace) -> int:
    # A site is backed up as it stands: bringing it up to date would need room on its disk.
    allow_reading_without_room()
    refuse_newer_database()
    if not applied_migrations():
        prepare_site()
    if args.file is None:
        print(write_automatic_backup("backup"))
        return 0
    if args.file.is_dir():
        raise ValidationError(_("%s: this is a folder. Name a file in it.") % args.file)
    if args.file.exists() and not args.overwrite:
        raise ValidationError(_("%s: this file exists. Add --overwrite to replace it.") % args.file)
    write_backup(args.file)
    print(args.file)
    return 0
