"""The catalog's kinds of part. For a new one, `tests/test_kinds.py` names what is missing."""

from dataclasses import dataclass
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from catalog.forms import components
from catalog.forms.base import ChildRows, PartForm
from catalog.forms.board import MotherboardForm
from catalog.forms.case import CaseForm
from catalog.models import Part
from planner.common.text import excerpt, nearest

COMMON_COLUMNS = tuple(
    field.name for field in Part._meta.fields if field.editable and not field.primary_key
)


@dataclass(frozen=True)
class Kind:
    form: type[PartForm]

    @property
    def model(self) -> type[Part]:
        return cast(type[Part], self.form.model)

    @property
    def key(self) -> str:
        return self.model.KIND

    @property
    def label(self) -> Any:
        return capfirst(self.model._meta.verbose_name)

    @property
    def plural(self) -> Any:
        return capfirst(self.model._meta.verbose_name_plural)

    @property
    def columns(self) -> tuple[str, ...]:
        """The record's keys, in order, without `kind` and the child rows."""
        return tuple(self.form.base_fields)

    @property
    def own_columns(self) -> tuple[str, ...]:
        return self.columns[len(COMMON_COLUMNS) :]

    @property
    def rows(self) -> dict[str, ChildRows]:
        return self.form.rows

    def label_of(self, fact: str) -> str:
        """The label of a column, a list of rows, or a column of rows such as `slots.position`."""
        key, _dot, column = fact.partition(".")
        if key not in self.rows:
            return str(self.form.base_fields[key].label) if key in self.form.base_fields else key
        rows = self.rows[key]
        if column in rows.form.base_fields:
            return f"{rows.label}: {str(rows.form.base_fields[column].label).lower()}"
        return str(rows.label)


_FORMS = (
    components.GpuForm,
    MotherboardForm,
    components.ServerForm,
    components.CpuForm,
    components.CoolerForm,
    components.MemoryForm,
    components.StorageForm,
    components.PsuForm,
    CaseForm,
    components.AccessoryForm,
    components.OtherForm,
)
KINDS: dict[str, Kind] = {kind.key: kind for kind in map(Kind, _FORMS)}


def kind_named(key: object) -> Kind:
    if isinstance(key, str) and key in KINDS:
        return KINDS[key]
    cause = _("“%s” is not a kind of part.") % excerpt(key) + nearest(str(key), KINDS)
    raise ValidationError({"kind": f"kind: {cause}"})
