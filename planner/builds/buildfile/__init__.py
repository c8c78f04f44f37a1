"""Build files. A *document* is one as a plain, normalised, JSON-safe dict."""

from pathlib import Path
from typing import Any

import yaml
from django.utils.translation import gettext as _

from planner.builds.buildfile.schema import (
    MAX_BUILD_LINES,
    MAX_BUILD_NAME,
    MAX_LINE_COUNT,
    MAX_WAIVER_REASON,
    Document,
    normalise,
)
from planner.common import safe_yaml
from planner.common.schema import error_at

__all__ = [
    "MAX_BUILD_FILE_BYTES",
    "MAX_BUILD_LINES",
    "MAX_BUILD_NAME",
    "MAX_LINE_COUNT",
    "MAX_WAIVER_REASON",
    "Document",
    "dump",
    "normalise",
    "read",
    "read_path",
]

MAX_BUILD_FILE_BYTES = 256 * 1024


def read(content: bytes | str, source: str = "") -> Document:
    if len(content) > MAX_BUILD_FILE_BYTES:
        cause = _("a build file is at most %d KB.") % (MAX_BUILD_FILE_BYTES // 1024)
        raise error_at([source], cause)
    return normalise(safe_yaml.load(content, source=source or _("build file")), source)


def read_path(path: Path | str) -> Document:
    with Path(path).open("rb") as file:
        return read(file.read(MAX_BUILD_FILE_BYTES + 1), str(path))


class _OneLine(dict[str, Any]):
    """A mapping that is written between braces."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def one_line(self, data: _OneLine) -> yaml.Node:
        return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=True)

    def text(self, data: str) -> yaml.Node:
        # Quotes keep a line break on its line, and text such as 1e3 from being read as a number.
        plain = data.isprintable() and (data[:1].isalpha() or " " in data)
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if plain else '"')


_Dumper.add_representer(_OneLine, _Dumper.one_line)
_Dumper.add_representer(str, _Dumper.text)


def dump(document: Document) -> str:
    """YAML with one part to a line, which `read` turns back into the same document."""
    written = {key: value for key, value in document.items() if value or key == "parts"}
    written["parts"] = [_written_line(line) for line in document["parts"]]
    for key in written.keys() & {"site", "workload"}:
        written[key] = _OneLine(written[key])
    if waivers := written.get("waivers"):
        written["waivers"] = {
            rule: _OneLine(waiver) if "shortfall" in waiver else waiver["reason"]
            for rule, waiver in waivers.items()
        }
    return yaml.dump(written, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000)


def _written_line(line: dict[str, Any]) -> _OneLine:
    written = _OneLine(line)
    if written.get("count") == 1:
        del written["count"]
    if "power_limit" in written:
        written["power_limit"] = f"{written['power_limit']} W"
    return written
