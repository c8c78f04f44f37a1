"""Compares, searches and quotes text as people do: without regard to case or accents."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from rapidfuzz import fuzz, process, utils

EXCERPT_LENGTH = 60
MAX_QUERY_LENGTH = 200
MAX_QUERY_WORDS = 8
# Control characters other than tab and newline, and what no database or XML file can hold.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f'’]")
# Unicode does not split these into a letter and an accent.
_STROKED = str.maketrans("łøđıŁØĐ", "lodiLOD")


def match_key(text: str) -> str:
    """Letters and digits only, without case or accents: `SSI-EEB` and `ssi_eeb` come out alike."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", text).casefold())


def without_accents(text: str) -> str:
    """Apostrophes go too, since keyboards type them in two ways."""
    if text.isascii():
        return text.replace("'", "")
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare)


def search_text(*texts: str) -> str:
    """What a row keeps in its `search` column, since SQLite can ignore neither case nor accents.

    Filter with `search__contains` for each of `search_words`: `muller` then finds Müller.
    """
    return without_accents("\n".join(texts)).translate(_STROKED).casefold()


def search_words(query: str) -> list[str]:
    typed = UNPRINTABLE.sub(" ", query[:MAX_QUERY_LENGTH])
    return search_text(typed).split()[:MAX_QUERY_WORDS]


def printable(text: str) -> str:
    """With a space for each character that could steer a terminal or cannot be stored."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def excerpt(value: object) -> str:
    """Enough of a bad value to recognise it, safe to store and print."""
    return printable(Truncator(str(value)[: EXCERPT_LENGTH + 1]).chars(EXCERPT_LENGTH))


def first_few(names: Sequence[str], limit: int) -> str:
    """The names between commas, cut short after `limit` of them."""
    shown = ", ".join(names[:limit])
    return f"{shown}, …" if len(names) > limit else shown


def nearest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the closest known words, with a space before it, or nothing."""
    matches = process.extract(
        word[:100], list(known), scorer=fuzz.WRatio, processor=utils.default_process, limit=3
    )
    close = [match for match, score, _index in matches if score >= max(65, matches[0][1] - 10)]
    return " " + _("Nearest: %s.") % ", ".join(close) if close else ""
