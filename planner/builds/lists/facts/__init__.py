"""The facts that some words settle, by catalog column, and no others."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError

from catalog.records.loading import clean_override
from planner.builds.lists.facts import components, cpus, platforms, small
from planner.builds.lists.facts.reading import Facts

_READERS: dict[str, Callable[[str], Facts]] = {
    "gpu": components.gpu_facts,
    "cpu": cpus.cpu_facts,
    "motherboard": platforms.board_facts,
    "server": platforms.server_facts,
    "case": platforms.case_facts,
    "storage": components.drive_facts,
    "psu": components.supply_facts,
    "cooler": components.cooler_facts,
}


def facts_in(meaning: str, text: str) -> Facts:
    """For every kind but memory, whose facts depend on its count."""
    kind, _point, detail = meaning.partition(".")
    if kind == "accessory":
        found = small.accessory_facts(detail, text)
    elif kind == "other":
        found = small.other_facts(detail or "misc")
    else:
        found = _READERS[kind](text) if kind in _READERS else {}
    return acceptable(kind, found)


def acceptable(kind: str, facts: dict[str, Any]) -> Facts:
    """Without blanks, and without what the catalog's forms refuse, such as a 90,000 W supply."""
    kept = {}
    for name, value in facts.items():
        if value is not None and value != "":
            with suppress(ValidationError):
                clean_override(kind, {name: value})
                kept[name] = value
    return kept
