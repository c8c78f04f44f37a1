"""Validates records with the forms' own fields and checks, without the database.

Making a form copies all its fields, which costs ten times more than cleaning with them, so this
uses the fields of the form's class directly.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.utils.translation import gettext as _

from catalog.forms.base import ChildRows, Record, RecordForm
from catalog.forms.components import BANDS
from catalog.kinds import kind_named
from planner.common.fields import MAX_LIST_ITEMS
from planner.common.text import excerpt, nearest

_UNIT_SUFFIX = re.compile(r"_(gb_s|mt_s|mm|w|gb|kg|tflops)$")
# Short names that stand for several columns, or for one that is spelt otherwise.
_SHORT_NAMES: dict[str, dict[str, tuple[str, ...]]] = {
    "cpu": {"tdp": ("tdp_w", "peak_power_w"), "tdp_w": ("tdp_w", "peak_power_w")},
    "psu": {"watts": BANDS},
    "server": {"watts": BANDS},
}
_MAX_SUGGESTIONS = 20

# Where in the record, and why.
FieldProblems = list[tuple[tuple[str, ...], str]]


def plain(value: Any) -> Any:
    """A field's cleaned value as a record holds it."""
    if isinstance(value, Decimal):
        return f"{value:.2f}"
    return value.isoformat() if isinstance(value, date) else value


def clean_record(kind: str, record: Mapping[str, Any]) -> Record:
    """The complete, normalised record. Raises ValidationError, by column, with every fault."""
    if not isinstance(record, Mapping):
        raise ValidationError({NON_FIELD_ERRORS: _("A part is a mapping of fields to values.")})
    cleaned, problems = examine(kind, record)
    _refuse(problems)
    return cleaned


def examine(kind: str, record: Mapping[str, Any]) -> tuple[Record, FieldProblems]:
    """As `clean_record`, giving the faults instead of raising. A field at fault is None."""
    form = kind_named(kind).form
    problems: FieldProblems = []
    if (stated := record.get("kind") or kind) != kind:
        cause = _("“%(stated)s” is not %(kind)s.") % {"stated": excerpt(stated), "kind": kind}
        problems.append((("kind",), cause))
    given = {key: value for key, value in record.items() if key != "kind"}
    cleaned = _clean(form, given, (), problems)
    return {"slug": cleaned["slug"], "kind": kind, **cleaned}, problems


def clean_override(kind: str, values: Mapping[str, Any]) -> Record:
    """Just the given fields, by column. A name may leave its unit off: `vram` is `vram_gb`."""
    form, names = kind_named(kind).form, _override_names(kind)
    problems: FieldProblems = []
    cleaned: Record = {}
    # A column's own name wins over a short name that covers it too.
    for key in sorted(values, key=lambda key: -len(names.get(key, ()))):
        if key not in names:
            problems.append(((excerpt(key),), _unknown(key, names, problems)))
            continue
        value = _value(form, names[key][0], values[key], (key,), problems)
        cleaned.update(dict.fromkeys(names[key], value))
    _refuse(problems)
    return cleaned


@cache
def _override_names(kind: str) -> dict[str, tuple[str, ...]]:
    form = kind_named(kind).form
    columns = [name for name in form.labels() if name != "slug"]
    short = {_UNIT_SUFFIX.sub("", name): (name,) for name in columns}
    return {**short, **{name: (name,) for name in columns}, **_SHORT_NAMES.get(kind, {})}


def _refuse(problems: FieldProblems) -> None:
    by_column = defaultdict(list)
    for place, cause in problems:
        by_column[place[0]].append(f"{' '.join(place)}: {cause}")
    if by_column:
        raise ValidationError(dict(by_column))


def _unknown(key: object, known: Iterable[str], problems: FieldProblems) -> str:
    hint = nearest(str(key), known) if len(problems) < _MAX_SUGGESTIONS else ""
    return _("There is no such field.") + hint


def _clean(
    form: type[RecordForm],
    given: Mapping[str, Any],
    place: tuple[str, ...],
    problems: FieldProblems,
) -> Record:
    found = len(problems)
    known = form.labels()
    cleaned = {key: _value(form, key, given.get(key), (*place, key), problems) for key in known}
    for key in given:
        if key not in cleaned:
            problems.append(((*place, excerpt(key)), _unknown(key, known, problems)))
    if len(problems) == found:
        problems.extend(((*place, key), cause) for key, cause in form.faults(cleaned))
    return cleaned


def _value(
    form: type[RecordForm], key: str, value: Any, place: tuple[str, ...], problems: FieldProblems
) -> Any:
    if rows := form.rows.get(key):
        if value is None or value == "":
            return None if rows.optional else []
        return list(_rows(rows, [] if value == "none" else value, place, problems))
    try:
        return plain(form.base_fields[key].clean(value))
    except ValidationError as error:
        problems.extend((place, message) for message in error.messages)
        return None


def _rows(
    rows: ChildRows, value: Any, place: tuple[str, ...], problems: FieldProblems
) -> Iterator[Record]:
    if not isinstance(value, list | tuple) or not all(isinstance(row, Mapping) for row in value):
        cause = _("Give a list of rows, each with %s.") % ", ".join(rows.form.base_fields)
        problems.append((place, cause))
    elif len(value) > MAX_LIST_ITEMS:
        problems.append((place, _("A list holds at most %d entries.") % MAX_LIST_ITEMS))
    else:
        for number, row in enumerate(value, 1):
            yield _clean(rows.form, row, (*place, str(number)), problems)
