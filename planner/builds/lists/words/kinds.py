"""Guesses what kind of part some words name, from nouns, model numbers and product lines.

A *part type* is a kind, followed for accessories and other items by a dot and the purpose or
category: "gpu", "accessory.riser", "other.ups".
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from planner.builds.lists.words import vocabulary
from planner.builds.lists.words.patterns import SIZE, normalised, pattern

NOUN, MODEL, HINT = 3, 2, 1

_VOCABULARY = {NOUN: vocabulary.NOUNS, MODEL: vocabulary.MODELS, HINT: vocabulary.HINTS}
_END_OF_NAME = pattern(
    r" (?:with|w/|for|incl\w*|supports|supporting|featuring|connected|mounted|via|on|in|from"
    r"|mit|avec|con)[ .]|(?<=.{4})[(,;|]| [-+] | or (?:similar|equivalent|better|newer)"
    # The "to" of "MCIO to M.2 cable" is part of the name.
    r"| to(?!(?: [^\s,;(]+){1,4} (?:adapt[eo]r|cable|card(?!s)|riser|bifurcation))[ .]"
)
_FOR_A_CARD = pattern(
    r"(?:cooler|aio)s? for (?:the |an? )?"
    rf"(?:gpu|graphics|(?:tesla )?{vocabulary.GPU_MODEL.pattern})(?!.* (?:build|rig))"
    r"|(?<!/)(?:gpu|vga) (?:water |liquid )?(?:cooler|aio)"
)


class _Clue(NamedTuple):
    strength: int
    start: int
    kind: str


@dataclass(frozen=True)
class KindGuess:
    """`strength` is the best evidence for it: NOUN, MODEL, HINT, or 0 for none."""

    part_type: str = ""
    strength: int = 0

    @property
    def kind(self) -> str:
        return kind_of(self.part_type)

    @property
    def has_subtype(self) -> bool:
        return "." in self.part_type


def kind_of(part_type: str) -> str:
    return part_type.partition(".")[0]


def name_in(text: str) -> str:
    """The words before the remarks begin."""
    end = _END_OF_NAME.search(text)
    return text[: end.start()] if end else text


@lru_cache(maxsize=4096)
def guess_kind(text: str) -> KindGuess:
    """Guesses from the name, and failing that from the remarks after it."""
    name = name_in(text)
    guess = _strongest(name)
    if guess.kind == "cooler" and _FOR_A_CARD.search(text):
        # It cools no CPU, but its pump or fans load the supply.
        return KindGuess("other.internal", NOUN)
    if guess.strength >= MODEL or name == text:
        return guess
    whole = _strongest(text)
    has_no_guess = not (guess.part_type or whole.has_subtype)
    return whole if whole.kind == guess.kind or has_no_guess else guess


def names_a_part(text: str) -> bool:
    """Whether the text, as typed, has a model number or a noun of any kind of part."""
    return guess_kind(normalised(text)).strength >= MODEL


def names_kind(text: str, kind: str) -> bool:
    """Whether a noun or a model number in the words points to this kind."""
    return any(found.kind == kind and found.strength >= MODEL for found in _clues_in(text))


def _clues_in(text: str) -> list[_Clue]:
    return [
        _Clue(strength, match.start(), kind)
        for strength, clues in _VOCABULARY.items()
        for kind, words in clues.items()
        if (match := words.search(text)) and not _belongs_to_another(kind, text)
    ]


def _strongest(text: str) -> KindGuess:
    clues = _clues_in(text)
    for part_type, words in vocabulary.SMALL_PARTS.items():
        if (small := words.search(text)) and not _only_describes(part_type, small, clues):
            return KindGuess(part_type, NOUN)
    best = max(clues, key=lambda found: (found.strength, -found.start), default=None)
    return KindGuess(best.kind, best.strength) if best else KindGuess()


def _belongs_to_another(kind: str, text: str) -> bool:
    """Whether the words are a feature of another part: a card's memory or a drive's heatsink."""
    if kind == "cooler":
        return bool(SIZE.search(text))
    return kind == "memory" and bool(vocabulary.VIDEO_MEMORY.search(text))


def _only_describes(part_type: str, small: re.Match[str], clues: list[_Clue]) -> bool:
    """English names the thing last: a "case fan" is a fan, and a "three-fan case" a case."""
    if part_type == "accessory.psu_sync_adapter":
        return False
    if part_type == "other.expansion_card":
        # With a capacity, it is a drive in the shape of a card.
        return bool(SIZE.search(small.string))
    firm = [found for found in clues if found.strength >= MODEL]
    later = [found for found in firm if found.start > small.start()]
    is_fan = part_type == "accessory.case_fan"
    if is_fan and any(found.kind == "gpu" for found in later):
        return True
    if any(found.strength == NOUN for found in later):
        return small.start() > 0 or not is_fan
    is_cooling = is_fan or part_type in ("accessory.radiator", "accessory.loop_kit")
    return is_cooling and any(found.kind == "cooler" for found in firm)
