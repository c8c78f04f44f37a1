"""Form fields that take a typed cell, a spreadsheet's cell or a record's value alike."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime
from difflib import get_close_matches
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planner.common.numbers import excerpt
from planner.common.text import match_key

MAX_ITEMS = 100
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


def nearest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the closest known words, with a space before it, or nothing."""
    spelt = {name.lower(): name for name in known}
    close = [spelt[name] for name in get_close_matches(excerpt(word).lower(), spelt, cutoff=0.55)]
    return " " + _("Did you mean %s?") % ", ".join(close) if close else ""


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


class WordField(forms.ChoiceField):
    """One of a few words, in any spelling of the word or its label. Blank gives `fallback`."""

    def __init__(self, *, words: Mapping[str, Any], fallback: str | None = None, **kwargs: Any):
        self.words, self.fallback = words, fallback
        blank = gettext_lazy("Not on file") if fallback is None else "—"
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


class DayField(forms.DateField):
    """A date in a spelling that cannot be read two ways."""

    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    _FORMATS = ("%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y")
    _NAMED = ("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y", "%d-%b-%y")

    def to_python(self, value: Any) -> date | None:
        if not (text := _text_of(value)):
            return None
        try:
            return datetime.fromisoformat(text).date()
        except ValueError:
            days = {
                day for spelling in self._FORMATS + self._NAMED if (day := _day(text, spelling))
            }
        if len(days) == 1:
            return days.pop()
        cause = _("“%s” could be two dates.") if days else _("“%s” is not a date.")
        raise ValidationError(cause % excerpt(text) + " " + _("Write it as year-month-day."))


def _day(text: str, spelling: str) -> date | None:
    try:
        return datetime.strptime(text, spelling).date()  # noqa: DTZ007
    except ValueError:
        return None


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
        if len(value) > MAX_ITEMS:
            raise ValidationError(_("A list holds at most %d entries.") % MAX_ITEMS)
        items = (self.item.clean(entry) for entry in value)
        return list(dict.fromkeys(item for item in items if item not in (None, "")))
