"""What a spreadsheet does to cells that nobody has touched, when it opens and saves a file."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal

from catalog.imports.tables.table import ErrorText

# In several languages: #N/A, #NV, #REF!, #¡VALOR!, #NAME?, Err:502, and a column too narrow.
ERROR_CELL = re.compile(r"#(?:N/[ABD]|NV|[A-ZÀ-Ü¡¿/0]{3,14}[!?]|#{2,})|Err:[0-9]{3}")
NUMBER_CELL = re.compile(r"[0-9]{1,40}(?:[.,][0-9]{1,20})?(?:[Ee][-+]?[0-9]{1,3})?")
DATE_CELL = re.compile(r"([0-9]{1,2})([-./])([0-9]{1,2})\2([0-9]{2}|[0-9]{4})(?: 0?0:00(?::00)?)?")
# A part number such as `10-12` or `MAR1`, and the date that a spreadsheet shows for it.
LIKE_A_DATE = re.compile(
    r"[0-9]{1,4}(?:[-/][0-9]{1,4}){1,2}|[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{2,4}"
    r"|(?:[0-9]{1,2}[-. ]{0,2})?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[- ]?[0-9]{0,4}",
    re.IGNORECASE,
)
SHOWN_AS_DATE = re.compile(
    rf"{DATE_CELL.pattern}|[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}"
    r"|[0-9]{1,2}(?:-|\. )[^\W\d]{3}|[^\W\d]{3}[- ][0-9]{2}"
)
DIGITS_KEPT = 15


def is_error(cell: str) -> bool:
    return isinstance(cell, ErrorText) or bool(ERROR_CELL.fullmatch(cell))


def is_respelt(cell: str, exported: str) -> bool:
    """Whether a spreadsheet may by itself have made `cell` of the text that it was given."""
    if NUMBER_CELL.fullmatch(cell) and NUMBER_CELL.fullmatch(exported):
        return _is_rounded(cell, exported)
    if LIKE_A_DATE.fullmatch(exported):
        return bool(SHOWN_AS_DATE.fullmatch(cell)) and _has_its_numbers(cell, exported)
    if exported.lower() in ("true", "false"):
        return cell.lower() == exported.lower()
    # Saved in a code page that lacks some of its letters.
    return "?" in cell and cell == exported.encode("cp1252", "replace").decode("cp1252")


def _has_its_numbers(cell: str, exported: str) -> bool:
    """A year may have gained or lost its century, and a month's number may now be its name."""
    shown, exact = (
        {int(number) % 100 for number in re.findall("[0-9]+", text)} for text in (cell, exported)
    )
    names_month = any(map(str.isalpha, cell))
    return len(exact - shown) <= names_month and bool(exact & shown)


def _is_rounded(cell: str, exported: str) -> bool:
    shown, exact = (Decimal(text.replace(",", ".")) for text in (cell, exported))
    if "E+" in cell.upper():
        last_digit = Decimal(1).scaleb(int(shown.as_tuple().exponent))
    else:
        last_digit = Decimal(1).scaleb(exact.adjusted() - DIGITS_KEPT + 1)
    return abs(shown - exact) < last_digit


class DateOrder:
    """Whether a file writes the day or the month first, as far as its dates have shown."""

    def __init__(self) -> None:
        self.orders = {"day", "month"}

    def learn(self, cell: str, known: set[str]) -> None:
        """`known` are the dates that the catalog has had in this cell."""
        if readings := readings_of(cell):
            fitting = {order for order, day in readings.items() if day in known}
            self.orders &= fitting or set(readings)

    def plain(self, cell: str) -> str:
        """As year-month-day, or as it is if it could be two days."""
        days = {day for order, day in readings_of(cell).items() if order in self.orders}
        return days.pop() if len(days) == 1 else cell


def readings_of(cell: str) -> dict[str, str]:
    """The dates that `1/12/26` may be, by what comes first."""
    match = DATE_CELL.fullmatch(cell)
    # `26-12-01` may well begin with its year.
    if not match or (match[2] == "-" and len(match[4]) == 2):
        return {}
    first, second = int(match[1]), int(match[3])
    year = int(match[4]) + (2000 if len(match[4]) == 2 else 0)
    readings = {}
    with suppress(ValueError):
        readings["day"] = date(year, second, first).isoformat()
    if match[2] != ".":
        with suppress(ValueError):
            readings["month"] = date(year, first, second).isoformat()
    return readings
