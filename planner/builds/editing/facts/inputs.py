"""The controls for one fact. Each adds its fields to a form, and reads the fact back from them."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from catalog.kinds import KINDS
from planner.builds.editing.facts.stating import Facts
from planner.common.fields import ChoiceField, ListField, QuantityField, YesNoField
from planner.common.units import unit_symbol

NOT_KNOWN = gettext_lazy("Not known")


class Input:
    """As it is, one field that is named for its fact."""

    template: ClassVar[str] = "builds/facts/value.html"

    def __init__(self, form: forms.Form, fact: str, label: str, help_text: str = "") -> None:
        self.form, self.fact, self.label, self.help_text = form, fact, label, help_text
        self.names: list[str] = []

    def add(self, name: str, field: forms.Field, initial: Any = None) -> None:
        self.form.fields[name] = field
        self.form.initial[name] = initial
        self.names.append(name)

    @property
    def fields(self) -> list[forms.BoundField]:
        return [self.form[name] for name in self.names]

    @property
    def has_errors(self) -> bool:
        return any(name in self.form.errors for name in self.names)

    @property
    def was_edited(self) -> bool:
        return self.form.is_bound and any(name in self.form.changed_data for name in self.names)

    def read(self, cleaned: Mapping[str, Any]) -> Facts:
        """The facts as entered, with `None` for a blank one. May raise ValidationError."""
        return {self.fact: cleaned[self.fact]}


def optional_copy(column: forms.Field, label: str = "") -> forms.Field:
    """A catalog column's field for a visitor, with its unit in the label."""
    field: Any = deepcopy(column)
    field.required, field.label = False, label or field.label
    if isinstance(field, QuantityField):
        field.on_page = True
        field.widget.attrs["inputmode"] = "decimal"
        if field.unit not in ("", "slots"):
            field.label = f"{field.label} ({unit_symbol(field.unit)})"
    if isinstance(field, ChoiceField) and not field.fallback:
        field.choices = {"": NOT_KNOWN if field.fallback is None else "—", **field.words}
    if isinstance(field, YesNoField) and field.fallback is None:
        field.widget.choices = [("", NOT_KNOWN), *field.widget.choices[1:]]
    return field


class TicksInput(Input):
    """A list of a few known words, such as the board sizes that a case takes."""

    template = "builds/facts/ticks.html"

    def __init__(
        self, form: forms.Form, fact: str, label: str, words: Mapping[str, Any], value: Any
    ) -> None:
        super().__init__(form, fact, label)
        self.words, self.value = words, value
        for word, text in words.items():
            box = forms.BooleanField(label=text, required=False)
            self.add(f"{fact}-{word}", box, word in (value or ()))

    def read(self, cleaned: Mapping[str, Any]) -> Facts:
        ticked = [word for word in self.words if cleaned[f"{self.fact}-{word}"]]
        unchanged = set(ticked) == set(self.value or ())
        return {self.fact: self.value if unchanged else ticked or None}


class YesNoInput(Input):
    """A fact that is settled by a yes or a no, such as whether a cooler mounts on one socket."""

    def __init__(self, form: forms.Form, fact: str, label: str, yes: Any, no: Any) -> None:
        super().__init__(form, fact, label)
        self.values = {True: yes, False: no, None: None}
        self.add(fact, optional_copy(YesNoField(), label))

    def read(self, cleaned: Mapping[str, Any]) -> Facts:
        return {self.fact: self.values[cleaned[self.fact]]}


class RailInput(Input):
    """An open frame's one riser mount, by the number of cards that frames are sold for."""

    def __init__(self, form: forms.Form) -> None:
        super().__init__(form, "riser_mounts", _("How many two-slot cards does its rail hold?"))
        self.add("rail", optional_copy(QuantityField(whole=True, low=1, high=24), self.label))

    def read(self, cleaned: Mapping[str, Any]) -> Facts:
        rail = {"style": "rail", "max_slot_width": 2, "blocks_horizontal_slots": False}
        return {self.fact: cleaned["rail"] and [{**rail, "count": cleaned["rail"]}]}


def column_input(
    form: forms.Form, kind: str, fact: str, value: Any, label: str = "", help_text: str = ""
) -> Input:
    column = KINDS[kind].form.base_fields[fact]
    label = label or str(column.label)
    if isinstance(column, ListField) and isinstance(column.item, ChoiceField):
        return TicksInput(form, fact, label, column.item.words, value)
    field = optional_copy(column, label)
    commas = _("Separate several with commas.") if isinstance(column, ListField) else ""
    field.help_text = " ".join(filter(None, (help_text, commas, str(field.help_text))))
    control = Input(form, fact, label, help_text)
    control.add(fact, field, field.initial if value is None else value)
    return control
