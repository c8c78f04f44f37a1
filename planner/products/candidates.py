"""Catalog parts that an editor is likely to want as a product's choices."""

from itertools import islice
from typing import Any

from planner.builds.picker.index import entries
from planner.engine.build import Build, Item
from planner.engine.parts import Cpu, Gpu, Memory, Part, is_among

CANDIDATES_LISTED = 40
# A part that differs from the standard one in these cannot go in its place.
_MUST_MATCH = {"gpu": ("form",), "cpu": ("socket",), "memory": ("memory_type", "module")}


def candidates(build: Build, standard: Part, words: str) -> list[str]:
    """The slugs of priced parts like the standard one; with `words`, of all that they find."""

    def is_like(entry: Any) -> bool:
        names = _MUST_MATCH.get(standard.kind, ())
        same = all(getattr(entry, name) == getattr(standard, name) for name in names)
        return same and entry.price is not None and _suits(build, standard, entry)

    found = (entry for entry in entries(standard.kind, words) if not entry.generic)
    slugs = [entry.slug for entry in found if words or is_like(entry)]
    # With no words they come cheapest first, and a machine of this kind is built from the others.
    return list(islice(slugs if words else reversed(slugs), CANDIDATES_LISTED))


def _suits(build: Build, standard: Part, entry: Any) -> bool:
    """Whether the board or the barebone may take it, as far as a list's few facts tell."""
    if isinstance(standard, Cpu):
        families = build.platform.cpu_families if build.platform else None
        return not (families and entry.family) or is_among(entry.family, families)
    if isinstance(standard, Gpu) and standard.form == "pcie":
        accepted = build.server.gpu_cooling_accepted if build.server else ("active",)
        return not accepted or ("passive" if entry.cooling == "passive" else "active") in accepted
    return True


def usual_count(part: Part, standard: Item) -> int:
    """As many modules, or as many drives, as the standard build has."""
    own = standard.part
    if isinstance(part, Memory) and isinstance(own, Memory) and part.modules and own.modules:
        return max(own.modules * standard.count // part.modules, 1)
    return standard.count
