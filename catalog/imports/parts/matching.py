"""Finds the part that a row of a parts file means."""

from collections import defaultdict
from typing import Any

from django.utils.text import slugify

from catalog.imports.match_keys import code_key, maker_key
from catalog.models import Part
from catalog.records.spellings import full_name


class PartFinder:
    def __init__(self) -> None:
        self.versions: dict[str, int] = {}
        self.kinds: dict[str, str] = {}
        self.by_number: dict[tuple[str, str], list[str]] = defaultdict(list)
        self.by_name: dict[str, list[tuple[str, str]]] = defaultdict(list)
        columns = ("slug", "version", "kind", "maker", "name", "mpn")
        for slug, version, key, maker, name, mpn in Part.objects.values_list(*columns):
            self.versions[slug], self.kinds[slug] = version, key
            self.by_name[full_name(maker, name).casefold()].append((slug, mpn))
            if mpn:
                self.by_number[maker_key(maker), code_key(mpn)].append(slug)
                self.by_number["*", code_key(mpn)].append(slug)

    def candidates(self, values: dict[str, Any]) -> list[str]:
        """The id given; or the parts with that number or name; or an id for a new part."""
        slug, maker, name, mpn = (
            str(values.get(key) or "").strip() for key in ("slug", "maker", "name", "mpn")
        )
        named = self.by_name.get(full_name(maker, name).casefold(), [])
        if slug in self.versions:
            return [slug]
        if slug:
            return [known for known, _number in named if lost_zeros(slug, known)] or [slug.lower()]
        if known := self.by_number.get((maker_key(maker) if maker else "*", code_key(mpn))):
            return known
        if known := [s for s, number in named if not (mpn and number) or lost_zeros(mpn, number)]:
            return known
        slug = slugify(full_name(maker, name))[:90].strip("-_") or slugify(mpn)[:90]
        return [f"{slug}-{slugify(mpn)[:29]}" if slug in self.versions else slug]


def lost_zeros(cell: str, code: str) -> bool:
    """Whether the cell is the code as a spreadsheet saves it, having taken it for a number."""
    return code.startswith("0") and code.isdigit() and cell == code.lstrip("0")
