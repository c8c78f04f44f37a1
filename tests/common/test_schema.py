from datetime import date
from decimal import Decimal
from types import SimpleNamespace
from typing import Annotated

import pytest
from django.core.exceptions import ValidationError
from pydantic import Field

from planner.common.fields import DateField, MoneyField
from planner.common.schema import (
    MAX_ERRORS,
    DecimalString,
    Flag,
    InputSchema,
    Money,
    Number,
    OutputSchema,
    form_field,
    number,
    one_of,
    taken_from,
    text,
)


class Lamp(InputSchema):
    shorthand_key = "name"

    name: Annotated[str, text(10)]
    power_limit: Annotated[int | None, number(1, 5000, "W")] = None
    colour: Annotated[str, one_of(["warm-white", "red"], "colour")] = "red"
    dimmed: Flag = False
    price: Annotated[Decimal | None, form_field(lambda info: MoneyField(**info.context))] = None


class Room(InputSchema):
    built: Annotated[date | None, form_field(DateField())] = None
    lamps: Annotated[list[Lamp], Field(max_length=30)]


def errors_of(data):
    with pytest.raises(ValidationError) as caught:
        Room.parse(data, "room.yaml", {"currency": "EUR"})
    return caught.value.messages


def test_values_are_read_as_people_type_them():
    lamp = {"Name": 7, "Power-Limit": "0.3 kW", "colour": "Warm White", "dimmed": "yes"}
    data = {"built": "31/01/2027", "lamps": ["desk", lamp | {"price": "1.899,90 €"}]}
    room = Room.parse(data, context={"currency": "EUR"})
    assert room.built == date(2027, 1, 31)
    assert [tuple(lamp.model_dump().values()) for lamp in room.lamps] == [
        ("desk", None, "red", False, None),
        ("7", 300, "warm-white", True, Decimal("1899.90")),
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "expected a mapping of keys to values, but found a list."),
        ({"lamps": None}, "lamps is missing."),
        ({"lamp": []}, "unknown key “lamp”. Nearest: lamps."),
        ({"lamps": [], "LAMPS": []}, "lamps is given twice."),
        ({"lamps": "desk"}, "lamps: expected a list, but found “desk”."),
        ({"lamps": ["a"] * 31}, "lamps: holds more than 30 items."),
        ({"lamps": ["a", {}]}, "lamps item 2: name is missing."),
        (
            {"lamps": [{"name": "a", "price": "$5"}]},
            "lamps item 1, price: “$5” is not in EUR.",
        ),
        (
            {"lamps": [{"name": "a", "dimmed": 2}]},
            "lamps item 1, dimmed: expected true or false, but found “2”.",
        ),
    ],
)
def test_an_error_names_the_file_the_place_and_the_cause(data, message):
    assert errors_of(data) == [f"room.yaml: {message}"]


def test_every_faulty_item_is_reported_up_to_a_limit():
    assert errors_of({"lamps": [""] * 30}) == [
        f"room.yaml: lamps item {number}, name: cannot be empty."
        for number in range(1, MAX_ERRORS + 1)
    ]


def test_the_description_gives_ranges_and_choices():
    described = Lamp.model_json_schema()["properties"]
    assert described["colour"]["enum"] == ["warm-white", "red"]
    assert {"type": "integer", "minimum": 1, "maximum": 5000} in described["power_limit"]["anyOf"]


def test_an_answer_reads_attributes_and_writes_money_without_an_exponent():
    class Price(OutputSchema):
        amount: DecimalString

    price = Price.model_validate(SimpleNamespace(amount=Decimal("1.9E+3")))
    assert price.model_dump() == {"amount": "1900"}


class Bill(OutputSchema):
    name: str
    watts: Number
    total: Money = taken_from("price.amount")
    shop: str | None = taken_from("seller.name", default=None)


@pytest.mark.parametrize(("currency", "total"), [("EUR", "1899.51"), ("JPY", "1900")])
def test_an_answer_follows_paths_and_rounds_money_for_its_currency(currency, total):
    source = SimpleNamespace(
        name="a", price=SimpleNamespace(amount=Decimal("1899.505")), seller=None
    )
    bill = Bill.from_object(source, currency, name="é\udcff", watts=3)
    written = f'{{"name": "\\u00e9\\udcff", "watts": 3, "total": "{total}", "shop": null}}'
    assert bill.to_json() == written
