"""Reads a table's rows: which cell names the part, which labels it and which counts it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from planner.builds.lists.structure.columns import ColumnType, column_type_of, count_headings
from planner.builds.lists.structure.entry import ListEntry, Prominence
from planner.builds.lists.structure.labelled import with_label
from planner.builds.lists.structure.markup import has_price, without_prices
from planner.builds.lists.words.counts import count_in_cell
from planner.builds.lists.words.kinds import names_a_part
from planner.builds.lists.words.labels import PartLabel, label_of, label_within
from planner.builds.lists.words.patterns import normalised
from planner.builds.lists.words.remarks import (
    is_about_measurements,
    is_nothing,
    is_prose,
    is_total,
    reason_to_leave_out,
)
from planner.builds.lists.words.vocabulary import GPU_MODEL

MAX_LIST_COLUMNS = 30
_COLUMN_KINDS = ("gpu", "cpu", "memory", "storage", "motherboard", "psu", "case")
_KEY = re.compile(r"[a-z\d]+(?:_[a-z\d]+)+")
_FIGURE = re.compile(r"[\W\d_]*")


def is_header(cells: list[str], *, is_first: bool, above_a_separator: bool) -> bool:
    """Below the first row, "Case | Tower" is data, though both cells could be headings."""
    filled = [cell for cell in cells if cell]
    if not filled or (re.search(r"\d", filled[0]) and names_a_part(filled[0])):
        return False
    headings = count_headings(cells)
    if is_first and above_a_separator and (headings > 1 or not label_of(filled[0])):
        return not _is_label_pair(filled)
    if any(re.search(r"\d{3}", cell) for cell in filled) or _is_label_pair(filled):
        return False
    if not is_first:
        headings = sum(column_type_of(cell) is not ColumnType.UNKNOWN for cell in filled)
    return headings >= 2 and headings * 2 > len(filled) - (len(filled) > 3)


def _is_label_pair(cells: list[str]) -> bool:
    """As in "Case | Tower", where both cells are labels of one kind."""
    label = label_of(cells[0])
    return len(cells) == 2 and label is not None and label == label_of(cells[1])


class PartsTable:
    """One table. If it has no header, each cell is recognised by its content."""

    def __init__(self, header: list[str], rows: list[list[str]]) -> None:
        self.header = header[:MAX_LIST_COLUMNS]
        self.columns = [column_type_of(cell) for cell in self.header]
        self.labels = self._part_columns()
        self.of_measurements = any(map(is_about_measurements, self.header))
        if not header and len(rows) > 1:
            numbers = [count_in_cell(row[0]) for row in rows[:3]]
            if numbers in ([0, 1, 2], [1, 2, 3]):
                self.columns = [ColumnType.IGNORED]

    def _part_columns(self) -> dict[int, PartLabel]:
        """Columns such as "GPU", whose cells are parts."""
        found = ((at, label_of(cell)) for at, cell in enumerate(self.header))
        labels = {at: label for at, label in found if label and label.part_type in _COLUMN_KINDS}
        part_types = {label.part_type for label in labels.values()}
        if "cpu" in part_types:
            return labels
        if "gpu" not in part_types and ColumnType.NAME not in self.columns:
            return labels
        # In a table of cards, "Memory" and "Power" are those of a card.
        for at, label in labels.items():
            if label.part_type == "memory" and "ram" not in self.header[at].lower():
                self.columns[at] = ColumnType.VRAM
            elif label.part_type == "psu":
                self.columns[at] = ColumnType.IGNORED
        kept = {
            at: one
            for at, one in labels.items()
            if self.columns[at] is ColumnType.UNKNOWN or one.part_type == "gpu"
        }
        return kept if "gpu" in part_types else {}

    def entries(self, row: ListEntry, cells: list[str]) -> Iterator[ListEntry]:
        """`row` has the line's number, text and block."""
        cells = cells[:MAX_LIST_COLUMNS]
        columns = [*self.columns, *[ColumnType.UNKNOWN] * len(cells)][: len(cells)]

        def held(*wanted: ColumnType) -> list[str]:
            return [c for c, column in zip(cells, columns, strict=True) if c and column in wanted]

        names = held(ColumnType.NAME, ColumnType.UNKNOWN)
        parts = [cells[at] for at in self.labels if at < len(cells)]
        if any(map(_is_total, [cells[0], *names[:2], *parts])):
            yield replace(row, reason=_("A total or a charge, not a part."))
            return
        count = self._count(held(ColumnType.COUNT), held(ColumnType.UNKNOWN))
        notes = held(ColumnType.NOTES)
        reasons = (reason_to_leave_out(cell) for cell in notes if len(cell.split()) < 4)
        row = replace(
            row,
            count=count,
            priced=bool(held(ColumnType.PRICE)) or count is not None or any(map(has_price, cells)),
            details="; ".join(held(ColumnType.PART_NUMBER)),
            notes="; ".join(notes),
            vram=self._vram(cells),
            reason=next(filter(None, reasons), row.reason),
        )
        if self.of_measurements and not row.priced:
            row = replace(row, prominence=Prominence.IN_PROSE)
        if self.labels:
            yield from self._by_column(row, cells)
        else:
            yield self._by_cell(row, names, held(ColumnType.MAKER))

    def _vram(self, cells: list[str]) -> str:
        for heading, column, cell in zip(self.header, self.columns, cells, strict=False):
            if column is ColumnType.VRAM and re.search(r"\d", cell):
                size = f"{cell} GB" if cell.isdigit() else cell
                return f"{size} total" if is_total(heading) else size
        return ""

    def _count(self, stated: list[str], unknown: list[str]) -> int | None:
        if stated:
            return count_in_cell(normalised(stated[0]))
        counts = (count_in_cell(normalised(cell)) for cell in unknown if "." not in cell)
        return None if self.header else next((n for n in counts if n and n <= 32), None)

    def _by_column(self, row: ListEntry, cells: list[str]) -> Iterator[ListEntry]:
        filled = {
            at: label
            for at, label in self.labels.items()
            if at < len(cells) and not is_nothing(cells[at])
        }
        if not filled:
            yield replace(row, reason=_("No part was recognised."))
        for at, label in filled.items():
            words = without_prices(cells[at])
            if _FIGURE.fullmatch(words) and not GPU_MODEL.search(words):
                words = next((cell for cell in cells if GPU_MODEL.search(cell)), words)
            is_a_part = re.search(r"\d", words) or names_a_part(words)
            label_type = label.part_type if is_a_part or label.part_type == "case" else ""
            entry = replace(row, words=words, label_type=label_type)
            if len(filled) > 1:
                count = row.count if label.part_type == "gpu" else None
                entry = replace(entry, text=f"{self.header[at]}: {cells[at]}", count=count)
            yield entry

    def _by_cell(self, row: ListEntry, names: list[str], makers: list[str]) -> ListEntry:
        label_cell, label = "", None
        values: list[str] = []
        for cell in filter(None, map(without_prices, names)):
            if not values and (found := label_of(cell) or label_within(cell)):
                label_cell, label = cell, found
            elif not _is_filler(cell):
                values.append(cell)
        # Under "Brand" alone, people write the whole product.
        values = values or makers[:1]
        if not values:
            figures = [cell for cell in names if _FIGURE.fullmatch(cell)]
            if label and figures and label.part_type.startswith("figure"):
                return with_label(row, label_cell, label, figures[0])
            # In "Risers | 4 | $80" the label is also the name.
            if label and row.priced:
                return with_label(row, label_cell, label, label_cell)
            return replace(row, reason=_("A heading.") if label else _("No part was recognised."))
        name = values[0] if label and _is_named(values[0]) else max(values, key=_preference)
        others = [cell for cell in values if cell is not name]
        label = label or next(filter(None, map(label_of, others)), None)
        if makers and makers[0].casefold() not in name.casefold():
            name = f"{makers[0]} {name}"
        row = replace(row, details="; ".join(filter(None, [row.details, *others])))
        if not label and not row.priced and is_prose(name):
            row = replace(row, prominence=Prominence.IN_PROSE)
        return with_label(row, label_cell, label, name)


def _is_total(cell: str) -> bool:
    """ "Total RAM" is not skipped as a total, since it may be the only line about memory."""
    label = label_of(cell)
    return is_total(cell) and not (label and label.part_type == "memory")


def _is_filler(cell: str) -> bool:
    """A bare figure, a yes or no, or a spreadsheet's key such as `nvme_gen5`."""
    if cell.casefold() in ("y", "n", "yes", "no"):
        return True
    return bool((_FIGURE.fullmatch(cell) and not GPU_MODEL.search(cell)) or _KEY.fullmatch(cell))


def _is_named(cell: str) -> bool:
    return len(cell.split()) > 1 or names_a_part(cell)


def _preference(cell: str) -> tuple[bool, bool]:
    """Prefers the first cell that names a model, and then the first that has a number."""
    has_figure = bool(re.search(r"\d", cell))
    return has_figure and names_a_part(cell), has_figure
