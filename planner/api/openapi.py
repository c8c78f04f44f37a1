"""What the OpenAPI description says of an operation's request and responses."""

from typing import Any

from pydantic import TypeAdapter

from planner.config.refusals import RefusalSchema


def response_schema(schema: Any, status: int = 200) -> dict[Any, Any]:
    return {status: schema, frozenset({400, 401, 403, 404, 409, 429, 503}): RefusalSchema}


def request_schema(schema: Any, example: object) -> dict[str, Any]:
    """For an operation that reads its body with `body_of`, which django-ninja does not see."""
    described = TypeAdapter(schema).json_schema()
    content = {"schema": _inlined(described, described.pop("$defs", {})), "example": example}
    return {"requestBody": {"required": True, "content": {"application/json": content}}}


def _inlined(schema: Any, definitions: dict[str, Any]) -> Any:
    if isinstance(schema, list):
        return [_inlined(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {key: _inlined(value, definitions) for key, value in schema.items()}


def file_response(*media_types: str) -> dict[str, Any]:
    content: dict[str, Any] = {media.partition(";")[0]: {} for media in media_types}
    return {"responses": {200: {"description": "The file", "content": content}}}
