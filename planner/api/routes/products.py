from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema

from planner import workers
from planner.api.auth import ANYONE, TOKEN_OPTIONAL, enforce_rate_limit
from planner.api.http import refuse_unknown
from planner.api.openapi import response_schema
from planner.products.configured import Configured
from planner.products.models import Product
from planner.products.offering import offering_of, on_offer
from planner.products.schema import ListedProductSchema, ProductListSchema, ProductSchema

router = Router(auth=ANYONE, tags=["products"])


class ChoicesQuery(Schema):
    gpu: str = ""
    cards: str = ""
    cpu: str = ""
    memory: str = ""
    storage: str = ""
    os: str = ""
    warranty: str = ""


@router.get("", response=response_schema(ProductListSchema), openapi_extra=TOKEN_OPTIONAL)
def list_products(request: HttpRequest) -> ProductListSchema:
    """The products on offer, each with its standard choices."""
    enforce_rate_limit(request, "compute")
    standard = (Configured.of(product, offering, {}) for product, offering in on_offer())
    return ProductListSchema(items=list(map(ListedProductSchema.of, standard)))


@router.get("/{slug}", response=response_schema(ProductSchema), openapi_extra=TOKEN_OPTIONAL)
def configure(request: HttpRequest, slug: str, choices: Query[ChoicesQuery]) -> JsonResponse:
    """One product. Each parameter takes the `key` of one of its group's alternatives."""
    enforce_rate_limit(request, "compute")
    refuse_unknown(request.GET, ChoicesQuery.model_fields)
    product = get_object_or_404(Product, slug=slug, published=True)
    if offering_of(product).problems:
        raise Http404
    return workers.run(_configured, product, choices.model_dump())


def _configured(product: Product, asked: dict[str, str]) -> JsonResponse:
    configured = Configured.of(product, offering_of(product), asked)
    if configured.refusals:
        raise ValidationError(list(configured.refusals))
    return JsonResponse(ProductSchema.of(configured, groups=list(configured.groups())).model_dump())
