"""What the fix search hands back."""

from dataclasses import dataclass
from decimal import Decimal

from planner.engine.build import Build
from planner.engine.findings import Finding
from planner.engine.fixes.changes import BuildChange


@dataclass(frozen=True, kw_only=True)
class Fix:
    """An edited build in which the finding is gone and no error or unknown has appeared."""

    kind: str
    label: str
    price_change: Decimal | None  # None reads "price on request"
    build: Build
    changes: tuple[BuildChange, ...]
    note: str = ""  # what it costs besides money, such as the speed that a cap loses
    keeps_gpus: bool = True


class FoundFixes(dict[Finding, tuple[Fix, ...]]):
    """The fixes of each finding that has some."""

    cut_short: bool = False  # by the time limit
    unfinished: frozenset[Finding] = frozenset()  # errors and warnings that may have more


@dataclass(frozen=True, kw_only=True)
class Repair:
    """A valid build, or with `build` as `None`, the findings that no change could clear.

    `proven` says that the search ran to its end: nothing is cheaper, or nothing works.
    """

    build: Build | None
    changes: tuple[BuildChange, ...] = ()
    price_change: Decimal | None = None
    proven: bool = True
    note: str = ""
    obstacles: tuple[Finding, ...] = ()
