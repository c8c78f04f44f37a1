"""Catalog records as the engine's values. Both use the same field names."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from django.utils import timezone

from catalog.imports.opendb.attribution import OPENDB_LICENCE
from catalog.records.prices import is_stale
from planner.engine.parts import KINDS, Part

T = TypeVar("T")
Convert = Callable[[Any], Any]


def to_part(record: Mapping[str, Any], today: date | None = None) -> Part:
    cls = KINDS[record["kind"]]
    priced = record.get("price") is not None
    dated = record.get("price_date")
    stale = is_stale(date.fromisoformat(dated) if dated else None, today or timezone.localdate())
    derived = {
        "id": record.get("slug") or "",
        "retired": record.get("state") == "retired",
        "price_estimated": priced and record.get("price_basis") == "estimate",
        "price_stale": priced and stale,
        "bulk": _bulk_facts(record),
    }
    return _to_value(cls, {**record, **derived})


def _bulk_facts(record: Mapping[str, Any]) -> set[str]:
    """OpenDB's facts, until an editor confirms them. Those of a GPU model are not OpenDB's."""
    if OPENDB_LICENCE not in record.get("sources", ()):
        return set()
    return set(record["unconfirmed"]).difference(record.get("inherited", ()))


def _to_value(cls: type[T], record: Mapping[str, Any]) -> T:
    """One of the engine's dataclasses. A field that is not on file keeps its default."""
    return cls(**field_values(cls, record))


def field_values(cls: type, record: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: convert(value)
        for name, convert in _converters(cls).items()
        if (value := record.get(name)) is not None and (value != "" or name in ("id", "name"))
    }


@cache
def _converters(cls: type) -> dict[str, Convert]:
    hints = get_type_hints(cls)
    return {field.name: _converter(hints[field.name]) for field in fields(cls)}


def _converter(hint: Any) -> Convert:
    origin = get_origin(hint)
    if origin is UnionType:
        return _converter(next(arg for arg in get_args(hint) if arg is not NoneType))
    if origin in (tuple, frozenset):
        inner = _converter(get_args(hint)[0])
        return lambda values: origin(map(inner, values))
    if isinstance(hint, type) and is_dataclass(hint):
        return lambda record: _to_value(hint, record)
    if hint is Decimal:
        return lambda value: Decimal(str(value))
    return float if hint is float else lambda value: value
