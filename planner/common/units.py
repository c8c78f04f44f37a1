"""Quantities and money at the edges: `12 in` or `1.899,90 €` comes in, a plain number is kept."""

import re
import unicodedata
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Any

from babel.numbers import get_currency_name, get_currency_symbol, list_currencies
from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.common.numbers import (
    MAX_CHARACTERS,
    NUMBER,
    AmbiguousNumber,
    excerpt,
    not_a_number,
    parse_number,
    readings,
    ungrouped,
)

CENT = Decimal("0.01")
MAX_MONEY = Decimal("999999999999.99")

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
    "mm": {"mm": _MILLIMETRES, "cm": "cm", "m": "m", "inch": _INCHES},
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
_MONEY = re.compile(rf"([-−]?)([^0-9.,+−-]*?)\s*({NUMBER})(?:(?<=[.,])[-–])?\s*([^0-9]*)")
_LOCAL_SIGNS = {"kr", "kr.", "zł", "kč", "ft", "fr", "lei", "руб", "руб.", "円", "元", "rs", "r"}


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
    match = len(text) <= MAX_CHARACTERS and _QUANTITY.fullmatch(text.strip())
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


@cache
def _currency_codes() -> frozenset[str]:
    return frozenset(list_currencies())


def _is_sign_of(sign: str, currency: str) -> bool:
    own = get_currency_symbol(currency, "en_001")
    if sign == "$":
        return own.endswith(sign) or bool(
            re.search("Dollar|Peso", get_currency_name(currency, locale="en"))
        )
    if sign in "円元":
        return own.endswith("¥")
    # Babel knows the signs of the major currencies only; any other sign may be this one's.
    return own.endswith(sign.upper()) or (own == currency and sign[-1] not in "$€£¥")


def _check_sign(sign: str, text: str, currency: str | None) -> None:
    is_code = sign.upper() in _currency_codes()
    is_symbol = len(sign) <= 3 and unicodedata.category(sign[-1]) == "Sc"
    if not (is_code or is_symbol or sign.casefold() in _LOCAL_SIGNS):
        raise not_a_number(text)
    if currency and not (sign.upper() == currency if is_code else _is_sign_of(sign, currency)):
        raise ValidationError(
            _("“%(text)s” is not in %(currency)s.") % {"text": excerpt(text), "currency": currency},
            code="currency",
        )


def parse_money(
    text: object, decimal_mark: str | None = None, currency: str | None = None
) -> Decimal:
    """An amount, unrounded. Given a `currency`, the sign or code of another is refused."""
    if not isinstance(text, str):
        return parse_number(text)
    match = len(text) <= MAX_CHARACTERS and _MONEY.fullmatch(text.strip())
    if not match or (match[1] and match[3][0] in "+-−"):
        raise not_a_number(text)
    for sign in filter(None, (match[2].strip(), match[4])):
        _check_sign(sign, text, currency)
    amount = parse_number(match[3], decimal_mark)
    return -amount if match[1] else amount


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


class QuantityField(forms.Field):
    """Takes a number with or without a unit; gives an int if `whole`, else a float."""

    def __init__(
        self,
        *,
        unit: str = "",
        whole: bool = False,
        low: float = 0,
        high: float = 1e9,
        **kwargs: Any,
    ) -> None:
        self.unit, self.whole = unit, whole
        self.low, self.high = Decimal(str(low)), Decimal(str(high))
        super().__init__(**kwargs)

    def prepare_value(self, value: Any) -> Any:
        return int(value) if isinstance(value, float) and value.is_integer() else value

    def to_python(self, value: Any) -> int | float | None:
        if _is_blank(value):
            return None
        number = parse_quantity(value, self.unit, plausible=self._is_plausible)
        if not self.low <= number <= self.high:
            raise ValidationError(self._out_of_range(number), code="range")
        if not self._is_plausible(number):
            raise ValidationError(_("“%s” is not a whole number.") % excerpt(value), code="whole")
        return int(number) if self.whole else round(float(number), 4)

    def _is_plausible(self, number: Decimal) -> bool:
        return self.low <= number <= self.high and not (self.whole and number % 1)

    def _out_of_range(self, number: Decimal) -> str:
        symbol = unit_symbol(self.unit)
        figures = {
            "value": f"{excerpt(f'{number.normalize():f}')} {symbol}".strip(),
            "low": f"{self.low.normalize():f}",
            "high": f"{self.high.normalize():f} {symbol}".strip(),
        }
        message = _("%(value)s is outside the range of %(low)s to %(high)s.") % figures
        if self.unit == "slots" and self.low <= convert(number, "mm", "slots") <= self.high:
            message += " " + _(
                "Did you mean millimetres? %(mm)s mm is %(slots)s slots, so it blocks %(blocked)d."
            ) % {
                "mm": f"{number.normalize():f}",
                "slots": f"{number / convert(Decimal(1), 'slots', 'mm'):.2f}",
                "blocked": convert(number, "mm", "slots").to_integral_value("ROUND_CEILING"),
            }
        return message


class MoneyField(forms.Field):
    """An amount that is not negative, rounded to hundredths."""

    def __init__(self, *, currency: str | None = None, **kwargs: Any) -> None:
        self.currency = currency
        super().__init__(**kwargs)

    def to_python(self, value: Any) -> Decimal | None:
        if _is_blank(value):
            return None
        amount = parse_money(value, currency=self.currency)
        if amount < 0:
            raise ValidationError(_("An amount cannot be negative."), code="negative")
        if amount > MAX_MONEY:
            raise ValidationError(_("“%s” is too large an amount.") % excerpt(value), code="range")
        return abs(amount).quantize(CENT, ROUND_HALF_UP)


class TypedMoneyField(MoneyField):
    """For a page's form, where the reader's language says what `40,000` means."""

    def to_python(self, value: Any) -> Decimal | None:
        return super().to_python(ungrouped(value))
