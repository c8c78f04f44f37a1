"""Reading a request: its body, its parameters and the page that it asks for."""

from collections.abc import Callable, Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Field, Schema

from planner.common import safe_yaml
from planner.common.schema import MAX_ERRORS, unknown


class Paging(Schema):
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, le=10**9)

    def of(self, rows: QuerySet[Any], as_items: Callable[[Any], Iterable[Any]]) -> dict[str, Any]:
        """One page. Counting the rest would read every row that a search has to try."""
        end = self.offset + self.limit
        items = list(as_items(rows[self.offset : end + 1]))
        return {"items": items[: self.limit], "next_offset": end if items[self.limit :] else None}


def body_of(request: HttpRequest) -> Any:
    """Read like a file, with the same limits on size and nesting."""
    return safe_yaml.load(request.body, source=_("request body"))


def refuse_unknown(given: Iterable[str], known: Iterable[str]) -> None:
    names = list(known)
    if strange := [name for name in given if name not in names][:MAX_ERRORS]:
        raise ValidationError([unknown(_("parameter"), name, names) for name in strange])
