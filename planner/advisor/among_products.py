"""Advice that keeps to the shop's products."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from planner.engine.advice.card_search import NOTABLY_FASTER
from planner.engine.advice.card_sets import CUDA_MAKER
from planner.engine.advice.lighter import with_fewer_bits
from planner.engine.advice.pace import pace_of
from planner.engine.advice.recommendations import recommendation_of
from planner.engine.advice.values import (
    Advice,
    AdviceRequest,
    Blocked,
    CardSet,
    FoundBuild,
    Recommendation,
)
from planner.engine.build import Build
from planner.engine.check import check
from planner.engine.configuring.support import findings_to_mend, is_fault
from planner.engine.time_limit import time_limit
from planner.products.configured import Configured
from planner.products.models import Product
from planner.products.offering import Offering, on_offer


@dataclass(frozen=True)
class _Fit:
    configured: Configured
    build: Build  # with the work and the site that were asked about
    pace: float
    warnings: int


def advise_among_products(question: AdviceRequest, out_of_time: Callable[[], bool]) -> Advice:
    """A precision that was left open is lowered until some product holds the model."""
    lighter = with_fewer_bits(question) if question.workload.precision is None else ()
    fits: list[_Fit] = []
    with time_limit(out_of_time) as limit:
        offered = on_offer()
        for asked in (question, *lighter):
            if not fits:
                fits.extend(fit for product in offered for fit in _fits(asked, *product))
    message = _("None of our products meets all these answers. Try fewer limits, or ask us.")
    return Advice(
        question=question,
        options=_options(question, fits) if fits else (),
        proven=not limit.reached,
        thorough=not limit.reached,
        among_products=True,
        notes=(_("Our products come whole, so the parts that you own are left out."),)
        * bool(question.owned),
        blocked=None if fits else Blocked(limit="products", message=message, ways_out=()),
    )


def _fits(question: AdviceRequest, product: Product, offering: Offering) -> Iterator[_Fit]:
    """Each set of cards, with the standard memory or else the cheapest that the work needs."""
    menu = offering.configurator.menu
    chassis = menu.base.server or menu.base.case
    if question.chassis and chassis and chassis.style != question.chassis:
        return
    beside = sum(line.count for line in menu.fixed if line.part.kind == "gpu")
    for gpu in menu.keys["gpu"]:
        for count in (n for n in menu.keys["cards"] if question.gpus in (None, int(n) + beside)):
            for memory in dict.fromkeys((menu.standard.memory, *menu.keys["memory"])):
                asked = {"gpu": gpu, "cards": count, "memory": memory}
                configured = Configured.of(product, offering, asked)
                if configured.refusals or configured.keys["cards"] != count:
                    continue
                if fit := _fit(question, configured):
                    yield fit
                    break


def _fit(question: AdviceRequest, configured: Configured) -> _Fit | None:
    own = configured.configuration.build
    build = replace(own, workload=question.workload, site=question.site or own.site, waivers=())
    if question.budget and configured.price > question.budget:
        return None
    if not (question.any_vendor or all(card.gpu.chip_maker == CUDA_MAKER for card in build.cards)):
        return None
    warnings = 0
    for finding in findings_to_mend(build):
        if is_fault(finding):
            return None
        warnings += 1
    if question.spare_cards:
        growth = check(build).growth
        if growth is None or growth.more_cards < question.spare_cards:
            return None
    pace = pace_of(build)
    return _Fit(configured, build, pace, warnings) if pace >= _target(question) else None


def _target(question: AdviceRequest) -> float:
    return question.workload.tokens_per_s or 0


def _options(question: AdviceRequest, fits: list[_Fit]) -> tuple[Recommendation, ...]:
    cheapest = min(fits, key=lambda fit: fit.configured.price)
    best = min(fits, key=lambda fit: (fit.warnings > 0, fit.configured.price))
    fastest = max(fits, key=lambda fit: (fit.pace, -fit.configured.price))
    kind = "cheapest" if best is cheapest else "recommended"
    why = _("Of our products that do this work, it is the least costly.")
    if best is not cheapest:
        why = _("Of our products that do this work with no warning, it is the least costly.")
    options = [replace(_option(question, best, kind, _("Recommended")), recommended=True, why=why)]
    if cheapest is not best:
        options.append(_option(question, cheapest, "cheapest", _("Cheapest")))
    if fastest.pace >= max(best.pace, cheapest.pace) * NOTABLY_FASTER and fastest.pace:
        options.append(_option(question, fastest, "fastest", _("Fastest")))
    return tuple(sorted(options, key=lambda option: option.price))


def _option(question: AdviceRequest, fit: _Fit, kind: str, label: str) -> Recommendation:
    build, configured = fit.build, fit.configured
    cards = CardSet(build.cards[0].gpu, len(build.cards), build.workload or question.workload)
    found = FoundBuild(cards, build, configured.price, build)
    return replace(
        recommendation_of(question, found, kind, label),
        product=configured.product.name,
        url=configured.address,
        services_price=configured.services_price,
    )
