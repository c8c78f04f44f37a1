"""The result of reading a list: one `ListLine` for each part and each skipped line."""

from dataclasses import dataclass, replace
from typing import Any, Literal

MatchStatus = Literal["exact", "stand-in", "choose", "skipped"]
ItemData = dict[str, Any]


@dataclass(frozen=True)
class ListLine:
    """One part of a list, or a line that is left out. An input line may give several.

    `part` is the product of an exact match, or the GPU model that stands in. `item` is the build
    file's line. A skipped line keeps it if it names a part, so that a person can take it back in.
    """

    line: int
    text: str
    kind: str | None = None
    count: int = 0
    match: MatchStatus = "skipped"
    part: str | None = None
    candidates: tuple[str, ...] = ()
    name: str = ""
    note: str = ""
    item: ItemData | None = None

    @property
    def taken(self) -> bool:
        return self.match != "skipped"

    @property
    def override(self) -> dict[str, Any]:
        return (self.item or {}).get("override", {})

    def skipped(self, reason: str) -> "ListLine":
        return replace(self, match="skipped", note=reason)

    def with_count(self, count: int, note: str) -> "ListLine":
        item = self.item and {**self.item, "count": count}
        return replace(self, count=count, item=item, note=note)
