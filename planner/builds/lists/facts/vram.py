"""Reads the VRAM of one card, from words that may give the total of all the cards."""

import re

from django.utils.translation import gettext as _

from planner.builds.lists.facts.values import gigabytes
from planner.builds.lists.words.patterns import SIZE, any_of, pattern

_TOTAL_AFTER = pattern(r"\W{0,2}(?:of )?(?:vram |gddr\w+ )?(?:in )?(?:total|combined|pooled)")
_TOTAL_BEFORE = pattern(r"(?:total\w*(?: vram| of)?|=)\W{0,3}$")
_OF_THE_MACHINE = pattern(r" ?(?:of )?(?:ram|ddr|system|ssd|nvme)")
_OF_ONE_CARD = any_of(r"each|per (?:card|gpu)|mod|modded|modified|魔改")
# Workshops double these cards' memory, so "2x 4090 48GB" is not a total.
_OFTEN_DOUBLED = pattern(r"(?:4090 ?d?|2080 ?ti|3080) ?\d\d ?gb?(?![a-z]| vram)")
_MEBIBYTES = pattern(r"(\d{4,6}) ?mi?b(?!/)")


def vram_in(text: str, count: int, usual: list[int]) -> tuple[int | None, str]:
    """The stated size, and what was assumed to get it. `usual` are the model's own sizes."""
    sizes = [size for size in SIZE.finditer(text) if not _OF_THE_MACHINE.match(text, size.end())]
    if not sizes:
        return _as_tools_print_it(text, usual), ""
    each = [size for size in sizes if count == 1 or not _is_total(text, size)]
    if known := [amount for amount in map(_amount, each) if amount in usual]:
        return known[0], ""
    amount = _amount(sizes[0])
    share = amount // count if amount % count == 0 else None
    if _is_total(text, sizes[0]):
        return (share if count > 1 or not usual else None), ""
    is_of_one = _OF_ONE_CARD.search(text) or (count == 2 and _OFTEN_DOUBLED.search(text))
    if count > 1 and share in usual and not is_of_one:
        return share, _("%d GB was taken as the total of the cards.") % amount
    is_plausible = not usual or (
        min(usual) / 3 <= amount <= 2 * max(usual) and "." not in sizes[0][1]
    )
    return (amount if is_plausible else None), ""


def _amount(size: re.Match[str]) -> int:
    return gigabytes(size, per_terabyte=1024)


def _as_tools_print_it(text: str, usual: list[int]) -> int | None:
    """nvidia-smi gives MiB, and a little less than the card has."""
    amounts = [round(int(found) / 1024) for found in _MEBIBYTES.findall(text)]
    return next((amount for amount in reversed(amounts) if amount in usual or not usual), None)


def _is_total(text: str, size: re.Match[str]) -> bool:
    return bool(_TOTAL_AFTER.match(text, size.end()) or _TOTAL_BEFORE.search(text[: size.start()]))
