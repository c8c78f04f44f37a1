"""`rigplan undo-import`"""

from argparse import ArgumentParser, Namespace

from django.utils.translation import gettext as _

from catalog.imports import jobs, results
from catalog.imports.schema import UndoSchema


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("batch", metavar="BATCH", help="as an import printed it: import-12")
    parser.add_argument("--json", action="store_true")
    parser.epilog = "Parts that were changed again since stay as they are; then the status is 1."


def run(args: Namespace) -> int:
    job = jobs.job_of_batch(args.batch)
    left = jobs.undo(job=job)
    if args.json:
        print(UndoSchema.model_validate(job).to_json())
    else:
        about = {"batch": job.batch, "file": job.name, "count": job.found["restored"]}
        print(_("%(batch)s (%(file)s) is undone. Parts that this changed: %(count)d.") % about)
        for sentence in results.undo_report(job):
            print(sentence)
    return int(bool(left))
