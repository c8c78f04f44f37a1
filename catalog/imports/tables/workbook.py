"""XLSX, XLS and ODS, read by a child process."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import islice
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.imports import limits
from catalog.imports.tables import workbook_child as child
from catalog.imports.tables.error_cells import error_cells
from catalog.imports.tables.money_formats import money_signs
from catalog.imports.tables.table import (
    HEAD_ROWS,
    CountHeadings,
    NumberCell,
    Progress,
    TableFile,
    TableRow,
)


def read_workbook(
    path: Path,
    name: str,
    suffix: str,
    scratch: Path,
    count_headings: CountHeadings,
    wanted: str,
    progress: Progress,
) -> TableFile:
    """The sheet asked for, or else the first that has a header."""
    copy = scratch / f"book.{suffix}"  # calamine picks its parser by the suffix.
    shutil.copyfile(path, copy)
    _run_child(copy, name, scratch, progress)
    titles = json.loads((scratch / "sheets.json").read_text())
    sheets = {title: scratch / f"{index}.jsonl" for index, title in enumerate(titles)}
    if not sheets:
        raise ValidationError(_("%s is empty.") % name)
    if wanted and wanted not in sheets:
        raise ValidationError(
            _("%(file)s has no sheet “%(sheet)s”. It has: %(sheets)s.")
            % {"file": name, "sheet": wanted, "sheets": ", ".join(sheets)}
        )
    headed = [
        title
        for title, file in sheets.items()
        if any(
            count_headings(row.cells) > 1
            for row in islice(_rows(file, lambda share: None), HEAD_ROWS)
        )
    ]
    title = wanted or next(iter(headed), titles[0])
    unread = [] if wanted else [other for other in headed or titles if other != title]
    about = {"sheet": title, "others": ", ".join(unread[:10])}
    warning = _("Only the sheet “%(sheet)s” was read, not: %(others)s.") % about
    return TableFile(
        name,
        partial(_rows, sheets[title]),
        sheet=title,
        warnings=[warning] if unread else [],
        money_signs=money_signs(path, suffix),
        error_cells=partial(error_cells, copy, suffix, title),
    )


def _run_child(path: Path, name: str, scratch: Path, progress: Progress) -> None:
    bounds = (limits.WORKBOOK_MEMORY_BYTES, limits.MAX_ROWS, limits.MAX_FILE_COLUMNS)
    command = [sys.executable, "-P", child.__file__, path, scratch, *bounds]
    status = None
    with subprocess.Popen(
        [str(word) for word in command], stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            for _second in range(limits.WORKBOOK_SECONDS):
                try:
                    status = process.wait(timeout=1)
                    break
                except subprocess.TimeoutExpired:
                    progress(0)
        finally:
            process.kill()
    if status == 0:
        return
    if status == child.EXIT_TOO_LONG:
        limits.check_count(name, limits.MAX_ROWS + 1, limits.MAX_ROWS)
    if status in (child.EXIT_UNREADABLE, 1):
        raise ValidationError(_("%s is damaged, has a password, or is not a spreadsheet.") % name)
    problem = _(
        "%(file)s is too large a spreadsheet: the limits are %(columns)d columns, %(memory)d "
        "MB of memory and %(seconds)d seconds. Delete stray cells far from the data, or save "
        "it as CSV."
    )
    figures = {
        "columns": limits.MAX_FILE_COLUMNS,
        "memory": limits.WORKBOOK_MEMORY_BYTES // limits.MB,
        "seconds": limits.WORKBOOK_SECONDS,
    }
    raise ValidationError(problem % {"file": name, **figures})


def _rows(path: Path, progress: Progress) -> Iterator[TableRow]:
    size = path.stat().st_size
    with path.open("rb") as file:
        for count, text in enumerate(file, 1):
            if not count % 2000:
                progress(file.tell() / size)
            line, *values = json.loads(text)
            cells = [_cell(value) for value in values]
            if any(cells):
                yield TableRow(line, cells)


def _cell(value: str | float | bool) -> str:
    if isinstance(value, str):
        return value.replace("\x00", "").strip()
    if isinstance(value, bool):
        return str(value).lower()
    # Spreadsheets keep 15 digits. A longer number has lost some, and its exponent shows that.
    text = f"{value:.15G}"
    return NumberCell(f"{Decimal(text):f}" if "E-" in text else text)
