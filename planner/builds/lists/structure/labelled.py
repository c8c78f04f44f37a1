"""Reads a label and its value, such as "GPU: RTX 3090", from a line or a table's row."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from planner.builds.lists.structure.entry import ListEntry, Prominence
from planner.builds.lists.structure.markup import without_prices
from planner.builds.lists.words.kinds import kind_of
from planner.builds.lists.words.labels import PartLabel, label_of
from planner.builds.lists.words.remarks import (
    is_a_setting,
    is_nothing,
    is_total,
    reason_to_leave_out,
)

_NAMED_BY_THEIR_LABEL = ("accessory.riser", "accessory.nvlink_bridge")
_AFTER_A_LABEL = re.compile(r"\s*(?:[:：=]|\s[-–—]+\s|\s{2,}|\t|\.{3,}|->)\s*")


def split_label(text: str) -> tuple[str, PartLabel | None, str]:
    """The label as typed, the label as understood, and the text after it."""
    for found in list(_AFTER_A_LABEL.finditer(text[:80]))[:2]:
        if label := label_of(text[: found.start()]):
            return text[: found.start()], label, without_prices(text[found.end() :])
    label = label_of(text)
    # On its own, "NVLink bridge" or "PCIe riser" is the part itself and not a label.
    is_a_part = label and label.part_type in _NAMED_BY_THEIR_LABEL and " " in text
    if label and label.count is None and not is_a_part:
        return text, label, ""
    return "", None, text


def with_label(entry: ListEntry, label_text: str, label: PartLabel | None, value: str) -> ListEntry:
    if label is None:
        return replace(entry, words=value)
    if label.part_type == "software":
        return replace(entry, reason=_("Software, not a part."))
    if kind_of(label.part_type) == "figure" or _is_a_figure(label, value):
        return replace(
            entry, label_type=label.part_type, details=value, reason=_("A figure, not a part.")
        )
    if is_nothing(value):
        return replace(entry, reason=_("It names no part."))
    return replace(
        entry,
        words=value,
        label_type=label.part_type,
        # "NVMe: 2 TB" has a fact in its label.
        details=f"{entry.details} {label_text}" if label.part_type == "storage" else entry.details,
        count=label.count if entry.count is None else entry.count,
        numbered=label.numbered,
        prominence=_prominence(entry, label_text),
        reason=entry.reason or reason_to_leave_out(label_text),
    )


def _is_a_figure(label: PartLabel, value: str) -> bool:
    """As in "CPU(s): 128" and "Power: limit 300 W"."""
    if label.part_type == "psu":
        return is_a_setting(value)
    return label.part_type in ("cpu", "gpu") and value.isdigit() and len(value) < 4


def _prominence(entry: ListEntry, label_text: str) -> Prominence:
    """A total, or a label among benchmark results, ranks below the parts that are listed."""
    is_listed = entry.prominence is Prominence.LISTED and not is_total(label_text)
    return Prominence.LISTED if is_listed else Prominence.IN_PASSING
