"""A build with its placement and power, each worked out when a rule first asks for it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from planner.engine.build import Build
from planner.engine.placement.layout import Layout
from planner.engine.placement.place import place
from planner.engine.power.compute import power_of
from planner.engine.power.values import Power

T = TypeVar("T")


@dataclass(frozen=True)
class Plan:
    build: Build
    # A search that only asks whether the cards fit saves the work of showing how near they come.
    closest_attempt: bool = True
    # Before a search has chosen a case, it must allow for an open frame, where cards may touch.
    any_case: bool = False
    _derived: dict[object, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    @cached_property
    def layout(self) -> Layout:
        return place(self.build, closest_attempt=self.closest_attempt, any_case=self.any_case)

    @cached_property
    def power(self) -> Power:
        return power_of(self.build)

    def derived(self, compute: Callable[["Plan"], T]) -> T:
        """`compute(self)`, worked out once: for a result that a rule and the report both show."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        return self._derived[compute]
