"""Likely rows for our parts that a file did not match. Only a person turns one into a link."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable

from rapidfuzz import fuzz

from catalog.imports.match_keys import word_set
from catalog.imports.prices.matching import PartIdentity, UnmatchedRow
from planner.common.text import match_key

PER_PART = 3
SAME_NUMBER = 200
LEAST_SHARE = 0.75
# Each row is compared with the few parts that share a rare word with it, so the cost per row does
# not grow with the catalog.
PARTS_PER_WORD = 12


class Suggester:
    def __init__(self, parts: Iterable[PartIdentity], named: Iterable[PartIdentity]) -> None:
        """All `parts` are looked for by part number, the `named` ones by name too."""
        self.by_number: dict[str, list[int]] = defaultdict(list)
        for part in parts:
            if len(key := match_key(part.mpn)) >= 4:
                self.by_number[key].append(part.id)
        names = [(part, word_set(part.name) - word_set(part.maker)) for part in named]
        spread = Counter(word for _, words in names for word in words)
        self.by_word: dict[str, list[tuple[int, str, frozenset[str], frozenset[str]]]] = {}
        for part, words in names:
            # The model number must be there: an RTX 4080 is no likely row for an RTX 4090.
            numbers = {word for word in words if word.isdigit()}
            longest = max(map(len, numbers), default=0)
            needed = frozenset(word for word in numbers if len(word) == longest > 1)
            rarest = min(needed or words, key=lambda word: (spread[word], word), default="")
            # Without one, the maker must: "North" alone is in many descriptions.
            needed = needed or word_set(part.maker.partition(" ")[0])
            entries = self.by_word.setdefault(rarest, [])
            if len(entries) < PARTS_PER_WORD:
                entries.append((part.id, part.name.casefold(), words, needed))
        self.rare_words = frozenset(self.by_word)
        self.best: dict[int, list[tuple[float, int, UnmatchedRow]]] = defaultdict(list)

    def consider(self, row: UnmatchedRow) -> None:
        scores: dict[int, float] = {}
        text = f"{row.maker} {row.description} {row.mpn}"[:300]
        found = word_set(text)
        for word in found & self.rare_words:
            for part_id, name, words, needed in self.by_word[word]:
                share = len(words & found) / len(words) if needed <= found else 0
                if share >= LEAST_SHARE:
                    scores[part_id] = 100 * share + fuzz.ratio(name, text.casefold()) / 10
        for part_id in self.by_number.get(match_key(row.mpn or row.sku), ()):
            scores[part_id] = SAME_NUMBER
        for part_id, score in scores.items():
            heapq.heappush(self.best[part_id], (score, -row.line, row))
            if len(self.best[part_id]) > PER_PART:
                heapq.heappop(self.best[part_id])

    def likely_rows(self, matched: set[int]) -> dict[int, list[UnmatchedRow]]:
        """By part, the surest parts and rows first."""
        ranked = sorted(self.best.items(), key=lambda item: (-max(item[1])[0], item[0]))
        numbered = {row for _, rows in ranked for score, _, row in rows if score == SAME_NUMBER}
        likely = {}
        for part_id, rows in ranked:
            # A row with one part's number is no likely row for its siblings.
            kept = [
                row
                for score, _, row in sorted(rows, reverse=True)
                if score == SAME_NUMBER or row not in numbered
            ]
            if kept and part_id not in matched:
                likely[part_id] = kept
        return likely
