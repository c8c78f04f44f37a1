"""Typed columns that know their unit, range and spelling, and so their form field.

Each is an ordinary column to the database and to migrations, so a new label, range or choice
needs no migration. NULL is a fact that is not on file.
"""

from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.db import models
from django.utils.text import capfirst

from planner.common import fields

_STORAGE_OPTIONS = ("null", "default", "max_length", "max_digits", "decimal_places", "unique")


class TypedColumn(models.Field):
    """The shared half of each column below."""

    unit = ""

    def __init__(self, label: Any = None, **kwargs: Any) -> None:
        kwargs.setdefault("null", "default" not in kwargs and kwargs.get("blank", True))
        kwargs.setdefault("blank", True)
        super().__init__(label, **kwargs)

    def deconstruct(self) -> Any:
        name, _path, _args, options = super().deconstruct()
        kept = {key: options[key] for key in _STORAGE_OPTIONS if key in options}
        return name, f"django.db.models.{self.get_internal_type()}", [], kept

    def clone(self) -> Any:
        return getattr(models, self.get_internal_type())(**self.deconstruct()[3])

    def formfield(self, *args: Any, **kwargs: Any) -> forms.Field:
        return self.form_field(
            label=capfirst(self.verbose_name),
            help_text=self.help_text,
            required=not self.blank,
            initial=self.get_default() if self.has_default() else None,
        )

    def form_field(self, **common: Any) -> forms.Field:
        raise NotImplementedError


class _Quantity(TypedColumn):
    wording = ""

    def __init__(self, label: Any, low: float, high: float, unit: str = "", **kwargs: Any) -> None:
        self.low, self.high, self.unit = low, high, unit
        super().__init__(label, **kwargs)

    def form_field(self, **common: Any) -> forms.Field:
        whole = isinstance(self, models.IntegerField)
        return fields.QuantityField(
            unit=self.unit,
            whole=whole,
            low=self.low,
            high=self.high,
            wording=self.wording,
            **common,
        )


class Integer(_Quantity, models.IntegerField):
    pass


class Lanes(Integer):
    """Also `x16` and `16 lanes`."""

    wording = r"(?:[x×] ?)?([0-9]+) ?(?:[x×]|lanes?)?"


class Generation(Integer):
    """Also `Gen4` and `PCIe 4.0`."""

    wording = r"(?:pci-?e ?)?(?:gen ?)?([0-9])(?:\.0)?"


class Float(_Quantity, models.FloatField):
    pass


class Amount(TypedColumn, models.DecimalField):
    def __init__(self, label: Any, **kwargs: Any) -> None:
        super().__init__(label, max_digits=14, decimal_places=2, **kwargs)

    def form_field(self, **common: Any) -> forms.Field:
        return fields.MoneyField(in_file=True, **common)


class Date(TypedColumn, models.DateField):
    def form_field(self, **common: Any) -> forms.Field:
        return fields.DateField(**common)


class Boolean(TypedColumn, models.BooleanField):
    def form_field(self, **common: Any) -> forms.Field:
        return fields.YesNoField(fallback=common["initial"], **common)


class Text(TypedColumn, models.CharField):
    def __init__(
        self, label: Any, length: int, spelling: Callable[[str], str] | None = None, **kwargs: Any
    ) -> None:
        self.spelling = spelling
        super().__init__(label, max_length=length, **kwargs)

    def form_field(self, **common: Any) -> forms.Field:
        empty = None if self.null else ""
        return fields.TextField(
            max_length=self.max_length, spelling=self.spelling, empty_value=empty, **common
        )


class LongText(TypedColumn, models.TextField):
    def form_field(self, **common: Any) -> forms.Field:
        return fields.TextField(max_length=10_000, multiline=True, **common)


class OneOf(TypedColumn, models.CharField):
    def __init__(self, label: Any, words: Mapping[str, Any], **kwargs: Any) -> None:
        self.words = words
        super().__init__(label, max_length=24, choices=words, **kwargs)

    def form_field(self, **common: Any) -> forms.Field:
        return fields.ChoiceField(words=self.words, fallback=common["initial"], **common)


class ListOf(TypedColumn, models.JSONField):
    """A short list of values of the column `item`."""

    def __init__(
        self, label: Any, item: TypedColumn, *, lines: bool = False, **kwargs: Any
    ) -> None:
        self.item, self.lines = item, lines
        super().__init__(label, **kwargs)

    def form_field(self, **common: Any) -> forms.Field:
        item = self.item.formfield()
        return fields.ListField(item=item, optional=self.null, lines=self.lines, **common)
