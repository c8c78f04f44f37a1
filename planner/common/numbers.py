"""Reads numbers as people write them, with either decimal mark and any usual grouping.

Babel's strict parser needs the writer's locale, and refuses `1 899,90` typed with a plain space.
"""

import re
from decimal import Decimal
from functools import cache
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.formats import get_format
from django.utils.translation import gettext as _

from planner.common.text import excerpt

MAX_NUMBER_LENGTH = 60
_MAX_DIGITS = 18
# Spaces of any width, and the Swiss apostrophe.
_GAPS = " \u00a0\u202f\u2009'’"
NUMBER = rf"[-+−]?(?:[0-9]|[.,][0-9])(?:[0-9.,]|[{_GAPS}](?=[0-9]))*"


class AmbiguousNumber(ValidationError):
    """`1,899` is a thousand times larger in one country than in the next."""

    def __init__(self, text: str, grouped: Decimal, fraction: Decimal) -> None:
        message = _("“%(text)s” could mean %(grouped)s or %(fraction)s. Write the one you mean.")
        figures = {"text": text, "grouped": f"{grouped:f}", "fraction": f"{fraction.normalize():f}"}
        super().__init__(message % figures, code="ambiguous")


def not_a_number(value: object) -> ValidationError:
    return ValidationError(_("“%s” is not a number.") % excerpt(value), code="invalid")


@cache
def _pattern(decimal_mark: str) -> re.Pattern[str]:
    gap = f"[{_GAPS}{',' if decimal_mark == '.' else '.'}]"
    thousands = rf"[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}})+"
    lakhs = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}|" if decimal_mark == "." else ""
    return re.compile(rf"([-+−]?)({thousands}|{lakhs}[0-9]*)(?:[{decimal_mark}]([0-9]*))?")


def _read(text: str, decimal_mark: str) -> Decimal | None:
    match = _pattern(decimal_mark).fullmatch(text)
    if not match or not (match[2] or match[3]):
        return None
    whole = re.sub("[^0-9]", "", match[2])
    if len(whole) > _MAX_DIGITS:
        return None
    sign = "" if match[1] in "+" else "-"
    return Decimal(f"{sign}{whole or 0}.{match[3] or ''}")


def readings(value: object, decimal_mark: str | None = None) -> list[Decimal]:
    """Each number that the value could be, that with a decimal point first. Never empty."""
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        number = Decimal(repr(value) if isinstance(value, float) else value)
        if number.is_finite() and number.adjusted() < _MAX_DIGITS:
            return [number]
        raise not_a_number(number)
    if isinstance(value, str) and len(text := value.strip()) <= MAX_NUMBER_LENGTH:
        found = (_read(text, mark) for mark in decimal_mark or ".,")
        if numbers := list(dict.fromkeys(number for number in found if number is not None)):
            return numbers
    raise not_a_number(value)


def parse_number(value: object, decimal_mark: str | None = None) -> Decimal:
    """With no `decimal_mark` given, text that reads two ways raises AmbiguousNumber."""
    numbers = readings(value, decimal_mark)
    if len(numbers) > 1:
        raise AmbiguousNumber(str(value).strip(), max(numbers, key=abs), min(numbers, key=abs))
    return numbers[0]


def ungrouped(typed: Any) -> Any:
    """An amount typed on a page, without its thousands mark if that is the reader's own.

    This settles `1,899` in English and `1.899` in German. A file has no reader, and stays strict.
    """
    mark = re.escape(get_format("THOUSAND_SEPARATOR"))
    pattern = rf"([^0-9.,]*[1-9][0-9]{{0,2}}){mark}([0-9]{{3}}[^0-9.,]*)"
    short = isinstance(typed, str) and len(typed) <= MAX_NUMBER_LENGTH
    match = re.fullmatch(pattern, typed) if short else None
    return match[1] + match[2] if match else typed
