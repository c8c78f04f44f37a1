"""How much work a search may do."""

from collections.abc import Callable
from dataclasses import dataclass


def never() -> bool:
    return False


@dataclass
class Effort:
    """A budget that searches draw on. Trying one option is a step; running a rule is several.

    The step limit makes a search end alike on every machine; `out_of_time` is the caller's clock.
    """

    steps: int = 60_000
    out_of_time: Callable[[], bool] = never
    spent: int = 0

    @property
    def exhausted(self) -> bool:
        return self.spent >= self.steps or self.out_of_time()
