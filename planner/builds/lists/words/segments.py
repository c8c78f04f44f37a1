"""Splits a line that names several parts into one segment for each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from planner.builds.lists.words.boundaries import (
    Fragment,
    begins_a_part,
    kind_of_bare_figure,
    stands_alone,
)
from planner.builds.lists.words.counts import split_count
from planner.builds.lists.words.kinds import HINT, MODEL, KindGuess, guess_kind, kind_of, names_kind
from planner.builds.lists.words.labels import label_of
from planner.builds.lists.words.patterns import END, normalised, pattern, without_brackets
from planner.builds.lists.words.vocabulary import GPU_MODEL

_SEPARATOR = pattern(
    r"[()（）;，；、|•·]|: |\. | [/&–—-] "
    # Not the comma of 1,600 or 1,92 TB, nor the plus of 80+, G+ or 6+2 pin.
    r"|,(?!\d{3}(?!\d| ?g))(?!\d\d? ?t)|(?<=\s)\+(?!\s?\d ?pin)|(?<!80)(?<=\w\w)\+(?=\w\w)(?!\dpin)"
    r"| (?:and|with|w/|plus(?= \d+ ?[x×])|on an?|in an?|und|mit|et|avec) "
)
_AFTER_A_NOUN = pattern(rf"(?<![a-z])(?:gpus|cables|cpus?|ram|psus?|ssds?|motherboard){END} ")
_BEFORE_A_COUNT = pattern(r"(?<! or) (?=\d{1,2} ?[x×] ?(?:[a-z]{3}|\d{4}))")
_BEFORE_MEMORY = pattern(r" (?=\d+ ?gb (?:ram|ddr))")
_LEADING_REMARK = re.compile(r"\((?!\W*\d+ ?[x×]?\)|[x×] ?\d)[^()]{1,24}\) ?(?=\w)")
_MAX_FRAGMENTS = 40


@dataclass(frozen=True)
class Segment:
    """`in_passing` is true of a part that is only named in the brackets after another."""

    text: str
    guess: KindGuess
    in_passing: bool = False
    has_label: bool = False


def segments_of(text: str, label_type: str = "") -> list[Segment]:
    """`label_type` is the part type that the line's label gives."""
    if text.startswith("(") and text.endswith(")") and text.count("(") == 1:
        text = text[1:-1]
    remark = _LEADING_REMARK.match(text)
    splitter = _Splitter(text[remark.end() :] if remark else text, label_type)
    for at, end, separator in _fragments(splitter.text):
        splitter.take(at, end, separator)
    return splitter.finished()


class _Splitter:
    def __init__(self, text: str, label_type: str) -> None:
        self.text, self.label_type = text, label_type
        self.segments: list[Segment] = []
        self.current = Segment("", KindGuess(label_type, HINT))
        self.start = 0
        self.end = 0  # of the words before the fragment that is being taken
        self.depth = 0
        self.depth_at_start = 0

    def take(self, at: int, end: int, separator: str) -> None:
        opens, closes = separator in ("(", "（"), separator in (")", "）")
        self.depth = max(0, self.depth + opens - closes)
        self.depth_at_start = min(self.depth_at_start, self.depth)
        self.end = at - len(separator)
        before = normalised(self.text[self.start : self.end])
        words = normalised(self.text[at:end])
        label = label_of(words) if self.text[end : end + 1] == ":" else None
        if not any(char.isalpha() for char in before) and not GPU_MODEL.search(before):
            self.current = replace(self.current, guess=_first_guess(words, self.label_type))
        elif label and kind_of(label.part_type) not in ("", "software", "figure"):
            self._begin(end + 1, Segment("", KindGuess(label.part_type, MODEL), has_label=True))
        elif words:
            in_brackets, is_gpu = self.depth > self.depth_at_start, self.label_type == "gpu"
            guess = guess_kind(words)
            self._follow(Fragment(words, guess, separator.strip(), in_brackets, before, is_gpu), at)

    def _follow(self, fragment: Fragment, at: int) -> None:
        if not fragment.guess.part_type and fragment.separator == "+" and self.label_type == "psu":
            fragment = fragment._replace(guess=KindGuess("psu", HINT))
        current, guess = self.current.guess, fragment.guess
        kinds = [segment.guess.kind for segment in (*self.segments, self.current)]
        if kind := kind_of_bare_figure(fragment, kinds):
            self._begin(at, Segment("", KindGuess(kind, MODEL)))
        elif _is_a_mounts_riser(fragment, current):
            self.current = replace(self.current, guess=guess)
        elif _only_introduces(fragment, current):
            self.start, self.depth_at_start = at, self.depth
            self.current = replace(self.current, guess=guess)
        elif begins_a_part(fragment, current, in_a_machine=self._in_a_machine()):
            in_brackets = fragment.in_brackets or (self.current.in_passing and self.depth > 0)
            in_passing = in_brackets and not self._in_a_machine()
            self._begin(at, Segment("", guess, in_passing=in_passing))
        elif guess.strength > current.strength and not fragment.in_brackets:
            names_it = not current.part_type and stands_alone(fragment.words, guess)
            if names_it or guess.part_type == current.part_type:
                self.current = replace(self.current, guess=guess)

    def _in_a_machine(self) -> bool:
        return [*self.segments, self.current][0].guess.kind == "server"

    def _begin(self, start: int, segment: Segment) -> None:
        self.segments.append(replace(self.current, text=_trimmed(self.text[self.start : self.end])))
        self.current, self.start, self.depth_at_start = segment, start, self.depth

    def finished(self) -> list[Segment]:
        last = replace(self.current, text=_trimmed(self.text[self.start :]))
        return [_with_guess(segment) for segment in (*self.segments, last) if segment.text]


