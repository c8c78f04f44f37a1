from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router

from catalog.imports.opendb.attribution import opendb_credit
from catalog.kinds import KINDS, kind_named
from catalog.models import Part
from catalog.pages.filters import filtered_parts, part_filter
from catalog.records.inheritance import with_inherited
from catalog.records.loading import records
from catalog.records.schema import PartPageSchema, PartSchema
from catalog.search.results import found_parts
from catalog.services import state
from planner.api.auth import ANYONE, TOKEN_OPTIONAL
from planner.api.http import Paging, refuse_unknown
from planner.api.openapi import response_schema
from planner.common.fields import require_valid

router = Router(auth=ANYONE, tags=["parts"])


class PartQuery(Paging):
    kind: str = Field("", json_schema_extra={"enum": ["", *KINDS]})
    q: str = Field("", description="Words of the name, part number, id or facts. Best first.")


def _schemas_of(parts: Iterable[Part], currency: str) -> list[PartSchema]:
    found = with_inherited(records(part.slug for part in parts))
    return [PartSchema.of(record, currency) for record in found]


def _matching_parts(request: HttpRequest, search: PartQuery) -> Any:
    if not search.kind:
        refuse_unknown(request.GET, PartQuery.model_fields)
        return found_parts(Part.objects.filter(state="active").order_by("slug"), search.q)
    filters = part_filter(kind_named(search.kind), request.GET)
    refuse_unknown(request.GET, [*PartQuery.model_fields, *filters.filters])
    require_valid(filters.form)
    return filtered_parts(filters)


@router.get("", response=response_schema(PartPageSchema), openapi_extra=TOKEN_OPTIONAL)
def list_parts(request: HttpRequest, search: Query[PartQuery]) -> dict[str, Any]:
    """Active parts. With `kind`, the filters and `sort` of that kind's catalog page apply too,
    under the names in the page's address: `?kind=gpu&min_vram_gb=48&sort=price_per_gb`."""
    currency = state.current().currency
    page = search.of(_matching_parts(request, search), lambda rows: _schemas_of(rows, currency))
    return page | {"credit": opendb_credit()}


@router.get("/{id}", response=response_schema(PartSchema), openapi_extra=TOKEN_OPTIONAL)
def get_part(request: HttpRequest, id: str) -> PartSchema:
    """One part, active or retired."""
    part = get_object_or_404(Part.objects.exclude(state="draft"), slug=id)
    return _schemas_of([part], state.current().currency)[0]
