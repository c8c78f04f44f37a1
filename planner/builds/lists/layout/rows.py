"""A row as a reader sees it: its cells without markup, and whether it is part of a table."""

import re
from dataclasses import dataclass

from catalog.imports.tables.table import TableRow
from planner.builds.lists.layout import markup
from planner.builds.lists.layout.labelled import split_label
from planner.builds.lists.words.kinds import MODEL, sign_of
from planner.builds.lists.words.patterns import plain

# Links make a line much longer than its words.
MAX_WITH_MARKUP = 4000
MAX_TEXT = 600


@dataclass(frozen=True)
class Row:
    """A rule has no cells. `cut_short` is true when words past the limit were not read."""

    line: int
    raw: str
    cells: list[str]
    in_table: bool
    struck_out: bool = False
    cut_short: bool = False

    @property
    def text(self) -> str:
        text = " | ".join(filter(None, self.cells)) or self.raw
        return " ".join(markup.printable(text).split())[:MAX_TEXT]

    @property
    def indent(self) -> int:
        return len(self.raw) - len(self.raw.lstrip())

    @property
    def is_bullet(self) -> bool:
        return bool(markup.bullet_of(self.raw))


def row_of(record: TableRow) -> Row:
    has_cells = len(record.cells) > 1
    whole = "\t".join(cell.replace("\t", " ") if has_cells else cell for cell in record.cells)
    whole = markup.without_logo(whole)
    raw = whole[:MAX_WITH_MARKUP]
    if markup.is_rule(raw):
        return Row(record.line, raw, [], in_table=bool(re.search("[|+┼]", raw)))
    kept = markup.without_struck(raw)
    struck_out = kept != raw and not _names_a_part(kept)
    line = raw if struck_out else kept
    bullet = "" if has_cells else markup.bullet_of(raw)
    line = markup.unmarked(line if has_cells else line.lstrip().removeprefix(bullet))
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
    cut_short = whole != raw or any(len(cell) > MAX_TEXT for cell in cells)
    return Row(
        record.line, raw, [cell[:MAX_TEXT] for cell in cells], in_table, struck_out, cut_short
    )


def _names_a_part(line: str) -> bool:
    return sign_of(plain(markup.unmarked(line)[:MAX_TEXT])).strength >= MODEL


def _is_labelled(line: str) -> bool:
    """As in "GPU 0: RTX 3090 | 24576 MiB", whose bars make no table."""
    _text, label, value = split_label(line.partition("|")[0].strip()[:MAX_TEXT])
    return bool(label and value)
