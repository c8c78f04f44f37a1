"""Reads the facts that a part's words state, keyed by catalog column. Nothing is guessed."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError

from catalog.records.validation import clean_override
from planner.builds.lists.facts import components, cpus, platforms
from planner.builds.lists.facts.values import Facts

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


def facts_in(part_type: str, text: str) -> Facts:
    """For every kind but memory, whose facts depend on its count."""
    kind, _dot, detail = part_type.partition(".")
    if kind == "accessory":
        found = components.accessory_facts(detail, text)
    elif kind == "other":
        found = {"category": detail or "misc"}
    else:
        found = _READERS[kind](text) if kind in _READERS else {}
    return valid_facts(kind, found)


def valid_facts(kind: str, facts: dict[str, Any]) -> Facts:
    """Drops blanks, and values that the catalog's forms refuse, such as a 90,000 W supply."""
    kept = {}
    for name, value in facts.items():
        if value is not None and value != "":
            with suppress(ValidationError):
                clean_override(kind, {name: value})
                kept[name] = value
    return kept
