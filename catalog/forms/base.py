"""What the forms of all kinds share. One form validates the admin, imports and fixtures alike."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, TypeVar

from django import forms
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.models.columns import TypedColumn
from catalog.records import spellings
from planner.common.fields import TextField
from planner.common.text import nearest

Record = dict[str, Any]
# The column or list of rows at fault, and why.
Faults = Iterator[tuple[str, str]]


class RecordForm(forms.Form):
    """The columns of a part or of a child row."""

    model: ClassVar[type[models.Model]]
    rows: ClassVar[dict[str, "ChildRows"]] = {}

    @classmethod
    @cache
    def labels(cls) -> dict[str, Any]:
        """The label of each column, then of each list of rows."""
        members: dict[str, Any] = {**cls.base_fields, **cls.rows}
        return {name: each.label for name, each in members.items()}

    @classmethod
    def faults(cls, record: Record) -> Faults:
        """What is wrong between fields that are each fine alone, child rows included."""
        yield from ()


@dataclass(frozen=True)
class ChildRows:
    """A list of child rows. If `optional`, None in a record says that they are not on file."""

    form: type[RecordForm]
    label: Any
    singular: Any
    help: Any = ""
    optional: bool = False


FormClass = TypeVar("FormClass", bound=type[RecordForm])


def columns_of(model: type[models.Model]) -> Callable[[FormClass], FormClass]:
    """Give a form one field for each column of the model, in the model's order."""

    def decorate(form: FormClass) -> FormClass:
        form.model = model
        form.base_fields = {}
        for field in model._meta.fields:
            if field.name in form.declared_fields:
                form.base_fields[field.name] = form.declared_fields[field.name]
            elif isinstance(field, TypedColumn) and field.editable:
                form.base_fields[field.name] = field.formfield()
        return form

    return decorate


def form_of(model: type[models.Model]) -> type[RecordForm]:
    """The form of a child row that has no checks between its columns."""
    return columns_of(model)(type(f"{model.__name__}Form", (RecordForm,), {}))


def exceeds(record: Record, first: str, second: str) -> bool:
    """Whether both are on file and the first is the larger."""
    return None not in (record[first], record[second]) and record[first] > record[second]


class PartForm(RecordForm):
    successor = TextField(
        label=gettext_lazy("Successor"),
        help_text=gettext_lazy("Offered once this part is retired. Pick one, or type its id."),
        required=False,
        max_length=120,
        spelling=spellings.part_id,
        empty_value=None,
    )

    # The column that opens each section of the kind's own facts, and the section's title.
    sections: ClassVar[dict[str, Any]] = {}
    # Facts that the checks lean on; the dashboard lists parts that lack one.
    needed: ClassVar[tuple[str, ...]] = ()
    # The parts to which one of those facts does not apply.
    needless: ClassVar[dict[str, models.Q]] = {}

    @classmethod
    def fact_names(cls) -> list[str]:
        """What `unconfirmed` may name: a column, a list of rows, or one column of those rows."""
        in_rows = [
            f"{key}.{name}" for key, rows in cls.rows.items() for name in rows.form.base_fields
        ]
        return [*cls.base_fields, *cls.rows, *in_rows]

    @classmethod
    def faults(cls, record: Record) -> Faults:
        if record["price"] is not None and not float(record["price"]):
            yield "price", _("A price cannot be zero. Leave it blank for price on request.")
        if record["price_basis"] == "estimate" and not record["price_method"]:
            yield "price_method", _("Say how the estimate was made.")
        if record["successor"] == record["slug"]:
            yield "successor", _("A part cannot succeed itself.")
        for name in record["unconfirmed"]:
            if name not in cls.base_fields and name not in (known := cls.fact_names()):
                cause = _("“%s” is not a fact of this kind.") % name
                yield "unconfirmed", cause + nearest(name, known)
