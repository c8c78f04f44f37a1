"""Finds a sheet's cells that hold an error such as #N/A, which calamine reports as empty."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, ParseError, iterparse

from catalog.imports import limits
from catalog.imports.tables.table import ErrorCells, ErrorText

ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
ODS_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
ADDRESS = re.compile(r"([A-Z]{1,3})([0-9]{1,7})")
# Parsing is slow, and most sheets have neither an error nor a formula.
XLSX_SIGNS = re.compile(rb"""t=["']e["']|[<:]f[ >/]""")

FoundErrors = Iterator[tuple[tuple[int, int], ErrorText]]


def error_cells(path: Path, suffix: str, sheet: str) -> ErrorCells:
    """None where they cannot be told from empty cells: in XLS, XLSB or an odd file."""
    if suffix not in ("xlsx", "ods"):
        return None
    try:
        with zipfile.ZipFile(path) as archive:
            return dict((_in_xlsx if suffix == "xlsx" else _in_ods)(archive, sheet))
    except (KeyError, ValueError, ParseError, zipfile.BadZipFile):
        return None


def _elements(file: IO[bytes], name: str) -> Iterator[Element]:
    for _event, element in iterparse(file):
        if element.tag.endswith("}" + name):
            yield element
            element.clear()


def _in_xlsx(archive: zipfile.ZipFile, sheet: str) -> FoundErrors:
    member = _xlsx_member(archive, sheet)
    with archive.open(member) as file:
        if not _has_signs(file):
            return
        file.seek(0)
        for row in _elements(file, "row"):
            for cell in row:
                value, formula = cell.findtext("{*}v"), cell.findtext("{*}f")
                # A program that writes a formula may leave its result to the spreadsheet.
                has_no_result = formula is not None and not value and cell.get("t") != "str"
                if cell.get("t") == "e" or has_no_result:
                    yield _place(cell.attrib["r"]), ErrorText(value or f"={formula}")


def _has_signs(file: IO[bytes]) -> bool:
    tail = b""
    while chunk := file.read(limits.MB):
        if XLSX_SIGNS.search(tail + chunk):
            return True
        tail = chunk[-8:]
    return False


def _xlsx_member(archive: zipfile.ZipFile, sheet: str) -> str:
    with archive.open("xl/workbook.xml") as file:
        links = {
            element.get("name"): link
            for element in _elements(file, "sheet")
            for name, link in element.items()
            if name.endswith("}id")
        }
    with archive.open("xl/_rels/workbook.xml.rels") as file:
        targets = {e.get("Id"): e.attrib["Target"] for e in _elements(file, "Relationship")}
    target = targets[links[sheet]]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _place(address: str) -> tuple[int, int]:
    if not (match := ADDRESS.fullmatch(address)):
        raise ValueError(address)
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]), column - 1


def _in_ods(archive: zipfile.ZipFile, sheet: str) -> FoundErrors:
    title, line = "", 1
    with archive.open("content.xml") as file:
        for event, element in iterparse(file, ("start", "end")):
            if event == "start" and element.tag == f"{ODS_TABLE}table":
                title = element.get(f"{ODS_TABLE}name", "")
            elif event == "end" and element.tag == f"{ODS_TABLE}table-row":
                if title == sheet:
                    yield from _in_ods_row(element, line)
                    line += int(element.get(f"{ODS_TABLE}number-rows-repeated", 1))
                element.clear()


def _in_ods_row(row: Element, line: int) -> FoundErrors:
    """An error has no value, and shows as text all the same."""
    start = 0
    for cell in row:
        end = start + int(cell.get(f"{ODS_TABLE}number-columns-repeated", 1))
        if cell.get(f"{ODS_OFFICE}string-value") == "" and (text := cell.findtext("{*}p")):
            for column in range(start, min(end, limits.MAX_FILE_COLUMNS)):
                yield (line, column), ErrorText(text)
        start = end
