"""Places in a build file, and the plain values that can stand there."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from rapidfuzz import fuzz, process, utils

from planner.common.fields import QuantityField
from planner.common.text import UNPRINTABLE

MAX_ERRORS = 20
TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def _huge(value: object) -> bool:
    """Python refuses to print an integer of thousands of digits."""
    return isinstance(value, int) and abs(value) > 10**30


def shown(value: object) -> str:
    """A user's value, short and printable, for a message."""
    if isinstance(value, Mapping):
        return _("a mapping")
    if isinstance(value, list | tuple):
        return _("a list")
    if value is None:
        return _("nothing")
    if _huge(value):
        return _("a huge number")
    text = UNPRINTABLE.sub("?", str(value)[:61]).replace("\n", " ")
    return f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”"


def spelling(word: str) -> str:
    """What is left of a word when case, letter width and the choice of separator are ignored."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", word).strip().casefold())


def nearest(word: str, choices: Iterable[str]) -> list[str]:
    matches = process.extract(
        word[:100], choices, scorer=fuzz.WRatio, processor=utils.default_process, limit=3
    )
    return [match for match, score, _index in matches if score >= max(60, matches[0][1] - 10)]


@dataclass(frozen=True)
class Place:
    """Where a value stands. Every reader here raises a `ValidationError` that names it."""

    source: str = ""
    path: tuple[str, ...] = ()

    def __truediv__(self, step: str) -> "Place":
        return Place(self.source, (*self.path, step))

    def line(self, index: int) -> "Place":
        return self / (_("parts item %d") % (index + 1))

    def error(self, *causes: str) -> ValidationError:
        where = [part for part in (self.source, ", ".join(self.path)) if part]
        return ValidationError([": ".join([*where, cause]) for cause in causes])

    @contextmanager
    def naming_errors(self) -> Iterator[None]:
        """Put this place in front of the errors of a reader that does not know it."""
        try:
            yield
        except ValidationError as error:
            raise self.error(*error.messages) from None

    def unknown(self, what: str, word: object, choices: Collection[str]) -> ValidationError:
        cause = _("unknown %(what)s %(word)s.") % {"what": what, "word": shown(word)}
        if matches := nearest(word, list(choices)) if isinstance(word, str) else []:
            cause += " " + _("Nearest: %s.") % ", ".join(matches)
        elif 0 < len(choices) <= 16:
            cause += " " + _("Choose from: %s.") % ", ".join(choices)
        return self.error(cause)

    def expected(self, what: str, value: object) -> ValidationError:
        values = {"what": what, "value": shown(value)}
        return self.error(_("expected %(what)s, but found %(value)s.") % values)

    def choice(self, value: object, choices: Collection[str], what: str) -> str:
        if isinstance(value, str):
            if value in choices:
                return value
            wanted = spelling(value)
            for choice in choices:
                if spelling(choice) == wanted:
                    return choice
        raise self.unknown(what, value, choices)

    def mapping(self, value: object, keys: Collection[str], what: str = "") -> dict[str, Any]:
        """A mapping of known keys, each given once."""
        if not isinstance(value, Mapping):
            raise self.expected(_("a mapping of keys to values"), value)
        result = {}
        for typed, item in value.items():
            key = self.choice(typed, keys, what or _("key"))
            if key in result:
                raise self.error(_("%s is given twice.") % key)
            result[key] = item
        return result

    def text(self, value: object, longest: int, *, required: bool = True) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int | float) or _huge(value):
            raise self.expected(_("text (put it in quotes)"), value)
        text = str(value).replace("\r\n", "\n").replace("\r", "\n").strip()
        if required and not text:
            raise self.error(_("cannot be empty."))
        if len(text) > longest:
            raise self.error(_("is longer than %d characters.") % longest)
        if UNPRINTABLE.search(text):
            raise self.error(_("holds a control character."))
        return text

    def flag(self, value: object) -> bool:
        if isinstance(value, str):
            value = TRUTH.get(value.strip().casefold(), value)
        if isinstance(value, int) and value in (0, 1):
            return bool(value)
        raise self.expected(_("true or false"), value)

    def number(
        self, value: object, low: int, high: int, unit: str = "", *, whole: bool = False
    ) -> float:
        if isinstance(value, bool) or not isinstance(value, str | int | float) or _huge(value):
            raise self.expected(_("a number"), value)
        with self.naming_errors():
            number = QuantityField(unit=unit, whole=whole, low=low, high=high).clean(value)
        return int(number) if number == int(number) else number

    def whole(self, value: object, low: int, high: int, unit: str = "") -> int:
        return int(self.number(value, low, high, unit, whole=True))


class Problems:
    """Gathers errors, so that one reading reports every faulty line."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    @contextmanager
    def gathered(self) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            self.messages += error.messages
        if len(self.messages) >= MAX_ERRORS:
            self.raise_any()

    def raise_any(self) -> None:
        if self.messages:
            raise ValidationError(self.messages[:MAX_ERRORS])
