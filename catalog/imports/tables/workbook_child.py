"""Copies a workbook's visible sheets to files of JSON lines, in a process of its own.

One stray cell far from the data makes calamine ask for gigabytes and abort, so this runs under a
memory limit and imports nothing of the site. Usage: WORKBOOK FOLDER MEMORY_BYTES ROWS COLUMNS
"""

import json
import sys
from contextlib import suppress
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

EXIT_UNREADABLE, EXIT_TOO_LONG, EXIT_TOO_WIDE = 3, 4, 5


def copy_sheets(path: Path, folder: Path, max_rows: int, max_columns: int) -> int:
    book = CalamineWorkbook.from_path(path)
    index: list[str] = []
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = book.get_sheet_by_name(about.name)
        if sheet.start is None:
            continue
        if sheet.height - 1 > max_rows:
            return EXIT_TOO_LONG
        if sheet.width > max_columns:
            return EXIT_TOO_WIDE
        # calamine keeps the empty rows above the data, but drops the empty columns beside it.
        margin = [""] * sheet.start[1]
        with (folder / f"{len(index)}.jsonl").open("w", encoding="ascii") as file:
            for line, cells in enumerate(sheet.iter_rows(), 1):
                if cells.count("") < len(cells):
                    file.write(json.dumps([line, *margin, *cells], default=str) + "\n")
        index.append(about.name)
    (folder / "sheets.json").write_text(json.dumps(index))
    return 0


def main(path: str, folder: str, memory: str, max_rows: str, max_columns: str) -> int:
    # Windows has no such limit and macOS may refuse it; a crash still ends only this process.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (int(memory), int(memory)))
    try:
        return copy_sheets(Path(path), Path(folder), int(max_rows), int(max_columns))
    except CalamineError as error:
        return EXIT_TOO_WIDE if "Cell limit" in str(error) else EXIT_UNREADABLE


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
