"""Turns rows into entries from top to bottom, tracking the current heading and table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from django.utils.translation import gettext as _

from catalog.imports.tables.table import TableRow
from planner.builds.lists.structure import markup, nvidia_smi
from planner.builds.lists.structure.entry import ListEntry, Prominence
from planner.builds.lists.structure.gpu_entries import with_gpu_figures, without_lane_counts
from planner.builds.lists.structure.labelled import split_label, with_label
from planner.builds.lists.structure.rows import MAX_CELL_LENGTH, SourceRow, row_of
from planner.builds.lists.structure.tables import PartsTable, is_header
from planner.builds.lists.words import remarks
from planner.builds.lists.words.kinds import MODEL, KindGuess, guess_kind, names_a_part
from planner.builds.lists.words.labels import PartLabel, label_of
from planner.builds.lists.words.patterns import SIZE, normalised
from planner.builds.lists.words.vocabulary import GPU_MODEL


def entries_of(table_rows: list[TableRow]) -> list[ListEntry]:
    reader = _Reader()
    rows = [row_of(table_row) for table_row in table_rows]
    entries: list[ListEntry] = []
    for in_table, run in groupby(rows, key=lambda row: row.in_table):
        alike = list(run)
        if in_table:
            entries += nvidia_smi.entries_of(alike) or reader.table(alike)
        else:
            entries += reader.lines(alike)
    too_long = _("Only the first %d characters of a line or a cell are read.") % MAX_CELL_LENGTH
    entries += [ListEntry(row.line, "…", reason=too_long) for row in rows if row.cut_short]
    return without_lane_counts(with_gpu_figures(sorted(entries, key=lambda entry: entry.line)))


class _Reader:
    def __init__(self) -> None:
        self.block = 0
        self.last_line = 0
        self.has_listed = False
        # What the last heading says of the lines below it.
        self.heading: PartLabel | None = None
        self.heading_indent = 0
        self.values_under_heading = 0
        self.left_out = ""
        self.prominence = Prominence.LISTED
        # The bullet that names a card, while its details may follow.
        self.card: SourceRow | None = None

    def _entry(self, row: SourceRow) -> ListEntry:
        return ListEntry(
            row.line,
            row.text,
            block=self.block,
            heading_type=self.heading.part_type if self.heading else "",
            prominence=self.prominence,
            reason=_("It is struck out.") if row.struck_out else self.left_out,
        )

    def table(self, rows: list[SourceRow]) -> Iterator[ListEntry]:
        self.block += 1
        table = PartsTable([], [row.cells for row in rows if row.cells])
        for row, following in zip(rows, [*rows[1:], None], strict=True):
            entry = self._entry(row)
            is_first = row is rows[0] or row.line > self.last_line + 1
            above_a_separator = following is not None and not following.cells
            self.last_line = row.line
            if not row.cells:
                yield replace(entry, reason=_("A table's rule."))
            elif is_header(row.cells, is_first=is_first, above_a_separator=above_a_separator):
                self.block += 1
                table = PartsTable(row.cells, [])
                yield replace(entry, reason=_("A table's header."))
            elif not table.header and _lists_several_parts(row.cells):
                yield replace(entry, words=markup.without_prices(row.text))
            else:
                yield from table.entries(entry, row.cells)
        self.block += 1
        self.heading, self.card, self.has_listed = None, None, True

    def lines(self, rows: list[SourceRow]) -> Iterator[ListEntry]:
        for row in rows:
            after_a_gap = row.line > self.last_line + 1 and self.values_under_heading > 0
            if (after_a_gap and not row.is_bullet) or row.indent < self.heading_indent:
                self.heading = None
            self.last_line = row.line
            if not any(row.cells):
                yield replace(self._entry(row), reason=_("Layout or a link, not a part."))
            elif self.card and row.indent > self.card.indent:
                yield self._under_a_card(row, self.card)
            else:
                entry = self._line(row)
                is_listed = entry.prominence is Prominence.LISTED
                guess = guess_kind(normalised(entry.words)) if is_listed else KindGuess()
                self.has_listed |= guess.strength >= MODEL
                self.card = row if row.is_bullet and guess == KindGuess("gpu", MODEL) else None
                yield entry

    def _under_a_card(self, row: SourceRow, card: SourceRow) -> ListEntry:
        entry = replace(self._entry(row), words=markup.without_prices(row.text))
        if guess_kind(normalised(entry.words)).part_type == "accessory.nvlink_bridge":
            return entry
        if GPU_MODEL.search(entry.words):
            return replace(entry, prominence=Prominence.IN_PASSING)
        return replace(entry, words="", reason=_("A detail of line %d.") % card.line)

    def _line(self, row: SourceRow) -> ListEntry:
        text = row.cells[0]
        label_text, label, value = split_label(text)
        if label and value:
            return self._labelled(row, label_text, label, value)
        if label or markup.is_heading(row.raw) or text.endswith((":", "：")):
            return self._heading(row, label)
        words = markup.without_prices(text)
        entry = replace(self._entry(row), priced=markup.has_price(text))
        if remarks.is_total(text):
            return replace(entry, reason=_("A total or a charge, not a part."))
        if remarks.is_prose(words):
            # A paragraph starts a new block, since the lines after it may repeat those before.
            if not row.is_bullet:
                self.block += 1
            return replace(entry, words=words, prominence=Prominence.IN_PROSE)
        self.values_under_heading += 1
        if self.heading and self._is_its_value(self.heading, normalised(words)):
            return with_label(entry, "", self.heading, words)
        if not (row.is_bullet or entry.priced) and remarks.is_title(words):
            prominence = min(entry.prominence, Prominence.IN_PASSING)
            return replace(entry, words=words, prominence=prominence)
        return replace(entry, words=words)

    def _labelled(self, row: SourceRow, label_text: str, label: PartLabel, value: str) -> ListEntry:
        is_heading = markup.is_heading(row.raw)
        if is_heading:
            self._heading(row, None)
        elif row.indent <= self.heading_indent:
            self.heading = None
        entry = replace(self._entry(row), priced=markup.has_price(row.cells[0]))
        if is_heading:
            self.block += 1
        return with_label(entry, label_text, label, value)

    def _is_its_value(self, heading: PartLabel, words: str) -> bool:
        """Whether the heading serves as this line's label, as "RAM" does above "96 GB"."""
        if heading.part_type in ("memory", "storage") and SIZE.match(words):
            return True
        needs_it = not names_a_part(words) or heading.count or heading.numbered
        return bool(needs_it) and self.values_under_heading == 1 and ": " not in words

    def _heading(self, row: SourceRow, label: PartLabel | None) -> ListEntry:
        text = markup.without_prices(row.cells[0])
        has_part = not label and names_a_part(text)
        is_commentary = remarks.is_about_measurements(text) and self.has_listed
        if not label or markup.is_heading(row.raw):
            self.block += 1
        self.heading, self.heading_indent, self.values_under_heading = label, row.indent, 0
        self.left_out = remarks.reason_to_leave_out(text) if len(text.split()) < 6 else ""
        self.prominence = Prominence.IN_PROSE if is_commentary else Prominence.LISTED
        if not has_part:
            return replace(self._entry(row), reason=_("A heading."))
        prominence = Prominence.IN_PROSE if remarks.is_prose(text) else Prominence.IN_PASSING
        return replace(self._entry(row), words=text, prominence=prominence)


def _lists_several_parts(cells: list[str]) -> bool:
    """Whether the bars separate parts, not columns: "5950X | 128GB DDR4 | 2x RTX 3090"."""
    guesses = [guess_kind(normalised(cell)) for cell in cells[:12] if re.search(r"\d", cell)]
    kinds = {guess.kind for guess in guesses if guess.strength >= MODEL}
    return len(kinds) > 1 and not label_of(cells[0])
