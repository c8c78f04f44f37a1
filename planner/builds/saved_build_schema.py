"""The JSON in which the API gives saved builds."""

from datetime import datetime
from typing import Self

from planner.builds.buildfile import DocumentField
from planner.builds.models import SavedBuild
from planner.common.schema import OutputSchema, taken_from


class SavedBuildSchema(OutputSchema):
    key: str
    version: int
    updated_at: datetime
    url: str
    build: DocumentField = taken_from("document")

    @classmethod
    def of(cls, build: SavedBuild) -> Self:
        return cls.from_object(build, url=build.get_absolute_url())


class SavedBuildPageSchema(OutputSchema):
    items: list[SavedBuildSchema]
    next_offset: int | None
