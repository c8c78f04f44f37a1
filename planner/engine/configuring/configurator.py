"""Turns a buyer's selection into a valid build, with whatever else has to change.

The answer depends on the selection alone, so that an address means the same machine to everyone.
A page asks about every neighbouring selection too. That is quick because most of them can use the
supply that was found for their cards, and so take one check and no search.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import takewhile

from planner.engine.build import Build
from planner.engine.configuring.menu import Menu, Selection, support_of
from planner.engine.configuring.passes import KnownPasses
from planner.engine.configuring.support import (
    findings_to_mend,
    is_fault,
    may_clear,
    strategies_for,
    supported,
)
from planner.engine.findings import Finding
from planner.engine.partial import RoleOption
from planner.engine.plan import Plan
from planner.engine.report import Price
from planner.engine.rules.declarations import Strategy
from planner.engine.rules.running import findings_of
from planner.engine.search.stock import Stock
from planner.engine.text import one_language
from planner.engine.totals import bom_of, price_of

_REMEMBERED = 2048
_OTHER_MEMORY = {Strategy.MORE_MEMORY, Strategy.OTHER_MEMORY}


@dataclass(frozen=True)
class Configuration:
    """`build` is valid unless there is a `fault`. `selection` may differ from the one asked for."""

    selection: Selection
    build: Build
    fault: Finding | None = None
    overcome: Finding | None = None  # why the selection was changed

    @cached_property
    def price(self) -> Price:
        return price_of(bom_of(self.build), self.build.currency)

    def obstacle(self, group: str, key: str) -> Finding | None:
        """Why this cannot be had with that alternative, which it was asked to have."""
        return self.fault or (None if getattr(self.selection, group) == key else self.overcome)


class Configurator:
    def __init__(self, menu: Menu, stock: Callable[[], Stock]) -> None:
        """`stock` gives the supplies, coolers and accessories, if any are ever needed."""
        self.menu, self._stock, self._passes = menu, stock, KnownPasses()
        self.configure = lru_cache(_REMEMBERED)(self._configure)
        self._mended = lru_cache(_REMEMBERED)(self._mend)

    @one_language()
    def _configure(self, selection: Selection) -> Configuration:
        found = self._mended(selection)
        cards = self._only_cards(selection)
        if found.fault is None or (fault := self._mended(cards).fault) is None:
            return found
        # So many of these cards fail in the standard machine too, which words it best.
        counts = self.menu.keys["cards"]
        for count in reversed(counts[: counts.index(selection.cards)] if counts else ()):
            if not self._mended(cards._replace(cards=count)).fault:
                fewer = self._mended(selection._replace(cards=count))
                return fewer if fewer.fault else replace(fewer, overcome=fault)
        return replace(found, fault=fault)

    def _only_cards(self, selection: Selection) -> Selection:
        return self.menu.standard._replace(gpu=selection.gpu, cards=selection.cards)

    def _mend(self, selection: Selection) -> Configuration:
        menu, cards = self.menu, self._only_cards(selection)
        if selection == menu.standard:
            fault = next(filter(is_fault, findings_to_mend(menu.base, closest_attempt=True)), None)
            return Configuration(selection, menu.base, fault)
        for simpler in self._to_try_first(selection):
            like = self._mended(simpler)
            if like.fault is None:
                found = self._in(selection, simpler)
                if not (found.fault and may_clear(found.fault, found.build)):
                    return found
            elif simpler == cards and may_clear(like.fault, like.build):
                return replace(like, selection=selection)  # Nothing powers or cools these cards.
        return self._in(selection, None)

    def _to_try_first(self, selection: Selection) -> Iterator[Selection]:
        """Those whose support may do: its cards, with its CPU, and with the hungriest rest."""
        cards = self._only_cards(selection)
        with_cpu = cards._replace(cpu=selection.cpu)
        yield from takewhile(selection.__ne__, dict.fromkeys((cards, with_cpu)))
        if selection != with_cpu:
            yield from {with_cpu._replace(**self._hungriest)} - {selection}

    @cached_property
    def _hungriest(self) -> dict[str, str]:
        """The memory and the drives that draw the most, of those that fit the standard build."""
        menu, found = self.menu, {}
        for group in menu.parts.keys() & {"memory", "storage"}:
            watts = {key: RoleOption((line,)).watts for key, line in menu.parts[group].items()}
            for key in sorted(watts, key=watts.__getitem__, reverse=True):
                build = self._built(menu.standard.having(group, key), None)
                if all(may_clear(f, build) for f in filter(is_fault, findings_to_mend(build))):
                    found[group] = key
                    break
        return found

    def _in(self, selection: Selection, simpler: Selection | None) -> Configuration:
        """With the support of a simpler configuration, or else with whatever a search finds."""
        menu, is_cards = self.menu, selection == self._only_cards(selection)
        like = self._mended(simpler) if simpler else None

        def findings_in(build: Build, selection: Selection) -> list[Finding]:
            if is_cards:
                return _up_to_the_hopeless(findings_to_mend(build, closest_attempt=True), build)
            rest = selection.gpu, selection.cards, simpler
            return _up_to_the_hopeless(self._passes.faults(build, selection, rest), build)

        build = self._built(selection, like)
        findings, overcome = findings_in(build, selection), None
        if short := [f for f in findings if is_fault(f) and _may_be_memory(f, build)]:
            others = (selection._replace(memory=key) for key in menu.keys["memory"])
            for other in others:
                if not _has_faults(changed := self._built(other, like), short):
                    then = findings_in(changed, other)
                    left = (f for f in then if is_fault(f) and not may_clear(f, changed))
                    if not any(_may_be_memory(f, changed) for f in left):
                        selection, build, findings, overcome = other, changed, then, short[0]
                        break
        faults = [finding for finding in findings if is_fault(finding)]
        if hopeless := [fault for fault in faults if not may_clear(fault, build)]:
            return Configuration(selection, build, hopeless[0])
        # Other cards also get the fans and the supply that spare them a warning.
        warnings = [f for f in findings if f not in faults and may_clear(f, build)]
        for wanted in () if like else _attempts(faults, warnings):
            if found := supported(build, self._stock(), wanted):
                return Configuration(selection, found, overcome=overcome)
        return Configuration(selection, build, next(iter(faults), None), overcome)

    def _built(self, selection: Selection, like: Configuration | None) -> Build:
        if like is None:
            return self.menu.build(selection, self.menu.standard_support(selection))
        build = self.menu.build(selection, support_of(like.build))
        # The cards keep any cap that a barebone's bays call for.
        cards = (line for line in like.build.items if line.part.kind == "gpu")
        others = (line for line in build.items if line.part.kind != "gpu")
        return replace(build, items=(*cards, *others))


def _up_to_the_hopeless(findings: Iterable[Finding], build: Build) -> list[Finding]:
    """All of them, or else only the first fault that neither memory nor support can clear."""
    found = []
    for finding in findings:
        found.append(finding)
        if is_fault(finding) and not (may_clear(finding, build) or _may_be_memory(finding, build)):
            return [finding]
    return found


def _may_be_memory(finding: Finding, build: Build) -> bool:
    return not _OTHER_MEMORY.isdisjoint(strategies_for(finding, build))


def _has_faults(build: Build, like: Sequence[Finding]) -> bool:
    rules = dict.fromkeys(finding.rule for finding in like)
    return any(map(is_fault, findings_of(Plan(build, closest_attempt=False), rules)))


def _attempts(faults: list[Finding], warnings: list[Finding]) -> Iterator[list[Finding]]:
    if warnings:
        yield [*faults, *warnings]
    if faults:
        yield faults
