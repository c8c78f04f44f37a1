"""What every operation shares: reading a body, paging, and the shape of a refusal."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja import Field, Schema
from pydantic import TypeAdapter
from typing_extensions import TypedDict

from planner.common import safe_yaml
from planner.common.text import excerpt, nearest


class Refusal(TypedDict):
    errors: list[str]


class Paging(Schema):
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, le=10**9)

    def of(self, rows: QuerySet[Any], as_items: Callable[[Any], Iterable[Any]]) -> dict[str, Any]:
        """One page. Counting the rest would read every row that a search has to try."""
        end = self.offset + self.limit
        items = list(as_items(rows[self.offset : end + 1]))
        return {"items": items[: self.limit], "next_offset": end if items[self.limit :] else None}


def answers(shape: Any, status: int = 200) -> dict[Any, Any]:
    return {status: shape, frozenset({400, 401, 403, 404, 409, 429, 503}): Refusal}


def takes(shape: Any, example: object) -> dict[str, Any]:
    """The description of a request body, for an operation that reads it with `body_of`."""
    schema = TypeAdapter(shape).json_schema()
    content = {"schema": _inlined(schema, schema.pop("$defs", {})), "example": example}
    return {"requestBody": {"required": True, "content": {"application/json": content}}}


def _inlined(schema: Any, definitions: dict[str, Any]) -> Any:
    if isinstance(schema, list):
        return [_inlined(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {key: _inlined(value, definitions) for key, value in schema.items()}


def gives_file(*media_types: str) -> dict[str, Any]:
    content: dict[str, Any] = {media.partition(";")[0]: {} for media in media_types}
    return {"responses": {200: {"description": "The file", "content": content}}}


def body_of(request: HttpRequest) -> Any:
    """Read like a file, with the same limits on size and nesting."""
    return safe_yaml.load(request.body, source=_("request body"))


def refuse_unknown(given: Iterable[str], known: Iterable[str]) -> None:
    names = list(known)
    if unknown := [name for name in given if name not in names]:
        raise ValidationError(
            [_("“%s” is not known here.") % excerpt(n) + nearest(n, names) for n in unknown[:10]]
        )


def refusal(status: int, *errors: str) -> HttpResponse:
    # Unescaped, since a person reads these in a terminal.
    text = json.dumps({"errors": errors}, ensure_ascii=False)
    response = HttpResponse(text.encode(errors="replace"), "application/json", status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    elif status == 429:
        response["Retry-After"] = 60
    return response
