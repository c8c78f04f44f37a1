"""`rigplan demo`"""

from argparse import ArgumentParser, Namespace

from django.utils.translation import gettext as _

from planner.ops.demo import fill_with_examples
from planner.quotes.services import seller_today


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Issued quotes take numbers and are never deleted, so use a data folder of its own: "
        "set RIGPLAN_DATA_DIR."
    )


def run(args: Namespace) -> int:
    fill_with_examples(today=seller_today())
    print(_("Added example products and quotes. Run `rigplan serve`, and sign in to see Quotes."))
    return 0
