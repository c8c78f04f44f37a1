"""Finds the part that a row means: by SKU, then maker and part number, then barcode."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.translation import gettext as _

from catalog.imports.match_keys import barcode_key, code_key, maker_key
from catalog.imports.prices.cells import is_damaged
from catalog.imports.prices.lines import PriceLine
from catalog.imports.tables.table import NumberCell
from catalog.records.spellings import full_name


class PartIdentity(NamedTuple):
    """A catalog part, as far as matching needs it."""

    id: int
    slug: str
    maker: str
    name: str
    mpn: str
    barcode: str

    @property
    def full_name(self) -> str:
        return full_name(self.maker, self.name)


class UnmatchedRow(NamedTuple):
    """A row that matched no part."""

    line: int
    sku: str
    maker: str
    mpn: str
    barcode: str
    description: str
    cost: str

    @property
    def title(self) -> str:
        return full_name(self.maker, self.description)


class PartMatch(NamedTuple):
    """With a part, a `problem` holds the row; without one, it rejects the row."""

    part: PartIdentity | None = None
    problem: str = ""


NO_MATCH = PartMatch()


def link_keys(row: PriceLine | UnmatchedRow) -> list[str]:
    """What a remembered link may know a row by, the surest first."""
    keys = []
    if row.sku and not is_damaged(row.sku):
        keys.append(f"sku {code_key(row.sku)}")
    if row.mpn and not is_damaged(row.mpn):
        keys.append(f"mpn {maker_key(row.maker)} {code_key(row.mpn)}")
    if row.barcode and (key := barcode_key(row.barcode)):
        keys.append(f"barcode {key}")
    return keys


class PartMatcher:
    def __init__(
        self,
        parts: Iterable[PartIdentity],
        *,
        links: dict[str, int],
        skus: dict[str, int],
        aliases: Iterable[tuple[str, str]],
    ) -> None:
        """`links` were made by a person; `skus` come from earlier loads."""
        self.parts = {part.id: part for part in parts}
        self.links = links
        self.skus = {code_key(sku): part for sku, part in skus.items() if sku}
        self.by_mpn: dict[str, list[PartIdentity]] = defaultdict(list)
        self.by_barcode: dict[str, list[PartIdentity]] = defaultdict(list)
        for part in self.parts.values():
            if part.mpn:
                self.by_mpn[code_key(part.mpn)].append(part)
            if key := barcode_key(part.barcode):
                self.by_barcode[key].append(part)
        self.zero_led = {mpn.lstrip("0") for mpn in self.by_mpn if mpn.startswith("0")}
        self.aliases: dict[str, set[str]] = defaultdict(set)
        for alias, maker in aliases:
            self.aliases[maker_key(alias)].add(maker_key(maker))

    def is_ours(self, mpn: str) -> bool:
        return code_key(mpn) in self.by_mpn

    def match(self, line: PriceLine) -> PartMatch:
        if self.links:
            for key in link_keys(line):
                if part := self.parts.get(self.links.get(key, 0)):
                    return PartMatch(part)
        named = self._by_number(line)
        known_sku = self.skus and line.sku and self.skus.get(code_key(line.sku))
        if part := self.parts.get(known_sku or 0):
            return PartMatch(part, _reused_sku(line, part, named))
        has_barcodes = self.by_barcode and line.barcode
        coded = self.by_barcode.get(barcode_key(line.barcode), []) if has_barcodes else []
        candidates = (named and [part for part in named if part in coded]) or named or coded
        if len(candidates) == 1:
            return PartMatch(candidates[0], self._doubt(line, candidates[0], coded))
        if candidates:
            names = ", ".join(part.slug for part in candidates[:4])
            return PartMatch(None, _("The row fits several parts: %s.") % names)
        for code in (line.mpn, line.sku, line.barcode):
            if is_damaged(code):
                problem = _("A spreadsheet has turned a code into “%(code)s” and lost its digits.")
                return PartMatch(None, problem % {"code": code[:40]})
        return NO_MATCH

    def _by_number(self, line: PriceLine) -> list[PartIdentity]:
        parts = self.by_mpn.get(code_key(line.mpn), [])
        if not parts or is_damaged(line.mpn):
            return []
        if not line.maker:
            return parts
        maker = maker_key(line.maker)
        return [part for part in parts if maker_key(part.maker) == maker] or [
            part for part in parts if maker_key(part.maker) in self.aliases.get(maker, ())
        ]

    def _doubt(self, line: PriceLine, part: PartIdentity, coded: list[PartIdentity]) -> str:
        if coded and part not in coded:
            return _("The barcode is that of %s.") % coded[0].slug
        if isinstance(line.mpn, NumberCell) and line.mpn in self.zero_led and not coded:
            return _("The part number is a number cell, and may have lost leading zeros.")
        return ""


def _reused_sku(line: PriceLine, part: PartIdentity, named: list[PartIdentity]) -> str:
    """Suppliers give old SKUs to new products."""
    if named and part not in named:
        doubt = _("The SKU is this part’s, but the part number is that of %s.")
        return doubt % named[0].slug
    return ""
