from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router

from catalog.imports.credit import opendb_credit
from catalog.kinds import COMMON_COLUMNS, KINDS, kind_named
from catalog.models import Part
from catalog.pages.filters import filtered_parts, part_filter
from catalog.records.inheritance import with_inherited
from catalog.records.loading import Record, records
from catalog.search.results import found_parts
from catalog.services import state
from planner.api.callers import ANYONE, TOKEN_OPTIONAL
from planner.api.http import Paging, refuse_unknown
from planner.api.openapi import response_schema
from planner.api.shapes import parts as shapes

router = Router(auth=ANYONE, tags=["parts"])


class Search(Paging):
    kind: str = Field("", json_schema_extra={"enum": ["", *KINDS]})
    q: str = Field("", description="Words of the name, part number, id or facts. Best first.")


def _json(record: Record, currency: str) -> dict[str, Any]:
    facts = dict(record)
    common = {name: facts.pop(name) for name in ("kind", *COMMON_COLUMNS)}
    inherited = facts.pop("inherited", [])
    described = {"currency": currency, "facts": facts, "inherited": inherited}
    return {"id": common.pop("slug"), **common, **described}


def _listed(parts: Iterable[Part], currency: str) -> list[dict[str, Any]]:
    found = with_inherited(records(part.slug for part in parts))
    return [_json(record, currency) for record in found]


def _found(request: HttpRequest, search: Search) -> Any:
    if not search.kind:
        refuse_unknown(request.GET, Search.model_fields)
        return found_parts(Part.objects.filter(state="active").order_by("slug"), search.q)
    filters = part_filter(kind_named(search.kind), request.GET)
    refuse_unknown(request.GET, [*Search.model_fields, *filters.filters])
    if faults := [f"{name}: {text}" for name, texts in filters.errors.items() for text in texts]:
        raise ValidationError(faults)
    return filtered_parts(filters)


@router.get("", response=response_schema(shapes.Parts), openapi_extra=TOKEN_OPTIONAL)
def list_parts(request: HttpRequest, search: Query[Search]) -> JsonResponse:
    """Active parts. With `kind`, the filters and `sort` of that kind's catalog page apply too,
    under the names in the page's address: `?kind=gpu&min_vram_gb=48&sort=price_per_gb`."""
    currency = state.current().currency
    page = search.of(_found(request, search), lambda rows: _listed(rows, currency))
    return JsonResponse(page | {"credit": opendb_credit()})


@router.get("/{id}", response=response_schema(shapes.Part), openapi_extra=TOKEN_OPTIONAL)
def get_part(request: HttpRequest, id: str) -> JsonResponse:
    """One part, active or retired."""
    part = get_object_or_404(Part.objects.exclude(state="draft"), slug=id)
    return JsonResponse(_listed([part], state.current().currency)[0])
