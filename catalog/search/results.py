"""A search's hits as database rows, for lists that also filter, sort and turn pages."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from catalog.search import Hit, search
from catalog.search.query import MAX_SEARCH_LENGTH
from catalog.search.words import words_of


class RankedParts:
    """Rows in the order of their hits. Like a queryset, it reads only the slice asked for."""

    def __init__(self, parts: QuerySet[Any], pks: Sequence[int]) -> None:
        self.parts, self.pks = parts, pks

    def __len__(self) -> int:
        return len(self.pks)

    def __getitem__(self, span: slice) -> list[Any]:
        rows = self.parts.order_by().in_bulk(self.pks[span])
        return [rows[pk] for pk in self.pks[span] if pk in rows]

    def __iter__(self) -> Iterator[Any]:
        return iter(self[:])


def found_parts(
    parts: QuerySet[Any], text: str, *, states: Collection[str] = ("active",), ranked: bool = True
) -> Any:
    """Those of `parts` that the text finds: best first, or in their own order if not `ranked`."""
    if not words_of(text[:MAX_SEARCH_LENGTH]):
        return parts
    hits = search(parts.model.KIND or None, text, states=states)
    if not ranked:
        return among_hits(parts, hits)
    allowed = set(among_hits(parts, hits).order_by().values_list("pk", flat=True))
    return RankedParts(parts, [hit.pk for hit in hits if hit.pk in allowed])


def among_hits(parts: QuerySet[Any], hits: Sequence[Hit]) -> QuerySet[Any]:
    # Whole numbers are written into the statement: there may be more than it takes parameters.
    listed = ", ".join(str(hit.pk) for hit in hits)
    return parts.filter(pk__in=RawSQL(listed, ())) if hits else parts.none()
