"""Finds and matches every part that an entry names. Duplicates are removed later."""

from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from planner.builds.lists.line import ListLine
from planner.builds.lists.occurrences.occurrence import Occurrence, known_facts
from planner.builds.lists.products.lookup import PartLookup
from planner.builds.lists.products.matching import kind_by_name, match_part
from planner.builds.lists.structure.entry import ListEntry, Prominence
from planner.builds.lists.words import remarks
from planner.builds.lists.words.counts import is_numbered, split_count
from planner.builds.lists.words.kinds import HINT, MODEL, guess_kind, kind_of
from planner.builds.lists.words.patterns import normalised
from planner.builds.lists.words.segments import Segment, segments_of
from planner.builds.lists.words.sentences import named_in_passing


def occurrences_in(entry: ListEntry, catalog: PartLookup) -> Iterator[Occurrence]:
    blank = ListLine(entry.line, entry.text)
    segments = _segments(entry)
    if not segments:
        is_prose = entry.prominence is Prominence.IN_PROSE
        reason = _("A sentence, not a part.") if is_prose else _("No part was recognised.")
        yield Occurrence(blank.skipped(entry.reason or reason), entry.block)
    for segment in segments:
        is_first = segment is segments[0]
        line = blank if len(segments) == 1 else replace(blank, text=segment.text)
        part_type = _part_type(entry, segment, catalog)
        if not part_type:
            reason = entry.reason or _("No part was recognised.")
            yield Occurrence(line.skipped(reason), entry.block)
            continue
        words = normalised(segment.text)
        quantity = entry.count if is_first else None
        details = normalised(_details(entry, part_type)) if len(segments) == 1 else ""
        if part_type == "gpu" and entry.vram and len(segments) == 1:
            words = f"{words} | {normalised(entry.vram)}"
        line = match_part(line, part_type, words, catalog, quantity=quantity, details=details)
        remark = normalised(entry.words) if len(segments) == 1 else words
        if reason := entry.reason or _reason_to_skip(part_type, remark, quantity):
            line = line.skipped(reason)
        yield Occurrence(
            line,
            entry.block,
            prominence=_prominence(entry, segment),
            numbered=entry.numbered or is_numbered(words),
            facts=known_facts(line, catalog),
            has_label=bool(entry.label_type or segment.has_label),
            has_count=quantity is not None or split_count(words)[0] is not None,
        )


def _segments(entry: ListEntry) -> list[Segment]:
    if not entry.words:
        return []
    if entry.prominence is Prominence.IN_PROSE:
        return named_in_passing(entry.words)
    label_type, heading_type = entry.label_type, entry.heading_type
    if heading_type and guess_kind(normalised(entry.words)).part_type == heading_type:
        label_type = label_type or heading_type
    segments = segments_of(entry.words, label_type)
    in_passing = entry.prominence is Prominence.IN_PASSING
    is_a_title = in_passing and not entry.label_type and len(segments) < 3
    if is_a_title and not any(segment.guess.kind == "server" for segment in segments):
        return named_in_passing(entry.words)
    return segments


def _prominence(entry: ListEntry, segment: Segment) -> Prominence:
    """A card on the line of a supply or a case is what that feeds or holds, not a new part."""
    is_a_host = entry.label_type in ("psu", "case", "cooler", "motherboard")
    is_hosted = is_a_host and segment.guess.kind in ("gpu", "memory")
    if segment.in_passing or (is_hosted and not segment.has_label):
        return min(entry.prominence, Prominence.IN_PASSING)
    return entry.prominence


def _details(entry: ListEntry, part_type: str) -> str:
    """Notes count only for cards and memory. Elsewhere their figures are of other parts."""
    return f"{entry.details}; {entry.notes}" if part_type in ("gpu", "memory") else entry.details


def _part_type(entry: ListEntry, segment: Segment, catalog: PartLookup) -> str:
    """The segment's part type, or "" if it is no part.

    A weak hint, such as the word "GPU", needs support from a count, a price or a number.
    """
    guess, words = segment.guess, normalised(segment.text)
    if guess.strength >= MODEL or segment.has_label:
        return guess.part_type
    is_a_method = "cooling" in words.lower() and not any(map(str.isdigit, words))
    if entry.label_type in ("cooler", "accessory.case_fan") and is_a_method:
        return "other.misc"
    if entry.label_type and entry.label_type != "other.misc":
        return guess.part_type
    if named := kind_by_name(words, catalog):
        return named
    is_listed = entry.priced or bool(entry.label_type) or split_count(words)[0] is not None
    if guess.strength == HINT and remarks.is_more_than_a_hint(guess.kind, words, listed=is_listed):
        return guess.part_type
    if is_listed and kind_of(entry.heading_type) in ("accessory", "other"):
        return entry.heading_type
    return "other.misc" if is_listed and entry.prominence is Prominence.LISTED else ""


def _reason_to_skip(part_type: str, words: str, quantity: int | None) -> str:
    if quantity == 0 or split_count(words)[0] == 0:
        return _("Its quantity is 0.")
    may_be_built_in = part_type in ("gpu", "cooler", "accessory.network_card", "accessory.case_fan")
    if may_be_built_in and remarks.is_built_in(part_type, words):
        return _("It comes with another part.")
    return remarks.reason_to_leave_out(words)
