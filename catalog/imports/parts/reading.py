"""Reads a file of parts, a table or YAML, into entries that are not validated yet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.imports import limits
from catalog.imports.models import ImportJob
from catalog.imports.parts.baselines import BASELINE
from catalog.imports.parts.cells import is_measured
from catalog.imports.tables.opening import open_table, unpacked
from catalog.imports.tables.table import HEAD_ROWS, Dialect, Progress, TableFile, TableRow
from catalog.kinds import KINDS
from planner.common import safe_yaml
from planner.common.text import match_key, nearest

YAML_BYTES = 64 * limits.MB
YAML_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*#.*\n)*\s*(?:---|- |[\[{]|[a-z_]+:\s)")
OTHER_NAMES = {
    "id": "slug",
    "manufacturer": "maker",
    "brand": "maker",
    "partnumber": "mpn",
    "ean": "barcode",
}
IDENTITY_COLUMNS = ("slug", "maker", "name", "mpn", "barcode")
TOTAL = re.compile(
    r"(?:grand |sub-?)?(?:totals?|sum|summe|gesamt|average|mean|count):?", re.IGNORECASE
)
# As in `Length (in)`.
UNIT_IN_HEADING = re.compile(r"(.+?)\s*[(\[]([^()\[\]]{1,12})[)\]]")
NO_UNIT = ("", "-", "–", "—")


@dataclass
class PartInput:
    """`line` is a spreadsheet's row or a YAML list's item. A table's values are still `cells`."""

    line: int
    values: dict[str, Any]
    cells: bool = False
    fault: str = ""
    # By column, for cells that hold a bare number.
    units: dict[str, str] = field(default_factory=dict)
    in_workbook: bool = False
    may_hide_errors: bool = False

    def __post_init__(self) -> None:
        """Takes out the columns that are about the row, and are no facts of the part."""
        # The exports of 0.1.0 have no baseline. Nobody writes these two columns by hand.
        self.is_export = self.values.keys() >= {"currency", "starter_price"}
        self.kind = str(self.values.pop("kind", "") or "")
        self.currency = str(self.values.pop("currency", "") or "").upper()
        self.baseline = str(self.values.pop(BASELINE, "") or "").lower()
        self.is_export |= bool(self.baseline)


def read_parts(path: Path, job: ImportJob, progress: Progress) -> Iterator[PartInput]:
    """Notes the encoding and any warnings in `job.found`."""
    warnings: list[str] = job.found.setdefault("warnings", [])
    with unpacked(path, job.name) as (path, name):
        with path.open("rb") as file:
            is_yaml = name.lower().endswith((".yaml", ".yml", ".json")) or (
                not name.lower().endswith(".csv") and YAML_START.match(file.read(4096))
            )
        if is_yaml:
            yield from _from_yaml(path, name, progress)
            return
        with open_table(
            path,
            name,
            count_headings=_count_headings,
            dialect=Dialect(encoding=job.options.get("encoding", ""), quoting="quoted"),
            progress=progress,
        ) as table:
            job.found["encoding"] = table.encoding
            yield from _from_table(table, warnings, progress)
            warnings += table.warnings


def _from_yaml(path: Path, name: str, progress: Progress) -> Iterator[PartInput]:
    with path.open("rb") as file:
        data = safe_yaml.load(file.read(YAML_BYTES + 1), source=name, max_bytes=YAML_BYTES)
    if isinstance(data, dict):
        data = data.get("parts", [data])
    if not isinstance(data, list):
        raise ValidationError(_("%s is not a list of parts.") % name)
    limits.check_count(name, len(data), limits.MAX_IMPORTED_PARTS)
    for number, item in enumerate(data, 1):
        progress(number / len(data))
        if isinstance(item, dict):
            values = {_column_named(key) or key: value for key, value in item.items()}
            yield PartInput(number, values)
        else:
            yield PartInput(number, {}, fault=_("A part is a mapping of fields to values."))


