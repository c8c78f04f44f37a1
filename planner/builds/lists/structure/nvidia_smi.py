"""Reads the table that `nvidia-smi` prints. A card takes two rows and starts with its index."""

import re

from django.utils.translation import gettext as _

from planner.builds.lists.structure.entry import ListEntry
from planner.builds.lists.structure.rows import SourceRow

_CARD = re.compile(r"\d{1,2} (.{3,60}) (?:On|Off|WDDM|TCC) \| [\dA-Fa-f]{4,8}:[\dA-Fa-f]{2}:")
_MEMORY = re.compile(r"/ ?(\d{4,6}MiB)")


def entries_of(rows: list[SourceRow]) -> list[ListEntry]:
    """Empty if the rows are some other table."""
    cards = [_CARD.match(row.text) for row in rows]
    if not any(cards):
        return []
    entries = []
    for row, card, below in zip(rows, cards, [*rows[1:], rows[-1]], strict=True):
        if card is None:
            entries.append(ListEntry(row.line, row.text, reason=_("A figure, not a part.")))
            continue
        memory = _MEMORY.search(below.text)
        vram = memory[1] if memory else ""
        entries.append(ListEntry(row.line, row.text, card[1], "gpu", vram=vram, numbered=True))
    return entries
