"""`rigplan advise`"""

from argparse import ArgumentParser, Namespace

from django.utils.translation import gettext as _

from planner.advisor import services
from planner.advisor.schema import AdviceSchema
from planner.advisor.wording import key_figures, proof, way_out_cost
from planner.builds.sheets.wording import price_caveats
from planner.cli.size import add_workload_arguments, answers_in
from planner.common.locales import format_money
from planner.engine.advice.values import Recommendation


def add_arguments(parser: ArgumentParser) -> None:
    add_workload_arguments(parser, amounts=True)
    parser.add_argument("--gpus", metavar="N", help="exactly this many cards (default: 1 to 8)")
    parser.add_argument("--budget", metavar="N", help="in the catalog's currency")
    parser.add_argument("--volts", metavar="V")
    parser.add_argument("--amps", metavar="A")
    parser.add_argument("--circuits", metavar="N", help="separate circuits of that rating")
    parser.add_argument("--any-vendor", action="store_true", help="CUDA is not needed")
    parser.add_argument("--chassis", metavar="KIND", help="tower or rack (default: any)")
    parser.add_argument("--spare-cards", metavar="N", help="cards to add later")
    parser.add_argument(
        "--owned", metavar="PART", action="append", help="an id, or “2 x ID”; may be repeated"
    )


def run(args: Namespace) -> int:
    advice = services.advise(answers=answers_in(args))
    if args.json:
        print(AdviceSchema.of(advice).to_json())
    elif advice.blocked:
        print(_("Nothing fits."), advice.blocked.message)
        for way in advice.blocked.ways_out:
            print(f"\n- {way.label}: {way_out_cost(way)}\n  {way.option.report.build.name}")
    else:
        for option in filter(None, (*advice.options, advice.other_vendor)):
            _show(option)
        print(proof(advice))
    return 0 if advice.options else 1


def _show(option: Recommendation) -> None:
    report = option.report
    print(f"{option.label}: {format_money(option.price, report.price.currency)}")
    for line in report.bom:
        owned = " " + _("(owned)") if line.owned else ""
        print(f"  {line.count:>2} × {line.part.full_name}{owned}")
    facts = [f"{label}: {value}" for label, value in key_figures(option)]
    for text in (*facts, *option.notes, *price_caveats(report.price)):
        print(f"  {text}")
    print()
