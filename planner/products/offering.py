"""A product against today's catalog: whether it can be sold, and with which of its choices."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache, lru_cache

from django.core.exceptions import ValidationError
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from catalog import models
from catalog.services import state
from planner.builds.adapter import parts_by_slug, to_build
from planner.builds.checking import check_build
from planner.builds.policy import current_policy
from planner.builds.sheets.wording import verdict_sentence
from planner.engine.build import Item, Policy
from planner.engine.configuring.configurator import Configurator
from planner.engine.configuring.menu import PART_GROUPS, Menu, main_line
from planner.engine.configuring.support import SUPPORTING_KINDS, is_fault
from planner.engine.parts import Part
from planner.engine.report import Report, Verdict
from planner.engine.search.stock import Stock
from planner.products.choices import CHOICES_JSON
from planner.products.models import Product

MAX_PROBLEMS = 5


@dataclass(frozen=True, eq=False)
class Offering:
    """With `problems` the product is broken, and is not offered."""

    problems: list[str]
    _standard: Report | None = None
    _configurator: Configurator | None = None
    withheld: dict[str, str] = field(default_factory=dict)  # by part, why it is not a choice

    @property
    def is_readable(self) -> bool:
        return self._standard is not None

    @property
    def standard(self) -> Report:
        assert self._standard is not None
        return self._standard

    @property
    def configurator(self) -> Configurator:
        assert self._configurator is not None
        return self._configurator


def offerings_of(products: Iterable[Product]) -> list[tuple[Product, Offering]]:
    """Each is kept, with all that it has worked out, until anything that it rests on changes."""
    if not (listed := list(products)):
        return []
    basis = (state.current().token, timezone.localdate(), translation.get_language())
    policy = current_policy()
    return [
        (each, _offering(json.dumps([each.document, each.stored_choices]), policy, *basis))
        for each in listed
    ]


def offering_of(product: Product) -> Offering:
    return offerings_of([product])[0][1]


def on_offer() -> list[tuple[Product, Offering]]:
    found = offerings_of(Product.objects.filter(published=True))
    return [(product, offering) for product, offering in found if not offering.problems]


@lru_cache(maxsize=64)
def _offering(stored: str, policy: Policy, token: str, today: date, language: str) -> Offering:
    document, stored_choices = json.loads(stored)
    choices = CHOICES_JSON.validate_python(stored_choices)
    try:
        base = to_build(document, policy=policy)
    except ValidationError as error:
        return Offering(error.messages)
    report = check_build(base, growth=False, bases=False)
    parts = parts_by_slug((choice.part for choice in choices.parts), token=token)
    # The build may describe its own parts, or state their prices.
    standard = (main_line(base, kind) for kind in PART_GROUPS)
    parts = {**parts, **{line.part.id: line.part for line in standard if line}}
    reasons = {choice.part: _why_not_sold(parts.get(choice.part)) for choice in choices.parts}
    others = (Item(parts[c.part], c.count) for c in choices.parts if not reasons[c.part])
    menu = Menu(replace(base, name=""), tuple(others), choices.counts)
    return Offering(
        list(_problems(report))[:MAX_PROBLEMS],
        report,
        Configurator(menu, cache(lambda: _supporting_stock(token, today))),
        {slug: reason for slug, reason in reasons.items() if reason},
    )


def _why_not_sold(part: Part | None) -> str:
    if part is None:
        return _("It is a draft.")
    if part.retired:
        return _("It is retired.")
    return _("It has no price.") if part.price is None else ""


def _problems(report: Report) -> Iterator[str]:
    if report.verdict is not Verdict.VALID:
        faults = [finding.message for finding in report.findings if is_fault(finding)]
        yield from faults or [verdict_sentence(report)]
    for line in report.bom:
        if reason := _why_not_sold(line.part):
            yield f"{line.part.full_name}: {reason}"


@lru_cache(maxsize=2)
def _supporting_stock(token: str, today: date) -> Stock:
    """Far smaller than the whole catalog, which would take a page too long to load."""
    rows = models.Part.objects.filter(state="active", kind__in=SUPPORTING_KINDS)
    slugs = rows.exclude(price=None).values_list("slug", flat=True)
    return Stock(parts_by_slug(slugs, token=token).values())
