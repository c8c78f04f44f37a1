"""Tells what a part was like when a row was exported.

An exported row carries a digest of its part. The history gives every state that the part has
had, and the one with that digest is the row's baseline. So an export stores nothing here.
"""

import hashlib
import json
from collections.abc import Collection, Iterator

from catalog.forms.base import Record
from catalog.records.loading import compact
from catalog.records.validation import examine
from catalog.services.replay import ChangeValues

BASELINE = "baseline"


def digest_of(record: Record) -> str:
    """Blank columns are left out, so that a release may add some."""
    # 300 and 300.0 are one value, and the databases differ in which they give back.
    same = json.loads(json.dumps(compact(record)), parse_int=float)
    digest = hashlib.sha256(json.dumps(same, sort_keys=True).encode()).hexdigest()
    # The letter keeps a spreadsheet from taking it for a number.
    return f"v{digest[:12]}"


def states_of(now: Record, history: list[ChangeValues]) -> Iterator[Record]:
    """The part as it is and as it has been, newest first."""
    yield now
    state: Record | None = now
    for entry in reversed(history):
        if entry.before is None:
            state = None
        elif entry.after is None:
            state = examine(entry.before["kind"], entry.before)[0]
        elif state:
            state = state | entry.before
        if state and state["kind"] == now["kind"]:
            yield state


def exact_baseline(digest: str, now: Record, history: list[ChangeValues]) -> Record | None:
    """None for a row from another catalog, or one that was copied from another part's."""
    return next((state for state in states_of(now, history) if digest_of(state) == digest), None)


def likely_baseline(row: Record, columns: Collection[str], states: list[Record]) -> Record:
    """The first of the states that agree with the row in the most columns."""
    return max(states, key=lambda state: sum(state[column] == row[column] for column in columns))
