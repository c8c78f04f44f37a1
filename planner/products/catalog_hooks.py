"""What products tell the catalog about its parts, and how they follow its currency."""

from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from catalog.records.prices import converted
from planner.builds.catalog_hooks.edit_impact import Subject, Uses
from planner.builds.catalog_hooks.events import with_converted_prices
from planner.builds.services import slugs_in
from planner.products.models import Product
from planner.products.services import update_product


def products_with(slug: str) -> Uses:
    found = [p for p in Product.objects.filter(published=True) if slug in slugs_in(p.document)]
    return Uses(_("Products"), len(found), [Subject(each.name, each.document) for each in found])


def parts_in_products(*, slugs: Collection[str], **signal: Any) -> set[str]:
    return {slug for each in Product.objects.all() for slug in each.part_slugs}.intersection(slugs)


def convert_prices(*, old: str, new: str, rate: Decimal, **signal: Any) -> None:
    for product in Product.objects.select_for_update():
        services: dict[str, Any] = {
            group: tuple(replace(each, price=converted(each.price, rate, new)) for each in offered)
            for group, offered in product.choices.services.items()
        }
        update_product(
            product=product,
            version=product.version,
            choices=replace(product.choices, **services),
            document=with_converted_prices(product.document, old, new, rate),
        )
