"""The shape of a build file. What needs the catalog (ids, slots, overrides) is the adapter's."""

import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from planner.builds.buildfile.places import Place, Problems, spelling
from planner.engine.rules import RULES
from planner.engine.workloads.workload import FIELDS, MAX_BATCH, PRECISIONS, TASKS

Document = dict[str, Any]
Reader = Callable[[Place, Any], Any]

FORMAT_VERSION = 1
MAX_NAME = 200
MAX_REASON = 500
MAX_LINES = 100
MAX_COUNT = 64
MAX_PLAIN_VALUES = 1000
# A sharing rule's effect lists ports: override > sharing > rule > effects > effect > ports.
MAX_PLAIN_DEPTH = 6


def normalise(data: object, source: str = "") -> Document:
    """Check a build file's shape and give it in one spelling, without its defaults."""
    place = Place(source)
    if not isinstance(data, Mapping):
        raise place.expected(_("a build file, with a list of parts under “parts”"), data)
    if data.get("version") is not None:
        # A newer format may have new keys, and the version is the better thing to report.
        _version(place / "version", data["version"])
    if "parts" not in place.mapping(data, BUILD):
        raise place.error(_("the list of parts is missing. An empty build has “parts: []”."))
    document = _record(place, data, BUILD)
    return {"name": "", **document, "parts": document.get("parts", [])}


def _record(
    place: Place, value: object, readers: Mapping[str, Reader], required: tuple[str, ...] = ()
) -> dict[str, Any]:
    given = place.mapping(value, readers)
    record, problems = {}, Problems()
    for key, reader in readers.items():
        with problems.gathered():
            if given.get(key) is not None:
                result = reader(place / key, given[key])
                if result is not False and result not in (None, {}):
                    record[key] = result
            elif key in required:
                raise place.error(_("%s is missing.") % key)
    problems.raise_any()
    return record


def _version(place: Place, value: object) -> None:
    if place.whole(value, 1, 1000) > FORMAT_VERSION:
        raise place.error(
            _("this file is from a newer Rigplan. This one reads version %d.") % FORMAT_VERSION
        )


def _slug(place: Place, value: object) -> str:
    return place.text(value, 200).lower()


def _model(place: Place, value: object) -> str | dict[str, Any]:
    return _plain_mapping(place, value) if isinstance(value, Mapping) else _slug(place, value)


def _lines(place: Place, value: object) -> list[dict[str, Any]]:
    if not isinstance(value, list | tuple):
        raise place.expected(_("a list of parts"), value)
    if len(value) > MAX_LINES:
        raise place.error(_("a build has at most %d items.") % MAX_LINES)
    lines, problems = [], Problems()
    for index, line in enumerate(value):
        with problems.gathered():
            given = {"part": line} if isinstance(line, str) else line
            record = _record(Place(place.source).line(index), given, LINE, required=("part",))
            lines.append({"part": record["part"], "count": 1, **record})
    problems.raise_any()
    return lines


def _plain_mapping(place: Place, value: object) -> dict[str, Any]:
    """Plain values only. What they mean is for the catalog's forms to say."""
    if not isinstance(value, Mapping):
        raise place.expected(_("a mapping of keys to values"), value)
    left = MAX_PLAIN_VALUES

    def plain(at: Place, item: object, depth: int) -> Any:
        nonlocal left
        left -= 1
        if left < 0 or depth > MAX_PLAIN_DEPTH:
            raise place.error(_("is too large or too deeply nested."))
        if isinstance(item, Mapping):
            keys = [spelling(at.text(key, 60)) for key in item]
            return {k: plain(at / k, v, depth + 1) for k, v in at.mapping(item, keys).items()}
        if isinstance(item, list | tuple):
            return [plain(at, inner, depth + 1) for inner in item]
        if isinstance(item, int | float) and not (abs(item) < 10**15 and math.isfinite(item)):
            raise at.expected(_("an ordinary number"), item)
        if item is None or isinstance(item, int | float):
            return item
        return at.text(str(item) if isinstance(item, Decimal) else item, 500, required=False)

    return dict(plain(place, value, 0))


def _waivers(place: Place, value: object) -> dict[str, Any]:
    waivers = {}
    for rule, waiver in place.mapping(value, RULES, _("rule")).items():
        given = waiver if isinstance(waiver, Mapping) else {"reason": waiver}
        waivers[rule] = _record(place / rule, given, WAIVER, required=("reason",))
    return waivers


def _site(place: Place, value: object) -> dict[str, int] | None:
    if value == {}:
        return None
    site = _record(place, value, SITE, required=("volts", "amps"))
    return {**site, "circuits": site.get("circuits", 1)}


SITE: dict[str, Reader] = {
    "volts": lambda place, value: place.whole(value, 90, 277, "V"),
    "amps": lambda place, value: place.whole(value, 1, 200, "A"),
    "circuits": lambda place, value: place.whole(value, 1, 16),
}
WORKLOAD: dict[str, Reader] = {
    "task": lambda place, value: place.choice(value, TASKS, _("task")),
    "field": lambda place, value: place.choice(value, FIELDS, _("field of work")),
    "model": _model,
    "precision": lambda place, value: place.choice(value, PRECISIONS, _("precision")),
    "context": lambda place, value: place.whole(value, 1, 100_000_000),
    "batch": lambda place, value: place.whole(value, 1, MAX_BATCH),
    "vram_gb": lambda place, value: place.whole(value, 1, 100_000, "GB"),
}
WAIVER: dict[str, Reader] = {
    "reason": lambda place, value: place.text(value, MAX_REASON),
    "shortfall": lambda place, value: place.number(value, 0, 10_000_000),
}
LINE: dict[str, Reader] = {
    "part": _slug,
    "count": lambda place, value: place.whole(value, 1, MAX_COUNT),
    "slot": lambda place, value: place.text(value, 100),
    "riser": _slug,
    "riser_override": _plain_mapping,
    "power_limit": lambda place, value: place.whole(value, 1, 5000, "W"),
    "mode": lambda place, value: place.text(value, 40).lower(),
    "locked": Place.flag,
    "owned": Place.flag,
    "override": _plain_mapping,
}
BUILD: dict[str, Reader] = {
    "version": _version,
    "name": lambda place, value: place.text(value, MAX_NAME, required=False),
    "site": _site,
    "workload": lambda place, value: _record(place, value, WORKLOAD),
    "mission_critical": Place.flag,
    "parts": _lines,
    "waivers": _waivers,
}
