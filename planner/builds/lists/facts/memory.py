"""Reads memory, whose words mix counts, kits and totals: "2 x 96 GB (2x48)", "256GB (8x32GB)"."""

import math
import re
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from planner.builds.lists.facts.values import (
    Facts,
    first_match,
    gigabytes,
    memory_type,
    single_number,
)
from planner.builds.lists.words.counts import split_count
from planner.builds.lists.words.patterns import END, SIZE, any_of, pattern

MODULE_SIZES = (2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256)
_MAX_MODULES = 32
_UNIT = r"(?: ?(?:gb|g)(?![a-z\d]))"
_MODULE_LAYOUTS = (
    pattern(
        rf"(?<![\w.-])(?P<modules>\d{{1,2}}) ?[x*] ?(?P<size>\d{{1,3}})"
        rf"(?:{_UNIT}|{END}(?! ?(?:pack|kit|tb)))"
    ),
    pattern(r"(?<![\w.])(?P<size>\d{1,3}) ?gb? ?[x*] ?(?P<modules>\d{1,2})(?![\d.]| ?gb)"),
    pattern(
        rf"(?<![\w.])(?P<modules>\d{{1,2}}) (?:sticks|dimms|modules) (?:of |x |@ )?"
        rf"(?P<size>\d{{1,3}}){_UNIT}"
    ),
)
_CAPACITY_LIMIT = pattern(
    r"(?:up to|max\w*|(?:upgrad|expand)\w+(?: to)?|supports?|was|from|usable|free|used)"
    r"\W{0,3}[\d.]+ ?[gt]b"
    r"|[\d.]+ ?[gt]b (?:max\w*|usable|vram|swap|free|used|available)|\d ?rx[48]|(?<!\d)[1-4]gx8"
)
_TWO_ALIKE = pattern(r"(?<!\d)(\d\d?)(?: ?gb?)? ?\+ ?\1(?: ?gb?)")
_TOTAL = pattern(
    r"(?:total\w*(?: of)?|=|共)\W{0,3}(\d+) ?(gb?|tb)|(\d+) ?(gb?|tb)\W{0,2}(?:\w+ )?(?:in )?total"
)
_KIT = any_of(r"kits?|packs?|sets?")
_MODULE = {
    "lrdimm": any_of(r"lr-?dimms?|load[- ]reduced"),
    "rdimm": any_of(r"r-?dimms?|(?<!non[- ])(?:registered|reg)|recc|pc4-\d+[a-z]?-?r"),
    "sodimm": any_of(r"so-?dimms?"),
    "udimm": any_of(r"u-?dimms?|unbuffered"),
}
_DESKTOP_KIT = any_of(
    r"vengeance|dominator|ripjaws\w*|trident ?z\w*|flare x\d?|fury beast|hyperx (?:fury|predator)",
    r"ballistix|t-force|non[- ]?ecc",
)
_LAPTOP = any_of(r"laptop|notebook|26[02][- ]pin")
_NOT_ECC, _ECC = any_of(r"(?:non|no|without|on-die)[- ]?ecc"), any_of(r"r?ecc")
_SPEED = pattern(
    r"(?<![\d.$])(?<![a-z]\d-)(?:(?<![a-z])|(?<=ddr\d-))([1-8]\d[0369][036])(?![\d.,]| ?[gm]i?b)"
)
_SPEED_AFTER_TYPE = pattern(r"ddr\d[- ](\d{4})(?!\d| ?gb)")
_MEBIBYTES = pattern(r"(\d{4,7}) ?mi?b(?!/)")


@dataclass(frozen=True)
class MemoryKits:
    count: int
    facts: Facts
    note: str = ""

    @property
    def total_gb(self) -> int | None:
        size = kit_gb(self.facts)
        return size and size * self.count


def kit_gb(facts: Facts) -> int | None:
    if facts.get("modules") and facts.get("module_gb"):
        return int(facts["modules"] * facts["module_gb"])
    return facts.get("total_gb")


def kits_in(text: str, quantity: int | None, details: str = "") -> MemoryKits:
    """`quantity` is from a column or a label, and `details` from the row's other cells."""
    words = _TWO_ALIKE.sub(r"2x\1 ", _CAPACITY_LIMIT.sub(" ", text))
    if not SIZE.search(words) and not _module_layout_in(words):
        count, rest = split_count(words)
        found = _from_other_cells(_CAPACITY_LIMIT.sub(" ", details), quantity or count or 1, rest)
    else:
        found = _from_words(words, quantity)
    facts = {**_type_facts(details), **_type_facts(text), **found.facts}
    if _DESKTOP_KIT.search(text) and not _LAPTOP.search(f"{text} {details}"):
        facts.setdefault("module", "udimm")
    return replace(found, facts=facts)


def _type_facts(text: str) -> Facts:
    facts = {
        "memory_type": memory_type(text),
        "module": first_match(_MODULE, text),
        "ecc": _has_ecc(text),
        "speed_mt_s": single_number(_SPEED_AFTER_TYPE, text) or single_number(_SPEED, text),
    }
    return {name: value for name, value in facts.items() if value is not None}


