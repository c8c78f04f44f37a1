"""Compares text as people do: without case, accents or punctuation."""

import re
import unicodedata

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def match_key(text: str) -> str:
    """Letters and digits only, without case or accents: `SSI-EEB` and `ssi_eeb` come out alike."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", text).casefold())
