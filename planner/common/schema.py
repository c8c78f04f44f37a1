"""The pydantic base classes of every input file and JSON answer, and the wording of their errors.

An error reads `file: place: cause`, as in `rig.yaml: parts item 2, count: expected a number`.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Annotated, Any, ClassVar, Self, TypeVar

import pydantic
from django import forms
from django.core.exceptions import ValidationError
from django.core.serializers.json import DjangoJSONEncoder
from django.utils.translation import gettext as _
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    ValidationInfo,
)

from planner.common.fields import QuantityField, YesNoField
from planner.common.hidden_prices import prices_are_hidden
from planner.common.rounding import rounded
from planner.common.text import UNPRINTABLE, excerpt, nearest

T = TypeVar("T")

MAX_ERRORS = 20
_ENCODER = DjangoJSONEncoder()
# The keys and list indexes that lead to a value, as in pydantic's `loc`.
Location = Sequence[str | int]


class InputError(ValidationError, ValueError):
    """For a validator to raise: pydantic adds the place to a `ValueError`, and to no other."""


def error_at(location: Location, *causes: str) -> InputError:
    steps: list[str] = []
    for step in location:
        if isinstance(step, int):
            steps[-1] = _("%(key)s item %(number)d") % {"key": steps[-1], "number": step + 1}
        elif step:
            steps.append(step)
    prefix = ", ".join(steps) + ": " if steps else ""
    return InputError([prefix + cause for cause in causes])


@contextmanager
def errors_at(*location: str | int) -> Iterator[None]:
    """Put a place, or the name of a file, in front of the errors raised in the block."""
    try:
        yield
    except ValidationError as error:
        raise error_at(location, *error.messages) from None


def run_all(steps: Iterable[Callable[[], T]]) -> list[T]:
    """The result of each step, or one error with the faults of them all."""
    results, messages = [], []
    for step in steps:
        try:
            results.append(step())
        except ValidationError as error:
            messages += error.messages
        if len(messages) >= MAX_ERRORS:
            break
    if messages:
        raise InputError(messages[:MAX_ERRORS])
    return results


def _is_huge(value: object) -> bool:
    """Python refuses to print an integer of thousands of digits."""
    return isinstance(value, int) and abs(value) > 10**30


def _shown(value: object) -> str:
    """A user's value, short and printable, for a message."""
    if isinstance(value, Mapping):
        return _("a mapping")
    if isinstance(value, list | tuple):
        return _("a list")
    if value is None:
        return _("nothing")
    return _("a huge number") if _is_huge(value) else f"“{excerpt(value)}”"


def expected(what: object, value: object) -> InputError:
    values = {"what": what, "value": _shown(value)}
    return InputError(_("expected %(what)s, but found %(value)s.") % values)


def unknown(what: object, word: object, choices: Collection[str]) -> InputError:
    cause = _("unknown %(what)s %(word)s.") % {"what": what, "word": _shown(word)}
    hint = nearest(word, choices) if isinstance(word, str) else ""
    if not hint and 0 < len(choices) <= 16:
        hint = " " + _("Choose from: %s.") % ", ".join(choices)
    return InputError(cause + hint)


