"""Tells which child row became which, since a row has no id."""

from collections.abc import Callable

from catalog.forms.base import Record


def row_pairs(old: list[Record], new: list[Record]) -> dict[int, int]:
    """The index in `new` of each old row that is still there, changed or not."""
    tests: tuple[Callable[[int, int], bool], ...] = (
        lambda was, now: was == now and old[was] == new[now],
        lambda was, now: old[was] == new[now],
        lambda was, now: have_one_name(old[was], new[now]),
        lambda was, now: was == now and len(old) == len(new),
    )
    pairs: dict[int, int] = {}
    for is_same in tests:
        for was in (index for index in range(len(old)) if index not in pairs):
            free = sorted(set(range(len(new))).difference(pairs.values()))
            if (now := next((now for now in free if is_same(was, now)), None)) is not None:
                pairs[was] = now
    return pairs


def have_one_name(one: Record, other: Record) -> bool:
    return "name" in one and one["name"] == other["name"]
