"""Finds the parts in a title or a sentence: "My dual 3090 rig with 128 GB of RAM"."""

import re

from planner.builds.lists.words.counts import count_before
from planner.builds.lists.words.kinds import MODEL, KindGuess
from planner.builds.lists.words.patterns import END, normalised, pattern
from planner.builds.lists.words.segments import Segment
from planner.builds.lists.words.vocabulary import CHIPSET, CPU_MODEL, GPU_MODEL, SERVER_MODEL

_SIZE = r"\d{1,5}(?:\.\d{1,2})? ?[gt]b"
_CARD_WORD = (
    r"(?:ti|super|xtx?|ada|blackwell|max-q|nvl|sxm\d?|pcie|fe|founders edition|[a-z]?\d{4}"
    rf"|{_SIZE}(?! (?:of )?(?:ram|ddr|system)))"
)
_CPU_NUMBER = r"(?: (?:pro|gold|silver|platinum|[3579]))? [a-z]{0,2}\d?-?\d[\da-z]{2,6}(?: v\d)?"
_MEMORY_WORD = r"(?:ram|memory|ddr\d(?:-\d{4})?|ecc|[ru]dimms?)"
_PHRASES = {
    "server": rf"(?:dell |hpe? |supermicro )?{SERVER_MODEL.pattern}(?: [a-z]{{1,2}}\d\w*|-\w+)?",
    "cpu": rf"{CPU_MODEL.pattern}(?:{_CPU_NUMBER})?",
    "gpu": rf"{GPU_MODEL.pattern}(?:[ -]{_CARD_WORD}{END})*(?: ?x ?\d{END})?",
    "memory": rf"(?:\d\d? ?x ?)?{_SIZE}(?: of)?(?: system)?(?: {_MEMORY_WORD})+{END}",
    "psu": r"\d{3,4} ?w(?:att)? (?:\w+ )?(?:psu|power supply)",
    "storage": rf"{_SIZE} (?:m\.2 )?(?:nvme|ssd|hdd)(?: ssd)?",
    "motherboard": rf"{CHIPSET.pattern}[\w-]*(?: \w+){{0,2}}? (?:motherboard|mobo|board)",
}
_PATTERNS = {kind: pattern(phrase) for kind, phrase in _PHRASES.items()}
_MAX_PARTS_IN_A_SENTENCE = 12


def named_in_passing(text: str) -> list[Segment]:
    text = normalised(text)
    spans: list[tuple[int, int, str]] = []
    for kind, phrase in _PATTERNS.items():
        for found in list(phrase.finditer(text))[:_MAX_PARTS_IN_A_SENTENCE]:
            is_free = all(found.end() <= start or end <= found.start() for start, end, _ in spans)
            if is_free and re.search(r"\d|(?i:titan)", found[0]):
                spans.append((found.start(), found.end(), kind))
    segments = []
    for start, end, kind in sorted(spans)[:_MAX_PARTS_IN_A_SENTENCE]:
        count = count_before(text[:start])
        words = f"{count}x {text[start:end]}" if count else text[start:end]
        segments.append(Segment(words, KindGuess(kind, MODEL)))
    return segments
