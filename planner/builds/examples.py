"""The example builds of the start page, which are ordinary build files."""

from dataclasses import dataclass
from functools import cache

from django.conf import settings

from planner.builds.adapter import parts_by_slug
from planner.builds.buildfile import Document, read
from planner.builds.services import slugs_in


@dataclass(frozen=True)
class Example:
    slug: str
    summary: str
    document: Document


@cache
def examples() -> tuple[Example, ...]:
    """In the order of their files' numbers. A file's first line is a comment that describes it."""
    found = []
    for path in sorted((settings.FIXTURES_DIR / "examples").glob("*.yaml")):
        text = path.read_text(encoding="utf-8")
        summary = text.partition("\n")[0].removeprefix("# ")
        found.append(Example(path.stem.partition("-")[2], summary, read(text, path.name)))
    return tuple(found)


def offered_examples() -> list[Example]:
    """Those whose parts are all on sale."""
    parts = parts_by_slug({slug for each in examples() for slug in slugs_in(each.document)})
    on_sale = {slug for slug, part in parts.items() if not part.retired}
    return [each for each in examples() if slugs_in(each.document) <= on_sale]
