"""What an edit of a part would do to the builds, and anything else, that hold it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.builds.buildfile import Document
from planner.builds.checking import check_document
from planner.builds.examples import examples, offered_examples
from planner.builds.models import PartUse, SavedBuild
from planner.builds.policy import current_policy
from planner.builds.services import slugs_in
from planner.engine.build import Policy
from planner.engine.findings import Level
from planner.engine.parts import Part
from planner.engine.report import Report
from planner.workers import clock

# In all sources together. Each one costs two checks, while an editor waits.
MAX_BUILDS_CHECKED = 100
# Some builds take a second to check. After this long, each source gives only its newest.
MAX_IMPACT_SECONDS = 5


@dataclass(frozen=True)
class Subject:
    name: str
    document: Document


@dataclass(frozen=True)
class Uses:
    """The newest of `total` things that hold a part."""

    title: str
    total: int
    subjects: list[Subject]


@dataclass(frozen=True)
class Effect:
    name: str
    before: Report
    after: Report

    @property
    def cause(self) -> str:
        """The worst finding that the edit brings."""
        known = {(finding.rule, finding.level) for finding in self.before.findings}
        new = (f for f in self.after.findings if (f.rule, f.level) not in known)
        return next((f.message for f in new if f.level >= Level.UNKNOWN), "")


@dataclass(frozen=True)
class Consequences:
    part: Part
    uses: Uses
    effects: list[Effect]

    @property
    def has_causes(self) -> bool:
        return any(effect.cause for effect in self.effects)


# A higher layer adds its own holders of parts, as quotes adds its drafts. Each takes a part's slug
# and the most that it may give.
other_sources: set[Callable[[str, int], Uses]] = set()
# And those that the shop offers, as products are. They are few, and always checked.
offer_sources: set[Callable[[str], Uses]] = set()


def _saved_builds(slug: str, limit: int) -> Uses:
    # A draft's build is counted with its quote.
    uses = PartUse.objects.filter(slug=slug, build__for_sales=False)
    # Sorting keys alone keeps the documents of a much-used part out of the sort.
    newest = list(uses.order_by("-build__updated_at").values_list("build", flat=True)[:limit])
    builds = SavedBuild.objects.filter(pk__in=newest).order_by("-updated_at")
    return Uses(_("Builds"), uses.count(), [Subject(str(b), b.document) for b in builds])


def _examples(slug: str) -> Uses:
    held = [each.document for each in examples() if slug in slugs_in(each.document)]
    return Uses(_("Example builds"), len(held), [Subject(d["name"], d) for d in held])


def examples_lost(withdrawn: set[str]) -> list[str]:
    """The names of the examples that would no longer be offered without these parts."""
    documents = (each.document for each in offered_examples())
    return [document["name"] for document in documents if withdrawn & slugs_in(document)]


def offers_lost(withdrawn: set[str]) -> list[str]:
    found = (source(slug) for source in offer_sources for slug in withdrawn)
    return sorted({subject.name for uses in found for subject in uses.subjects})


def _uses_of(slug: str, limit: int) -> list[Uses]:
    """Each other source may take an equal share of `limit`; saved builds get the rest.

    The start page's few examples are always checked.
    """
    others = [source(slug, max(1, limit // (len(other_sources) + 1))) for source in other_sources]
    left = limit - sum(len(uses.subjects) for uses in others)
    offered = (source(slug) for source in (*offer_sources, _examples))
    return [_saved_builds(slug, max(1, left)), *others, *(each for each in offered if each.total)]


def consequences_of(edited: list[Part]) -> list[Consequences]:
    """For each source, the things whose verdict or price would change if `edited` were saved."""
    policy, replacements, found = current_policy(), {part.id: part for part in edited}, []
    deadline = clock.now() + MAX_IMPACT_SECONDS
    for part in edited:
        for uses in _uses_of(part.id, MAX_BUILDS_CHECKED // len(edited)):
            effects = []
            for subject in uses.subjects:
                effects.append(_effect(subject, replacements, policy))
                if clock.now() > deadline:
                    break
            checked = replace(uses, subjects=uses.subjects[: len(effects)])
            if uses.total or len(edited) == 1:
                found.append(Consequences(part, checked, [effect for effect in effects if effect]))
    return found


def _effect(subject: Subject, edited: dict[str, Part], policy: Policy) -> Effect | None:
    try:
        before, after = (
            check_document(
                subject.document,
                stored=True,
                replacing=replacing,
                policy=policy,
                growth=False,
                bases=False,
            )
            for replacing in ({}, edited)
        )
    except ValidationError:
        # It names something else that has left the catalog, so it has no verdict to change.
        return None
    unchanged = (
        before.verdict is after.verdict
        and before.price.amount == after.price.amount
        and before.price.unpriced == after.price.unpriced
    )
    return None if unchanged else Effect(subject.name, before, after)