def key_spelling(word: str) -> str:
    """What is left of a word when case, letter width and the choice of separator are ignored."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", word).strip().casefold())


def read_choice(value: object, choices: Collection[str], what: object) -> str:
    if isinstance(value, str):
        if value in choices:
            return value
        wanted = key_spelling(value)
        for choice in choices:
            if key_spelling(choice) == wanted:
                return choice
    raise unknown(what, value, choices)


def read_keys(value: object, keys: Collection[str], what: object) -> dict[str, Any]:
    """A mapping of known keys, each given once, in their own spelling."""
    if not isinstance(value, Mapping):
        raise expected(_("a mapping of keys to values"), value)
    result = {}
    for typed, item in value.items():
        key = read_choice(typed, keys, what)
        if key in result:
            raise InputError(_("%s is given twice.") % key)
        result[key] = item
    return result


def _scalar(value: object, what: object) -> str | float:
    if isinstance(value, bool) or not isinstance(value, str | int | float) or _is_huge(value):
        raise expected(what, value)
    return value


def read_text(value: object, longest: int, *, required: bool = True) -> str:
    typed = str(_scalar(value, _("text (put it in quotes)")))
    cleaned = re.sub("\r\n?", "\n", typed).strip()
    if required and not cleaned:
        raise InputError(_("cannot be empty."))
    if len(cleaned) > longest:
        raise InputError(_("is longer than %d characters.") % longest)
    if UNPRINTABLE.search(cleaned):
        raise InputError(_("holds a control character."))
    return cleaned


def form_field(
    field: forms.Field | Callable[[ValidationInfo], forms.Field], accepts: Any = str
) -> BeforeValidator:
    """Read a value as a page's form does: `Annotated[date, form_field(DateField())]`.

    A field that depends on the context or on earlier keys is given as a function that makes it.
    `accepts` is the type that OpenAPI shows.
    """

    def clean(value: object, info: ValidationInfo) -> Any:
        with errors_at():
            return (field if isinstance(field, forms.Field) else field(info)).clean(value)

    return BeforeValidator(clean, json_schema_input_type=accepts)


def text(longest: int, *, required: bool = True) -> BeforeValidator:
    return BeforeValidator(lambda value: read_text(value, longest, required=required))


def one_of(choices: Collection[str], what: object) -> BeforeValidator:
    listed = Annotated[str, pydantic.Field(json_schema_extra={"enum": list(choices)})]
    return BeforeValidator(lambda value: read_choice(value, choices, what), listed)


def number(low: int, high: int, unit: str = "", *, whole: bool = True) -> BeforeValidator:
    """With or without a unit, as in `300` or `0.3 kW`."""
    field = QuantityField(unit=unit, whole=whole, low=low, high=high)

    def clean(value: object) -> float:
        with errors_at():
            result = field.clean(_scalar(value, _("a number")))
        return int(result) if result == int(result) else result

    bounded = Annotated[int if whole else float, pydantic.Field(ge=low, le=high)]  # type: ignore[valid-type]
    return BeforeValidator(clean, json_schema_input_type=bounded | str if unit else bounded)


def _read_flag(value: object) -> bool:
    try:
        return YesNoField().clean(value)
    except (ValidationError, ValueError):
        raise expected(_("true or false"), value) from None


Flag = Annotated[bool, BeforeValidator(_read_flag)]


class InputSchema(BaseModel):
    """A mapping in a file or a request. Its keys may be in any case, with `-`, `_` or spaces."""

    model_config = ConfigDict(extra="forbid", defer_build=True)
    # A key with one of these values counts as left out.
    blank_values: ClassVar[tuple[object, ...]] = (None,)
    # The key that a bare value stands for: `- rtx-4090` is `- {part: rtx-4090}`.
    shorthand_key: ClassVar[str] = ""

    @classmethod
    def parse(cls, data: object, source: str = "", context: Any = None) -> Self:
        """Raises a Django `ValidationError` that lists each fault with its place."""
        try:
            return cls.model_validate(data, context=context)
        except pydantic.ValidationError as error:
            messages = [text for each in error.errors()[:MAX_ERRORS] for text in _messages(each)]
            raise error_at([source], *messages[:MAX_ERRORS]) from None

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: object) -> dict[str, Any]:
        if cls.shorthand_key and not isinstance(data, Mapping):
            data = {cls.shorthand_key: data}
        given = read_keys(data, cls.__pydantic_fields__, _("key"))
        return {key: value for key, value in given.items() if value not in cls.blank_values}


def _messages(error: Mapping[str, Any]) -> list[str]:
    """One of pydantic's errors, in the product's own words."""
    location, details = error["loc"], error.get("ctx", {})
    match error["type"]:
        case "value_error" if isinstance(details["error"], ValidationError):
            causes = details["error"].messages
        case "missing":
            location, causes = location[:-1], [_("%s is missing.") % location[-1]]
        case "list_type" | "tuple_type":
            causes = expected(_("a list"), error["input"]).messages
        case "too_long":
            causes = [_("holds more than %d items.") % details["max_length"]]
        case "string_type":
            causes = expected(_("text (put it in quotes)"), error["input"]).messages
        case _:
            causes = [error["msg"] + "."]
    return error_at(location, *causes).messages


class OutputSchema(BaseModel):
    """A JSON answer. Each field takes the attribute or key of its name, unless `taken_from`."""

    model_config = ConfigDict(
        from_attributes=True,
        validate_by_name=True,
        use_enum_values=True,
        json_schema_serialization_defaults_required=True,
        defer_build=True,
    )

    @classmethod
    def from_object(cls, source: object, currency: str = "", /, **values: object) -> Self:
        """`values` are the fields that `source` lacks. `Money` is rounded for `currency`."""
        return cls.model_validate(_Overlay(source, values), context={"currency": currency})

    def to_json(self) -> str:
        """On one line and in ASCII, which any terminal can print."""
        return _ENCODER.encode(self.model_dump())


class _Overlay:
    """An object with some attributes added or replaced."""

    def __init__(self, source: object, values: dict[str, object]) -> None:
        vars(self).update(values, _source=source)

    def __getattr__(self, name: str) -> object:
        return getattr(self._source, name)


def taken_from(path: str, **options: Any) -> Any:
    """A field whose value is at a dotted path. Give a `default` if a step may be `None`."""
    return pydantic.Field(validation_alias=pydantic.AliasPath(*path.split(".")), **options)


# Money and rates are strings in JSON, which no reader rounds: "1899.00", never 1.899E+3.
DecimalString = Annotated[
    Decimal,
    PlainSerializer(lambda value: f"{value:f}"),
    pydantic.WithJsonSchema({"type": "string", "pattern": r"^-?\d+(\.\d+)?$"}),
]
# It is also null for a reader from whom the shop hides its prices.
Price = Annotated[
    Decimal,
    PlainSerializer(lambda value: None if prices_are_hidden() else f"{value:f}"),
    pydantic.WithJsonSchema({"type": ["string", "null"], "pattern": r"^-?\d+(\.\d+)?$"}),
]
Money = Annotated[
    Price, AfterValidator(lambda amount, info: rounded(amount, info.context["currency"]))
]
# Unlike `float`, this leaves 3 as it is and does not write 3.0.
Number = Annotated[int | float, pydantic.WithJsonSchema({"type": "number"})]
OptionalText = Annotated[str | None, AfterValidator(lambda value: value or None)]
