"""`{% load products %}`: the products on pages of the layers below."""

from functools import lru_cache
from typing import Any

from django import template

from planner.builds.drawing import drawing_svg
from planner.products.configured import Configured
from planner.products.models import Product
from planner.products.offering import Offering, offerings_of, on_offer
from planner.products.wording import cards_text

register = template.Library()


@register.simple_tag
def has_products() -> bool:
    return Product.objects.filter(published=True).exists()


@register.simple_tag
def product_cards() -> list[dict[str, Any]]:
    """Cheapest first, each with its standard choices."""
    standard = (Configured.of(product, offering, {}) for product, offering in on_offer())
    return [
        {
            "product": each.product,
            "price": each.price,
            "cards": cards_text(each.configuration.build),
            "report": each.offering.standard,
            "drawing": "" if each.product.picture_digest else _drawing(each.offering),
        }
        for each in sorted(standard, key=lambda each: each.price)
    ]


@register.simple_tag
def broken_products() -> list[tuple[Product, Offering]]:
    found = offerings_of(Product.objects.filter(published=True))
    return [(product, offering) for product, offering in found if offering.problems]


@lru_cache(maxsize=64)
def _drawing(offering: Offering) -> str:
    return drawing_svg(offering.standard)
