"""The alternatives of a menu that no selection can have."""

from collections import deque
from collections.abc import Iterator

from planner.engine.configuring.configurator import Configurator
from planner.engine.configuring.menu import Selection
from planner.engine.findings import Finding
from planner.engine.parts import KINDS
from planner.engine.rules import RULES

MAX_TRIES = 300


def dead_ends(configurator: Configurator) -> Iterator[tuple[str, str, Finding]]:
    """Each one's group and key, with its fault beside the standard choices."""
    for group, keys in configurator.menu.keys.items():
        for key in keys:
            if fault := _fault_of(configurator, group, key):
                yield group, key, fault


def _fault_of(configurator: Configurator, group: str, key: str) -> Finding | None:
    """Tries the nearest selections first, changing only parts that the objecting rule reads."""
    menu = configurator.menu
    start = menu.standard.having(group, key)
    waiting, seen = deque([start]), {start}
    for _try in range(MAX_TRIES):
        if not waiting:
            break
        selection = waiting.popleft()
        if (fault := configurator.configure(selection).obstacle(group, key)) is None:
            return None
        for other in (name for name in Selection._fields if name != group):
            if RULES[fault.rule].reads_kind(KINDS.get(other) or KINDS["gpu"]):
                nearby = (selection.having(other, each) for each in menu.keys[other])
                waiting += (new := [each for each in nearby if each not in seen])
                seen.update(new)
    return configurator.configure(start).obstacle(group, key)
