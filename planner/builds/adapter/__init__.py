"""Turns catalog records and build documents into the engine's values, and back."""

from planner.builds.adapter.described import described_id, described_line
from planner.builds.adapter.documents import MAX_BUILD_GPUS, to_build, to_document
from planner.builds.adapter.part_cache import parts_by_slug, stock
from planner.builds.adapter.values import to_part

__all__ = [
    "MAX_BUILD_GPUS",
    "described_id",
    "described_line",
    "parts_by_slug",
    "stock",
    "to_build",
    "to_document",
    "to_part",
]
