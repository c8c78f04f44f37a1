"""Shortens typed words to a product name for headings and parts lists."""

import re

from catalog.kinds import KINDS
from planner.builds.lists.words.patterns import SIZE, any_of, pattern

MAX_SHOWN_NAME = 120
# Details are added to a name only while it stays this short.
_PREFERRED_LENGTH = 60
_LONGEST_DETAIL = 5

_REWRITES = (
    # "Corsair - RM850", and lspci's "NVIDIA Corporation GA102 [GeForce RTX 3090] (rev a1)".
    (pattern(r"^([^\s\d]+(?: [^\s\d]+)?) - (?=(?-i:[A-Z\d]))"), r"\1 "),
    (pattern(r"corporation \w+ \[([^\[\]]+)\].*"), r"\1"),
    (pattern(r"^(?:used|refurbished) (?=\S+ [^(])| (?:used|refurbished)$"), ""),
    (pattern(r"(?<!\S)([a-z]{3,}) \1(?!\S)"), r"\1"),
    (pattern(r"(?<=\d) [条根](?!\w)| ?= ?\d+ ?[gt]b?$"), ""),
    (pattern(r"solid state drive"), "SSD"),
    (pattern(r"internal hard drive"), "HDD"),
)
# What PCPartPicker and shops put after a name.
_SUFFIXES = {
    "gpu": pattern(r" (?:(?:video|graphics) cards?|gpus?)$"),
    "cpu": pattern(r" (?:[\d.]+ ?(?:ghz|g(?= ))|\w+-core|\d+ cores|processor$|cpu$).*"),
    "motherboard": pattern(r"(?: (?:micro |mini |e|xl )?[ai]tx \S+)? motherboard$"),
    "memory": pattern(r"(?<=[\d)]) memory$| memory modules?$"),
    "cooler": pattern(r"(?: [\d.]+ cfm)?(?: \w+ bearing)?(?: liquid)? cpu cooler$"),
    "psu": pattern(r"(?: certified)?(?: (?:fully|semi)[- ]modular)?(?: atx)? power supply$"),
    "case": pattern(r" (?:micro ?|mini |e)?[ai]tx (?:(?:mid|full|mini) tower|tower|desktop) case$"),
}
_LEADING_LABELS = {
    **{kind: kind for kind in ("cpu", "gpu", "psu", "motherboard")},
    "mainboard": "motherboard",
    "ram": "memory",
}
_CLAUSE = re.compile(r"(\([^()]*\)|(?:[,;:] | - | \*(?=[A-Za-z]))(?:(?![,;:] | - )[^()])*)")
_REMARK = any_of(
    r"used|new|refurb\w*|gebraucht|optional|owned|bought|replac\w+|built|left|total|each|class",
    r"for|from|with|or|on|in|at|to|the|was|sli|crossfire|raid ?\d*|ebay|amazon|aliexpress|uuid",
)
_MODEL_NUMBER = re.compile(r"(?<!\d)(?!20[012]\d(?!\w))\d{3}")


def shown_name(kind: str, words: str) -> str:
    for old, new in _REWRITES:
        words = old.sub(new, words)
    name, *clauses = [clause for clause in _CLAUSE.split(words) if clause.strip()] or [""]
    name = _without_suffix(kind, _without_label(kind, name.strip()))
    for clause in clauses:
        if not _CLAUSE.fullmatch(clause) or _belongs(kind, clause, name):
            joint = "" if clause.startswith((",", ";", ":")) else " "
            name = f"{name}{joint}{clause.removeprefix(' - ').strip()}"
        elif not clause.startswith("(") and re.search(r"\d", name):
            break
    name = _without_suffix(kind, name)[:MAX_SHOWN_NAME].strip(" -,;:*")
    return name if name and not _REMARK.fullmatch(name) else str(KINDS[kind].label)


def _without_label(kind: str, name: str) -> str:
    """Shops begin with the kind: "Mainboard MSI X399 Creation"."""
    first, _space, rest = name.partition(" ")
    names_a_model = rest[:1].isupper() and re.search(r"\d{3}", rest)
    return rest if _LEADING_LABELS.get(first.lower()) == kind and names_a_model else name


def _without_suffix(kind: str, name: str) -> str:
    """Removes a suffix such as "motherboard", unless one word would be left: "X570"."""
    shorter = _SUFFIXES[kind].sub("", name) if kind in _SUFFIXES else name
    return shorter if len(shorter.split()) > 1 else name


def _belongs(kind: str, clause: str, name: str) -> bool:
    """Whether words after a comma or in brackets tell which product it is."""
    if _MODEL_NUMBER.search(clause) and not re.search(r"\d", name):
        return True
    if kind in ("storage", "memory") and SIZE.search(clause) and not SIZE.search(name):
        return True
    is_short = len(clause.split()) <= _LONGEST_DETAIL and len(name + clause) <= _PREFERRED_LENGTH
    return is_short and bool(re.search(r"[A-Z\d]", clause)) and not _REMARK.search(clause)