def _has_ecc(text: str) -> bool | None:
    if _NOT_ECC.search(text):
        return False
    return True if _ECC.search(text) else None


def _module_layout_in(text: str) -> re.Match[str] | None:
    """The last "8 x 32 GB", since in "2 x 96 GB (2x48)" the first one counts kits."""
    shapes = [
        found
        for shape in _MODULE_LAYOUTS
        for found in shape.finditer(text)
        if int(found["size"]) in MODULE_SIZES and 0 < int(found["modules"]) <= _MAX_MODULES
    ]
    for inner in shapes:
        if any(int(outer["size"]) == _size_of(inner) and outer is not inner for outer in shapes):
            return inner
    return shapes[0] if shapes else None


def _size_of(shape: re.Match[str]) -> int:
    return int(shape["modules"]) * int(shape["size"])


def _sizes(text: str) -> list[int]:
    return [gigabytes(size, per_terabyte=1024) for size in SIZE.finditer(text)]


def _stated_total(text: str) -> int | None:
    found = _TOTAL.search(text)
    if not found:
        return None
    amount, unit = (group for group in found.groups() if group)
    return int(amount) * (1024 if unit.lower() == "tb" else 1)


def _from_words(text: str, quantity: int | None) -> MemoryKits:
    shape = _module_layout_in(text)
    if not shape:
        return _from_sizes(text, quantity)
    modules, kit = int(shape["modules"]), _size_of(shape)
    rest = re.sub(r"\(\W*\)", "", f"{text[: shape.start()]} {text[shape.end() :]}").strip()
    count = split_count(rest)[0]
    facts = {"modules": modules, "module_gb": int(shape["size"])}
    total = _stated_total(text) or max(_sizes(rest), default=0)
    if total > kit and total % kit == 0 and not (count and total == count * kit):
        return MemoryKits(total // kit, facts, _("Counted from the total of %d GB.") % total)
    if quantity == modules and modules > 2 and not _KIT.search(text):
        return MemoryKits(1, facts, _("The quantity was taken as the number of modules."))
    return MemoryKits(quantity or count or 1, facts)


def _from_sizes(text: str, quantity: int | None) -> MemoryKits:
    count, rest = split_count(text)
    count = quantity or count or 1
    sizes = _sizes(rest) or _sizes(text)
    size, smallest = sizes[0], max(min(sizes), 1)
    total = _stated_total(text) or (max(sizes) if max(sizes) == smallest * count else None)
    if total and total > smallest and total % smallest == 0:
        if count * smallest == total:
            return _of_size_each(count, smallest, text)
        return MemoryKits(1, {"total_gb": total}, _("Counted from the total of %d GB.") % total)
    if count == 1 and size > 12 and size % (8 if size > 24 else 4) and installed_gb(size) != size:
        note = _("%d GB was taken as the part of it that the system can use.") % size
        return MemoryKits(1, {"total_gb": installed_gb(size)}, note)
    is_total = total or (count > 2 and size > 128 and not _KIT.search(text))
    if count > 1 and is_total and size % count == 0 and size // count in MODULE_SIZES:
        return _total_split_among(size, count)
    return _of_size_each(count, size, text)


def _of_size_each(count: int, size: int, text: str) -> MemoryKits:
    """Two of "32 GB" may be kits. Four or more, or registered ones, are sold singly."""
    is_single = count > 3 or (count > 1 and first_match(_MODULE, text) in ("rdimm", "lrdimm"))
    if is_single and size in MODULE_SIZES and not _KIT.search(text):
        return MemoryKits(count, {"modules": 1, "module_gb": size})
    return MemoryKits(count, {"total_gb": size})


def _total_split_among(total: int, count: int) -> MemoryKits:
    note = _("%(total)d GB was taken as the total of the %(count)d modules.")
    facts = {"modules": 1, "module_gb": total // count}
    return MemoryKits(count, facts, note % {"total": total, "count": count})


def _from_other_cells(details: str, count: int, words: str) -> MemoryKits:
    """The size is in another cell, or in the MiB that system tools print."""
    if _module_layout_in(details):
        return _from_words(details, None)
    if sizes := _sizes(details):
        is_total = count > 1 and "each" not in details.lower()
        if is_total and sizes[0] % count == 0 and sizes[0] // count in MODULE_SIZES[2:]:
            return _total_split_among(sizes[0], count)
        return _of_size_each(count, sizes[0], words)
    if mebibytes := _MEBIBYTES.findall(words):
        return MemoryKits(1, {"total_gb": installed_gb(int(mebibytes[-1]) / 1024)})
    return MemoryKits(count, {})


def installed_gb(usable: float) -> int:
    """Tools report a little less than is installed."""
    step = 32 if usable > 100 else 8 if usable > 20 else 4
    rounded = math.ceil(usable / step) * step
    return rounded if usable >= rounded * 0.93 else round(usable)
