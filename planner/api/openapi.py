"""What the OpenAPI description says of an operation's request and responses."""

from typing import Any, Literal

from django import forms
from pydantic import BaseModel, Field, TypeAdapter, create_model

from planner.common.fields import QuantityField
from planner.config.refusals import RefusalSchema


def response_schema(schema: Any, status: int = 200) -> dict[Any, Any]:
    return {status: schema, frozenset({400, 401, 403, 404, 409, 429, 503}): RefusalSchema}


def request_schema(schema: Any, example: object) -> dict[str, Any]:
    """For an operation that reads its body with `body_of`, which django-ninja does not see."""
    described = TypeAdapter(schema).json_schema()
    content = {"schema": _inlined(described, described.pop("$defs", {})), "example": example}
    return {"requestBody": {"required": True, "content": {"application/json": content}}}


def schema_of_form(form: type[forms.Form]) -> type[BaseModel]:
    """Describes a body that a page's form checks. Any of its keys may be left out."""
    fields: dict[str, Any] = {
        name: (_json_type(field), Field(None, title=str(field.label or name)))
        for name, field in form.base_fields.items()
    }
    return create_model(form.__name__, **fields)


def _json_type(field: forms.Field) -> Any:
    if isinstance(field, forms.BooleanField):
        return bool
    if isinstance(field, forms.ChoiceField):
        return Literal[tuple(key for key, _label in field.widget.choices if key)]
    if isinstance(field, QuantityField):
        return int | str if field.unit else int
    return list[str] if isinstance(field.widget, forms.MultipleHiddenInput) else str


def _inlined(schema: Any, definitions: dict[str, Any]) -> Any:
    if isinstance(schema, list):
        return [_inlined(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    # Pydantic gives a key that may be left out the default `null`, which its type may not allow.
    kept = {key: value for key, value in schema.items() if (key, value) != ("default", None)}
    return {key: _inlined(value, definitions) for key, value in kept.items()}


def file_response(*media_types: str) -> dict[str, Any]:
    content: dict[str, Any] = {media.partition(";")[0]: {} for media in media_types}
    return {"responses": {200: {"description": "The file", "content": content}}}
