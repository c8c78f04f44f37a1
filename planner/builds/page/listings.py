"""Builds in lists, each with today's verdict and price."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.utils import timezone, translation

from catalog.services import state
from planner.builds.checking import check_document
from planner.builds.drawing import drawing_svg
from planner.builds.examples import Example, offered_examples
from planner.builds.models import SavedBuild
from planner.builds.page.summaries import summaries
from planner.builds.policy import current_policy
from planner.engine.build import Policy
from planner.engine.report import Price, Report, Verdict


@dataclass(frozen=True)
class ExampleCard:
    example: Example
    report: Report
    drawing: str


def example_cards() -> list[ExampleCard]:
    """The examples that this site's catalog can still build."""
    token, language = state.current().token, translation.get_language()
    return _example_cards(current_policy(), token, timezone.localdate(), language)


@lru_cache(maxsize=8)
def _example_cards(policy: Policy, token: str, today: date, language: str) -> list[ExampleCard]:
    cards = []
    for example in offered_examples():
        try:
            report = check_document(example.document, policy=policy, growth=False, bases=False)
        except ValidationError:
            continue
        cards.append(ExampleCard(example, report, drawing_svg(report)))
    return cards


@dataclass(frozen=True)
class Summary:
    verdict: Verdict
    cards: int
    vram_gb: int | None
    price: Price
    outlet: str  # what it needs, where it names no site


def _summary(report: Report) -> Summary:
    outlet = report.outlets.text if report.outlets else ""
    return Summary(report.verdict, len(report.build.cards), report.vram_gb, report.price, outlet)


def listed(builds: Iterable[SavedBuild]) -> list[tuple[SavedBuild, Summary | None, bool]]:
    """Each build, its summary if it has one yet, and whether the catalog still has its parts."""
    rows = list(builds)
    found = summaries([saved.document for saved in rows], _summary)
    return [
        (saved, None, False) if isinstance(summary, ValidationError) else (saved, summary, True)
        for saved, summary in zip(rows, found, strict=True)
    ]
