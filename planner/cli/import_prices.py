"""`rigplan import-prices`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.imports import jobs, results
from catalog.imports.models import ImportJob, PreviewRow, Supplier
from catalog.imports.prices.headings import ROLES
from catalog.imports.prices.layout import SettingNeeded
from catalog.imports.prices.profile import supplier_named
from catalog.imports.profile_form import part_of_profile
from planner.cli.import_output import add_output_arguments, print_result

FLAGS_THAT_ANSWER = {
    "columns": "--column cost=HEADING --column mpn=NUMBER",
    "decimal": "--decimal point, --decimal comma",
    "rate": "--currency CODE --rate RATE",
}
FLAG_OF_FIELD = {"name": "supplier", "decimal_mark": "decimal", "hold_percent": "hold"}
MARKS_BY_NAME = {"point": ".", "comma": ",", ".": ".", ",": ","}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="CSV, XLSX, XLS or ODS, zipped or not"
    )
    parser.add_argument("--supplier", required=True, metavar="NAME")
    parser.add_argument("--apply", action="store_true", help="without this, only preview")
    add_output_arguments(parser)
    profile = parser.add_argument_group("the supplier's profile, saved by --apply")
    rule = profile.add_mutually_exclusive_group()
    rule.add_argument("--markup", metavar="PERCENT", help="selling price = cost plus this")
    rule.add_argument("--margin", metavar="PERCENT", help="share of the selling price to keep")
    rule.add_argument("--keep-prices", action="store_true", help="record costs only")
    profile.add_argument("--hold", metavar="PERCENT", help="hold a cost that moves more (40)")
    profile.add_argument("--currency", metavar="CODE", help="the file's currency")
    profile.add_argument("--rate", help="the catalog's currency for one unit of the file's")
    profile.add_argument("--decimal", choices=MARKS_BY_NAME, metavar="{point,comma}")
    profile.add_argument("--separator", help="one character, or tab")
    profile.add_argument("--quoting", choices=("quoted", "unquoted"))
    profile.add_argument("--encoding", help="such as cp1250; default: detect")
    profile.add_argument("--sheet")
    profile.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="ROLE=COLUMN",
        help=f"a heading, or a number from 1, for one of: {', '.join(ROLES)}",
    )


def run(args: Namespace) -> int:
    supplier = supplier_named(args.supplier)
    try:
        with jobs.run_now(
            kind=ImportJob.Kind.PRICES,
            path=args.file,
            apply=args.apply,
            today=timezone.localdate(),
            supplier=supplier,
            options={"profile": (profile := _profile(args, supplier))},
        ) as job:
            if not (supplier.rule or "rule" in profile):
                job.found["warnings"].append(
                    _(
                        "This supplier has no pricing rule, so selling prices stay as they are. "
                        "Give --markup, --margin or --keep-prices."
                    )
                )
            if likely := len(job.found["likely"]):
                note = _("Our parts that may be in the file under another name: %d.") % likely
                job.found["warnings"].append(note + " " + _("Link them at /admin/files/."))
            print_result(job, args, results.price_rows(job), _describe)
    except SettingNeeded as question:
        hint = _("Answer with: %s") % FLAGS_THAT_ANSWER[question.topic]
        raise ValidationError([*question.messages, hint]) from None
    return 0


def _profile(args: Namespace, supplier: Supplier) -> dict[str, Any]:
    given = {
        "hold_percent": args.hold,
        "decimal_mark": MARKS_BY_NAME.get(args.decimal),
        **{
            name: getattr(args, name)
            for name in ("currency", "rate", "separator", "quoting", "encoding", "sheet")
        },
    }
    if args.currency and args.currency.upper() != supplier.currency:
        given["rate"] = args.rate or ""
    if args.keep_prices:
        given["rule"] = "keep"
    for rule in ("markup", "margin"):
        if getattr(args, rule) is not None:
            given |= {"rule": rule, "percent": getattr(args, rule)}
    given = {name: value for name, value in given.items() if value is not None}
    if supplier.pk is None:
        given["name"] = supplier.name
    form = part_of_profile(tuple(given), supplier, given)
    if not form.is_valid():
        names = FLAG_OF_FIELD | {"percent": given.get("rule", "")}
        raise ValidationError(
            [f"--{names.get(name, name)}: {errors[0]}" for name, errors in form.errors.items()]
        )
    profile = dict(form.cleaned_data)
    if args.column:
        profile["columns"] = supplier.columns | dict(map(_column, args.column))
    return profile


def _column(text: str) -> tuple[str, str]:
    role, sign, column = text.partition("=")
    if not sign or role not in ROLES or not column.isprintable():
        raise ValidationError(
            _("--column: write ROLE=COLUMN, where ROLE is one of %s.") % ", ".join(ROLES)
        )
    return role, column.strip()


def _describe(row: PreviewRow) -> str:
    data = row.data
    if data.get("cost") is None:
        return ""
    text = _("cost %(old)s → %(new)s") % {"old": data["old_cost"] or "–", "new": data["cost"]}
    if data.get("price", data["old_price"]) != data["old_price"]:
        text += _(", price %(old)s → %(new)s") % {
            "old": data["old_price"] or "–",
            "new": data["price"],
        }
    return text
