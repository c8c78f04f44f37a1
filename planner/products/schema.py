"""The JSON in which the API gives products."""

from typing import Self

from planner.builds.buildfile import DocumentField
from planner.common.schema import Money, OptionalText, OutputSchema, taken_from
from planner.products.configured import Configured


class ListedProductSchema(OutputSchema):
    """`price` is for one machine, with its operating system and warranty, before tax."""

    slug: str = taken_from("product.slug")
    name: str = taken_from("product.name")
    description: str = taken_from("product.description")
    url: str = taken_from("address")
    price: Money
    currency: str = taken_from("configuration.build.currency")

    @classmethod
    def of(cls, configured: Configured, **values: object) -> Self:
        return cls.from_object(configured, configured.configuration.build.currency, **values)


class ProductListSchema(OutputSchema):
    items: list[ListedProductSchema]


class AlternativeSchema(OutputSchema):
    """With an `obstacle` it cannot be chosen. `brings` lists what else would change."""

    key: str
    label: str
    detail: str
    chosen: bool
    price_change: Money | None
    brings: list[str]
    obstacle: OptionalText


class ChoiceGroupSchema(OutputSchema):
    key: str
    label: str
    alternatives: list[AlternativeSchema]


class ProductSchema(ListedProductSchema):
    """`choices` are those of `build`, which may have more memory or fewer cards than was asked."""

    choices: dict[str, str] = taken_from("keys")
    verdict: str = taken_from("report.verdict")
    build: DocumentField = taken_from("readers_document")
    groups: list[ChoiceGroupSchema]
