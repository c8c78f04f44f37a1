"""The one road from catalog rows to the engine's values."""

from planner.builds.adapter.described import described_id, described_line
from planner.builds.adapter.documents import MAX_CARDS, to_build, to_document
from planner.builds.adapter.part_cache import parts_by_slug, stock
from planner.builds.adapter.values import to_part

__all__ = [
    "MAX_CARDS",
    "described_id",
    "described_line",
    "parts_by_slug",
    "stock",
    "to_build",
    "to_document",
    "to_part",
]
