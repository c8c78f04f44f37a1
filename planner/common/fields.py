"""One form field for each kind of value, whether it is typed, a file's cell or a stored value."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planner.common.money import MAX_MONEY, currency_codes, parse_money
from planner.common.numbers import AmbiguousNumber, readings, ungrouped
from planner.common.rounding import round_half_up
from planner.common.text import excerpt, match_key
from planner.common.units import convert, parse_quantity, unit_symbol

MAX_LIST_ITEMS = 100
EXACT_PLACES = 8
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


def require_valid(form: forms.BaseForm) -> None:
    """For a form that no page shows: raises its errors, each after the name of its field."""
    if errors := [f"{name}: {text}" for name, texts in form.errors.items() for text in texts]:
        raise ValidationError(errors)


def _text_of(value: object) -> str:
    if isinstance(value, dict | list | tuple | bool):
        raise ValidationError(_("Give text here, not “%s”.") % excerpt(value))
    text = "" if value is None else str(value)
    if _CONTROL.search(text):
        raise ValidationError(_("Control characters are not allowed."))
    # macOS stores an accent as a character of its own, which would not match a typed name.
    return unicodedata.normalize("NFC", text).strip()


class TextField(forms.CharField):
    """One line, or several if `multiline`. `spelling` normalises or refuses it."""

    def __init__(
        self,
        *,
        spelling: Callable[[str], str] | None = None,
        multiline: bool = False,
        **kwargs: Any,
    ) -> None:
        self.spelling, self.multiline = spelling, multiline
        if multiline:
            kwargs.setdefault("widget", forms.Textarea({"rows": 4}))
        super().__init__(**kwargs)

    def to_python(self, value: Any) -> str | None:
        text = _text_of(value)
        text = "\n".join(text.splitlines()) if self.multiline else " ".join(text.split())
        if text and self.spelling and len(text) <= (self.max_length or len(text)):
            text = self.spelling(text)
        return text or self.empty_value


class ChoiceField(forms.ChoiceField):
    """One of a few words, in any spelling of the word or its label. Blank gives `fallback`."""

    def __init__(
        self,
        *,
        words: Mapping[str, Any],
        fallback: str | None = None,
        blank: Any = "",
        **kwargs: Any,
    ) -> None:
        self.words, self.fallback = words, fallback
        blank = blank or (gettext_lazy("Not on file") if fallback is None else "—")
        super().__init__(choices=words if fallback else {"": blank, **words}, **kwargs)

    def to_python(self, value: Any) -> str | None:
        # YAML reads a bare `no` as false.
        text = "none" if value is False and "none" in self.words else _text_of(value)
        if not text or text in self.words:
            return text or self.fallback
        for word, label in self.words.items():
            if match_key(text) in (match_key(word), match_key(str(label))):
                return word
        raise ValidationError(
            _("“%(text)s” is not one of %(words)s.")
            % {"text": excerpt(text), "words": ", ".join(self.words)}
        )

    def valid_value(self, value: Any) -> bool:
        return value in self.words


class YesNoField(forms.Field):
    """Yes or no. Blank gives `fallback`; where that is None, the fact is not on file."""

    _ANSWERS = {
        **dict.fromkeys(("true", "yes", "y", "on", "1", "1.0"), True),
        **dict.fromkeys(("false", "no", "n", "off", "0", "0.0"), False),
    }

    def __init__(self, *, fallback: bool | None = None, **kwargs: Any) -> None:
        self.fallback = fallback
        choices = [("yes", gettext_lazy("Yes")), ("no", gettext_lazy("No"))]
        if fallback is None:
            choices.insert(0, ("", gettext_lazy("Not on file")))
        super().__init__(widget=forms.Select(choices=choices), **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return ("yes" if value else "no") if isinstance(value, bool) else value

    def to_python(self, value: Any) -> bool | None:
        if isinstance(value, bool):
            return value
        if not (text := _text_of(value).lower()):
            return self.fallback
        if text not in self._ANSWERS:
            raise ValidationError(_("“%s” is neither yes nor no.") % excerpt(text))
        return self._ANSWERS[text]


class DateField(forms.DateField):
    """A date in a spelling that cannot be read two ways."""

    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    _FORMATS = (
        *("%Y/%m/%d", "%Y.%m.%d", "%Y-%m-%d"),
        *("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"),
        *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%B-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y"),
    )

    def to_python(self, value: Any) -> date | None:
        if not (text := _text_of(value)):
            return None
        try:
            return datetime.fromisoformat(text).date()
        except ValueError:
            days = {day for spelling in self._FORMATS if (day := _day(text, spelling))}
        if len(days) == 1:
            return days.pop()
        cause = _("“%s” could be two dates.") if days else _("“%s” is not a date.")
        raise ValidationError(cause % excerpt(text) + " " + _("Write it as year-month-day."))


def _day(text: str, spelling: str) -> date | None:
    try:
        return datetime.strptime(text, spelling).date()  # noqa: DTZ007
    except ValueError:
        return None


class NumberField(forms.Field):
    """A Decimal from `low` to `high`, with or without `unit`, of at most `places` decimals.

    The range settles `1,600`, where only one reading fits; a point marks decimals where both do.
    """

    def __init__(
        self,
        *,
        unit: str = "",
        low: float | Decimal = 0,
        high: float | Decimal = 1e9,
        places: int | None = None,
        **kwargs: Any,
    ) -> None:
        self.unit, self.places = unit, places
        self.low, self.high = Decimal(str(low)), Decimal(str(high))
        super().__init__(**kwargs)

    def prepare_value(self, value: Any) -> Any:
        return _digits(value) if isinstance(value, Decimal) else value

    def to_python(self, value: Any) -> Any:
        if _is_blank(value):
            return None
        number = parse_quantity(value, self.unit, plausible=self._is_plausible)
        if not self.low <= number <= self.high:
            raise ValidationError(self._out_of_range(number), code="range")
        if not self._is_plausible(number):
            raise ValidationError(_("“%s” is not a whole number.") % excerpt(value), code="whole")
        if self.places and number != round_half_up(number, self.places):
            message = _("“%(value)s” has more than %(places)d decimal places.")
            raise ValidationError(message % {"value": excerpt(value), "places": self.places})
        return Decimal(_digits(number))

    def _is_plausible(self, number: Decimal) -> bool:
        return self.low <= number <= self.high and not (self.places == 0 and number % 1)

    def _out_of_range(self, number: Decimal) -> str:
        symbol = unit_symbol(self.unit)
        figures = {
            "value": f"{excerpt(_digits(number))} {symbol}".strip(),
            "low": _digits(self.low),
            "high": f"{_digits(self.high)} {symbol}".strip(),
        }
        message = _("%(value)s is outside the range of %(low)s to %(high)s.") % figures
        if self.unit == "slots" and self.low <= convert(number, "mm", "slots") <= self.high:
            message += " " + _(
                "Did you mean millimetres? %(mm)s mm is %(slots)s slots, so it blocks %(blocked)d."
            ) % {
                "mm": _digits(number),
                "slots": f"{number / convert(Decimal(1), 'slots', 'mm'):.2f}",
                "blocked": convert(number, "mm", "slots").to_integral_value("ROUND_CEILING"),
            }
        return message


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _digits(number: Decimal) -> str:
    """Without trailing zeros, an exponent or the sign of minus zero."""
    return f"{number.normalize():zf}"


class QuantityField(NumberField):
    """A count or a measurement: an int if `whole`, else a float.

    Typed `on_page`, `10,000` is 10000 if the reader's language groups thousands that way.
    `wording` matches the number, as its one group, among the words that often go with it.
    """

    def __init__(
        self, *, whole: bool = False, on_page: bool = False, wording: str = "", **kwargs: Any
    ) -> None:
        self.on_page, self.wording = on_page, wording
        super().__init__(places=0 if whole else None, **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return int(value) if isinstance(value, float) and value.is_integer() else value

    def to_python(self, value: Any) -> int | float | None:
        if self.wording and isinstance(value, str):
            worded = re.fullmatch(self.wording, value.strip(), re.IGNORECASE)
            value = worded[1] if worded else value
        if (number := self._number(value)) is None:
            return None
        return int(number) if self.places == 0 else round(float(number), 4)

    def _number(self, value: Any) -> Any:
        # Pages fill in 1.125 with a point in every language, and must read it back the same.
        if self.on_page and (self.places == 0 or "," in str(value)):
            with suppress(ValidationError):
                return super().to_python(ungrouped(value))
        return super().to_python(value)


class MoneyField(forms.Field):
    """An amount, rounded to hundredths unless it is `exact`, and not negative unless `signed`.

    Typed on a page or a command line, `1,899` is 1899 if the reader's language groups thousands
    that way. A file has no reader, so `in_file` refuses it. Given a `currency`, the sign or code
    of another is refused.
    """

    def __init__(
        self,
        *,
        currency: str | None = None,
        signed: bool = False,
        exact: bool = False,
        in_file: bool = False,
        **kwargs: Any,
    ) -> None:
        self.currency, self.signed, self.exact, self.in_file = currency, signed, exact, in_file
        super().__init__(**kwargs)

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, Decimal):
            return value
        # 1.899 might be read back as 1899, but 1.8990 cannot.
        text = f"{value:f}"
        return text + "0" if len(readings(text)) > 1 else text

    def to_python(self, value: Any) -> Any:
        if _is_blank(value):
            return None
        amount = self._parse(value if self.in_file else ungrouped(value))
        if amount < 0 and not self.signed:
            raise ValidationError(_("“%s” cannot be negative.") % excerpt(value), code="negative")
        if abs(amount) > MAX_MONEY:
            raise ValidationError(_("“%s” is too large an amount.") % excerpt(value), code="range")
        if not self.exact:
            return round_half_up(amount, 2)
        if amount != round_half_up(amount, EXACT_PLACES):
            raise ValidationError(_("“%s” has too many digits.") % excerpt(value), code="digits")
        return amount

    def _parse(self, value: Any) -> Decimal:
        try:
            return parse_money(value, currency=self.currency)
        except AmbiguousNumber:
            # Three decimals are ordinary in an exact amount, and a file writes them with a point.
            if self.in_file and self.exact and "," not in value:
                return parse_money(value, ".", self.currency)
            raise


class CurrencyField(forms.CharField):
    """A currency's three-letter code, in any case."""

    def to_python(self, value: Any) -> str:
        text = _text_of(value)
        if text and text.upper() not in currency_codes():
            raise ValidationError(_("“%s” is not a currency code, such as EUR.") % excerpt(text))
        return text.upper()


class ListField(forms.Field):
    """Several values of `item`: a list, or text split at commas (at line ends if `lines`).

    If `optional`, blank means "not on file" and the word `none` means an empty list.
    """

    def __init__(
        self, *, item: forms.Field, optional: bool = False, lines: bool = False, **kwargs: Any
    ) -> None:
        self.item, self.optional, self.lines = item, optional, lines
        if lines:
            kwargs.setdefault("widget", forms.Textarea({"rows": 4}))
        super().__init__(**kwargs)

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list | tuple):
            return value
        if not value and self.optional:
            return "none"
        return ("\n" if self.lines else ", ").join(map(str, value))

    def to_python(self, value: Any) -> list[Any] | None:
        if not isinstance(value, list | tuple):
            if not (text := _text_of(value)):
                return None if self.optional else []
            if text.lower() == "none":
                return []
            value = re.split("\n" if self.lines else "[,;|\n]", text)
        if len(value) > MAX_LIST_ITEMS:
            raise ValidationError(_("A list holds at most %d entries.") % MAX_LIST_ITEMS)
        items = (self.item.clean(entry) for entry in value)
        return list(dict.fromkeys(item for item in items if item not in (None, "")))
