"""The control for a list of rows, such as a board's slots or a case's radiator mounts."""

from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.forms.base import ChildRows
from planner.builds.editing.facts.inputs import Input, optional_copy
from planner.builds.editing.facts.stating import Facts

BLANK_ROWS = 2


class RowsInput(Input):
    """Rows within rows are laid flat: a sharing rule is shown once for each of its effects."""

    template = "builds/facts/rows.html"

    def __init__(
        self, form: forms.Form, fact: str, label: str, rows: ChildRows, value: list[Facts] | None
    ) -> None:
        super().__init__(form, fact, label or str(rows.label), str(rows.help))
        self.rows, self.value = rows, value
        self.inner_key, inner = next(iter(rows.form.rows.items()), ("", None))
        self.inner_columns = inner.form.base_fields if inner else {}
        self.columns = {**rows.form.base_fields, **self.inner_columns}
        shown: list[Facts] = [*self._flattened(value or []), *[{}] * BLANK_ROWS]
        self.count = len(shown)
        for index, row in enumerate(shown):
            for name, column in self.columns.items():
                field = optional_copy(column)
                field.help_text = ""
                self.add(f"{fact}-{index}-{name}", field, row.get(name, column.initial))
        if rows.optional:
            box = forms.BooleanField(label=_("It has none"), required=False)
            self.add(f"{fact}-none", box, value == [])

    def _flattened(self, rows: list[Facts]) -> Iterator[Facts]:
        for row in rows:
            for inner in row.get(self.inner_key) or [{}]:
                yield {**row, **inner}

    @property
    def table(self) -> list[list[forms.BoundField]]:
        return [
            [self.form[f"{self.fact}-{index}-{name}"] for name in self.columns]
            for index in range(self.count)
        ]

    @property
    def none_box(self) -> forms.BoundField | None:
        return self.form[f"{self.fact}-none"] if self.rows.optional else None

    def read(self, cleaned: Mapping[str, Any]) -> Facts:
        entered = [self._row(cleaned, index) for index in range(self.count)]
        rows = [row for row in entered if row]
        says_none = cleaned.get(f"{self.fact}-none", True)
        if rows == [self._given(row) for row in self._flattened(self.value or [])] and rows:
            return {self.fact: self.value}
        if rows and self.rows.optional and says_none and self.value != []:
            raise ValidationError(_("%s: clear the rows, or untick “It has none”.") % self.label)
        return {self.fact: [*map(self._nested, rows)] or ([] if says_none else None)}

    def _row(self, cleaned: Mapping[str, Any], index: int) -> Facts:
        return self._given({name: cleaned[f"{self.fact}-{index}-{name}"] for name in self.columns})

    def _given(self, row: Facts) -> Facts:
        """Without the cells that are blank or at their default."""
        return {
            name: row[name]
            for name, column in self.columns.items()
            if row.get(name) not in (None, "") and row[name] != column.initial
        }

    def _nested(self, row: Facts) -> Facts:
        inner = {name: value for name, value in row.items() if name in self.inner_columns}
        outer = {name: value for name, value in row.items() if name not in inner}
        return {**outer, self.inner_key: [inner]} if inner else outer
