"""The catalog's kinds of part. For a new one, `tests/test_kinds.py` names what is missing."""

from typing import Any, cast

from django.core.exceptions import ValidationError
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from catalog.forms import components
from catalog.forms.base import PartForm
from catalog.forms.board import MotherboardForm
from catalog.forms.case import CaseForm
from catalog.models import Part
from planner.common.text import excerpt, nearest

COMMON_COLUMNS = tuple(
    field.name for field in Part._meta.fields if field.editable and not field.primary_key
)


class Kind:
    def __init__(self, form: type[PartForm]) -> None:
        self.form, self.rows = form, form.rows
        self.model = cast(type[Part], form.model)
        self.key = self.model.KIND
        self.label: Any = capfirst(self.model._meta.verbose_name)
        self.plural: Any = capfirst(self.model._meta.verbose_name_plural)
        # The record's keys, in order, without `kind` and the child rows.
        self.columns = tuple(form.base_fields)
        self.own_columns = self.columns[len(COMMON_COLUMNS) :]

    def sections(self) -> list[tuple[Any, list[str]]]:
        """The kind's own columns under their headings."""
        found: list[tuple[Any, list[str]]] = []
        for name in self.own_columns:
            if name in self.form.sections or not found:
                found.append((self.form.sections.get(name, _("Facts")), []))
            found[-1][1].append(name)
        return found

    def label_of(self, fact: str) -> str:
        """The label of a column, a list of rows, or a column of rows such as `slots.position`."""
        key, _dot, column = fact.partition(".")
        label = str(self.form.labels().get(key, key))
        if key in self.rows and (field := self.rows[key].form.base_fields.get(column)):
            return f"{label}: {str(field.label).lower()}"
        return label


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
