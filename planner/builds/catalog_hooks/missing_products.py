"""The parts that builds name and the catalog lacks: which are most wanted, and their drafts."""

from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from django.db.models import Count, Max, QuerySet
from django.utils.text import slugify
from django.utils.translation import gettext as _

from catalog.kinds import COMMON_COLUMNS
from catalog.models import Gpu, Part
from catalog.records.validation import clean_override
from catalog.services import editing as catalog_services
from planner.builds.buildfile import Document
from planner.builds.models import NAME_LENGTH, SavedBuild, UnlistedPart
from planner.common.text import match_key
from planner.engine.parts import DESCRIBED


@dataclass(frozen=True)
class Wanted:
    example: UnlistedPart  # the description with the most facts
    builds: int
    part: Part | None  # one that the catalog has gained under that name


def named_lines(document: Document) -> list[dict[str, Any]]:
    """The lines that give their part a name of its own."""
    return [
        {"part": line["part"], "override": line["override"]}
        for line in document.get("parts", ())
        if line.get("override", {}).get("name")
    ]


def record(build: SavedBuild) -> None:
    """Keep the build's rows in step with its document."""
    lines = named_lines(build.document)
    kinds = dict(
        Part.objects.filter(slug__in=[n["part"] for n in lines]).values_list("slug", "kind")
    )
    rows = {}
    # Of two spellings of one name, the fuller description comes last and stays.
    for line in sorted(lines, key=lambda line: len(line["override"])):
        name = str(line["override"]["name"])[:NAME_LENGTH]
        kind = kinds.get(line["part"]) or line["part"].removeprefix(DESCRIBED)
        key = match_key(name)[:NAME_LENGTH]
        rows[kind, key] = UnlistedPart(
            build=build, kind=kind, key=key, name=name, line=line, facts=len(line["override"]) - 1
        )
    build.unlisted_parts.all().delete()
    UnlistedPart.objects.bulk_create(rows.values())


def most_wanted(kind: str = "") -> QuerySet[Any, dict[str, Any]]:
    """A `kind`, a `key` and a number of `builds` for each name, in any spelling of it."""
    rows = UnlistedPart.objects.filter(kind=kind) if kind else UnlistedPart.objects.all()
    counted = rows.values("kind", "key").annotate(builds=Count("build"), newest=Max("pk"))
    return counted.order_by("-builds", "-newest")


def wanted(row: dict[str, Any]) -> Wanted | None:
    """`None` if its last build has gone meanwhile."""
    alike = UnlistedPart.objects.filter(kind=row["kind"], key=row["key"])
    example = alike.order_by("-facts", "-pk").first()
    return Wanted(example, row["builds"], _part_named(example)) if example else None


def _part_named(unlisted: UnlistedPart) -> Part | None:
    return Part.objects.filter(kind=unlisted.kind, name__iexact=unlisted.name).first()


def make_draft(*, unlisted: UnlistedPart, user: Any) -> Part:
    """A draft with the stated facts, all unconfirmed. A part of that name is given as it is."""
    if existing := _part_named(unlisted):
        return existing
    stated = clean_override(unlisted.kind, unlisted.line["override"])
    facts = {key: v for key, v in stated.items() if key not in COMMON_COLUMNS and v is not None}
    draft = {
        **facts,
        "kind": unlisted.kind,
        "slug": _free_slug(unlisted),
        "name": unlisted.name,
        "state": "draft",
        "sources": [_("Described in a build")],
        "unconfirmed": list(facts),
    }
    # A model's facts hold for all its cards. Those of another product are not borrowed.
    if Gpu.objects.filter(slug=unlisted.line["part"], generic=True).exists():
        draft["model"] = unlisted.line["part"]
    return catalog_services.save_record(record=draft, user=user, version=0)


def _free_slug(unlisted: UnlistedPart) -> str:
    stem = slugify(unlisted.name)[:100].strip("-_") or unlisted.kind
    taken = set(Part.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    slugs = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(slug for slug in slugs if slug not in taken)
