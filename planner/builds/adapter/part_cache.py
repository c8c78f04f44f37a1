"""Parts kept in memory as engine values, until the catalog or the date changes.

A check loads only the parts that it names. `stock` needs them all, so it keeps each part with the
stamps of its row and of its GPU model, and after an edit reloads only the parts that changed.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from threading import Lock

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog import models
from catalog.records.inheritance import cards_of, with_inherited
from catalog.records.loading import Record, records
from catalog.services import state
from catalog.services.editing import in_use
from planner.builds.adapter.values import to_part
from planner.builds.buildfile.places import Place
from planner.engine.parts import Part
from planner.engine.search.stock import Stock

SLUGS_PER_QUERY = 2000


@dataclass
class _Shelf:
    token: object = None
    today: date | None = None
    parts: dict[str, Part] = field(default_factory=dict)
    drafts: set[str] = field(default_factory=set)
    stock: Stock | None = None


_shelf = _Shelf()
_stocking = Lock()
_stocked: dict[tuple[str, int, int | None, date], Part] = {}


def _shelf_for(token: object) -> _Shelf:
    global _shelf
    shelf, today = _shelf, timezone.localdate()
    if (shelf.token, shelf.today) != (token, today):
        shelf = _shelf = _Shelf(token, today)
    return shelf


def parts_by_slug(
    slugs: Iterable[str], *, drafts: bool = False, token: object = None
) -> dict[str, Part]:
    """The active and retired parts among `slugs`. A `token` just read saves its query."""
    shelf, wanted = _shelf_for(token or state.current().token), list(slugs)
    if missing := [slug for slug in wanted if slug not in shelf.parts]:
        for record in with_inherited(records(missing)):
            if record["state"] == "draft":
                shelf.drafts.add(record["slug"])
            shelf.parts[record["slug"]] = to_part(record, shelf.today)
    return {
        slug: shelf.parts[slug]
        for slug in wanted
        if slug in shelf.parts and (drafts or slug not in shelf.drafts)
    }


def stock() -> Stock:
    """Every active part that can be bought, which a generic GPU model cannot."""
    shelf = _shelf_for(state.current().token)
    if shelf.stock is None:
        with _stocking:
            if shelf.stock is None:
                parts = _active_parts(timezone.localdate())
                shelf.parts.update((part.id, part) for part in parts)
                shelf.stock = Stock(parts)
    return shelf.stock


def _active_parts(today: date) -> list[Part]:
    global _stocked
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
    kept = {key: _stocked[key] for key in keys.values() if key in _stocked}
    changed = [slug for slug, key in keys.items() if key not in kept]
    for start in range(0, len(changed), SLUGS_PER_QUERY):
        for record in with_inherited(records(changed[start : start + SLUGS_PER_QUERY])):
            kept[keys[record["slug"]]] = to_part(record, today)
    _stocked = kept
    return list(kept.values())


def parts_if_saved(edited: list[Record]) -> list[Part]:
    """Clean records as parts, then the cards that would inherit from them, less unused imports."""
    slugs = [record["slug"] for record in edited]
    origins = dict(cards_of(slugs).exclude(slug__in=slugs).values_list("slug", "origin"))
    used = in_use(origins)
    cards = records(slug for slug in origins if slug in used or origins[slug] != "opendb")
    return [to_part(record) for record in with_inherited(edited + cards, unsaved=edited)]


def unknown_part(place: Place, slug: str) -> ValidationError:
    known = models.Part.objects.exclude(state="draft").values_list("slug", flat=True)
    return place.unknown(_("part"), slug, list(known))
