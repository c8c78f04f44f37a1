"""The JSON in which the API gives catalog parts."""

from typing import Any, Literal, Self

from catalog.forms.base import Record
from catalog.kinds import COMMON_COLUMNS
from planner.common.hidden_prices import prices_are_hidden
from planner.common.schema import OutputSchema, Price, taken_from


class PartSchema(OutputSchema):
    """`facts` has the columns of the part's kind, named for their units. `null` is not on file.

    `inherited` names the facts that a card takes from its GPU model.
    """

    id: str = taken_from("slug")
    kind: str
    maker: str
    name: str
    mpn: str
    barcode: str
    state: Literal["active", "retired"]
    successor: str | None
    price: Price | None
    price_date: str | None
    price_basis: str | None
    price_method: str
    starter_price: bool
    sources: list[str]
    unconfirmed: list[str]
    notes: str
    currency: str
    facts: dict[str, Any]
    inherited: list[str] = []

    @classmethod
    def of(cls, record: Record, currency: str) -> Self:
        not_facts = {"kind", "inherited", *COMMON_COLUMNS}
        facts = {name: value for name, value in record.items() if name not in not_facts}
        if prices_are_hidden():
            record = {**record, "price_date": None, "price_basis": None, "price_method": ""}
            record |= {"notes": "", "sources": []}  # Free text may name a price in any spelling.
        return cls.model_validate({**record, "currency": currency, "facts": facts})


class PartPageSchema(OutputSchema):
    items: list[PartSchema]
    next_offset: int | None
    credit: str
