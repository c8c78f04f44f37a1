"""Searching, filtering and sorting a kind's parts."""

from decimal import Decimal
from typing import Any

import django_filters
from django import forms
from django.db.models import F, QuerySet
from django.db.models.lookups import Exact
from django.http import QueryDict
from django.utils.translation import gettext as _

from catalog.kinds import Kind
from catalog.models.columns import OneOf
from catalog.pages.display import is_length
from catalog.pages.list_columns import PER_GB, PRICE_LABELS, list_columns_of, parts_of
from catalog.records.inheritance import effective
from catalog.search.results import found_parts
from planner.common.fields import MoneyField, QuantityField
from planner.common.hidden_prices import prices_are_hidden
from planner.common.units import convert, unit_symbol


class _QuantityFilter(django_filters.Filter):
    field_class = QuantityField


class _InchFilter(_QuantityFilter):
    def filter(self, qs: QuerySet[Any], value: float | None) -> Any:
        mm = None if value is None else float(convert(Decimal(str(value)), "inch", "mm"))
        return super().filter(qs, mm)


class _MoneyFilter(django_filters.Filter):
    field_class = MoneyField


def sortable(kind: Kind) -> dict[str, Any]:
    """The list's columns and their headings."""
    table = list_columns_of(kind)
    prices = ["price"] if table.gigabytes is None else [PER_GB, "price"]
    return {
        "name": _("Name"),
        **{name: kind.label_of(name) for name in table.columns},
        **{name: PRICE_LABELS[name] for name in prices if not prices_are_hidden()},
    }


def _sorted(parts: QuerySet[Any], _name: str, key: str) -> QuerySet[Any]:
    """What is not on file comes last in either direction."""
    name = key.removeprefix("-")
    names = ("maker", "name") if name == "name" else (name,)
    columns = (effective(parts.model.KIND, column) for column in names)
    order = (c.desc(nulls_last=True) if key != name else c.asc(nulls_last=True) for c in columns)
    return parts.order_by(*order, "slug")


def _choices(kind: Kind, column: Any) -> list[tuple[str, Any]]:
    if isinstance(column, OneOf):
        return list(column.words.items())
    known = kind.model._default_manager.exclude(**{column.name: None}).order_by(column.name)
    return [(value, value) for value in known.values_list(column.name, flat=True).distinct()]


def part_filter(kind: Kind, query: QueryDict, *, inches: bool = False) -> django_filters.FilterSet:
    """A length in inches has a name of its own, so that an address means the same to everyone."""
    table = list_columns_of(kind)
    column: Any = kind.model._meta.get_field
    filters = {
        "q": django_filters.CharFilter(
            label=_("Search"),
            widget=forms.SearchInput,
            method=lambda parts, _name, _text: parts,  # `filtered_parts` searches last.
        )
    }
    for name in table.one_of:
        filters[name] = django_filters.ChoiceFilter(
            f"effective_{name}",
            label=kind.label_of(name),
            choices=_choices(kind, column(name)),
            empty_label=_("Any"),
        )
    bounds = [(name, "min", "gte", _("%s, at least")) for name in table.at_least]
    bounds += [(name, "max", "lte", _("%s, at most")) for name in table.at_most]
    for name, prefix, lookup, label in bounds:
        key, unit, filter_class = f"{prefix}_{name}", column(name).unit, _QuantityFilter
        in_inches = key.removesuffix("_mm") + "_in"
        if is_length(column(name)) and not query.get(key) and (inches or query.get(in_inches)):
            key, unit, filter_class = in_inches, "inch", _InchFilter
        filters[key] = filter_class(
            f"effective_{name}",
            lookup,
            label=label % kind.label_of(name),
            unit=unit,
            whole=not unit,
            on_page=True,
            widget=forms.TextInput({"placeholder": unit_symbol(unit)}),
        )
    if not prices_are_hidden():
        filters["max_price"] = _MoneyFilter("price", "lte", label=_("Price, at most"))
    filters["sort"] = django_filters.ChoiceFilter(
        choices=[(sign + name, name) for name in sortable(kind) for sign in ("", "-")],
        method=_sorted,
        widget=forms.HiddenInput,
    )
    # Parts with a price first: a bulk import can add thousands that nobody sells here.
    order = F("price").desc(nulls_last=True), Exact(F("origin"), "opendb").asc(), "slug"
    parts = parts_of(kind).filter(state="active").order_by(*order)
    filtered = (*table.one_of, *table.at_least, *table.at_most)
    parts = parts.alias(**{f"effective_{name}": effective(kind.key, name) for name in filtered})
    return type("PartFilter", (django_filters.FilterSet,), filters)(query, parts)


def filtered_parts(filters: django_filters.FilterSet) -> Any:
    """The parts that pass the filters: in the order asked for, or else the most relevant first."""
    parts, asked = filters.qs, getattr(filters.form, "cleaned_data", {})
    return found_parts(parts, asked.get("q", ""), ranked=not asked.get("sort"))
