"""Reads a whole parts list, or the words for one part."""

from django.utils.translation import gettext as _

from catalog.kinds import kind_named
from planner.builds.lists.line import ListLine
from planner.builds.lists.machine import as_one_machine, with_cooler_sockets
from planner.builds.lists.occurrences import unrelated
from planner.builds.lists.occurrences.duplicates import skip_duplicates
from planner.builds.lists.occurrences.extraction import occurrences_in
from planner.builds.lists.occurrences.occurrence import Occurrence
from planner.builds.lists.products.lookup import PartLookup
from planner.builds.lists.products.matching import match_part
from planner.builds.lists.structure.entries import entries_of
from planner.builds.lists.structure.markup import printable
from planner.builds.lists.structure.rows import MAX_CELL_LENGTH
from planner.builds.lists.structure.source import rows_of
from planner.builds.lists.words.kinds import guess_kind
from planner.builds.lists.words.patterns import normalised
from planner.common.schema import error_at

MAX_LIST_PARTS = 500


def read_list(content: bytes | str, source: str = "", encoding: str = "") -> tuple[ListLine, ...]:
    """Gives at least one line for each input line that is not blank.

    `source` names the list in errors.
    """
    entries = entries_of(rows_of(content, source, encoding))
    catalog = PartLookup()
    occurrences: list[Occurrence] = []
    for entry in entries:
        occurrences += occurrences_in(entry, catalog)
        if sum(occurrence.line.kind is not None for occurrence in occurrences) > MAX_LIST_PARTS:
            raise error_at([source], _("A list names at most %d parts.") % MAX_LIST_PARTS)
    unrelated.skip_other_machines(occurrences)
    unrelated.skip_named_in_passing(occurrences)
    unrelated.skip_nameless(occurrences)
    skip_duplicates(occurrences)
    lines = [occurrence.line for occurrence in occurrences]
    if not any(line.taken and line.kind != "other" for line in lines):
        cause = _("No parts list was found. Give a part on each line, such as “2 x RTX 3090”.")
        raise error_at([source], cause)
    return tuple(as_one_machine(lines, catalog))


def item_from_words(kind: str, text: str) -> ListLine | None:
    """One part of a known kind. `None` for no words, or an accessory whose purpose is unclear."""
    part_type = kind_named(kind).key
    words = normalised(printable(text[:MAX_CELL_LENGTH]))
    if not any(char.isalnum() for char in words):
        return None
    catalog = PartLookup()
    if kind in ("accessory", "other") and (guess := guess_kind(words)).kind == kind:
        part_type = guess.part_type
    elif kind == "accessory":
        products = catalog.named(kind, words, {}).products
        if not products:
            return None
        part_type = f"{kind}.{products[0]['purpose']}"
    return with_cooler_sockets(match_part(ListLine(1, words), part_type, words, catalog), None)
