"""Sets rows of parts against the catalog: new, changed, unchanged, held or rejected."""

from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from catalog.forms.base import Record
from catalog.imports.models import ImportJob, PreviewRow
from catalog.imports.parts.baselines import exact_baseline, states_of
from catalog.imports.parts.matching import PartFinder
from catalog.imports.parts.merging import (
    Merge,
    merge_export,
    merge_unmarked_export,
    merge_written,
)
from catalog.imports.parts.publishing import staged_row
from catalog.imports.parts.reading import PartInput
from catalog.imports.parts.spreadsheets import DateOrder
from catalog.imports.parts.values import values_of
from catalog.kinds import KINDS, Kind, kind_named
from catalog.records.loading import records
from catalog.records.prices import new_date_fault, restamped
from catalog.records.validation import clean_record
from catalog.services import state
from catalog.services.duplicates import DuplicateFinder
from catalog.services.history import histories
from planner.common.money import parse_money
from planner.common.text import excerpt, match_key


class PartReviewer:
    def __init__(self, kind: str, today: date) -> None:
        self.kind, self.today, self.currency = kind, today, state.current().currency
        self.finder, self.days = PartFinder(), DateOrder()
        self.duplicates = DuplicateFinder()

    def review(self, entries: list[PartInput]) -> list[PreviewRow]:
        candidates = [self.finder.candidates(entry.values) for entry in entries]
        self._read_catalog(entries, [slugs[0] for slugs in candidates])
        return list(map(self._row_or_rejection, entries, candidates))

    def _row_or_rejection(self, entry: PartInput, slugs: list[str]) -> PreviewRow:
        if entry.fault:
            reason = entry.fault
        elif len(slugs) > 1:
            reason = _("The row fits several parts: %s.") % ", ".join(slugs[:4])
        else:
            try:
                return self._row(entry, slugs[0])
            except ValidationError as error:
                reason = " ".join(error.messages[:10])
        label = excerpt(entry.values.get("name") or slugs[0])
        return PreviewRow(
            line=entry.line, status=PreviewRow.Status.REJECTED, label=label, reason=reason
        )

    def _read_catalog(self, entries: list[PartInput], slugs: list[str]) -> None:
        self.current = {record["slug"]: record for record in records(slugs)}
        dated = [
            (slug, entry)
            for slug, entry in zip(slugs, entries, strict=True)
            if slug.isprintable() and (entry.is_export or "price_date" in entry.values)
        ]
        self.past = histories(slug for slug, _entry in dated)
        for slug, entry in dated:
            if entry.cells:
                sides = [self.current.get(slug), *(change.before for change in self.past[slug])]
                known = {side.get("price_date", "") for side in sides if side}
                self.days.learn(entry.values.get("price_date", ""), known)
        gone = [slug for slug, _entry in dated if self.past[slug] and slug not in self.current]
        # An export may be loaded again after its own undo, and into a catalog that was emptied.
        undone = PreviewRow.objects.filter(
            job__state=ImportJob.State.UNDONE, slug__in=gone, data__exported=True
        )
        self.deleted = set(gone if self.finder.kinds else ()).difference(
            undone.values_list("slug", flat=True)
        )

    def _row(self, entry: PartInput, slug: str) -> PreviewRow:
        now = self.current.get(slug)
        kind = self._kind(entry.kind, entry.values, now)
        base = None
        if now and entry.baseline:
            base = exact_baseline(entry.baseline, now, self.past[slug])
        values = values_of(kind, entry, base or now, self.days)
        given = clean_record(kind.key, {**(base or now or {}), **values, "slug": slug})
        merge = self._merge(entry, given, [column for column in values if column != "slug"], base)
        if "price" in merge.columns and given["price"]:
            self._check_currency(entry, values["price"])
        after = self._after(now, given, merge)
        row = staged_row(entry.line, now, after, self.finder.versions.get(slug, 0))
        row.data["stated"], row.reason = merge.columns, merge.note
        if now is None:
            row.data["exported"] = entry.is_export
        doubt = merge.doubt or (_cleared_by_blanks(kind, row) if entry.may_hide_errors else "")
        # An export fills an empty catalog as it stands.
        if "free" in row.data and not row.data.get("exported"):
            doubt = " ".join(filter(None, [doubt, *self._slips(now, after)]))
        if doubt and "free" in row.data:
            row.status, row.reason = PreviewRow.Status.HELD, f"{doubt} {merge.note}".strip()
        return row

    def _slips(self, now: Record | None, after: Record) -> list[str]:
        slips = self.duplicates.warnings(now, after)
        self.duplicates.change(now, after)
        if cause := new_date_fault(now, after, self.today):
            slips.append(f"price_date: {cause}")
        return slips

    def _merge(
        self, entry: PartInput, row: Record, columns: list[str], base: Record | None
    ) -> Merge:
        now = self.current.get(row["slug"])
        if now is None:
            if entry.is_export and row["slug"] in self.deleted:
                return Merge(columns, _("The part has been deleted. Releasing brings it back."))
            return Merge(columns)
        if base:
            return merge_export(row, columns, base=base, now=now)
        states = list(states_of(now, self.past[row["slug"]]))
        if not entry.is_export:
            return merge_written(row, columns, states, now)
        # Another catalog's export has no baseline here. One of ours that names none may be old.
        return merge_unmarked_export(row, columns, states if entry.baseline else states[::-1], now)

    def _after(self, now: Record | None, given: Record, merge: Merge) -> Record:
        after = now | {column: given[column] for column in merge.columns} if now else given
        if after == now:
            return after
        if after != given:
            after = clean_record(after["kind"], after)
        return restamped(now, after, self.today)

    def _check_currency(self, entry: PartInput, price: Any) -> None:
        if entry.currency not in ("", self.currency):
            raise ValidationError(
                _("price: It is in %(other)s, and the catalog in %(currency)s.")
                % {"other": excerpt(entry.currency), "currency": self.currency}
            )
        try:
            parse_money(price, currency=self.currency)
        except ValidationError as error:
            raise ValidationError(f"price: {error.messages[0]}") from None

    def _kind(self, stated: str, values: dict[str, Any], before: Record | None) -> Kind:
        labels = {match_key(str(kind.label)): key for key, kind in KINDS.items()}
        word = match_key(stated)
        key = labels.get(word, word) or (before["kind"] if before else self.kind)
        if before and key != before["kind"]:
            raise ValidationError(_("kind: The id belongs to a part of another kind."))
        if key:
            return kind_named(key)
        fitting = [kind for kind in KINDS.values() if set(values) <= kind.form.labels().keys()]
        if len(fitting) != 1:
            raise ValidationError(_("kind: Say what kind of part this is, such as gpu."))
        return fitting[0]


def _cleared_by_blanks(kind: Kind, row: PreviewRow) -> str:
    cleared = [
        kind.label_of(column)
        for column in row.data.get("before", ())
        if column in row.data["stated"] and row.data["record"][column] in (None, "", [])
    ]
    text = _("The row clears these, but in this file a blank may be an error such as #N/A: %s.")
    return text % ", ".join(cleared) if cleared else ""
