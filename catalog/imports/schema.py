"""The JSON of the import commands. Amounts are decimal strings in the catalog's currency."""

from typing import Any

from planner.common.schema import OptionalText, OutputSchema, taken_from


class ImportSummarySchema(OutputSchema):
    """What stands before `rows`, which are written one at a time."""

    batch: str | None
    counts: dict[str, int]
    warnings: list[str]


class PriceRowSchema(OutputSchema):
    line: int
    status: str
    part: OptionalText = taken_from("slug", default=None)
    cost: str | None = taken_from("data.cost", default=None)
    reason: OptionalText
    old_cost: str | None = taken_from("data.old_cost", default=None)
    price: str | None = None


class PartRowSchema(OutputSchema):
    """`changes` gives `before` and `after` for each column that the row changes."""

    line: int
    status: str
    part: OptionalText = taken_from("slug")
    name: str = taken_from("label")
    file: str | None = taken_from("data.code", default=None)
    changes: dict[str, dict[str, Any]]
    reason: OptionalText


class UndoSchema(OutputSchema):
    batch: str
    left: list[str] = taken_from("found.left")
    kept: list[str] = taken_from("found.kept")
    retired: list[str] = taken_from("found.retired")
    restored: int = taken_from("found.restored")
