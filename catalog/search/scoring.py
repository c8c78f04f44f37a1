"""How well each part of an index answers a query, from 0 to 1."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from catalog.search.index import Postings, SearchIndex
from catalog.search.query import Query, Term, essence_of
from catalog.search.words import is_number, number_in_size

# A part's score, in hundredths.
EXACT = 101  # its id, part number or name to the letter: first among those that score 1
NAMED = 100  # its whole name, but for brands and sizes
EVERY_WORD = 95  # less what its words cost
INSIDE_WORDS = 60  # every word is somewhere in its name, part number or id
SOME_WORDS = 55  # times the share of the words that it has

# What a word costs that is not in the name as typed. A fact is as good as the name.
_STARTED_OR_MISSPELT, _ONLY_ACCEPTED, _OTHER_VARIANT = 10, 3, 5
_SHORTEST_START, _SHORTEST_SLIP, _TWO_SLIPS = 3, 5, 9
# Some of OpenDB's part numbers are only names, such as "X570 Creator".
_PART_NUMBER = re.compile(r"(?=.{8})(?!.*[a-z]{5})(?:[^0-9]*[0-9]){4}")

# Parts by how many words they lack, and by the cost of the others.
Groups = dict[tuple[int, int], set[int]]


class Scores:
    def __init__(self, index: SearchIndex, query: Query, states: Collection[str]) -> None:
        self.index, self.query, self.states = index, query, states
        self.groups = self._groups()
        # Infinite when no part has enough of the words.
        self.fewest_lacking = min((lacking for lacking, _cost in self.groups), default=float("inf"))

    def by_part(self) -> dict[int, int]:
        inside = self._inside_words()
        scores = dict.fromkeys(inside, INSIDE_WORDS)
        count, essence = len(self.query.terms), essence_of(self.query.words)
        named = essence != essence_of(frozenset())
        for (lacking, cost), pks in self.groups.items():
            if lacking > self.fewest_lacking:
                continue
            if lacking:
                score = max(1, SOME_WORDS * (count - lacking) // count - cost // 5)
                scores.update(dict.fromkeys(pks.difference(inside), score))
                continue
            scores.update(dict.fromkeys(pks, max(EVERY_WORD - cost, INSIDE_WORDS + 1)))
            if named and not cost:
                entries = self.index.entries
                scores.update((pk, NAMED) for pk in pks if essence in entries[pk].essences)
        scores.update(dict.fromkeys(self._exact(inside), EXACT))
        return scores

    def _groups(self) -> Groups:
        terms = self.query.terms
        matches = [_matches(self.index, term) for term in terms]
        having = [set().union(*match.values()) for match in matches]
        required = [pks for term, pks in zip(terms, having, strict=True) if term.required]
        if required:
            candidates, most_lacking = set.intersection(*required), len(terms)
        else:
            candidates = set().union(*having)
            most_lacking = len(terms) // 2
        groups: Groups = {(0, 0): set(self._in_states(candidates))}
        for match, has_it in zip(matches, having, strict=True):
            split: Groups = defaultdict(set)
            for (lacking, cost), pks in groups.items():
                for more, matching in match.items():
                    split[lacking, cost + more] |= pks & matching
                if lacking < most_lacking:
                    split[lacking + 1, cost] |= pks - has_it
            groups = {key: pks for key, pks in split.items() if pks}
        return self._with_variants_apart(groups)

    def _with_variants_apart(self, groups: Groups) -> Groups:
        """A 3090 Ti answers "3090" less well than a 3090, and a 4x8GB kit "8x32gb" than its own."""
        others: set[int] = set()
        for number in filter(is_number, self.query.words):
            for suffix, pks in self.index.variants.get(number, {}).items():
                if suffix not in self.query.words:
                    others.update(pks)
        for pair in self.query.pairs:
            paired = _having(self.index.names, [pair]) | _having(self.index.facts, [pair])
            if any(not group.isdisjoint(paired) for group in groups.values()):
                others.update(*(group - paired for group in groups.values()))
        split: Groups = defaultdict(set)
        for (lacking, cost), group in groups.items():
            split[lacking, cost] |= group - others
            split[lacking, cost + _OTHER_VARIANT] |= group & others
        return {key: pks for key, pks in split.items() if pks}

    def _inside_words(self) -> list[int]:
        if not self.query.fragments:
            return []
        texts = self.index.match_keys
        longest, *others = sorted(self.query.fragments, key=len, reverse=True)
        found = [pk for pk, text in texts.items() if longest in text]
        for fragment in others:
            found = [pk for pk in found if fragment in texts[pk]]
        return self._in_states(found)

    def _exact(self, inside: list[int]) -> Iterator[int]:
        """The parts whose id, number or name is the query, or whose number is a word of it."""
        texts, whole = self.index.match_keys, self.query.whole
        yield from (pk for pk in inside if whole in texts[pk].split(" "))
        for fragment in set(self.query.fragments) - {whole}:
            if _PART_NUMBER.match(fragment):
                as_number = f" {fragment} "
                yield from self._in_states([pk for pk, text in texts.items() if as_number in text])

    def _in_states(self, pks: Collection[int]) -> list[int]:
        entries, states = self.index.entries, self.states
        return [pk for pk in pks if entries[pk].state in states]


def _matches(index: SearchIndex, term: Term) -> dict[int, set[int]]:
    """The parts that have the word, or one which it starts or misspells, by what that costs."""
    word, alike = term.word, _alike(index.vocabulary, term)
    # One or two characters start some fact of nearly every part.
    in_facts = alike if len(word) >= _SHORTEST_START and not is_number(word) else []
    by_cost = {
        0: _having(index.names, [word]) | _having(index.facts, [word]),
        _ONLY_ACCEPTED: _having(index.accepted, [word]),
        _STARTED_OR_MISSPELT: _having(index.names, alike) | _having(index.facts, in_facts),
        _STARTED_OR_MISSPELT + _ONLY_ACCEPTED: _having(index.accepted, in_facts),
    }
    cheaper: set[int] = set()
    for pks in by_cost.values():
        pks -= cheaper
        cheaper |= pks
    return by_cost


def _having(postings: Postings, words: list[str]) -> set[int]:
    return set().union(*(postings.get(word, ()) for word in words))


def _alike(vocabulary: list[str], term: Term) -> list[str]:
    word = term.word
    unfinished = term.unfinished and not number_in_size(word)
    may_be_short = unfinished or (word.isalpha() and len(word) >= _SHORTEST_START)
    if may_be_short and (longer := _starting_with(vocabulary, word)):
        return longer
    may_be_misspelt = word.isalpha() and len(word) >= _SHORTEST_SLIP and not term.required
    return _misspelt_as(vocabulary, word) if may_be_misspelt else []


def _starting_with(vocabulary: list[str], start: str) -> list[str]:
    return vocabulary[bisect_left(vocabulary, start) : bisect_left(vocabulary, start + "\uffff")]


def _misspelt_as(vocabulary: list[str], word: str) -> list[str]:
    found = process.extract(
        word,
        _starting_with(vocabulary, word[0]),
        scorer=OSA.distance,
        score_cutoff=2 if len(word) >= _TWO_SLIPS else 1,
    )
    return [other for other, _distance, _place in found if other.isalpha()]
