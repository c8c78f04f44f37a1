"""Works out which column is which, the decimal mark and the currency, or asks."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import dropwhile

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.imports.prices.cells import COMMA, POINT, amount_of, any_amount
from catalog.imports.prices.headings import IDENTIFIERS, PLAIN_PRICE, ROLES, discount_among, role_of
from catalog.imports.tables.table import NumberCell, Progress, TableFile, TableRow
from planner.common.text import excerpt, first_few

# TD SYNNEX's flat file has no header. Field 14 is the list price, which is never a cost.
SYNNEX = {
    "mpn": 3,
    "sku": 5,
    "description": 7,
    "maker": 8,
    "stock": 10,
    "promo_cost": 13,
    "cost": 21,
    "barcode": 34,
    "promo_ends": 49,
}
LISTED_HEADINGS = 30
ENOUGH_VOTES = 200
# What the supplier's last file showed outweighs a stray price or two, but not a whole file.
LAST_FILE_VOTES = 2.5


class SettingNeeded(ValidationError):
    """The file cannot be read until a person settles `topic`: columns, decimal or rate."""

    def __init__(self, topic: str, message: str, **values: object) -> None:
        super().__init__(message, params=values)
        self.topic = topic


@dataclass(frozen=True)
class FileLayout:
    """`columns` maps a role to an index from 0. Rows start at `first_line`."""

    columns: dict[str, int]
    first_line: int
    width: int
    headings: list[str] = field(default_factory=list)

    def rows(self, table: TableFile, progress: Progress) -> Iterator[TableRow]:
        return dropwhile(lambda row: row.line < self.first_line, table.read(progress))

    def cell(self, row: TableRow, role: str) -> str:
        index = self.columns.get(role, len(row.cells))
        return row.cells[index] if index < len(row.cells) else ""

    def by_name(self) -> dict[str, str]:
        """As a profile keeps it: by heading, so that columns may move, or else by number."""
        return {role: column_name(self.headings, index) for role, index in self.columns.items()}


def column_name(headings: list[str], index: int) -> str:
    heading = headings[index] if index < len(headings) else ""
    unique = sum(_same(heading, other) for other in headings) == 1
    is_usable = unique and 0 < len(heading) <= 100 and not heading.isdigit()
    return heading if is_usable else str(index + 1)


def header_of(head: list[TableRow], named: dict[str, str]) -> TableRow | None:
    def known(row: TableRow) -> int:
        return sum(
            bool(role_of(cell)) or any(_same(cell, name) for name in names)
            for cell in set(row.cells) - {""}
        )

    names = [name for name in named.values() if name and not name.isdigit()]
    best = max(head, key=known, default=None)
    if best and known(best) > 1:
        return best
    return next((r for r in head if any(_same(c, name) for c in r.cells for name in names)), None)


def unknown_headings(head: list[TableRow]) -> list[str]:
    """The first wide row, if it looks like a header that names no known column."""
    widest = max((len(row.cells) for row in head), default=0)
    first = next((row.cells for row in head if 2 * len(row.cells) > widest), [])
    return [] if any(re.search(r"\d", cell) for cell in first) else first


def find_layout(
    name: str,
    head: list[TableRow],
    *,
    named: dict[str, str],
    usual: dict[str, str],
    is_ours: Callable[[str], bool],
) -> FileLayout:
    """`named` columns were chosen by a person; `usual` is what the last file had."""
    header = header_of(head, named)
    rows = [row for row in head if header is None or row.line > header.line]
    headings = header.cells if header else []
    if not rows:
        raise ValidationError(_("%s has no rows of prices.") % name)
    columns = _by_heading(name, headings, named)
    if not header and "cost" not in columns:
        columns = _without_header(rows, usual, is_ours)
    chosen = {role: _index(name, headings, column) for role, column in named.items() if column}
    columns = {
        role: index
        for role, index in columns.items()
        if role not in named and index not in chosen.values()
    } | chosen
    if not columns.keys() & set(IDENTIFIERS):
        columns |= part_number_column(rows, is_ours)
    elif "mpn" not in columns and "mpn" not in named:
        # Under a heading that is not known. Digits alone could be any other number of theirs.
        found = part_number_column(rows, lambda cell: not cell.isdigit() and is_ours(cell))
        columns |= found if found.get("mpn") not in columns.values() else {}
    _check_complete(name, columns, headings or unknown_headings(head))
    if not header:
        rows = _from_first_row(rows, columns, is_ours)
    return FileLayout(columns, rows[0].line, _width(headings, rows), headings)


def _same(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()


def _index(name: str, headings: list[str], column: str) -> int:
    if re.fullmatch("[1-9][0-9]{0,3}", column):
        return int(column) - 1
    for index, heading in enumerate(headings):
        if _same(heading, column):
            return index
    question = _("%(file)s has no column “%(column)s”.")
    raise _column_question(question, headings, file=name, column=column)


def _by_heading(name: str, headings: list[str], named: dict[str, str]) -> dict[str, int]:
    found: dict[str, list[tuple[int, int]]] = {}
    for index, heading in enumerate(headings):
        role, rank = role_of(heading) or ("", 0)
        if role and role not in named:
            found.setdefault(role, []).append((rank, index))
    costs = sorted(found.get("cost", []))
    if len(costs) > 1 and costs[0][0] == costs[1][0]:
        one, other = (column_name(headings, index) for _rank, index in costs[:2])
        question = _(
            "%(file)s: either column “%(one)s” or “%(other)s” could be the cost. Say which."
        )
        raise SettingNeeded("columns", question, file=name, one=one, other=other)
    if costs and costs[0][0] == PLAIN_PRICE and (discount := discount_among(headings)):
        question = _(
            "%(file)s: “%(price)s” may be before “%(discount)s”. Say which column is the cost."
        )
        price = headings[costs[0][1]]
        raise _column_question(question, headings, file=name, price=price, discount=discount)
    return {role: min(ranked)[1] for role, ranked in found.items()}


def _without_header(
    rows: list[TableRow], usual: dict[str, str], is_ours: Callable[[str], bool]
) -> dict[str, int]:
    if any(row.cells[1:2] == ["DTL"] and len(row.cells) > 20 for row in rows):
        return {role: number - 1 for role, number in SYNNEX.items()}
    if usual and all(column.isdigit() for column in usual.values()):
        return {role: int(column) - 1 for role, column in usual.items()}
    columns = part_number_column(rows, is_ours)
    width = _width([], rows)
    full = [row.cells for row in rows if len(row.cells) == width]
    numeric = {
        index: cells
        for index, cells in enumerate(zip(*full, strict=True))
        if index not in columns.values()
        and 2 * sum(bool(any_amount(c)) for c in cells) >= len(cells)
    }
    with_cents = [
        index
        for index, cells in numeric.items()
        if any(re.search(r"[.,][0-9]{1,2}\b", cell) for cell in cells)
    ]
    costs = with_cents or list(numeric)
    # Headings that are not known may say "list price", so they leave no room for a guess.
    if len(costs) == 1 and not _is_unknown_header(full[0], is_ours):
        columns["cost"] = costs[0]
    return columns


def part_number_column(rows: list[TableRow], is_ours: Callable[[str], bool]) -> dict[str, int]:
    hits = Counter(index for row in rows for index, cell in enumerate(row.cells) if is_ours(cell))
    return {"mpn": hits.most_common(1)[0][0]} if hits else {}


def _is_unknown_header(cells: list[str], is_ours: Callable[[str], bool]) -> bool:
    return not any(any_amount(cell) or is_ours(cell) for cell in cells)


def _from_first_row(
    rows: list[TableRow], columns: dict[str, int], is_ours: Callable[[str], bool]
) -> list[TableRow]:
    """Without the titles, unknown headings or header record above the data."""

    def is_preamble(row: TableRow) -> bool:
        short = len(row.cells) <= columns["cost"] and not any(map(is_ours, row.cells))
        return short or _is_unknown_header(row.cells, is_ours)

    return list(dropwhile(is_preamble, rows)) or rows


def _check_complete(name: str, columns: dict[str, int], headings: list[str]) -> None:
    if not columns.keys() & set(IDENTIFIERS):
        missing = _("the part number, SKU or barcode")
    elif "cost" not in columns:
        missing = _("the cost")
    elif shared := [role for role in columns if list(columns.values()).count(columns[role]) > 1]:
        missing = str(ROLES[shared[0]]).lower()
    else:
        return
    question = _("%(file)s: cannot tell which column holds %(what)s.")
    raise _column_question(question, headings, file=name, what=missing)


def _column_question(question: str, headings: list[str], **values: object) -> SettingNeeded:
    if named := [excerpt(heading) for heading in headings if heading]:
        question += " " + _("Its columns are: %(headings)s.")
    return SettingNeeded("columns", question, headings=first_few(named, LISTED_HEADINGS), **values)


def _width(headings: list[str], rows: list[TableRow]) -> int:
    """How many cells a row may have: the header's, plus empty ones that every row ends with."""
    whole = [row for row in rows if len(row.cells) > 1] or rows
    usual = Counter(len(row.cells) for row in whole).most_common(1)[0][0]
    if not headings:
        return usual
    padded = not any(any(r.cells[len(headings) :]) for r in whole if len(r.cells) == usual)
    return max(usual, len(headings)) if padded else len(headings)


def find_decimal_mark(table: TableFile, layout: FileLayout, usual: str, progress: Progress) -> str:
    """The mark that most prices prove, or "" if all of them read the same with either."""
    votes = {POINT: 0.0, COMMA: 0.0}
    if usual:
        votes[usual] = LAST_FILE_VOTES
    doubtful = None
    for row in layout.rows(table, progress):
        for cell in (layout.cell(row, "cost"), layout.cell(row, "promo_cost")):
            if isinstance(cell, NumberCell) or (POINT not in cell and COMMA not in cell):
                continue
            point, comma = amount_of(cell, POINT), amount_of(cell, COMMA)
            if point != comma:
                doubtful = doubtful or (row.line, cell)
                if not (point and comma):
                    votes[POINT if point else COMMA] += 1
        if max(votes.values()) >= ENOUGH_VOTES:
            break
    if votes[POINT] != votes[COMMA]:
        return max(votes, key=lambda mark: votes[mark])
    if doubtful is None:
        return ""
    question = _(
        "%(file)s, line %(line)d: the prices, such as “%(price)s”, do not show whether the "
        "decimal mark is a point or a comma."
    )
    raise SettingNeeded("decimal", question, file=table.name, line=doubtful[0], price=doubtful[1])
