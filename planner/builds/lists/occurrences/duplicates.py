"""Skips the parts that a list names twice, as in a summary above a table."""

import re
from collections import defaultdict
from itertools import zip_longest

from django.utils.translation import gettext as _

from planner.builds.lists.occurrences.occurrence import Occurrence, OccurrenceKey, included, skip

# The occurrences in one block that have the same key. Their counts add up.
OccurrenceGroup = list[Occurrence]

_SECOND = re.compile(r"\D*2\b")


def skip_duplicates(occurrences: list[Occurrence]) -> None:
    """If several blocks list the same parts, keeps the block with the most detail."""
    groups: dict[OccurrenceKey, dict[int, OccurrenceGroup]] = defaultdict(lambda: defaultdict(list))
    listed = included(occurrences)
    for occurrence, following in zip_longest(listed, listed[1:]):
        # "GPU 1" and "GPU 2" add up even under headings of their own.
        numbered = occurrence.numbered or _starts_a_series(occurrence, following)
        groups[occurrence.key][-1 if numbered else occurrence.block].append(occurrence)
    for by_block in groups.values():
        for group in by_block.values():
            _skip_within(group, occurrences)
        left = [included(group) for group in by_block.values()]
        best = _most_detailed(left)
        for group in left:
            if group is not best and not _are_other_products(group + best):
                _skip_as_duplicates(group, best[0])


def _starts_a_series(occurrence: Occurrence, following: Occurrence | None) -> bool:
    """Whether it is the "Storage" above a "Storage 2"."""
    if following is None or not following.numbered or following.block != occurrence.block:
        return False
    is_second = _SECOND.match(following.line.text) is not None
    return is_second and occurrence.has_label and following.key == occurrence.key


def _skip_within(group: OccurrenceGroup, occurrences: list[Occurrence]) -> None:
    """Skips a part that one line names twice, and a line that is the total of its neighbours."""
    first, *rest = group
    kind = first.line.kind
    if not rest:
        return
    if kind == "memory":
        _skip_memory_totals(group)
    elif kind == "gpu" and len(rest) > 1 and _amount(rest) == first.amount:
        if _are_neighbours(group, included(occurrences, "gpu")):
            _skip_as_duplicates([first], rest[0])
    elif kind in ("gpu", "cpu") and first.amount > 1:
        on_its_line = [
            other
            for other in rest
            if other.line_number == first.line_number and not _are_other_cards(first, other)
        ]
        _skip_as_duplicates([other for other in on_its_line if other.amount == first.amount], first)
    elif kind == "cpu":
        # Two equal rows are two CPUs. A row that differs is a remark on the first.
        remarks = [one for one in rest if one.line.name != first.line.name or not one.has_label]
        _skip_as_duplicates([one for one in remarks if one.line.text != first.line.text], first)


def _are_other_cards(one: Occurrence, other: Occurrence) -> bool:
    """As in "2x EVGA 3090 and 2x 3090 FE", where neither is the bare model."""
    are_named = all(
        card.line.match == "exact" or "name" in card.line.override for card in (one, other)
    )
    return one.line.kind == "gpu" and are_named and one.line.name != other.line.name


def _skip_memory_totals(group: OccurrenceGroup) -> None:
    sized = [occurrence for occurrence in group if occurrence.amount]
    if not sized:
        return
    _skip_as_duplicates([occurrence for occurrence in group if not occurrence.amount], sized[0])
    for total in filter(_is_bare_total, sized):
        others = [other for other in included(sized) if other is not total]
        are_alike = len(others) == 1 and others[0].line.name == total.line.name
        if others and _amount(others) == total.amount and not are_alike and not total.numbered:
            _skip_as_duplicates([total], others[0])


def _is_bare_total(memory: Occurrence) -> bool:
    return not memory.facts.get("modules") and memory.line.count == 1


def _are_neighbours(group: OccurrenceGroup, cards: list[Occurrence]) -> bool:
    return cards.index(group[-1]) - cards.index(group[0]) == len(group) - 1


def _most_detailed(groups: list[OccurrenceGroup]) -> OccurrenceGroup:
    if groups[0][0].line.kind == "memory":
        # A later, larger size is usually an upgrade or a limit, so the first size is kept.
        size = next(filter(None, map(_amount, groups)), 0)
        groups = [group for group in groups if _amount(group) == size]
    return max(groups, key=_preference)


def _preference(group: OccurrenceGroup) -> tuple[int, ...]:
    return (
        _amount(group),
        all(occurrence.line.match == "exact" for occurrence in group),
        all(occurrence.line.part for occurrence in group),
        len(group),
        len(group[0].facts),
    )


def _are_other_products(occurrences: list[Occurrence]) -> bool:
    """An EVGA 3090 under one heading is not the MSI 3090 under another."""
    lines = [occurrence.line for occurrence in occurrences]
    products = {line.part for line in lines if line.match == "exact"}
    return lines[0].kind in ("gpu", "storage", "psu") and len(products) == len(lines)


def _amount(group: OccurrenceGroup) -> int:
    return sum(occurrence.amount for occurrence in group)


def _skip_as_duplicates(occurrences: list[Occurrence], kept: Occurrence) -> None:
    skip(occurrences, _("Line %d lists it too.") % kept.line_number)
