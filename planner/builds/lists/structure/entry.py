"""One line of a list or one cell of a table, with what its position tells about it."""

from dataclasses import dataclass
from enum import IntEnum


class Prominence(IntEnum):
    """Where a part is named. Parts that are listed win over those in a title or a sentence."""

    IN_PROSE = 0
    IN_PASSING = 1
    LISTED = 2


@dataclass(frozen=True)
class ListEntry:
    line: int
    text: str  # as it is shown to the user
    words: str = ""  # the part of the text that may name parts
    label_type: str = ""  # the part type that its label gives
    heading_type: str = ""  # the part type that the heading above it gives
    count: int | None = None
    details: str = ""  # the row's other cells
    notes: str = ""
    vram: str = ""
    block: int = 0  # shared by the entries of one table or one run of lines
    prominence: Prominence = Prominence.LISTED
    numbered: bool = False  # as "GPU 2" is
    priced: bool = False
    reason: str = ""  # why it is skipped, if it is
