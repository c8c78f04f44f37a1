"""The encoding of a text file that does not state one: a CSV file, or a parts list."""

import codecs
import re
from typing import IO, Any

from charset_normalizer import CharsetMatch, from_bytes
from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from planner.common.text import excerpt

# By Python's name for each. A person may name any other.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": gettext_lazy("Windows-1252 (Western European)"),
    "cp1250": gettext_lazy("Windows-1250 (Central European)"),
    "cp1251": gettext_lazy("Windows-1251 (Cyrillic)"),
    "cp1253": gettext_lazy("Windows-1253 (Greek)"),
    "cp1254": gettext_lazy("Windows-1254 (Turkish)"),
    "cp1255": gettext_lazy("Windows-1255 (Hebrew)"),
    "cp1256": gettext_lazy("Windows-1256 (Arabic)"),
    "cp1257": gettext_lazy("Windows-1257 (Baltic)"),
    "cp1258": gettext_lazy("Windows-1258 (Vietnamese)"),
    "cp874": gettext_lazy("Windows-874 (Thai)"),
    "cp932": gettext_lazy("Windows-932 (Japanese)"),
    "gbk": gettext_lazy("Windows-936 (Simplified Chinese)"),
    "cp949": gettext_lazy("Windows-949 (Korean)"),
    "cp950": gettext_lazy("Windows-950 (Traditional Chinese)"),
}
SAMPLE_BYTES = 64 * 1024
_CANDIDATES = [*ENCODINGS, "utf-16-le", "utf-16-be", "utf-32"]
# A few accents fit many code pages, and the library's own first choice reads £10 as Ł10.
# So the commonest encodings start ahead, and a reading such as P³yta or Ñåðâåð falls behind.
_HEAD_START = {"utf_8": 2, "cp1252": 0.5, "cp1250": 0.02, "cp1251": 0.02}
_GARBLED = re.compile(r"[A-Za-z][¹³¿£¥][A-Za-z]|\bz³|[À-ž]{5}")


def encoding_of(file: IO[bytes], name: str) -> str:
    # The default threshold would refuse a table for being full of signs such as ® and ™.
    matches = from_bytes(
        _sample(file), cp_isolation=_CANDIDATES, threshold=2, preemptive_behaviour=False
    )
    if not matches:
        raise ValidationError(_("%s is not text. Save it as UTF-8.") % name)
    return codecs.lookup(_commonest(min(matches, key=_implausibility))).name


def _sample(file: IO[bytes]) -> bytes:
    """The first stretch that is not all ASCII, which may be far down, or else the start."""
    start = chunk = file.read(SAMPLE_BYTES)
    if start.count(0) > len(start) // 100:
        return start  # UTF-16 or UTF-32, whose line ends take several bytes.
    while chunk and chunk.isascii():
        chunk = file.read(SAMPLE_BYTES)
    # Up to the end of the line, so that no character is cut in two.
    rest_of_line = b"".join(file.read(SAMPLE_BYTES).splitlines()[:1])
    return chunk + rest_of_line if chunk else start[:1024]


def _commonest(match: CharsetMatch) -> str:
    """Of the encodings that give this same text."""
    return max(match.could_be_from_charset, key=lambda name: _HEAD_START.get(name, 0))


def _implausibility(match: CharsetMatch) -> float:
    is_garbled = bool(_GARBLED.search(str(match)))
    return match.chaos + is_garbled - _HEAD_START.get(_commonest(match), 0)


def encoding_label(encoding: str) -> str:
    return str(ENCODINGS.get(encoding, encoding.upper()))


class EncodingField(forms.CharField):
    """Offers the usual encodings, and takes any that Python knows. Blank means "detect"."""

    def __init__(self, **kwargs: Any) -> None:
        choices: dict[str, Any] = {"": gettext_lazy("Detect"), **ENCODINGS}
        super().__init__(
            label=gettext_lazy("Encoding"),
            required=False,
            widget=forms.Select(choices=choices.items()),
            **kwargs,
        )

    def offer(self, *, chosen: str, detected: str = "") -> None:
        """Keep an unusual encoding in the list, and say what was detected."""
        choices = dict(self.widget.choices)
        if chosen:
            choices[chosen] = encoding_label(chosen)
        elif detected:
            choices[""] = _("Detected: %s") % encoding_label(detected)
        self.widget.choices = choices

    def to_python(self, value: Any) -> str:
        if not (name := super().to_python(value)):
            return ""
        try:
            # Codecs such as rot13 and base64 give no text.
            b"\n\n\n\n".decode(name, "replace")
        except (LookupError, ValueError):
            raise ValidationError(_("“%s” is not an encoding.") % excerpt(name)) from None
        return codecs.lookup(name).name
