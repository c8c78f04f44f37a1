"""The parts that a product offers in the place of its build's, and the build with some of them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from planner.engine.build import Build, Item, Site
from planner.engine.configuring.card_accessories import carried_over
from planner.engine.parts import Part
from planner.engine.search.lines import Lines

PART_GROUPS = ("gpu", "cpu", "memory", "storage")


class Selection(NamedTuple):
    """The key of one alternative in each group. It is empty where the build has no such part."""

    gpu: str
    cards: str  # their number
    cpu: str
    memory: str
    storage: str

    def having(self, group: str, key: str) -> Self:
        return self._replace(**{group: key})


class Support(NamedTuple):
    """All that a buyer does not choose: the board, case, supply and so on, and the outlet."""

    lines: Lines
    site: Site | None


def key_of(line: Item) -> str:
    return line.part.id if line.part.kind in ("gpu", "cpu") else f"{line.count}x-{line.part.id}"


def main_line(build: Build, kind: str) -> Item | None:
    """The most numerous part of a kind, which its alternatives replace. Others of the kind stay."""
    counts: Counter[Part] = Counter()
    for line in reversed(build.items):
        if line.part.kind == kind:
            counts[line.part] += line.count
    return Item(*counts.most_common(1)[0]) if counts else None


def support_of(build: Build) -> Support:
    return Support(tuple(n for n in build.items if n.part.kind not in PART_GROUPS), build.site)


@dataclass(frozen=True)
class Menu:
    base: Build
    others: tuple[Item, ...]  # Only memory and drives have a count of their own.
    other_counts: tuple[int, ...]  # of cards

    @cached_property
    def parts(self) -> Mapping[str, Mapping[str, Item]]:
        """By group and key, with the build's own, cheapest first."""
        groups = {}
        for kind, main in self._main.items():
            lines = [line for line in self.others if line.part.kind == kind]
            if kind in ("gpu", "cpu"):
                lines = [replace(line, count=main.count) for line in lines]
            by_key = {key_of(line): line for line in (*lines, main)}
            in_order = sorted(by_key.items(), key=lambda pair: (_price(pair[1]), pair[0]))
            groups[kind] = dict(in_order)
        return groups

    @cached_property
    def keys(self) -> Mapping[str, tuple[str, ...]]:
        keys = {group: tuple(self.parts.get(group, ())) for group in Selection._fields}
        if cards := self._main.get("gpu"):
            keys["cards"] = tuple(map(str, sorted({cards.count, *self.other_counts})))
        return keys

    @cached_property
    def standard(self) -> Selection:
        keys = {kind: key_of(line) for kind, line in self._main.items()}
        count = str(self._main["gpu"].count) if "gpu" in keys else ""
        return Selection(cards=count, **{kind: keys.get(kind, "") for kind in PART_GROUPS})

    def standard_support(self, selection: Selection) -> Support:
        support = support_of(self.base)
        if (selection.gpu, selection.cards) == (self.standard.gpu, self.standard.cards):
            return support
        cards = Item(self.parts["gpu"][selection.gpu].part, int(selection.cards))
        lines = carried_over(support.lines, self._main["gpu"], cards, self.fixed)
        return support._replace(lines=lines)

    def build(self, selection: Selection, support: Support) -> Build:
        chosen = (line for kind in self.parts for line in self._lines(kind, selection))
        items = (*chosen, *self.fixed, *support.lines)
        return replace(self.base, items=items, site=support.site)

    @cached_property
    def _main(self) -> dict[str, Item]:
        return {kind: line for kind in PART_GROUPS if (line := main_line(self.base, kind))}

    @cached_property
    def fixed(self) -> Lines:
        """Such as a boot drive beside the data drives."""
        return tuple(
            line
            for line in self.base.items
            if line.part.kind in self._main and line.part != self._main[line.part.kind].part
        )

    def _lines(self, kind: str, selection: Selection) -> Lines:
        main, line = self._main[kind], self.parts[kind][getattr(selection, kind)]
        own = tuple(each for each in self.base.items if each.part == main.part)
        count = int(selection.cards) if kind == "gpu" else line.count
        if line.part.id != main.part.id:
            return (Item(line.part, count, riser=own[-1].riser),)
        # A pin was made for the build's own number of them.
        return own if count == main.count else (replace(own[-1], count=count, slot=None),)


def _price(line: Item) -> object:
    return (line.part.price or 0) * line.count
