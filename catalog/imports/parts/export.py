"""Writes parts to a file that, loaded again, changes only what someone has edited in it."""

import csv
import io
from collections.abc import Iterator

import xlsxwriter
import yaml

from catalog.forms.base import Record
from catalog.imports.parts.baselines import BASELINE, digest_of
from catalog.imports.parts.cells import DUMPER, CellValue, cell_of
from catalog.kinds import COMMON_COLUMNS, KINDS, kind_named
from catalog.models import Part
from catalog.records.loading import compact, records
from catalog.services import state
from planner.common.spreadsheet_text import safe_cell

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "yaml": "application/yaml",
}
COLUMN_WIDTHS = {"slug": 38, "name": 44, "mpn": 24, "sources": 30, "notes": 30}


def export_parts(*, kind: str = "", file_format: str) -> bytes:
    """The parts of one kind, or of all. Costs are never in it."""
    kinds = [kind_named(kind).key] if kind else list(KINDS)
    currency = state.current().currency
    found = [
        _for_export(record, currency)
        for key in kinds
        for record in records(Part.objects.filter(kind=key).order_by("slug"))
    ]
    if file_format == "yaml":
        return yaml.dump(
            found, Dumper=DUMPER, sort_keys=False, allow_unicode=True, encoding="utf-8", width=100
        )
    own = (column for key in kinds for column in (*KINDS[key].own_columns, *KINDS[key].rows))
    columns = list(dict.fromkeys(["slug", "kind", *COMMON_COLUMNS, "currency", *own, BASELINE]))
    rows = (
        [cell_of(KINDS[record["kind"]], column, record.get(column)) for column in columns]
        for record in found
    )
    return _xlsx(columns, rows) if file_format == "xlsx" else _csv(columns, rows)


def _for_export(record: Record, currency: str) -> Record:
    short = compact(record)
    rows = {name: short.get(name, record[name]) for name in KINDS[record["kind"]].rows}
    return record | rows | {"currency": currency, BASELINE: digest_of(record)}


def _csv(columns: list[str], rows: Iterator[list[CellValue]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(
        [safe_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    # Without the mark, Excel takes the file for Windows-1252.
    return text.getvalue().encode("utf-8-sig")


def _xlsx(columns: list[str], rows: Iterator[list[CellValue]]) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Parts")
        text = book.add_format({"num_format": "@"})
        for index, column in enumerate(columns):
            # A text column keeps the zeros of a part number that someone types into it.
            cell_format = text if column in ("mpn", "barcode") else None
            sheet.set_column(index, index, COLUMN_WIDTHS.get(column, len(column) + 4), cell_format)
        sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 1)
        for number, row in enumerate(rows, 1):
            for index, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write_number(number, index, cell)
                elif cell:
                    # A text cell needs no guard, unless its own apostrophe would be taken for one.
                    sheet.write_string(number, index, safe_cell(cell) if cell[0] == "'" else cell)
    return file.getvalue()
