"""`rigplan restore`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.utils.translation import gettext as _

from planner.ops.backup.restore import restore_backup


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a zip that `rigplan backup` wrote")
    parser.epilog = "Everything on the site is replaced. What was there is backed up first."


def run(args: Namespace) -> int:
    paths = {"file": args.file, "previous": restore_backup(args.file)}
    print(_("Restored %(file)s. What was here is in %(previous)s") % paths)
    return 0
