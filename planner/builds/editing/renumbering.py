"""Follows a line or a card from the version that a page showed to the latest one.

A page names a line by its part and its place among that part's lines ("rtx-4090.2"), and a card by
its number. Both shift when an earlier one goes, and a click can be on its way while that happens.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from planner.builds.buildfile import Document
from planner.builds.models import SavedBuild

VERSIONS_FOLLOWED = 100

DocumentLine = dict[str, Any]
# The new name of each line and card whose name has changed. None: it is gone, split or merged.
Renumbering = dict[str, str | None]


def numbered(part_ids: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for part_id in part_ids:
        seen[part_id] += 1
        names.append(f"{part_id}.{seen[part_id]}")
    return names


def name_now(saved: SavedBuild, name: str, *, version: int) -> str | None:
    """What the line or card that had this name in `version` is called now, if it is still there."""
    if version < saved.version - VERSIONS_FOLLOWED:
        return None
    for passed in range(version, saved.version):
        renamed: str | None = saved.renumberings.get(str(passed), {}).get(name, name)
        if renamed is None:
            return None
        name = renamed
    return name


def renumberings_after(
    saved: SavedBuild, document: Document, *, gpus: Collection[str], removed: int | None
) -> dict[str, Renumbering]:
    """The build's renumberings once `document` is its next version.

    `removed` is the index of a line that the edit took out. The documents alone cannot tell
    which of two identical lines that was.
    """
    old, new = saved.document.get("parts", []), document.get("parts", [])
    pairs = _paired(old, new, removed)
    old_names, new_names = (numbered(line["part"] for line in lines) for lines in (old, new))
    names = {name: new_names[pairs[i]] if i in pairs else None for i, name in enumerate(old_names)}
    names |= _card_names(_cards(old, gpus), _cards(new, gpus), pairs)
    recent = {
        version: renumbering
        for version, renumbering in saved.renumberings.items()
        if int(version) > saved.version - VERSIONS_FOLLOWED
    }
    if changed := {name: now for name, now in names.items() if now != name}:
        recent[str(saved.version)] = changed
    return recent


def _paired(
    old: list[DocumentLine], new: list[DocumentLine], removed: int | None
) -> dict[int, int]:
    """The new index of each old line. A line is left out unless its successor is certain."""
    left = [index for index in range(len(old)) if index != removed]
    right = list(range(len(new)))
    pairs = {}
    for end in (0, -1):
        while left and right and old[left[end]] == new[right[end]]:
            pairs[left.pop(end)] = right.pop(end)
    successors = _by_product(new, right)
    for product, before in _by_product(old, left).items():
        after = successors[product]
        same_counts = [_count(old[i]) for i in before] == [_count(new[i]) for i in after]
        if same_counts or len(before) == len(after) == 1:
            pairs.update(zip(before, after, strict=True))
    return pairs


def _by_product(lines: list[DocumentLine], indexes: list[int]) -> defaultdict[object, list[int]]:
    """Described parts of a kind share one id, so their names tell them apart."""
    groups: defaultdict[object, list[int]] = defaultdict(list)
    for index in indexes:
        line = lines[index]
        groups[line["part"], line.get("override", {}).get("name")].append(index)
    return groups


def _count(line: DocumentLine) -> int:
    return int(line.get("count", 1))


def _cards(lines: list[DocumentLine], gpus: Collection[str]) -> list[tuple[str, int, int]]:
    """Each card's part, the index of its line, and its place on that line."""
    return [
        (line["part"], index, unit)
        for index, line in enumerate(lines)
        if line["part"] in gpus
        for unit in range(_count(line))
    ]


def _card_names(
    old: list[tuple[str, int, int]], new: list[tuple[str, int, int]], pairs: dict[int, int]
) -> Renumbering:
    # Moving a card splits and merges lines, but every card keeps its number.
    if [card[0] for card in old] == [card[0] for card in new]:
        return {}
    numbers = {card: str(number) for number, card in enumerate(new, start=1)}
    return {
        str(number): numbers.get((part, pairs[index], unit)) if index in pairs else None
        for number, (part, index, unit) in enumerate(old, start=1)
    }
