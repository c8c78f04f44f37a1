"""The parts that fixes and the advisor may choose from."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from planner.engine.parts import Part

P = TypeVar("P", bound=Part)
T = TypeVar("T")


class Stock:
    """Active parts by kind, cheapest first and unpriced last. It lasts until an edit."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self._by_kind: dict[type[Part], list[Any]] = {}
        for part in sorted(parts, key=lambda p: (p.price is None, p.price or 0, p.id)):
            self._by_kind.setdefault(type(part), []).append(part)
        self._by_id = {part.id: part for kind in self._by_kind.values() for part in kind}
        self._derived: dict[Hashable, Any] = {}

    def of(self, kind: type[P]) -> list[P]:
        return self._by_kind.get(kind, [])

    def get(self, part_id: str) -> Part | None:
        return self._by_id.get(part_id)

    def derived(self, compute: Callable[..., T], *args: Any) -> T:
        """`compute(self, *args)`, worked out once: for the shortlists of a large catalog."""
        key = compute, *args
        if key not in self._derived:
            self._derived[key] = compute(self, *args)
        return self._derived[key]
