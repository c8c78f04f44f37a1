"""Lets a command print to a terminal that lacks some letters, such as one in an ASCII locale."""

import codecs
import io
import sys

from planner.common.text import without_accents

_HANDLER = "rigplan-nearest"
_SIGNS = dict(zip("×–—−·→‘’“”\xa0\u202f", "x---->''\"\"  ", strict=True))
_SIGNS |= {"€": "EUR", "£": "GBP", "≥": ">=", "≤": "<=", "…": "..."}


def _nearest(error: UnicodeError) -> tuple[bytes | str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    # A byte of a file's name that the locale could not read goes out as it came in.
    if "\udc80" <= letter <= "\udcff":
        return letter.encode("ascii", "surrogateescape"), error.start + 1
    plain = without_accents(_SIGNS.get(letter, letter))
    return plain if plain.isascii() else "?", error.start + 1


def print_nearest_letters() -> None:
    codecs.register_error(_HANDLER, _nearest)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_HANDLER)
