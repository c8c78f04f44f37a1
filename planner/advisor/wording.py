"""Sentences about advice that the page and the command line share."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from planner.common.locales import format_money, format_number
from planner.engine.advice.values import MAX_ADVISED_CARDS, Advice, Recommendation, WayOut


def key_figures(option: Recommendation) -> Iterator[tuple[str, str]]:
    report = option.report
    yield _("VRAM"), f"{format_number(report.vram_gb or 0)} GB"
    if memory := option.memory:
        need = ngettext(
            "%(gib)s GiB on one card", "%(gib)s GiB on each of %(n)d cards", memory.gpus
        )
        yield (
            _("Work needs"),
            need % {"gib": format_number(memory.per_gpu_gib, 1), "n": memory.gpus},
        )
    yield _("RAM"), f"{format_number(report.ram_gb or 0)} GB"
    if option.most_tokens_per_second:
        bound = _("%s tokens/s for one user, an upper bound from memory bandwidth")
        yield _("Speed"), bound % format_number(option.most_tokens_per_second, 0)
    elif option.bandwidth_gb_s:
        bound = _("%s GB/s of memory bandwidth, an upper bound")
        yield _("Speed"), bound % format_number(option.bandwidth_gb_s, 0)
    if report.power.wall_w:
        yield _("At the wall"), _("up to %s W") % format_number(report.power.wall_w)
    if report.growth:
        more = report.growth.more_cards
        room = (
            ngettext("%d more card", "%d more cards", more) % more if more else _("no more cards")
        )
        yield _("Room for"), room


def way_out_cost(way: WayOut) -> str:
    currency = way.question.currency
    values = {
        "price": format_money(way.option.price, currency),
        "more": format_money(way.more_money, currency),
    }
    if way.more_money:
        return _("%(price)s, which is %(more)s over the budget") % values
    return _("%(price)s, within the budget") % values if way.question.budget else values["price"]


def proof(advice: Advice) -> str:
    if not advice.proven:
        return _(
            "A time limit cut the proof short: these builds are valid, but a cheaper one may exist."
        )
    text = (
        _(
            "The first is proven the cheapest among builds of 1 to %d identical priced cards, "
            "all capped alike, with a single model of every other part."
        )
        % MAX_ADVISED_CARDS
    )
    if advice.ceiling and not advice.question.budget:
        ceiling = format_money(advice.ceiling, advice.question.currency)
        text += " " + _("With no budget given, the others stop at %s.") % ceiling
    if not advice.thorough:
        text += " " + _("A time limit cut short the search for the others.")
    return text
