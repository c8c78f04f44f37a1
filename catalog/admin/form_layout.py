"""Lays a typed record out as labelled fields in sections and tables, with its problems."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext as _

from catalog.forms.base import ChildRows, Record, RecordForm
from catalog.kinds import Kind
from catalog.models import Part
from catalog.records.validation import FieldProblems
from planner.common.fields import ListField, QuantityField
from planner.common.locales import format_number
from planner.common.units import accepted_units, unit_symbol

_IDENTITY = ("maker", "name", "slug", "mpn", "barcode", "state", "successor")
_PRICE = ("price", "price_date", "price_basis", "price_method")
_MAX_SUGGESTED = 500


@dataclass(frozen=True)
class RowTable:
    path: str
    rows: ChildRows
    lines: list[tuple[RecordForm, list["RowTable"]]]
    has_none: bool
    errors: list[str]
    focus_add: bool


@dataclass(frozen=True)
class FormLayout:
    form: RecordForm
    opening: list[tuple[str, list[forms.BoundField]]]
    tables: list[RowTable]
    closing: list[tuple[str, list[forms.BoundField]]]
    # The element at fault, where it is in words, and why.
    faults: list[tuple[str, str, str]]


def suggestions(kind: str, **filters: Any) -> list[tuple[str, str]]:
    """Ids and names of the shop's own active parts. Any other part can be named by its id."""
    parts = Part.objects.filter(kind=kind, state="active", **filters).exclude(origin="opendb")
    first = parts.order_by("maker", "name")[:_MAX_SUGGESTED]
    return [(part.slug, part.full_name) for part in first]


def successors(kind: str, retiring: list[str]) -> list[tuple[str, str]]:
    return [(slug, name) for slug, name in suggestions(kind) if slug not in retiring]


def faults_of(kind: Kind, problems: FieldProblems) -> list[tuple[str, str, str]]:
    faults = []
    for place, cause in problems:
        form: type[RecordForm] = kind.form
        words = []
        for key, number in zip(place[:-1:2], place[1::2], strict=True):
            words.append(f"{form.rows[key].singular} {number}")
            form = form.rows[key].form
        words.append(str(form.labels()[place[-1]]))
        faults.append(("id_" + "-".join(place), ", ".join(words), cause))
    return faults


def layout_of(
    kind: Kind, typed: Record, problems: FieldProblems, focus: list[str], currency: str
) -> FormLayout:
    form = _form(kind.form, typed, (), problems)
    form.fields["price"].label = f"{form.fields['price'].label} ({currency})"
    form.fields["successor"].widget.attrs["list"] = "successors"
    facts = [*kind.own_columns, *kind.rows, "price", "mpn", *typed.get("unconfirmed", ())]
    facts += ["slots.position", "slots.lanes"] if "slots" in kind.rows else []
    form.fields["unconfirmed"] = forms.MultipleChoiceField(
        choices={fact: kind.label_of(fact) for fact in facts},
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    own = [(heading, [form[name] for name in names]) for heading, names in kind.sections()]
    return FormLayout(
        form=form,
        opening=[
            (_("Identity"), [form[name] for name in _IDENTITY]),
            (_("Price"), [form[name] for name in _PRICE]),
        ],
        tables=_tables(kind.form, typed, (), problems, focus),
        closing=own,
        faults=faults_of(kind, problems),
    )


def _form(
    form_class: type[RecordForm], typed: Record, place: tuple[str, ...], problems: FieldProblems
) -> RecordForm:
    form = form_class(initial=typed, prefix="-".join(place) or None, use_required_attribute=False)
    form.cleaned_data = {}
    for at, cause in problems:
        if at[:-1] == place and at[-1] in form.fields:
            form.add_error(at[-1], cause)
    for field in form.fields.values():
        if isinstance(field, QuantityField):
            _describe_quantity(field)
        elif isinstance(field, ListField) and not field.lines and not place:
            _describe_list(field)
    return form


def _describe_quantity(field: QuantityField) -> None:
    hint = _("%(low)s to %(high)s.") % {
        "low": format_number(field.low),
        "high": format_number(field.high),
    }
    if field.unit:
        field.label = f"{field.label} ({unit_symbol(field.unit)})"
    if others := accepted_units(field.unit)[1:]:
        hint += " " + _("Also takes %s.") % ", ".join(others)
    field.help_text = escape(f"{field.help_text} {hint}".strip())
    field.widget.attrs.update({"data-quantity": True, "autocomplete": "off"})


def _describe_list(field: ListField) -> None:
    words = ", ".join(map(str, getattr(field.item, "words", {}).values()))
    hint = _("Any of %s, with commas.") % words if words else _("Separate them with commas.")
    field.help_text = escape(hint)


def _tables(
    form: type[RecordForm],
    typed: Record,
    place: tuple[str, ...],
    problems: FieldProblems,
    focus: list[str],
) -> list[RowTable]:
    tables = []
    for key, rows in form.rows.items():
        lines = []
        for number, row in enumerate(typed.get(key) or (), 1):
            at = (*place, key, str(number))
            line = _form(rows.form, row, at, problems)
            for field in () if rows.form.rows else line.fields.values():
                field.widget.attrs["aria-label"] = f"{rows.singular} {number}: {field.label}"
                field.help_text = ""
            next(iter(line.fields.values())).widget.attrs["autofocus"] = list(at) == focus
            lines.append((line, _tables(rows.form, row, at, problems, focus)))
        path = (*place, key)
        errors = [cause for at, cause in problems if at == path]
        has_none = typed.get(key) == []
        tables.append(RowTable("-".join(path), rows, lines, has_none, errors, list(path) == focus))
    return tables
