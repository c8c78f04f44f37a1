"""Sentences about advice that the page and the command line share."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from catalog.services.batch_write import stored
from planner.common.hidden_prices import prices_are_hidden
from planner.common.locales import format_money, format_number
from planner.engine.advice.pace import is_predicted
from planner.engine.advice.values import MAX_ADVISED_CARDS, Advice, Recommendation, WayOut
from planner.engine.build import Build
from planner.engine.parts import Cpu, Gpu, Part, Psu, Storage
from planner.engine.text import times
from planner.engine.workloads.job import job_of
from planner.engine.workloads.runtimes import RUNTIMES
from planner.engine.workloads.speed.wording import rounded_rate, spread
from planner.engine.workloads.workload import Workload
from planner.products.wording import cards_text


class PaceWords(NamedTuple):
    figure: str
    unit: str
    range: str


def pace_unit(workload: Workload) -> str:
    if not is_predicted(workload):
        return _("GB/s of memory bandwidth")
    if workload.model is None:
        return _("times one RTX 4090")
    if workload.trains:
        return _("tokens/s in training")
    return _("tokens/s for each user") if (workload.batch or 1) > 1 else _("tokens/s")


def pace_words(build: Build, pace: float) -> PaceWords | None:
    if not pace or build.workload is None:
        return None
    return PaceWords(rounded_rate(pace), pace_unit(build.workload), "")


def speed_words(option: Recommendation) -> PaceWords | None:
    words = pace_words(option.report.build, option.pace)
    if words and option.report.speed and (main := option.report.speed.main):
        return words._replace(range=_("estimated: %s") % spread(main))
    return words


def setup_of(build: Build) -> str:
    """How the model is run, which the speed assumes."""
    job = job_of(build.workload)
    if job is None:
        return ""
    setup = _("%(format)s with %(runtime)s") % {
        "format": job.format.label,
        "runtime": RUNTIMES[job.runtime].label,
    }
    if not (layers := job.offload_layers):
        return setup
    if job.model.expert_params:
        in_ram = ngettext("%d layer’s experts in RAM", "%d layers’ experts in RAM", layers)
    else:
        in_ram = ngettext("%d layer in RAM", "%d layers in RAM", layers)
    return f"{setup}, {in_ram % layers}"


def main_parts(option: Recommendation) -> Iterator[tuple[str, str]]:
    report, build = option.report, option.report.build

    def named(*kinds: type[Part]) -> str:
        lines = (line for line in report.bom if isinstance(line.part, kinds))
        return ", ".join(
            times(line.count, line.part.full_name) + (" " + _("(yours)") if line.owned else "")
            for line in lines
        )

    yield _("CPU"), named(Cpu)
    if build.platform:
        yield _("Server") if build.server else _("Board"), named(type(build.platform))
    yield _("Storage"), named(Storage)
    if build.case:
        yield _("Case"), named(type(build.case))
        yield _("Supply"), named(Psu)


def totals(option: Recommendation) -> Iterator[tuple[str, str]]:
    report = option.report
    sizes = {"vram": format_number(report.vram_gb or 0), "ram": format_number(report.ram_gb or 0)}
    yield _("Memory"), _("%(vram)s GB of VRAM, %(ram)s GB of RAM") % sizes
    if report.power.wall_w:
        yield _("At the wall"), _wall(option)
    if report.outlets:
        yield _("Outlet"), report.outlets.text
    # It says, for one, whether the price is for used cards.
    bought = [line.part.id for line in report.bom if isinstance(line.part, Gpu) and not line.owned]
    methods = {} if prices_are_hidden() else stored(bought, "price_method")
    for method in filter(None, methods.values()):
        yield _("Card price"), method


def _wall(option: Recommendation) -> str:
    power = option.report.power
    draw = _("up to %s W") % format_number(power.wall_w or 0)
    if cap := option.report.build.cards[0].power_limit_w:
        draw += ", " + _("with each card capped at %d W") % cap
    return draw


def way_out_cost(way: WayOut) -> str:
    currency = way.question.currency
    values = {
        "price": format_money(way.option.price, currency),
        "more": format_money(way.more_money, currency),
    }
    if way.more_money:
        return _("%(price)s, which is %(more)s over the budget") % values
    return _("%(price)s, within the budget") % values if way.question.budget else values["price"]


def way_out_build(way: WayOut) -> str:
    build = way.option.report.build
    words = pace_words(build, way.option.pace)
    if words is None or build.workload is None or not is_predicted(build.workload):
        return cards_text(build)
    return _("%(cards)s, about %(figure)s %(unit)s") % {
        "cards": cards_text(build),
        **words._asdict(),
    }


def proof(advice: Advice) -> str:
    """How far the cheapest can be trusted to be so."""
    if advice.among_products:
        return _("These are our own products, each checked for your work and your outlet.")
    if not advice.proven:
        text = _("These builds are valid, but the search could not rule out a cheaper one.")
    elif advice.prices_firm:
        text = (
            _(
                "The cheapest is proven so among builds of 1 to %d identical priced cards, all "
                "capped alike, with a single model of every other part."
            )
            % MAX_ADVISED_CARDS
        )
    else:
        text = _(
            "Some prices are estimates or over 90 days old, so a shop may rank these builds "
            "differently."
        )
    ceiling = format_money(advice.ceiling or Decimal(0), advice.question.currency)
    if advice.thorough and all(option.kind != "fastest" for option in advice.options):
        text += " " + _("No other good build up to %s is notably faster.") % ceiling
    elif not advice.question.budget:
        text += " " + _("With no budget given, the search for speed stops at %s.") % ceiling
    if not advice.thorough:
        text += " " + _("A limit cut short the search for other builds.")
    return text
