"""Splits a line into cells without markup, and tells whether it is part of a table."""

import re
from dataclasses import dataclass

from catalog.imports.tables.table import TableRow
from planner.builds.lists.structure import markup
from planner.builds.lists.structure.labelled import split_label
from planner.builds.lists.words.kinds import names_a_part

# Links make a line much longer than its words.
MAX_RAW_LINE_LENGTH = 4000
MAX_CELL_LENGTH = 600


@dataclass(frozen=True)
class SourceRow:
    """A separator line has no cells. `cut_short` is true if text past the limit was not read."""

    line: int
    raw: str
    cells: list[str]
    in_table: bool
    struck_out: bool = False
    cut_short: bool = False

    @property
    def text(self) -> str:
        text = " | ".join(filter(None, self.cells)) or self.raw
        return " ".join(markup.printable(text).split())[:MAX_CELL_LENGTH]

    @property
    def indent(self) -> int:
        return len(self.raw) - len(self.raw.lstrip())

    @property
    def is_bullet(self) -> bool:
        return bool(markup.bullet_of(self.raw))


def row_of(table_row: TableRow) -> SourceRow:
    has_cells = len(table_row.cells) > 1
    whole = "\t".join(cell.replace("\t", " ") if has_cells else cell for cell in table_row.cells)
    whole = markup.without_logo(whole)
    raw = whole[:MAX_RAW_LINE_LENGTH]
    if markup.is_separator_line(raw):
        return SourceRow(table_row.line, raw, [], in_table=bool(re.search("[|+┼]", raw)))
    kept = markup.without_struck(raw)
    struck_out = kept != raw and not names_a_part(markup.without_markup(kept)[:MAX_CELL_LENGTH])
    line = raw if struck_out else kept
    bullet = "" if has_cells else markup.bullet_of(raw)
    line = markup.without_markup(line if has_cells else line.lstrip().removeprefix(bullet))
    if has_cells or ("\t" in line.strip() and not bullet):
        cells = line.split("\t")
    elif markup.is_heading(raw):
        cells = [line.lstrip("#= ")]
    elif "|" in line and not bullet and not _is_labelled(line):
        cells = line.strip().removeprefix("|").removesuffix("|").split("|")
    else:
        cells = [line]
    in_table = len(cells) > 1 or line.strip().startswith("|")
    cells = [" ".join(cell.split()) if in_table else cell.strip() for cell in cells]
    cut_short = whole != raw or any(len(cell) > MAX_CELL_LENGTH for cell in cells)
    cells = [cell[:MAX_CELL_LENGTH] for cell in cells]
    return SourceRow(table_row.line, raw, cells, in_table, struck_out, cut_short)


def _is_labelled(line: str) -> bool:
    """Whether it starts with a label, as "GPU 0: RTX 3090 | 24576 MiB" does: not a table."""
    _text, label, value = split_label(line.partition("|")[0].strip()[:MAX_CELL_LENGTH])
    return bool(label and value)
