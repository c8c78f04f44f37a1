"""Reads a quantity with its unit: `12 in` comes in, and a plain number of millimetres is kept."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.common.numbers import (
    MAX_NUMBER_LENGTH,
    NUMBER,
    AmbiguousNumber,
    not_a_number,
    readings,
)
from planner.common.text import excerpt

# Stock pint reads `80 cfm` as a length and 1 TB as 1,000 GB, so the registry holds only these.
_DEFINITIONS = """
    mm = [length]; cm = 10 mm; m = 1000 mm; inch = 25.4 mm; slots = 20.32 mm
    W = [power]; kW = 1000 W; V = [voltage]; A = [current]
    GB = [memory]; MB = GB / 1024; TB = 1024 GB
    disk_GB = [capacity]; disk_TB = 1000 disk_GB; GB_s = [bandwidth]; TB_s = 1000 GB_s
    MT_s = [transfers]; TFLOPS = [compute]; PFLOPS = 1000 TFLOPS; U = [rack]
    kg = [mass]; lb = 0.45359237 kg
"""
_MILLIMETRES = "mm millimeter millimeters millimetre millimetres"
_INCHES = 'in inch inches " ″ ”'
# A field's unit -> the units that it takes -> their spellings, the usual one first.
_ACCEPTED = {
    "": {},
    "%": {"%": "%"},
    "mm": {"mm": _MILLIMETRES, "cm": "cm", "m": "m", "inch": _INCHES},
    "inch": {"inch": _INCHES, "mm": _MILLIMETRES, "cm": "cm", "m": "m"},
    "slots": {"slots": "slots slot -slot", "mm": _MILLIMETRES, "cm": "cm", "inch": _INCHES},
    "W": {"W": "W watt watts", "kW": "kW kilowatt kilowatts"},
    "V": {"V": "V volt volts VAC"},
    "A": {"A": "A amp amps ampere amperes"},
    "GB": {"GB": "GB GiB G", "TB": "TB TiB T", "MB": "MB MiB"},
    "disk_GB": {"disk_GB": "GB G", "disk_TB": "TB T"},
    "GB_s": {"GB_s": "GB/s", "TB_s": "TB/s"},
    "MT_s": {"MT_s": "MT/s MHz"},
    "TFLOPS": {"TFLOPS": "TFLOPS", "PFLOPS": "PFLOPS"},
    "U": {"U": "U"},
    "kg": {"kg": "kg kilogram kilograms", "lb": "lb lbs pound pounds"},
}
_QUANTITY = re.compile(rf"({NUMBER})\s*(.*)")


def unit_symbol(unit: str) -> str:
    return accepted_units(unit)[0] if unit else ""


def accepted_units(unit: str) -> list[str]:
    return [spellings.split()[0] for spellings in _ACCEPTED[unit].values()]


@cache
def _registry() -> Any:
    import pint  # Slow to import, and most commands never convert.

    registry: Any = pint.UnitRegistry(None, non_int_type=Decimal)
    for definition in re.split(r"[;\n]", _DEFINITIONS.strip()):
        registry.define(definition.strip())
    return registry


def convert(number: Decimal, source: str, target: str) -> Decimal:
    if source == target:
        return number
    converted = _registry().Quantity(number, source).to(target).magnitude
    # Thickness is kept to a tenth of a slot: 61 mm must count as 3 slots, not 3.002.
    return Decimal(f"{converted:.{1 if target == 'slots' else 6}f}")


def _unit_written(spelling: str, unit: str) -> str:
    if not spelling:
        return unit
    for name, spellings in _ACCEPTED[unit].items():
        if spelling.casefold().removesuffix(".") in spellings.casefold().split():
            return name
    if not unit:
        raise ValidationError(_("Give a plain number, without “%s”.") % excerpt(spelling))
    raise ValidationError(
        _("“%(unit)s” is not a unit of this field. Use %(units)s.")
        % {"unit": excerpt(spelling), "units": ", ".join(accepted_units(unit))}
    )


def parse_quantity(
    text: object, unit: str, *, plausible: Callable[[Decimal], bool] | None = None
) -> Decimal:
    """The number in `unit`. `plausible` settles `1,600 W`, of which one reading makes no sense."""
    if not isinstance(text, str):
        return readings(text)[0]
    match = len(text) <= MAX_NUMBER_LENGTH and _QUANTITY.fullmatch(text.strip())
    if not match:
        raise not_a_number(text)
    written = _unit_written(match[2], unit)
    numbers = readings(match[1])
    values = [convert(number, written, unit) for number in numbers]
    likely = [value for value in values if plausible is None or plausible(value)]
    # A point is how the product itself writes decimals, so that reading goes first.
    if len(likely) > 1 and "," in match[1]:
        raise AmbiguousNumber(match[1], *numbers)
    return (likely or values)[0]
