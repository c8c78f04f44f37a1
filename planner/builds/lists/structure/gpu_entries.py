"""Corrects a list's GPU entries with what its other lines say."""

from dataclasses import replace

from planner.builds.lists.structure.entry import ListEntry
from planner.builds.lists.words.counts import count_in_cell
from planner.builds.lists.words.patterns import pattern
from planner.builds.lists.words.vocabulary import GPU_MODEL

_WIDTH = pattern(r"(?<=[ (])[x×] ?(?:1|4|8|16)(?![\w.])")
_FULL_WIDTH = pattern(r"(?<!pcie )(?<!\.0 )(?<=[ (])[x×]16(?!\w)")


def with_gpu_figures(entries: list[ListEntry]) -> list[ListEntry]:
    """Gives lines such as "GPU count: 4" and "VRAM: 10 GB" to the list's one GPU line."""
    cards = [entry for entry in entries if entry.label_type == "gpu" and not entry.reason]
    if len(cards) != 1:
        return entries
    card = cards[0]
    for figure in (entry for entry in entries if entry.block == card.block and entry.reason):
        if figure.label_type == "figure.vram":
            card = replace(card, details=f"{card.details}; {figure.details}")
        elif figure.label_type in ("figure.gpu_count", "gpu") and card.count is None:
            card = replace(card, count=count_in_cell(figure.details))
    return [card if entry is cards[0] else entry for entry in entries]


def without_lane_counts(entries: list[ListEntry]) -> list[ListEntry]:
    """Marks a card's "x4" as a PCIe link, not a count, after "GPU 2" or beside an "x16"."""
    cards = {entry for entry in entries if GPU_MODEL.search(entry.words)}
    gives_links = any(_FULL_WIDTH.search(card.words) for card in cards)
    return [
        replace(entry, words=_WIDTH.sub(r"PCIe \g<0>", entry.words))
        if entry in cards and (entry.numbered or gives_links)
        else entry
        for entry in entries
    ]
