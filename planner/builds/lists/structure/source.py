"""A list's bytes as numbered rows of cells."""

import re
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterable
from io import BytesIO
from itertools import islice
from pathlib import Path

from django.utils.translation import gettext as _

from catalog.imports.tables.delimited import read_delimited, text_lines
from catalog.imports.tables.opening import XLS, ZIP, archive_errors, open_table
from catalog.imports.tables.table import Dialect, TableRow
from planner.builds.lists.structure.columns import count_headings
from planner.common.encodings import encoding_of
from planner.common.schema import error_at

MAX_LIST_LINES = 500
MAX_LIST_BYTES = 1024 * 1024
MAX_UNPACKED_BYTES = 20 * MAX_LIST_BYTES
_BINARY = re.compile(r"\A%PDF|[\x00-\x08\x0e-\x19]")
_TIGHT_SEPARATOR = re.compile(r"[,;](?! )")


def rows_of(content: bytes | str, source: str, encoding: str = "") -> list[TableRow]:
    """A line of plain text is a row of one cell, which keeps its indentation."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if isinstance(content, str):
        encoding = "utf-8"
    if len(data) > MAX_LIST_BYTES:
        raise error_at([source], _("A list is at most %d MB.") % (MAX_LIST_BYTES // 1024**2))
    if not data.strip():
        raise error_at([source], _("The list is empty."))
    name = source or _("The list")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "list"
        path.write_bytes(data)
        if data.startswith((ZIP, XLS)):
            return _workbook_rows(path, name, source)
        encoding = encoding or encoding_of(BytesIO(data), name)
        lines = enumerate(text_lines(path, name, encoding), 1)
        rows = _few((TableRow(n, [text.rstrip()]) for n, text in lines if text.strip()), source)
        if any(_BINARY.search(row.cells[0]) for row in rows):
            raise error_at(
                [source], _("This is not text, CSV or a workbook, so it is no parts list.")
            )
        if separator := _separator_of([row.cells[0] for row in rows]):
            table = read_delimited(path, name, count_headings, Dialect(encoding, separator))
            return list(table.rows())
        return rows


def _workbook_rows(path: Path, name: str, source: str) -> list[TableRow]:
    if zipfile.is_zipfile(path):
        with archive_errors(name), zipfile.ZipFile(path) as archive:
            unpacked_bytes = sum(member.file_size for member in archive.infolist())
        if unpacked_bytes > MAX_UNPACKED_BYTES:
            raise error_at([source], _("This workbook is too large to be a parts list."))
    with open_table(
        path, name, count_headings=count_headings, dialect=Dialect(), progress=lambda share: None
    ) as table:
        return _few(table.rows(), source)


def _few(rows: Iterable[TableRow], source: str) -> list[TableRow]:
    first = list(islice(rows, MAX_LIST_LINES + 1))
    if len(first) > MAX_LIST_LINES:
        raise error_at(
            [source], _("A list has at most %d lines. Give one machine's parts.") % MAX_LIST_LINES
        )
    return first


def _separator_of(lines: list[str]) -> str:
    """Sentences and spec lines have commas too, so CSV must show a header or even columns."""
    for separator in "\t;,":
        rows = [line.split(separator) for line in lines if separator in line]
        if len(rows) * 2 < len(lines) or any(row[0].lstrip().startswith("|") for row in rows):
            continue
        if any(count_headings([cell.strip('" ') for cell in row]) > 1 for row in rows[:20]):
            return separator
        tight = [row for row in rows if _TIGHT_SEPARATOR.search(separator.join(row))]
        bare = [row for row in tight if not re.match(r"\s*[-*] |[^\"]*: ", row[0])]
        even = max(Counter(map(len, bare)).values(), default=0)
        if separator != "\t" and even > 1 and even * 3 >= len(lines) * 2:
            return separator
    return ""
