"""A build as it would be if some facts of its parts were otherwise."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from planner.engine.build import Build
from planner.engine.parts import Part

P = TypeVar("P", bound=Part)

# Each trial places every card again, which takes too long for a larger machine.
MAX_CARDS_TRIED = 10


class Supposed(NamedTuple):
    part: Part
    fact: str
    value: Any


def supposing(build: Build, facts: Iterable[Supposed]) -> Build:
    changes: dict[Part, dict[str, Any]] = defaultdict(dict)
    for part, fact, value in facts:
        changes[part][fact] = value
    changed: dict[Part, Any] = {part: replace(part, **values) for part, values in changes.items()}

    def current(part: P) -> P:
        return changed.get(part, part)

    items = (
        replace(item, part=current(item.part), riser=item.riser and current(item.riser))
        for item in build.items
    )
    return replace(build, items=tuple(items))
