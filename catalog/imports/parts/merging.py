"""Decides which of a row's values are the editor's changes, and whether the catalog's clash."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from catalog.forms.base import Record
from catalog.imports.parts.baselines import likely_baseline
from catalog.kinds import KINDS
from catalog.records.prices import PRICE_COLUMNS

PRICE_DETAILS = PRICE_COLUMNS[1:]


@dataclass
class Merge:
    """`columns` are those to take from the row. A `doubt` holds the row; a `note` does not."""

    columns: list[str]
    doubt: str = ""
    note: str = ""


def merge_export(row: Record, given: list[str], *, base: Record, now: Record) -> Merge:
    """`base` is the part as it was exported."""
    edits = [column for column in given if row[column] != base[column]]
    clashes = [column for column in edits if now[column] not in (base[column], row[column])]
    redated = any(row[column] != now[column] for column in edits if column in PRICE_DETAILS)
    if "price" in edits:
        # A new price brings its own date and basis.
        clashes = [column for column in clashes if column not in PRICE_DETAILS]
    elif now["price"] != base["price"] and redated:
        clashes = [*(column for column in clashes if column not in PRICE_DETAILS), "price"]
    merge = Merge(edits)
    if clashes:
        text = _("Changed both in the file and in the catalog: %s. Releasing takes the file’s.")
        merge.doubt = text % _labels(now, clashes)
    if newer := _differing(row, now, [c for c in given if c not in (*edits, *clashes)]):
        merge.note = _("The catalog keeps its newer values: %s.") % _labels(now, newer)
    return merge


def merge_unmarked_export(
    row: Record, given: list[str], states: list[Record], now: Record
) -> Merge:
    """For an export whose baseline is not known. Of `states` that fit as well, the first counts."""
    base = likely_baseline(row, given, states)
    merge = merge_export(row, given, base=base, now=now)
    if merge.columns or not (older := _differing(row, now, given)):
        return merge
    # Nothing tells an export that has been overtaken from one that is meant to go back.
    text = _(
        "The row has values that the catalog has since replaced: %s. Releasing puts them back."
    )
    return Merge([c for c in given if row[c] != now[c]], doubt=text % _labels(now, older))


def merge_written(row: Record, given: list[str], states: list[Record], now: Record) -> Merge:
    """A row written by hand means what it says, unless its price has a date since replaced."""
    dated = row["price_date"] if "price_date" in given else ""
    former = [state for state in states if dated and state["price_date"] == dated]
    if not former or dated >= (now["price_date"] or "") or "price" not in given:
        return Merge(given)
    facts = [column for column in given if column not in PRICE_COLUMNS]
    merge = merge_unmarked_export(row, [c for c in given if c in PRICE_COLUMNS], former, now)
    merge.columns += facts
    return merge


def _differing(row: Record, now: Record, columns: list[str]) -> list[str]:
    """A price's date and basis are not worth naming."""
    return [c for c in columns if row[c] != now[c] and c not in PRICE_DETAILS]


def _labels(record: Record, columns: list[str]) -> str:
    return ", ".join(KINDS[record["kind"]].label_of(column) for column in columns)
