"""One place where a list names a part, with what is needed to compare it with others."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from catalog.search.words import words_of
from planner.builds.lists.facts.memory import kit_gb
from planner.builds.lists.line import ListLine
from planner.builds.lists.products.lookup import PartLookup
from planner.builds.lists.structure.entry import Prominence

OccurrenceKey = tuple[object, ...]


@dataclass(eq=False)
class Occurrence:
    """A matched line, with where and how the list gave it. Skipping it replaces `line`."""

    line: ListLine
    block: int
    prominence: Prominence = Prominence.LISTED
    numbered: bool = False
    has_count: bool = False
    has_label: bool = False
    facts: dict[str, Any] = field(default_factory=dict)

    @property
    def line_number(self) -> int:
        return self.line.line

    @property
    def amount(self) -> int:
        """Gigabytes of memory, or pieces of anything else."""
        each = (kit_gb(self.facts) or 0) if self.line.kind == "memory" else 1
        return each * self.line.count

    @property
    def key(self) -> OccurrenceKey:
        """Equal for occurrences that may be of the same parts."""
        kind, name = self.line.kind, self.line.name
        match kind:
            case "gpu" if self.facts.get("slug"):
                model = self.facts["model"] or self.facts["slug"]
                return (kind, re.sub(r"-(?:\d+gb|pcie|sxm\d)", "", model))
            case "gpu":
                return (kind, *re.findall(r"\d{3,}", name)[:1])
            case "storage":
                return (kind, self.facts.get("capacity_gb") or name)
            case "psu":
                return (kind, self.facts.get("output_230v_w") or name)
            case "accessory" if self.facts.get("purpose") != "case_fan":
                return (kind, self.facts.get("purpose"))
            case "accessory" | "other":
                return (kind, *words_of(name))
        return (kind,)


def known_facts(line: ListLine, catalog: PartLookup) -> dict[str, Any]:
    """The catalog's facts with the typed ones on top. An undecided card has its first match's."""
    candidates = line.candidates[:1] if line.kind == "gpu" else ()
    slugs = [line.part] if line.part else list(candidates)
    known = next(iter(catalog.records(str(line.kind), slugs)), {})
    return {**known, **line.override}


def included(occurrences: Iterable[Occurrence], kind: str | None = None) -> list[Occurrence]:
    return [one for one in occurrences if one.line.taken and kind in (None, one.line.kind)]


def skip(occurrences: Iterable[Occurrence], reason: str) -> None:
    for occurrence in occurrences:
        occurrence.line = occurrence.line.skipped(reason)
