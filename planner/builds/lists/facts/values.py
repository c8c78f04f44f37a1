"""Readers of single values, which several kinds of part use."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from planner.builds.lists.words.patterns import END, START, pattern

Facts = dict[str, Any]
T = TypeVar("T")

_PCIE_GEN = pattern(r"(?:pci-?e(?:xpress)? ?(?:gen ?)?|gen ?)([3-6])(?:\.0)?(?![\d.]| ?x ?\d{3})")
_SOCKET = pattern(rf"{START}(am[45]|s?tr[45]|s?trx4|swrx8|sp[356]|lga[ -]?\d{{4}}(?:-v?3)?){END}")
_MEMORY_TYPE = pattern(r"(?<![a-z])(?:ddr ?|pc)([345])(?!\d)")


def single_value(values: list[T]) -> T | None:
    """The value, if the words give just one."""
    return values[0] if len(set(values)) == 1 else None


def single_number(expression: re.Pattern[str], text: str) -> int | None:
    return single_value([int(found[1].replace(",", "")) for found in expression.finditer(text)])


def first_match(words: Mapping[str, re.Pattern[str]], text: str) -> str | None:
    return next((word for word, expression in words.items() if expression.search(text)), None)


def single_match(words: Mapping[str, re.Pattern[str]], text: str) -> str | None:
    return single_value([word for word, expression in words.items() if expression.search(text)])


def gigabytes(size: re.Match[str], *, per_terabyte: int) -> int:
    whole, _mark, fraction = size[1].replace(",", ".").partition(".")
    in_terabytes = size[2].lower().startswith("t")
    if len(fraction) == 3 and not in_terabytes:
        return int(whole + fraction)
    return round(float(f"{whole}.{fraction or 0}") * (per_terabyte if in_terabytes else 1))


def pcie_gen(text: str) -> int | None:
    return single_number(_PCIE_GEN, text)


def sockets(text: str) -> list[str]:
    names = [re.sub(r" |(?<=LGA)-|V", "", found.upper()) for found in _SOCKET.findall(text)]
    return list(dict.fromkeys(re.sub("^S?(?=TR|WRX)", "s", name) for name in names))


def socket(text: str) -> str | None:
    return single_value(sockets(text))


def memory_type(text: str) -> str | None:
    generation = single_number(_MEMORY_TYPE, text)
    return f"ddr{generation}" if generation else None
