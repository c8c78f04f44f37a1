"""The currency signs in a workbook's number formats, which calamine does not report."""

import html
import re
import zipfile
import zlib
from pathlib import Path

MAX_STYLE_BYTES = 2 * 1024 * 1024


def money_signs(path: Path, suffix: str) -> list[str]:
    """The text that formats add to numbers, such as `€`, `EUR` or `kg`. Empty for XLS and XLSB."""
    if suffix == "ods":
        return sorted(set(re.findall(r'office:currency="(\w{3})"', _member(path, "content.xml"))))
    if suffix != "xlsx":
        return []
    defined, _tag, rest = _member(path, "xl/styles.xml").partition("<cellXfs")
    # Excel also lists the formats of named styles that no cell has.
    used = set(re.findall(r'numFmtId="(\d+)"', rest.partition("</cellXfs")[0]))
    signs: set[str] = set()
    for element in re.findall(r"<numFmt ([^<>]*)>", defined):
        about = dict(re.findall(r'(\w{1,20})="([^"]{0,255})"', element))
        if about.get("numFmtId") in used:
            signs.update(_literals(html.unescape(about.get("formatCode", ""))))
    return sorted(signs)


def _literals(code: str) -> list[str]:
    """`[$€-407]`, `"€"` and a bare `€` all print the sign; `[$-407]` and `_€` do not."""
    pieces = re.findall(r'\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|_.|([$€£¥])', code)
    return [text for piece in pieces if (text := "".join(piece).strip())]


def _member(path: Path, name: str) -> str:
    try:
        with zipfile.ZipFile(path) as archive, archive.open(name) as member:
            return member.read(MAX_STYLE_BYTES).decode(errors="replace")
    except (KeyError, zipfile.BadZipFile, zlib.error):
        return ""
