"""Reads money, discounts and taxes as people type them, in a form or a quote file alike."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from functools import cache
from typing import Any

from babel.numbers import list_currencies
from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.common.money import parse_money
from planner.common.numbers import AmbiguousNumber, readings
from planner.common.text import UNPRINTABLE, excerpt
from planner.common.units import parse_quantity
from planner.quotes.pricing.money import Discount, Tax
from planner.quotes.schema.draft import NAME_LENGTH

MAX_AMOUNT = Decimal(10**12)
MAX_TAXES = 4
_TAX = re.compile(r"(?P<name>[^\W\d][^\d+%]{0,30}?)??[\s:]*(?P<rate>-?[0-9][0-9.,]*)\s*%?")


def _plain(number: Decimal) -> Decimal:
    """Without trailing zeros or an exponent."""
    return Decimal(f"{number.normalize() + 0:f}")


def _typed(number: Decimal) -> str:
    """Text that reads back as this number alone: `1.899` might be taken for 1,899."""
    text = f"{number:f}"
    return text + "0" if len(readings(text)) > 1 else text


def _bounded(value: object, low: Decimal | int, high: Decimal | int, places: int) -> Decimal:
    number = parse_quantity(value, "", plausible=lambda number: low <= number <= high)
    if not low <= number <= high:
        span = {"value": excerpt(value), "low": f"{Decimal(low):f}", "high": high}
        raise ValidationError(_("“%(value)s” is not from %(low)s to %(high)s.") % span)
    if number != round(number, places):
        message = _("“%(value)s” has more than %(places)d decimal places.")
        raise ValidationError(message % {"value": excerpt(value), "places": places})
    return _plain(number)


class TypedField(forms.Field):
    """`write` gives the text that `read` turns back into the same value."""

    empty: Any = None

    def __init__(self, *, required: bool = False, **kwargs: Any) -> None:
        super().__init__(required=required, **kwargs)

    def read(self, value: Any) -> Any:
        raise NotImplementedError

    def write(self, value: Any) -> str:
        return _typed(value)

    def to_python(self, value: Any) -> Any:
        value = value.strip() if isinstance(value, str) else value
        return self.empty if value is None or value == "" else self.read(value)

    def prepare_value(self, value: Any) -> Any:
        return value if value is None or isinstance(value, str) else self.write(value)


class NumberField(TypedField):
    def __init__(self, *, places: int, high: int, **kwargs: Any) -> None:
        self.places, self.high = places, high
        super().__init__(**kwargs)

    def read(self, value: Any) -> Decimal:
        return _bounded(value, Decimal(1).scaleb(-self.places), self.high, self.places)


class AmountField(TypedField):
    """In a file a point always marks decimals; in a form, `1.899` is asked about."""

    def __init__(
        self, *, currency: str, signed: bool = False, in_file: bool = False, **kwargs: Any
    ) -> None:
        self.currency, self.signed, self.in_file = currency, signed, in_file
        super().__init__(**kwargs)

    def read(self, value: Any) -> Any:
        try:
            amount = parse_money(value, currency=self.currency)
        except AmbiguousNumber:
            if not self.in_file or "," in value:
                raise
            amount = parse_money(value, ".", self.currency)
        if amount < 0 and not self.signed:
            raise ValidationError(_("“%s” cannot be negative.") % excerpt(value))
        if abs(amount) >= MAX_AMOUNT or amount != round(amount, 8):
            raise ValidationError(_("“%s” has too many digits.") % excerpt(value))
        return amount


class DiscountField(AmountField):
    """`5%`, or an amount."""

    empty = Discount()

    def read(self, value: Any) -> Discount:
        if isinstance(value, str) and "%" in (value[0], value[-1]):
            percent = _bounded(value.strip("% \u00a0\u202f"), 0, 100, 3)
            return Discount(percent, percent=True) if percent else Discount()
        return Discount(super().read(value))

    def write(self, value: Discount) -> str:
        if not value:
            return ""
        return f"{value.value:f}%" if value.percent else _typed(value.value)


class TaxesField(TypedField):
    """`21`, `VAT 21%`, `GST 5 + QST 9.975`, `none`, or a list of these."""

    def __init__(self, *, empty: tuple[()] | None = (), **kwargs: Any) -> None:
        self.empty = empty
        super().__init__(**kwargs)

    def read(self, value: Any) -> tuple[Tax, ...]:
        if isinstance(value, str) and value.casefold() == "none":
            return ()
        items = re.split("[+;]", value) if isinstance(value, str) else value
        items = items if isinstance(items, list) else [items]
        if len(items) > MAX_TAXES:
            raise ValidationError(_("A line bears at most %d taxes.") % MAX_TAXES)
        taxes = tuple(map(self._tax, items))
        if len(set(taxes)) < len(taxes):
            raise ValidationError(_("Name two taxes of the same rate, as in CGST 9 + SGST 9."))
        return taxes

    def write(self, value: tuple[Tax, ...]) -> str:
        if value == self.empty:
            return ""
        return " + ".join(f"{tax.name} {tax.rate:f}%".strip() for tax in value) or "none"

    def _tax(self, item: object) -> Tax:
        if isinstance(item, Mapping) and item.keys() <= {"name", "rate"}:
            item = f"{item.get('name') or ''} {item.get('rate')}"
        text = " ".join(str(item)[:NAME_LENGTH].split())
        # The name may also follow the rate, as in 21% VAT.
        match = _TAX.fullmatch(re.sub(r"^([0-9.,]+ ?%) ?(.+)$", r"\2 \1", text))
        if not match or UNPRINTABLE.search(text):
            message = _("“%s” is not a tax. Write it as 21, VAT 21, or GST 5 + QST 9.975.")
            raise ValidationError(message % excerpt(item))
        return Tax(_bounded(match["rate"], 0, 100, 4), (match["name"] or "").strip())


@cache
def _currencies() -> frozenset[str]:
    return frozenset(list_currencies())


class CurrencyField(TypedField):
    def read(self, value: Any) -> str:
        if not isinstance(value, str) or value.upper() not in _currencies():
            raise ValidationError(_("“%s” is not a currency code, such as EUR.") % excerpt(value))
        return value.upper()


class TextField(forms.CharField):
    def __init__(self, *, max_length: int = NAME_LENGTH, required: bool = False, **kwargs: Any):
        super().__init__(max_length=max_length, required=required, **kwargs)

    def to_python(self, value: Any) -> str:
        return plain_text(super().to_python(value) or "")


def plain_text(text: str) -> str:
    """With one kind of line break and of accent, and a space for any control character."""
    composed = unicodedata.normalize("NFC", re.sub("\r\n?", "\n", text))
    return UNPRINTABLE.sub(" ", composed).strip()


def quantity_field(**kwargs: Any) -> NumberField:
    return NumberField(places=3, high=1_000_000, required=True, **kwargs)


def exchange_rate_field(**kwargs: Any) -> NumberField:
    return NumberField(places=8, high=10_000_000, **kwargs)
