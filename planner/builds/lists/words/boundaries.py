"""Whether the next words of a line begin another part, or say more about the same one."""

import re
from typing import NamedTuple

from planner.builds.lists.words.counts import split_count
from planner.builds.lists.words.kinds import MODEL, KindGuess, name_in
from planner.builds.lists.words.patterns import SIZE, any_of, pattern
from planner.builds.lists.words.vocabulary import CHIPSET, CPU_MODEL, GPU_MODEL

_CAPABILITY = any_of(
    r"up to|supports?|supporting|max(?![ -]?q)(?:imum)?|for|fits?|compatible|room",
    r"slots|ports|bays|lanes|channels|upgradable|expandable",
    r"instead|replac\w+|vs|than|per|like|same|was|from|no|into",
)
_OFFERS = any_of(r"for|fits?|supports?|up to|instead of|replac\w+")
_WATTS = pattern(r"\d{3} ?w")
_SYSTEM_MEMORY = any_of(r"ddr[345]\S*|\w*dimms?|system|host")
_NAMES_A_SUPPLY = any_of(r"psus?|power suppl\w+|gold|platinum|titanium|bronze")
_ADDING = ("+", "and", "&", "plus", "und", "et")
_LISTING = (",", ";", "|", "+", "", "•", "·", "，", "；", "、")
_LARGEST_CARD_GB = 96
_BARE_MEMORY = pattern(r"(?:\d\d? ?x ?)?(?:16|32|48|64|96|128|192|256|384|512|768) ?gb?")
_BARE_SUPPLY = pattern(r"(?:\d ?x ?)?(?:[6-9][05]0|[12]\d[05]0) ?w")


class Fragment(NamedTuple):
    """The text between two separators. `before` is the text of the part that it follows."""

    words: str
    guess: KindGuess
    separator: str
    in_brackets: bool
    before: str
    under_gpu_label: bool


def stands_alone(words: str, guess: KindGuess) -> bool:
    """Whether the words name a part by themselves, rather than describe another."""
    name = name_in(words)
    if _CAPABILITY.search(name) or guess.strength < MODEL:
        return False
    match guess.kind:
        case "gpu":
            return bool(GPU_MODEL.search(name))
        case "cpu":
            return bool(CPU_MODEL.search(name) and re.search(r"\d\d", name))
        case "memory" | "storage":
            return bool(SIZE.search(name))
        case "psu":
            return bool(re.search(r"\d{3}", name))
        case "motherboard":
            return bool(re.search(r"\d\d|d\d", name.lower()))
        case "cooler" if "sink" in name.lower():
            return len(name.split()) > 2
    return len(name.split()) >= (2 if guess.kind in ("case", "cooler") else 1)


def kind_of_bare_figure(fragment: Fragment, kinds_before: list[str]) -> str:
    """The kind of a bare "256GB" or "2x1600W" in a line that lists a machine's parts."""
    if fragment.in_brackets or fragment.separator not in (*_LISTING, "/"):
        return ""
    is_a_machine = "cpu" in kinds_before
    # After a card or a drive, a size is its own.
    needs_memory = kinds_before[-1] in ("cpu", "motherboard") and "memory" not in kinds_before
    if is_a_machine and needs_memory and _BARE_MEMORY.fullmatch(fragment.words):
        return "memory"
    needs_a_supply = is_a_machine and len(kinds_before) > 1 and "psu" not in kinds_before
    return "psu" if needs_a_supply and _BARE_SUPPLY.fullmatch(fragment.words) else ""


def begins_a_part(fragment: Fragment, current: KindGuess, *, in_a_machine: bool) -> bool:
    words, guess = fragment.words, fragment.guess
    has_count = split_count(words)[0] is not None
    if not guess.part_type or (
        _OFFERS.search(fragment.before) and fragment.separator not in _LISTING
    ):
        return False
    if guess.part_type == current.part_type:
        return not fragment.in_brackets and _is_another(fragment, has_count=has_count)
    if in_a_machine and guess.kind == "psu" and (has_count or current.kind == "server"):
        return not _CAPABILITY.search(words)
    if not stands_alone(words, guess):
        return False
    if not current.part_type:
        is_set_apart = fragment.separator in (*_LISTING, *_ADDING)
        return fragment.in_brackets or (is_set_apart and guess.kind in ("gpu", "cpu", "server"))
    if guess.has_subtype:
        is_set_apart = fragment.separator in (*_ADDING, *_LISTING) and not fragment.in_brackets
        if is_set_apart and guess.part_type in ("accessory.riser", "accessory.nvlink_bridge"):
            return True
        return has_count and (is_set_apart or current.kind == "server") and current.kind != "case"
    if current.kind == "server":
        return True
    if fragment.in_brackets:
        return current.kind == "cpu" and bool(CHIPSET.search(words)) and len(words.split()) > 1
    return _may_follow(fragment, current)


def _may_follow(fragment: Fragment, current: KindGuess) -> bool:
    kind = fragment.guess.kind
    if current.part_type == "other.expansion_card" and fragment.separator == "with":
        return kind == "storage"
    if current.has_subtype or current.kind in ("cooler", "case", "psu"):
        # These are often described by what they hold, fit or feed.
        is_what_it_fits = current.kind == "cooler" and kind in ("cpu", "motherboard")
        return fragment.separator in _LISTING and not is_what_it_fits
    if current.kind == "gpu" and kind == "memory":
        size = re.search(r"\d+", fragment.words)
        is_large = size is not None and int(size[0]) > _LARGEST_CARD_GB
        says_ram = "ram" in fragment.words.lower().split() and not fragment.under_gpu_label
        return is_large or says_ram or bool(_SYSTEM_MEMORY.search(fragment.words))
    if current.kind == "gpu" and kind == "psu":
        return bool(_NAMES_A_SUPPLY.search(fragment.words) or not _WATTS.search(fragment.words))
    return True


def _is_another(fragment: Fragment, *, has_count: bool) -> bool:
    """Whether a second fragment of the same kind is a second part."""
    words, before = fragment.words, fragment.before
    is_added = fragment.separator in _ADDING or (has_count and fragment.separator in _LISTING)
    match fragment.guess.kind:
        case "gpu":
            return (
                stands_alone(words, fragment.guess)
                and bool(GPU_MODEL.search(before))
                and (has_count or fragment.separator in (*_ADDING, *_LISTING))
            )
        case "storage":
            is_a_figure = re.search(r"(?i)total|usable|raw|cache$|available|free", words)
            return bool(SIZE.search(words) and SIZE.search(before)) and not is_a_figure
        case "memory":
            return fragment.separator in _ADDING and bool(
                SIZE.search(words) and SIZE.search(before)
            )
        case "psu":
            return is_added and bool(re.search(r"\d{3}", words) and re.search(r"\d{3}", before))
    return is_added and has_count and fragment.guess.has_subtype