def _from_table(table: TableFile, warnings: list[str], progress: Progress) -> Iterator[PartInput]:
    header = max(
        islice(table.rows(), HEAD_ROWS),
        key=lambda row: _count_headings(row.cells),
        default=None,
    )
    if header is None or _count_headings(header.cells) < 2:
        raise ValidationError(
            _("%s has no header that names its columns, such as slug, maker and name.") % table.name
        )
    columns = _columns(table.name, header, warnings)
    units = dict(zip(columns, map(_unit_in, header.cells), strict=True))
    width, at_top = len(header.cells), True
    errors = table.error_cells()
    for row in table.read(progress):
        cells = row.cells
        if errors:
            cells = [errors.get((row.line, index), cell) for index, cell in enumerate(cells)]
        is_note = len(cells) == 1 and (cells[0].startswith(("#", "`")) or not row.unterminated)
        if row.line <= header.line or cells == header.cells or is_note:
            continue
        # Cells that a short row lacks are left as they are, not cleared.
        values = {name: cell for name, cell in zip(columns, cells, strict=False) if name}
        is_units, at_top = at_top and _are_units(values), False
        if is_units:
            units |= {
                name: cell.strip("()[]") for name, cell in values.items() if cell not in NO_UNIT
            }
        if is_units or _is_total(cells, values):
            continue
        entry = PartInput(row.sheet_row, values, cells=True, units=units)
        entry.in_workbook, entry.may_hide_errors = bool(table.sheet), errors is None
        if any(cells[width:]) or (row.unterminated and len(cells) < width):
            fault = _("The row has %(found)d cells where %(expected)d are expected.")
            entry.fault = fault % {"found": len(cells), "expected": width}
        yield entry


def _are_units(values: dict[str, str]) -> bool:
    unnamed = all(
        values.get(column, "") in NO_UNIT for column in (*IDENTITY_COLUMNS, "kind", "state")
    )
    has_unit = any(values.get(column, "") not in NO_UNIT for column in _measured())
    return unnamed and has_unit and not any(re.search(r"\d", cell) for cell in values.values())


def _is_total(cells: list[str], values: dict[str, str]) -> bool:
    label = next(filter(None, cells))
    names_no_part = all(values.get(column, "") in ("", label) for column in IDENTITY_COLUMNS)
    return bool(TOTAL.fullmatch(label)) and names_no_part


def _columns(name: str, header: TableRow, warnings: list[str]) -> list[str]:
    columns = [_column_named(heading) for heading in header.cells]
    for heading, column in zip(header.cells, columns, strict=True):
        about = {"file": name, "line": header.line, "heading": heading[:60]}
        if column and columns.count(column) > 1:
            raise ValidationError(
                _("%(file)s, line %(line)d: the column “%(heading)s” is there twice.") % about
            )
        if heading and not column and len(warnings) < 20:
            hint = nearest(heading, sorted(set(_names().values())))
            warnings.append(
                _("The column “%(heading)s” is not known and was left out.") % about + hint
            )
    return columns


def _count_headings(cells: list[str]) -> int:
    return len({_column_named(cell) for cell in cells} - {""})


def _column_named(heading: str) -> str:
    if column := _names().get(match_key(heading[:80])):
        return column
    with_unit = UNIT_IN_HEADING.fullmatch(heading[:80])
    column = _names().get(match_key(with_unit[1]), "") if with_unit else ""
    # In `Name (German)` the brackets hold no unit, and the column is not the name.
    return column if column in _measured() else ""


def _unit_in(heading: str) -> str:
    with_unit = UNIT_IN_HEADING.fullmatch(heading[:80])
    return with_unit[2] if with_unit else ""


@cache
def _measured() -> frozenset[str]:
    fields = (item for kind in KINDS.values() for item in kind.form.base_fields.items())
    return frozenset(name for name, field in fields if is_measured(field))


@cache
def _names() -> dict[str, str]:
    """Each column by its name, and by its name without the unit where that is clear."""
    columns = {column for kind in KINDS.values() for column in kind.form.labels()}
    short = {re.sub("_(gb_s|mt_s|mm|w|gb)$", "", column): column for column in sorted(columns)}
    names = short | {column: column for column in (*columns, "kind", "currency", BASELINE)}
    return {match_key(name): column for name, column in (names | OTHER_NAMES).items()}
