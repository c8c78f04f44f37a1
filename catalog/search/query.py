"""Reads what someone typed: which words count, and which a part must have."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from catalog.search.words import (
    VARIANTS,
    SearchToken,
    is_number,
    number_in_size,
    tokens_of,
    words_of,
)
from planner.common.text import match_key

MAX_SEARCH_LENGTH = 500
MAX_TERMS = 24
_MAX_FRAGMENTS = 12
_PART_NUMBER_LENGTH = 10

# Words of lists and adverts, which tell one part from another too seldom to count against it.
STOP_WORDS = frozenset(
    words_of(
        "a an the and or with for of from in to my used new refurbished refurb second hand ebay "
        "cheap each total pcs qty graphics graphic video card cards gpu gpus vram edition "
        "generation series processor processors kit stick sticks"
    )
)
_BRANDS = frozenset(
    words_of("nvidia amd intel geforce rtx gtx radeon rx arc tesla instinct ryzen epyc xeon core")
)
# The A of an E5-2697A is no article.
_NOT_ESSENTIAL = (STOP_WORDS | _BRANDS) - {"a"}
# Counts, prices and clock rates look like model numbers.
_NOISE = re.compile(
    r"^\s*[0-9]{1,2} ?[x×](?= |[a-z]{2}|[0-9]{4})|\s[x×] ?[0-9]\s*$|(?<=\b[0-9]{4})['’]?s\b"
    r"|[$€£] ?[0-9][0-9.,]{0,12}|\b[0-9][0-9.,]{0,12} ?(?:[$€£]|(?:usd|eur|gbp|ghz)\b)"
    r"|\b[0-9]{2,4}[ -]?bit\b|\b(?:gddr[0-9]x?|hbm[0-9]e?)\b",
    re.IGNORECASE,
)
_SPECIFICATIONS = frozenset({"pcie", "gen", "x", "cl", "ddr", "usb", "wifi", "atx", "pc"})


@dataclass(frozen=True)
class Term:
    word: str
    required: bool  # part of the model number, which is never corrected or passed over
    unfinished: bool  # the last word, which may still be half typed


@dataclass(frozen=True)
class Query:
    terms: tuple[Term, ...]
    words: frozenset[str]
    pairs: tuple[str, ...]  # neighbours that a name may have side by side too: meshify2, 8x32gb
    fragments: tuple[str, ...]  # as typed between spaces, to look for inside names and numbers
    whole: str


def read_query(text: str) -> Query:
    text = text[:MAX_SEARCH_LENGTH]
    tokens = tokens_of(_NOISE.sub(" ", text)) or tokens_of(text)
    runs = _runs(tokens)
    model_number = min(filter(_is_model_number, runs), key=_is_long, default=None)
    last = runs[-1] if runs else None
    terms = [
        Term(word, run is model_number, run is last and place == len(words))
        for run in runs
        for words in [_joined(run)]
        for place, word in enumerate(words, 1)
    ]
    telling = [term for term in terms if term.required or term.word not in STOP_WORDS]
    return Query(
        terms=tuple(telling or terms)[:MAX_TERMS],
        words=frozenset(token.word for token in tokens),
        pairs=tuple(pairs_in([token.word for token in tokens[:MAX_TERMS]])),
        fragments=tuple(filter(None, map(match_key, text.split()[:_MAX_FRAGMENTS]))),
        whole=match_key(text),
    )


def is_code(letters: str, digits: str) -> bool:
    """P40, X570 and ROMED8 mean something only as a whole, unlike RTX4090."""
    return letters.isalpha() and is_number(digits) and (len(letters) <= 2 or len(digits) <= 2)


def pairs_in(words: list[str]) -> Iterator[str]:
    """Codes and memory kits as one word each, however they are spaced."""
    yield from (letters + digits for letters, digits in pairwise(words) if is_code(letters, digits))
    for count, times, size in zip(words, words[1:], words[2:], strict=False):
        if times == "x" and is_number(count) and number_in_size(size):
            yield count + times + size


def essence_of(words: frozenset[str]) -> int:
    """Equal for two names that differ only in brands, sizes and filler."""
    return hash(frozenset(word for word in words - _NOT_ESSENTIAL if not number_in_size(word)))


def _runs(tokens: list[SearchToken]) -> list[list[SearchToken]]:
    """Words written as one, with the Ti or XT that follows a number. A size stands alone."""
    runs: list[list[SearchToken]] = []
    for token in tokens:
        before = runs[-1][-1].word if runs else ""
        variant = token.word in VARIANTS and (is_number(before) or before in VARIANTS)
        if (variant and before) or (token.attached and not number_in_size(token.word)):
            runs[-1].append(token)
        else:
            runs.append([token])
    return runs


def _joined(run: list[SearchToken]) -> list[str]:
    words: list[str] = []
    for token in run:
        if words and token.attached and is_code(words[-1], token.word):
            words[-1] += token.word
        else:
            words.append(token.word)
    return words


def _is_model_number(run: list[SearchToken]) -> bool:
    numbers = [token.word for token in run if is_number(token.word)]
    if any(len(number) >= 3 for number in numbers):
        return True
    return bool(numbers) and run[0].word.isalpha() and run[0].word not in _SPECIFICATIONS


def _is_long(run: list[SearchToken]) -> bool:
    """A part number that the catalog lacks should not hide a product that is named beside it."""
    return sum(len(token.word) for token in run) >= _PART_NUMBER_LENGTH
