"""Skips the parts that a list names but that are not in this machine."""

import re
from collections import defaultdict

from django.utils.translation import gettext as _

from planner.builds.lists.occurrences.occurrence import Occurrence, included, skip
from planner.builds.lists.structure.entry import Prominence
from planner.builds.lists.words.labels import label_of

_TAKEN_FROM_PROSE = ("gpu", "cpu", "memory", "server", "motherboard", "psu", "storage")


def skip_other_machines(occurrences: list[Occurrence]) -> None:
    """A block that has another model of CPU and two more kinds of part is a second machine."""
    listed = [cpu for cpu in included(occurrences, "cpu") if cpu.prominence is Prominence.LISTED]
    named = [cpu for cpu in listed if _numbers_in(cpu)]
    for cpu in named[1:]:
        if _numbers_in(cpu) & _numbers_in(named[0]) or not cpu.line.taken:
            continue
        kinds = {other.line.kind for other in included(occurrences) if other.block == cpu.block}
        if cpu.block == named[0].block or len(kinds) < 3:
            skip([cpu], _("Line %d names another CPU.") % named[0].line_number)
        else:
            later = [other for other in included(occurrences) if other.block >= cpu.block]
            skip(later, _("It belongs to a second machine. Paste each one by itself."))


def _numbers_in(cpu: Occurrence) -> set[str]:
    return set(re.findall(r"\d{3,}|\d\w\d\d|\d\d\w\d", cpu.line.name))


def skip_named_in_passing(occurrences: list[Occurrence]) -> None:
    """Takes a part from a title or a sentence only if none of its kind is listed."""
    listed = {one.line.kind for one in included(occurrences) if one.prominence is Prominence.LISTED}
    if not listed - {"other"}:
        _skip_lone_sentences(included(occurrences))
    for kind in {one.line.kind for one in included(occurrences)}:
        of_kind = included(occurrences, kind)
        best = max(of_kind, key=lambda one: one.prominence)
        if kind in listed:
            kept = [one for one in of_kind if one.prominence is Prominence.LISTED]
        elif kind in _TAKEN_FROM_PROSE and not (kind == "server" and "motherboard" in listed):
            kept = [one for one in of_kind if _is_beside(one, best)]
        else:
            kept = []
        passing = [one for one in of_kind if one not in kept]
        if kind == "gpu" and len(kept) == 1:
            _count_from_title(kept[0], passing)
        skip(passing, _("It is only mentioned in passing."))


def _is_beside(occurrence: Occurrence, best: Occurrence) -> bool:
    if best.has_label:
        return occurrence.has_label and occurrence.block == best.block
    return occurrence.line_number == best.line_number


def _skip_lone_sentences(occurrences: list[Occurrence]) -> None:
    """When nothing is listed, a sentence counts only if it names several kinds of part."""
    kinds = defaultdict(set)
    for occurrence in occurrences:
        kinds[occurrence.line_number].add(occurrence.line.kind)
    in_prose = [one for one in occurrences if one.prominence is Prominence.IN_PROSE]
    alone = [one for one in in_prose if len(kinds[one.line_number]) < 2]
    skip(alone, _("It is only mentioned in a sentence."))


def _count_from_title(card: Occurrence, passing: list[Occurrence]) -> None:
    """Under the title "Dual 3090 build", "GPU: RTX 3090" is two cards."""
    for title in passing:
        is_a_title = title.prominence is Prominence.IN_PASSING
        is_above = is_a_title and title.line_number < card.line_number
        if is_above and title.key == card.key and title.line.count > 1 and not card.has_count:
            note = _("The count is from line %d.") % title.line_number
            card.line = card.line.with_count(title.line.count, note)
            return


def skip_nameless(occurrences: list[Occurrence]) -> None:
    """Skips words such as "4 GPUs" or "Chassis hardware" if another line names the product."""
    for kind in ("gpu", "cpu", "motherboard", "case", "server", "psu", "cooler"):
        of_kind = included(occurrences, kind)
        nameless = list(filter(_is_nameless, of_kind))
        if len(nameless) < len(of_kind):
            skip(nameless, _("It names no product, and another line does."))


def _is_nameless(occurrence: Occurrence) -> bool:
    line = occurrence.line
    if line.part or line.candidates or re.search(r"\d\d(?!\d* ?gb)", line.name.lower()):
        return False
    if line.kind in ("psu", "cooler"):
        return label_of(line.name) is not None
    return line.kind in ("gpu", "cpu") or not occurrence.has_label
