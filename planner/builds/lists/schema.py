"""The JSON of `rigplan read-list --json`, and of the API's request and answer."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field

from planner.builds.buildfile import DocumentField, LineField
from planner.builds.lists.document import document_of
from planner.builds.lists.line import ListLine, MatchStatus
from planner.common.schema import InputSchema, OutputSchema


class PartsListSchema(InputSchema):
    text: Annotated[str, Field(description="Plain text, Markdown or CSV.")]
    name: Annotated[str, Field(description="The build's name.")] = ""


class ListLineSchema(OutputSchema):
    """`item` is the build file's line. A skipped line has one if it names a part."""

    line: int
    text: str
    kind: str | None
    count: int
    match: MatchStatus
    part: str | None
    candidates: list[str]
    name: str
    note: str
    item: LineField | None


class ReadListSchema(OutputSchema):
    lines: list[ListLineSchema]
    build: DocumentField

    @classmethod
    def of(cls, lines: Sequence[ListLine], name: str) -> Self:
        items = [line.item for line in lines if line.taken and line.item]
        return cls.model_validate({"lines": lines, "build": document_of(items, name)})
