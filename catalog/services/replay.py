"""Works out what a part would be, had some batches never been applied."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any, NamedTuple

from catalog.forms.base import Record
from catalog.records.prices import PRICE_COLUMNS, converted
from catalog.records.validation import plain

# The batch that links imported cards to GPU models that arrive later. It is nobody's edit.
MODEL_LINKS = "gpu-model-links"

# Columns that are only ever set together: a price with its date and basis, or one fact.
ColumnGroup = tuple[str, ...]


class ChangeValues(NamedTuple):
    """The columns of a Change that a replay reads."""

    pk: int
    batch: str
    action: str
    before: Any
    after: Any


def groups_of(columns: Iterable[str]) -> set[ColumnGroup]:
    return {PRICE_COLUMNS if column in PRICE_COLUMNS else (column,) for column in columns}


def pick(record: Record, group: ColumnGroup) -> Record:
    return {column: record[column] for column in group}


class PartReplay:
    """Steps through a part's history twice at once.

    `actual` is the part as it was at that step, and `result` as it would have been without the
    changes that `skips` names. `batch` is the one that is being taken back now.
    """

    def __init__(
        self,
        now: Record,
        history: list[ChangeValues],
        *,
        batch: str,
        skips: Callable[[ChangeValues], bool],
    ) -> None:
        """`history` is oldest first."""
        self.now, self.batch, self.skips = now, batch, skips
        self.creation = next((entry for entry in reversed(history) if entry.before is None), None)
        self.since = self.creation.pk if self.creation else 0
        self.pending = deque(entry for entry in history if entry.pk > self.since and entry.after)
        self.actual = dict(now)
        for entry in reversed(self.pending):
            self.actual.update(entry.before)
        self.result = dict(self.actual)
        # What the batch gave a value, what of that it changed, and what of that changed again.
        self.stated: set[ColumnGroup] = set()
        self.changed: set[ColumnGroup] = set()
        self.changed_again: set[ColumnGroup] = set()
        # Whether a person has edited the part, and whether another load would have made it.
        self.is_edited = self.is_loaded_again = False
        self._earlier: dict[ColumnGroup, list[tuple[Record, Record]]] = defaultdict(list)

    def advance(self, last_change: float) -> None:
        while self.pending and self.pending[0].pk <= last_change:
            self._take(self.pending.popleft())

    def convert(self, rate: Decimal, currency: str) -> None:
        if self.result["price"]:
            self.result["price"] = plain(converted(Decimal(self.result["price"]), rate, currency))

    def writes(self) -> Record:
        """What must change now. Only what the batch had a say in is touched."""
        # A value that the history does not account for is somebody's edit too.
        unexplained = {g for g in self.stated if pick(self.actual, g) != pick(self.now, g)}
        self.changed_again |= unexplained
        return {
            column: self.result[column]
            for group in self.stated - unexplained
            for column in group
            if self.result[column] != self.now[column]
        }

    def _take(self, entry: ChangeValues) -> None:
        groups = groups_of(entry.after)
        for group in groups:
            self._earlier[group].append((pick(self.actual, group), pick(self.result, group)))
        self.actual.update(entry.after)
        if entry.batch == self.batch:
            self.stated |= groups
            self.changed |= groups
        elif entry.action != "converted":
            self.changed_again |= groups & self.changed
        if self.skips(entry):
            return
        for group in groups:
            self.result.update(self._meant(entry, group))
        is_automatic = entry.batch == MODEL_LINKS or entry.batch.startswith("undo-")
        self.is_edited |= not is_automatic and entry.action != "converted"

    def _meant(self, entry: ChangeValues, group: ColumnGroup) -> Record:
        """An edit means its values. A revert means whatever was there before."""
        written = pick(self.actual, group)
        if entry.action == "reverted":
            for actual, result in reversed(self._earlier[group]):
                if actual == written:
                    return result
        return written
