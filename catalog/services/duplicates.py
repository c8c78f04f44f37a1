"""Finds the parts that already have a part number or barcode."""

from collections import defaultdict

from django.utils.translation import gettext as _

from catalog.forms.base import Record
from catalog.imports.match_keys import barcode_key, code_key, maker_key
from catalog.models import Part
from catalog.records.spellings import full_name
from planner.common.text import first_few

CODE_COLUMNS = ("maker", "mpn", "barcode")
_NAMED = 3


class DuplicateFinder:
    """It compares codes as price files do, whose rows could not tell two such parts apart."""

    def __init__(self) -> None:
        self.holders: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
        for part in Part.objects.exclude(mpn="", barcode="").values("slug", "name", *CODE_COLUMNS):
            self.change(None, dict(part))

    def change(self, before: Record | None, after: Record) -> None:
        for code in _codes(before):
            self.holders[code].pop(after["slug"], None)
        for code in _codes(after):
            self.holders[code][after["slug"]] = full_name(after["maker"], after["name"])

    def warnings(self, before: Record | None, after: Record) -> list[str]:
        """About the codes that the part did not have before."""
        texts = {
            "mpn": _("The same maker and part number are on %s."),
            "barcode": _("The same barcode is on %s."),
        }
        found = []
        for code in _codes(after):
            others = [name for slug, name in self.holders[code].items() if slug != after["slug"]]
            if others and code not in _codes(before):
                found.append(texts[code[0]] % first_few(others, _NAMED))
        return found


def duplicate_warnings(before: Record | None, after: Record) -> list[str]:
    """For one part. The catalog is read only if the part has a new code."""
    has_new_code = set(_codes(after)).difference(_codes(before))
    return DuplicateFinder().warnings(before, after) if has_new_code else []


def _codes(record: Record | None) -> list[tuple[str, ...]]:
    codes: list[tuple[str, ...]] = []
    if record and record["mpn"]:
        codes.append(("mpn", maker_key(record["maker"]), code_key(record["mpn"])))
    if record and (barcode := barcode_key(record["barcode"])):
        codes.append(("barcode", barcode))
    return codes
