"""What every reader gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

# Tells how many of a row's cells are headings that the caller knows.
CountHeadings = Callable[[list[str]], int]
# Told the share that is done, from 0 to 1. It may raise to stop the work.
Progress = Callable[[float], None]

HEAD_ROWS = 200


class NumberCell(str):
    """A spreadsheet's number cell. Its decimal mark is a point, whatever the text cells use."""


class ErrorText(str):
    """What a spreadsheet shows in a cell whose formula gives no value."""


# By line and by index in the row. None if the format does not tell them from empty cells.
ErrorCells = dict[tuple[int, int], ErrorText] | None


class TableRow(NamedTuple):
    """A row that holds something. `line` is where it starts, counted as an editor would."""

    line: int
    cells: list[str]
    unterminated: bool = False
    breaks_above: int = 0  # Line breaks inside the cells of earlier rows.

    @property
    def sheet_row(self) -> int:
        """Its number in a spreadsheet."""
        return self.line - self.breaks_above


@dataclass(frozen=True)
class Dialect:
    """What a person has said about a file. Whatever is left blank is detected."""

    encoding: str = ""
    separator: str = ""
    quoting: str = ""  # quoted, unquoted
    sheet: str = ""


@dataclass(frozen=True)
class TableFile:
    """`read` starts from the top each time it is called, and reports its progress."""

    name: str
    read: Callable[[Progress], Iterator[TableRow]]
    sheet: str = ""
    encoding: str = ""  # A workbook has none.
    # Complete once the table has been read to its end.
    warnings: list[str] = field(default_factory=list)
    money_signs: list[str] = field(default_factory=list)
    error_cells: Callable[[], ErrorCells] = dict

    def rows(self) -> Iterator[TableRow]:
        return self.read(lambda share: None)
