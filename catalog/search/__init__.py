"""One ranked search for the pickers, the catalog pages, the admin and the API."""

from collections.abc import Collection
from threading import Lock
from typing import NamedTuple

from catalog.kinds import KINDS, kind_named
from catalog.search.index import SearchIndex
from catalog.search.query import read_query
from catalog.search.scoring import INSIDE_WORDS, Scores
from catalog.services import state

_indexes = {kind: SearchIndex(kind) for kind in KINDS}
# An index is updated in place, so it is read under the same lock.
_locks = {kind: Lock() for kind in KINDS}


class Hit(NamedTuple):
    slug: str
    kind: str
    score: float  # 1 for an id, a part number or a whole name; equal for like relevance
    pk: int

    @property
    def has_every_word(self) -> bool:
        return self.score >= INSIDE_WORDS / 100


def search(
    kind: str | None,
    text: str,
    *,
    states: Collection[str] = ("active",),
    limit: int | None = None,
    token: str | None = None,
) -> list[Hit]:
    """The parts that have the most of the words, best first. A text with no words finds none.

    A catalog `token` just read saves its query.
    """
    query = read_query(text)
    if not query.terms:
        return []
    token = token or state.current().token
    found = []
    for key in [kind_named(kind).key] if kind else KINDS:
        with _locks[key]:
            index = _indexes[key]
            index.refresh(token)
            scores = Scores(index, query, states)
            entries = index.entries
            ranked = [
                (-score, entries[pk].tie_break, entries[pk].slug, key, pk)
                for pk, score in scores.by_part().items()
            ]
        found.append((scores.fewest_lacking, ranked))
    fewest = min(lacking for lacking, _ranked in found)
    rows = [
        row
        for lacking, ranked in found
        for row in ranked
        if lacking == fewest or -row[0] >= INSIDE_WORDS
    ]
    rows.sort()
    # One part's id may be spelt like another's name.
    if typed := next((row for row in rows if row[2] == text.strip()), None):
        rows.insert(0, rows.pop(rows.index(typed)))
    return [Hit(slug, key, min(-score / 100, 1.0), pk) for score, _, slug, key, pk in rows[:limit]]
