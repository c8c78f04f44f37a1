"""Walks down a list, keeping track of its headings, tables and runs of lines."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from django.utils.translation import gettext as _

from catalog.imports.tables.table import TableRow
from planner.builds.lists.layout import markup, nvidia_smi
from planner.builds.lists.layout.cards import with_card_figures, without_lane_counts
from planner.builds.lists.layout.entry import Entry, Standing
from planner.builds.lists.layout.labelled import labelled, split_label
from planner.builds.lists.layout.rows import MAX_TEXT, Row, row_of
from planner.builds.lists.layout.tables import Table, is_header
from planner.builds.lists.words import remarks
from planner.builds.lists.words.kinds import MODEL, Sign, sign_of
from planner.builds.lists.words.labels import Label, label_of
from planner.builds.lists.words.patterns import SIZE, plain
from planner.builds.lists.words.vocabulary import GPU_MODEL


def entries_of(records: list[TableRow]) -> list[Entry]:
    reader = _Reader()
    rows = [row_of(record) for record in records]
    entries: list[Entry] = []
    for in_table, run in groupby(rows, key=lambda row: row.in_table):
        alike = list(run)
        if in_table:
            entries += nvidia_smi.entries_of(alike) or reader.table(alike)
        else:
            entries += reader.lines(alike)
    too_long = _("Only the first %d characters of a line or a cell are read.") % MAX_TEXT
    entries += [Entry(row.line, "…", reason=too_long) for row in rows if row.cut_short]
    return without_lane_counts(with_card_figures(sorted(entries, key=lambda entry: entry.line)))


class _Reader:
    def __init__(self) -> None:
        self.block = 0
        self.last_line = 0
        self.has_listed = False
        # What the last heading says of the lines below it.
        self.heading: Label | None = None
        self.heading_indent = 0
        self.values_under_heading = 0
        self.left_out = ""
        self.standing = Standing.LISTED
        # The bullet that names a card, while its details may follow.
        self.card: Row | None = None

    def _entry(self, row: Row) -> Entry:
        return Entry(
            row.line,
            row.text,
            block=self.block,
            section=self.heading.meaning if self.heading else "",
            standing=self.standing,
            reason=_("It is struck out.") if row.struck_out else self.left_out,
        )

    def table(self, rows: list[Row]) -> Iterator[Entry]:
        self.block += 1
        table = Table([], [row.cells for row in rows if row.cells])
        for row, following in zip(rows, [*rows[1:], None], strict=True):
            entry = self._entry(row)
            is_first = row is rows[0] or row.line > self.last_line + 1
            above_a_rule = following is not None and not following.cells
            self.last_line = row.line
            if not row.cells:
                yield replace(entry, reason=_("A table's rule."))
            elif is_header(row.cells, is_first=is_first, above_a_rule=above_a_rule):
                self.block += 1
                table = Table(row.cells, [])
                yield replace(entry, reason=_("A table's header."))
            elif not table.header and _is_spec_line(row.cells):
                yield replace(entry, words=markup.without_prices(row.text))
            else:
                yield from table.entries(entry, row.cells)
        self.block += 1
        self.heading, self.card, self.has_listed = None, None, True

    def lines(self, rows: list[Row]) -> Iterator[Entry]:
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
                sign = sign_of(plain(entry.words)) if entry.standing is Standing.LISTED else Sign()
                self.has_listed |= sign.strength >= MODEL
                self.card = row if row.is_bullet and sign == Sign("gpu", MODEL) else None
                yield entry

    def _under_a_card(self, row: Row, card: Row) -> Entry:
        entry = replace(self._entry(row), words=markup.without_prices(row.text))
        if sign_of(plain(entry.words)).meaning == "accessory.nvlink_bridge":
            return entry
        if GPU_MODEL.search(entry.words):
            return replace(entry, standing=Standing.ASIDE)
        return replace(entry, words="", reason=_("A detail of line %d.") % card.line)

    def _line(self, row: Row) -> Entry:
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
            # What is listed after a paragraph may be what was listed before it.
            self.block += not row.is_bullet
            return replace(entry, words=words, standing=Standing.PROSE)
        self.values_under_heading += 1
        if self.heading and self._is_its_value(self.heading, plain(words)):
            return labelled(entry, "", self.heading, words)
        if not (row.is_bullet or entry.priced) and remarks.is_title(words):
            return replace(entry, words=words, standing=min(entry.standing, Standing.ASIDE))
        return replace(entry, words=words)

    def _labelled(self, row: Row, label_text: str, label: Label, value: str) -> Entry:
        is_heading = markup.is_heading(row.raw)
        if is_heading:
            self._heading(row, None)
        elif row.indent <= self.heading_indent:
            self.heading = None
        entry = replace(self._entry(row), priced=markup.has_price(row.cells[0]))
        self.block += is_heading
        return labelled(entry, label_text, label, value)

    def _is_its_value(self, heading: Label, words: str) -> bool:
        """Whether the heading is this line's label. Other lines under it speak for themselves."""
        if heading.meaning in ("memory", "storage") and SIZE.match(words):
            return True
        needs_it = sign_of(words).strength < MODEL or heading.count or heading.numbered
        return bool(needs_it) and self.values_under_heading == 1 and ": " not in words

    def _heading(self, row: Row, label: Label | None) -> Entry:
        text = markup.without_prices(row.cells[0])
        names_a_part = not label and sign_of(plain(text)).strength >= MODEL
        is_commentary = remarks.is_about_measurements(text) and self.has_listed
        self.block += not label or markup.is_heading(row.raw)
        self.heading, self.heading_indent, self.values_under_heading = label, row.indent, 0
        self.left_out = remarks.reason_to_leave_out(text) if len(text.split()) < 6 else ""
        self.standing = Standing.PROSE if is_commentary else Standing.LISTED
        if not names_a_part:
            return replace(self._entry(row), reason=_("A heading."))
        standing = Standing.PROSE if remarks.is_prose(text) else Standing.ASIDE
        return replace(self._entry(row), words=text, standing=standing)


def _is_spec_line(cells: list[str]) -> bool:
    """Whether bars only set several parts apart: "5950X | 128GB DDR4 | 2x RTX 3090"."""
    signs = [sign_of(plain(cell)) for cell in cells[:12] if re.search(r"\d", cell)]
    kinds = {sign.kind for sign in signs if sign.strength >= MODEL}
    return len(kinds) > 1 and not label_of(cells[0])
