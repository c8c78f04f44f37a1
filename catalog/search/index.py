"""The words of every part of a kind, kept in memory. After an edit only changed parts are read."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from catalog.records.inheritance import part_rows, part_stamps
from catalog.records.spellings import full_name
from catalog.search.facts import FACTS, accepted_phrases, fact_phrases
from catalog.search.query import essence_of, pairs_in
from catalog.search.words import (
    VARIANTS,
    SearchToken,
    is_number,
    number_in_size,
    tokens_of,
    words_of,
)
from planner.common.text import match_key

_COLUMNS = ("maker", "name", "mpn", "state", "price")

# The primary keys of the parts that have a word.
Postings = dict[str, list[int]]


class IndexedPart(NamedTuple):
    slug: str
    stamp: int
    state: str
    tie_break: int  # orders parts of equal relevance, lowest first
    essences: tuple[int, ...]


class SearchIndex:
    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.token: str | None = None
        self.entries: dict[int, IndexedPart] = {}
        # The name, the part number and the id, each without its spaces.
        self.match_keys: dict[int, str] = {}
        self.names: Postings = defaultdict(list)
        self.facts: Postings = defaultdict(list)
        self.accepted: Postings = defaultdict(list)
        # By a number, then by what follows it in the name: `3090`, then `ti`.
        self.variants: dict[str, Postings] = defaultdict(lambda: defaultdict(list))
        self.vocabulary: list[str] = []

    def refresh(self, token: str) -> None:
        if token == self.token:
            return
        stamps = part_stamps(self.kind)
        stale = {pk for pk, entry in self.entries.items() if stamps.get(pk) != entry.stamp}
        self._remove(stale)
        changed = [pk for pk in stamps if pk not in self.entries]
        for row in part_rows(self.kind, changed, (*_COLUMNS, *FACTS.get(self.kind, ()))):
            self._add(row, stamps[row["pk"]])
        if changed or stale:
            self.vocabulary = sorted({*self.names, *self.facts, *self.accepted})
        self.token = token

    def _remove(self, gone: set[int]) -> None:
        if not gone:
            return
        for pk in gone:
            del self.entries[pk], self.match_keys[pk]
        for postings in (self.names, self.facts, self.accepted, *self.variants.values()):
            for word in [word for word, pks in postings.items() if not gone.isdisjoint(pks)]:
                postings[word] = [pk for pk in postings[word] if pk not in gone]
                if not postings[word]:
                    del postings[word]

    def _add(self, row: Mapping[str, Any], stamp: int) -> None:
        pk, maker, name = row["pk"], row["maker"], row["name"]
        tokens = tokens_of(full_name(maker, name))
        named = _searchable([token.word for token in tokens])
        for word in named:
            self.names[word].append(pk)
        for word in set().union(*map(_phrase_words, fact_phrases(self.kind, row))) - named:
            self.facts[word].append(pk)
        for word in set().union(*map(_phrase_words, accepted_phrases(self.kind, row))) - named:
            self.accepted[word].append(pk)
        for number, suffix in set(_variants(tokens)):
            self.variants[number][suffix].append(pk)
        self.match_keys[pk] = " ".join(map(match_key, (f"{maker} {name}", row["mpn"], row["slug"])))
        words = frozenset(token.word for token in tokens)
        essences = [essence_of(words)]
        if row["origin"] != "opendb":
            # OpenDB has many a "Zotac GeForce RTX 3090", which is not what "3090" names.
            essences.append(essence_of(words - _phrase_words(maker)))
        self.entries[pk] = IndexedPart(
            row["slug"],
            stamp,
            sys.intern(row["state"]),
            _tie_break(row, len(tokens)),
            tuple(essences),
        )


def _tie_break(row: Mapping[str, Any], name_length: int) -> int:
    """GPU models, the shop's priced parts, its others, then OpenDB's; short names first."""
    grade = 1 + (row["price"] is None) + (row["origin"] == "opendb")
    return (0 if row.get("generic") else grade) * 1000 + name_length


def _searchable(words: list[str]) -> set[str]:
    return {*words, *pairs_in(words), *filter(None, map(number_in_size, words))}


@lru_cache(maxsize=4096)
def _phrase_words(phrase: str) -> frozenset[str]:
    return frozenset(_searchable(words_of(phrase)))


def _variants(tokens: list[SearchToken]) -> Iterator[tuple[str, str]]:
    number = ""
    for word, attached in tokens:
        if number and (word in VARIANTS or (attached and not number_in_size(word))):
            yield number, word
        else:
            number = word if is_number(word) and len(word) > 1 else ""
