"""A part as plain JSON-safe values: the shape of fixtures, history, exports and imports."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from catalog.forms.base import Record, RecordForm
from catalog.kinds import COMMON_COLUMNS, KINDS
from catalog.models import Part
from catalog.records.prices import NO_PRICE
from catalog.records.validation import plain
from planner.common.bulk import chunks, rows_in


def record_of(part: Part) -> Record:
    """The part as the database has it now."""
    return records([part.slug])[0]


def records(parts: QuerySet[Any] | Iterable[str], *, details: bool = True) -> list[Record]:
    """Records in the order of the queryset or the ids; an unknown id is left out.

    It takes one query for each table concerned. Without `details`, only the common columns.
    """
    names = ("slug", "kind", *COMMON_COLUMNS[1:])
    if isinstance(parts, QuerySet):
        found = list(parts.values("pk", *names))
    else:
        slugs = dict.fromkeys(slug for slug in parts if slug.isprintable())
        rows = rows_in(Part.objects.values("pk", *names), "slug", slugs)
        by_slug = {row["slug"]: row for row in rows}
        found = [by_slug[slug] for slug in slugs if slug in by_slug]
    by_kind: dict[str, dict[int, Record]] = defaultdict(dict)
    result = []
    for values in found:
        record = {name: plain(values[name]) for name in names}
        result.append(by_kind[record["kind"]].setdefault(values["pk"], record))
    if not details:
        return result
    for key, by_pk in by_kind.items():
        _add_details(key, by_pk)
    # A part deleted between two of the queries has no details.
    return [record for record in result if len(record) > len(names)]


def copy_of(record: Record) -> Record:
    """A draft with the same facts and child rows, but no id, part number, price or sources."""
    return {
        **record,
        **NO_PRICE,
        **dict.fromkeys(("slug", "mpn", "barcode"), ""),
        "name": _("%s (copy)") % record["name"],
        "state": "draft",
        "successor": None,
        "sources": [_("Copied from %s") % record["slug"]],
        "unconfirmed": [fact for fact in record["unconfirmed"] if fact not in ("price", "mpn")],
    }


def compact(record: Record) -> Record:
    """The record without what `clean_record` would fill in by itself."""
    return _compact(KINDS[record["kind"]].form, record)


def _compact(form: type[RecordForm], record: Record) -> Record:
    kept = {}
    for key, value in record.items():
        if rows := form.rows.get(key):
            if value or (rows.optional and value is not None):
                kept[key] = [_compact(rows.form, row) for row in value]
        elif value not in (None, "") and (key == "kind" or value != form.base_fields[key].initial):
            kept[key] = value
    return kept


def _add_details(key: str, by_pk: dict[int, Record]) -> None:
    kind = KINDS[key]
    flags = {f"{name}_on_file": name for name, rows in kind.rows.items() if rows.optional}
    for pks in chunks(by_pk):
        parents = {}
        own = kind.model._default_manager.filter(pk__in=pks)
        for values in own.values("pk", *kind.own_columns, *flags):
            pk = values.pop("pk")
            record = parents[pk] = by_pk[pk]
            on_file = {name: values.pop(flag) for flag, name in flags.items()}
            record.update(values)
            record.update({name: [] if on_file.get(name, True) else None for name in kind.rows})
        _add_rows(kind.form, parents, "parent", pks)


def _add_rows(
    form: type[RecordForm], parents: dict[int, Record], path: str, part_pks: list[int]
) -> None:
    for name, rows in form.rows.items():
        children = {}
        found = rows.form.model._default_manager.filter(**{f"{path}__in": part_pks})
        for row in found.values("pk", "parent", *rows.form.base_fields):
            if (parent := parents.get(row.pop("parent"))) is not None:
                row.update({inner: [] for inner in rows.form.rows})
                children[row.pop("pk")] = row
                parent[name] = [*(parent[name] or ()), row]
        _add_rows(rows.form, children, f"{path}__parent", part_pks)
