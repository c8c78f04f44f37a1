"""Recognises a record as a part that the shop already keeps."""

import re
from collections import defaultdict
from collections.abc import Iterable

from catalog.imports.match_keys import maker_key, word_set
from planner.common.text import match_key

# Words that OpenDB adds to a product's name, and that do not make it another product.
PADDING = re.compile(
    r"\bG?DDR\dX?\b|\bHBM\d?\b|\b80\+|\bPCIe ?\d(\.\d)?|\bx(1|4|8|16)\b"
    r"|\bLGA ?\d+(-\d\b)?|\b(AM|s?TRX?|sWRX)\d\b|(?<=i7 )Extreme|\bPRO(?= \d{4}WX)"
    r"|\b\d+-core\b|\b[\d.]+ ?(GHz|CFM)\b|\bM\.2-\d+|\b(with|tinted|tempered) .*",
    re.IGNORECASE,
)
GENERIC_WORDS = word_set(
    "black silver gray grey green gold brown platinum titanium certified fully modular atx eatx "
    "eeb ceb ssi mid full tower graphics card video motherboard processor cpu cooler air water "
    "nvidia amd intel pny geforce radeon ryzen series generation gb ssd nvme oem tray"
)
# Units and articles elsewhere, but a 5600G is no 5600, and a B650-A no B650.
LETTERS = word_set("a g w")


def part_numbers(listed: list[str]) -> list[str]:
    """Without the scraps, such as `OC` and `16`, that splitting numbers at slashes has left."""
    return [
        number
        for number in listed
        if 5 <= len(number) <= 60 and re.search(r"\d", number) and not number.endswith(")")
        if not re.fullmatch(r"\d+G|[A-Z]\d{3}|Gen\d", number)
    ]


class DuplicateFinder:
    def __init__(self, curated: Iterable[tuple[str, str, str, str, str, str | None]]) -> None:
        """Takes each part's slug, kind, maker, name and part number, and a board's chipset."""
        self.by_number: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
        self.by_name: dict[tuple[str, frozenset[str]], str] = {}
        for slug, kind, maker, name, mpn, chipset in curated:
            if mpn:
                self.by_number[kind, _number_key(mpn)].append((slug, maker))
            self.by_name[kind, _essence(kind, maker, name)] = slug
            if chipset:
                self.by_name.setdefault((kind, _essence(kind, maker, f"{name} {chipset}")), slug)

    def find(self, kind: str, maker: str, name: str, numbers: list[str]) -> str | None:
        maker = maker or name.partition(" ")[0]
        for number in numbers:
            for slug, curated_maker in self.by_number.get((kind, _number_key(number)), ()):
                # A long number is enough: workstation cards are listed under PNY's name.
                if len(number) >= 9 or maker_key(maker) == maker_key(curated_maker):
                    return slug
        spellings = [name]
        if kind == "gpu":
            # A name often gives the memory's size in one catalog and not in the other.
            spellings.append(re.sub(r"\b\d+ ?(GB?\b|(?=GDDR))", "", name))
        for spelling in filter(None, spellings):
            if duplicate := self.by_name.get((kind, _essence(kind, maker, spelling))):
                return duplicate
        return None


def _number_key(number: str) -> str:
    return match_key(re.sub("/(AM|EU)$", "", number))


def _essence(kind: str, maker: str, name: str) -> frozenset[str]:
    filler = GENERIC_WORDS if kind in ("cpu", "motherboard") else GENERIC_WORDS | LETTERS
    words = word_set(f"{maker_key(maker)} {PADDING.sub(' ', name)}") - filler - word_set(maker)
    return words | {maker_key(maker).replace("pny", "nvidia")}
