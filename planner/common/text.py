"""Compares text as people do: without case, accents or punctuation."""

import re
import unicodedata

# Control characters other than tab and newline, and what no database or XML file can hold.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def match_key(text: str) -> str:
    """Letters and digits only, without case or accents: `SSI-EEB` and `ssi_eeb` come out alike."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", text).casefold())
