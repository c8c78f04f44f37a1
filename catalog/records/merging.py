"""Puts two people's edits of one part together."""

from catalog.forms.base import Record
from catalog.records.prices import PRICE_COLUMNS


def merged(*, base: Record, mine: Record, theirs: Record) -> tuple[Record, list[str]]:
    """Their record with my changes on top, and the fields that we changed in different ways."""
    changed = [key for key in mine if mine[key] != base.get(key)]
    if "price" in changed:
        # A price keeps its own date and basis.
        changed += PRICE_COLUMNS
    contested = [
        key
        for key in dict.fromkeys(changed)
        if theirs[key] not in (base.get(key), mine[key]) and key not in PRICE_COLUMNS[1:]
    ]
    return {**theirs, **{key: mine[key] for key in changed}}, contested