def _with_guess(segment: Segment) -> Segment:
    """Guesses again without brackets, which may split the name: "256GB (8x32GB) DDR4"."""
    if segment.guess.part_type:
        return segment
    return replace(segment, guess=guess_kind(without_brackets(normalised(segment.text))))


def _is_a_mounts_riser(fragment: Fragment, current: KindGuess) -> bool:
    """To the build, a "vertical mount with riser cable" is a riser."""
    is_riser = fragment.guess.part_type == "accessory.riser"
    return is_riser and current.part_type == "other.misc" and fragment.separator in ("with", "w/")


def _only_introduces(fragment: Fragment, current: KindGuess) -> bool:
    """Whether the words before are a lead-in: "Main: RTX 3090", "3 cards (2x 3090 + 1x P40)"."""
    if not stands_alone(fragment.words, fragment.guess):
        return False
    if fragment.guess.kind == current.kind == "gpu" and not GPU_MODEL.search(fragment.before):
        return fragment.separator != ")" and split_count(fragment.words)[0] is not None
    is_a_name = re.search(r"\d{3}", fragment.before) or split_count(fragment.before)[0]
    is_a_lead_in = fragment.separator in (":", "-", "–", "—", "|")
    return is_a_lead_in and not current.part_type and not is_a_name


def _first_guess(words: str, label_type: str) -> KindGuess:
    """A label outweighs the words, unless they name a small part or a whole machine."""
    guess, kind = guess_kind(words), kind_of(label_type)
    if not label_type or guess.part_type == label_type:
        return guess
    if kind == "server" or label_type == "other.misc":
        return guess if guess.strength >= MODEL else KindGuess(label_type, HINT)
    if kind == "accessory" and guess.part_type in ("other.internal", "other.misc"):
        return guess if label_type == "accessory.case_fan" else KindGuess(label_type, MODEL)
    is_machine = guess.kind == "server" and kind in ("case", "motherboard")
    # "Triple Fan" and "with power cable" describe a card; a riser under "GPU" is a riser.
    is_the_card = (
        kind == "gpu" and GPU_MODEL.search(words) and guess.part_type == "accessory.case_fan"
    )
    if (guess.has_subtype or is_machine) and not is_the_card:
        return guess
    return KindGuess(label_type, MODEL if names_kind(words, kind) else HINT)


def _fragments(text: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each fragment, and the separator before it."""
    at, separator = 0, ""
    for found in [*list(_SEPARATOR.finditer(text))[:_MAX_FRAGMENTS], None]:
        end = found.start() if found else len(text)
        for length in _split_unseparated(text[at:end]):
            yield at, at + length, separator
            at, separator = at + length, ""
        yield at, end, separator
        if found:
            at, separator = found.end(), found[0]


def _split_unseparated(text: str) -> Iterator[int]:
    """Splits parts that have no separator, as in "4x 3090 GPUs 2TB SSD". Gives their lengths."""
    places = (_AFTER_A_NOUN, _BEFORE_A_COUNT, _BEFORE_MEMORY)
    cuts = sorted({found.end() for place in places for found in place.finditer(text)})[:8]
    # A seller's title strings a whole machine together, and may end in its rails or cables.
    is_a_machine = bool(cuts) and guess_kind(normalised(text[: cuts[0]])).kind == "server"
    start = 0
    for cut, following in pairwise([*cuts, len(text)]):
        left = normalised(text[start:cut])
        right = normalised(text[cut:following] if is_a_machine else text[cut:])
        first, second = guess_kind(left), guess_kind(right)
        differ = first.kind != second.kind or bool(first.kind == "gpu" and split_count(right)[0])
        are_parts = stands_alone(left, first) and stands_alone(right, second)
        may_follow = is_a_machine or not second.has_subtype
        if differ and are_parts and may_follow and re.search(r"\d", left):
            yield cut - start
            start = cut


def _trimmed(text: str) -> str:
    text = text.strip(" ,;:|")
    if text.count(")") > text.count("("):
        return "".join(text.rsplit(")", 1)).strip()
    return text + ")" * (text.count("(") - text.count(")"))
