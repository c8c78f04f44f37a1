"""Parts kept in memory as engine values, until the catalog or the date changes.

A check loads only the parts that it names. `stock` needs them all, so it keeps each part with the
stamps of its row and of its GPU model, and after an edit reloads only the parts that changed.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from threading import Lock

from django.utils import timezone

from catalog import models
from catalog.forms.base import Record
from catalog.records.inheritance import cards_of, with_inherited
from catalog.records.loading import records
from catalog.services import state
from catalog.services.editing import in_use
from catalog.services.successors import with_successors_on_sale
from planner.builds.adapter.values import to_part
from planner.engine.parts import Part
from planner.engine.search.stock import Stock

SLUGS_PER_QUERY = 2000


@dataclass
class _PartCache:
    token: object = None
    today: date | None = None
    parts: dict[str, Part] = field(default_factory=dict)
    drafts: set[str] = field(default_factory=set)
    stock: Stock | None = None


_cache = _PartCache()
_stock_lock = Lock()
_parts_by_stamp: dict[tuple[str, int, int | None, date], Part] = {}


def _current_cache(token: object) -> _PartCache:
    global _cache
    cache, today = _cache, timezone.localdate()
    if (cache.token, cache.today) != (token, today):
        cache = _cache = _PartCache(token, today)
    return cache


def parts_by_slug(
    slugs: Iterable[str], *, drafts: bool = False, token: object = None
) -> dict[str, Part]:
    """The active and retired parts among `slugs`. A `token` just read saves its query."""
    cache, wanted = _current_cache(token or state.current().token), list(slugs)
    if missing := [slug for slug in wanted if slug not in cache.parts]:
        for record in with_inherited(with_successors_on_sale(records(missing))):
            if record["state"] == "draft":
                cache.drafts.add(record["slug"])
            cache.parts[record["slug"]] = to_part(record, cache.today)
    return {
        slug: cache.parts[slug]
        for slug in wanted
        if slug in cache.parts and (drafts or slug not in cache.drafts)
    }


def stock() -> Stock:
    """Every active part that can be bought, which a generic GPU model cannot."""
    cache = _current_cache(state.current().token)
    if cache.stock is None:
        with _stock_lock:
            if cache.stock is None:
                parts = _active_parts(timezone.localdate())
                cache.parts.update((part.id, part) for part in parts)
                cache.stock = Stock(parts)
    return cache.stock


def _active_parts(today: date) -> list[Part]:
    global _parts_by_stamp
    gpus = list(models.Gpu.objects.values_list("slug", "stamp", "model", "generic"))
    stamps = {slug: stamp for slug, stamp, _model, _generic in gpus}
    of_model = {slug: stamps.get(model) for slug, _stamp, model, _generic in gpus}
    generic = {slug for slug, _stamp, _model, is_generic in gpus if is_generic}
    rows = models.Part.objects.filter(state="active").values_list("slug", "stamp")
    keys = {
        slug: (slug, stamp, of_model.get(slug), today)
        for slug, stamp in rows
        if slug not in generic
    }
    kept = {key: _parts_by_stamp[key] for key in keys.values() if key in _parts_by_stamp}
    changed = [slug for slug, key in keys.items() if key not in kept]
    for start in range(0, len(changed), SLUGS_PER_QUERY):
        for record in with_inherited(records(changed[start : start + SLUGS_PER_QUERY])):
            kept[keys[record["slug"]]] = to_part(record, today)
    _parts_by_stamp = kept
    return list(kept.values())


def parts_if_saved(edited: list[Record]) -> list[Part]:
    """Clean records as parts, then the cards that would inherit from them, less unused imports."""
    slugs = [record["slug"] for record in edited]
    origins = dict(cards_of(slugs).exclude(slug__in=slugs).values_list("slug", "origin"))
    used = in_use(origins)
    cards = records(slug for slug in origins if slug in used or origins[slug] != "opendb")
    return [to_part(record) for record in with_inherited(edited + cards, unsaved=edited)]
