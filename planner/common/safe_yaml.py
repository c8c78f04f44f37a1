"""Reads YAML or JSON from untrusted sources into plain values, within limits.

Keys are always text. A bare scalar becomes a number only if it would print back the same, so the
part numbers `0012345`, `12.10` and `1E10`, the price `450.00` and dates all stay as written.
The parsers get the bytes, so a file is UTF-8, or UTF-16 with a byte order mark.
"""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any

import yaml
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.common.text import excerpt

MAX_YAML_BYTES = 1_000_000
MAX_YAML_DEPTH = 20
MAX_ALIASED_VALUES = 100_000

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE", "yes", "Yes"), True),
    **dict.fromkeys(("false", "False", "FALSE", "no", "No"), False),
}
_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,17})?")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# No-break spaces where YAML wants real ones: in indentation, and around a key.
_NBSP = "\xa0".encode()
_KEY = rb"""["']?[\w-]+["']?(?: |%b)*:(?: |%b)*""" % (_NBSP, _NBSP)
_PASTED_SPACES = re.compile(
    rb"^(?:[ -]|%b)*+(?:%b)?|[{,](?: |%b)*+%b" % (_NBSP, _KEY, _NBSP, _KEY), re.MULTILINE
)
_PLAIN_TAGS = {
    f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "map", "seq")
}


def load(data: bytes | str, *, source: str, max_bytes: int = MAX_YAML_BYTES) -> Any:
    """The one document in `data`, or None if it is empty. `source` names it in errors."""
    if len(data) > max_bytes:
        raise ValidationError(
            _("%(source)s is larger than the limit of %(limit)s bytes.")
            % {"source": source, "limit": f"{max_bytes:,}"}
        )
    content = _as_typed(data.encode(errors="surrogatepass") if isinstance(data, str) else data)
    try:
        return _load_json(content)
    except (ValueError, RecursionError):
        # JSON is YAML too, and that reader can say on which line the fault is.
        return _load_yaml(content, source)


def _as_typed(content: bytes) -> bytes:
    """Undo what copying from a web page or a chat adds, keeping the lines' numbers."""
    content = content.removeprefix(codecs.BOM_UTF8)
    opening, _break, body = content.lstrip().partition(b"\n")
    if opening.startswith(b"```") and (body := body.rstrip()).endswith(b"```"):
        lines_above = content.count(b"\n", 0, content.index(b"```")) + 1
        content = b"\n" * lines_above + body.removesuffix(b"```")
    if _NBSP not in content:
        return content
    return _PASTED_SPACES.sub(lambda found: found[0].replace(_NBSP, b" "), content)


def _refusal(source: str, line_index: int, cause: str) -> ValidationError:
    place = {"source": source, "line": line_index + 1, "cause": cause}
    return ValidationError(_("%(source)s, line %(line)d: %(cause)s") % place)


def _scalar(text: str) -> Any:
    if match := _NUMBER.fullmatch(text):
        number = float(text) if match[1] else int(text)
        return number if repr(number) == text else text
    return _WORDS.get(text, text)


def _load_json(content: bytes) -> Any:
    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(result := dict(pairs)) < len(pairs):
            raise ValueError
        return result

    def check(value: Any, depth: int) -> None:
        if isinstance(value, dict | list):
            if depth >= MAX_YAML_DEPTH:
                raise ValueError
            for item in (*value, *value.values()) if isinstance(value, dict) else value:
                check(item, depth + 1)
        elif isinstance(value, str) and _UNSTORABLE.search(value):
            raise ValueError

    value = json.loads(
        content,
        object_pairs_hook=mapping,
        parse_float=_scalar,
        parse_int=_scalar,
        parse_constant=str,
    )
    check(value, 0)
    return value


def _load_yaml(content: bytes, source: str) -> Any:
    try:
        return _Reader(yaml.parse(content, Loader=_LOADER), source).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        cause = _("this is not valid YAML or JSON (%s).") % error.problem
        if re.match(rb" *\t", b"".join(content.split(b"\n")[line : line + 1])):
            cause = _("indent with spaces, not tabs.")
        elif (start := error.context_mark) and start.line < line:
            cause += " " + _("Look from line %d on.") % (start.line + 1)
        raise _refusal(source, line, cause) from None
    except yaml.reader.ReaderError as error:
        cause = _("this is not UTF-8 text. Save the file as UTF-8.")
        if error.character and "not allowed" in error.reason:
            cause = _("a control character is not allowed.")
        raise _refusal(source, content.count(b"\n", 0, error.position), cause) from None


class _Reader:
    """Builds values from the parser's events, so that a limit stops it as soon as it is passed.

    `yaml.load` has no limit on aliases, and first builds a tree of several times the size.
    """

    def __init__(self, events: Iterator[Any], source: str) -> None:
        self.events, self.source = events, source
        self.anchors: dict[str, Any] = {}
        self.aliased = 0

    def document(self) -> Any:
        found = None
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self.events), 0)
                if found is not None and value is not None:
                    raise self._refuse(event, _("a file may hold only one document."))
                found = found if value is None else value
        return found

    def _refuse(self, event: Any, cause: str) -> ValidationError:
        return _refusal(self.source, event.start_mark.line, cause)

    def _check_depth(self, event: Any, depth: int) -> None:
        if depth >= MAX_YAML_DEPTH:
            raise self._refuse(event, _("it is nested more than %d levels deep.") % MAX_YAML_DEPTH)

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                cause = _("the alias *%s refers to nothing before it.") % excerpt(event.anchor)
                raise self._refuse(event, cause)
            return self._copy(self.anchors[event.anchor], event, depth)
        if event.tag and event.tag not in _PLAIN_TAGS:
            raise self._refuse(event, _("the tag %s is not allowed.") % excerpt(event.tag))
        if isinstance(event, yaml.ScalarEvent):
            is_text = event.tag.endswith(":str") if event.tag else event.style
            value = self._text(event) if is_text else _scalar(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._members(event, depth)]
        else:
            value = self._mapping(event, depth)
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def _text(self, event: Any) -> str:
        if _UNSTORABLE.search(event.value):
            raise self._refuse(event, _("a control character is not allowed."))
        return event.value

    def _members(self, start: Any, depth: int) -> Iterator[Any]:
        self._check_depth(start, depth)
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, start: Any, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for event in self._members(start, depth):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._refuse(event, _("a key must be plain text."))
            if (key := self._text(event)) in own:
                raise self._refuse(event, _("the key “%s” appears twice.") % excerpt(key))
            own[key] = self._value(next(self.events), depth + 1)
        merged = own.pop("<<", [])
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, dict):
                raise self._refuse(start, _("<< can only merge in a mapping."))
            own.update({key: value for key, value in other.items() if key not in own})
        return own

    def _copy(self, value: Any, event: Any, depth: int) -> Any:
        # Long text counts by its size, since whatever reads the result pays for each copy.
        self.aliased += 1 + (len(value) // 20 if isinstance(value, str) else 0)
        if self.aliased > MAX_ALIASED_VALUES:
            cause = _("aliases repeat more than %s values.") % f"{MAX_ALIASED_VALUES:,}"
            raise self._refuse(event, cause)
        if not isinstance(value, dict | list):
            return value
        self._check_depth(event, depth)
        if isinstance(value, list):
            return [self._copy(item, event, depth + 1) for item in value]
        return {
            self._copy(key, event, depth): self._copy(item, event, depth + 1)
            for key, item in value.items()
        }
