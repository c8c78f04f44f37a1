"""What a build adds up to: its bill of materials, price and memory."""

from collections.abc import Iterable
from decimal import Decimal

from planner.engine.build import Build
from planner.engine.parts import KINDS, Gpu, Memory, Part
from planner.engine.report import BomLine, Price

_KIND_ORDER = {kind: order for order, kind in enumerate(KINDS)}


def bom_of(build: Build) -> tuple[BomLine, ...]:
    """Lines by kind. Owning a card does not bring the riser that it is given."""
    lines: list[BomLine] = []

    def add(part: Part, count: int, owned: bool) -> None:
        for index, line in enumerate(lines):
            if line.part.id == part.id and line.owned == owned and line.part == part:
                lines[index] = BomLine(part, line.count + count, owned)
                return
        lines.append(BomLine(part, count, owned))

    for item in build.items:
        add(item.part, item.count, item.owned)
        if item.riser is not None:
            add(item.riser, item.count, False)
    return tuple(sorted(lines, key=lambda line: _KIND_ORDER[line.part.kind]))


def price_of(bom: Iterable[BomLine], currency: str) -> Price:
    amount = estimated = stale = Decimal(0)
    unpriced = 0
    for line in bom:
        total = line.total
        if total is None:
            unpriced += 1
            continue
        amount += total
        if line.part.price_estimated:
            estimated += total
        elif line.part.price_stale:
            stale += total
    return Price(
        amount=amount, currency=currency, unpriced=unpriced, estimated=estimated, stale=stale
    )


def vram_of(build: Build) -> int | None:
    """Gigabytes on all cards together, or `None` if a card's memory is not on file."""
    return _sum_if_known([gpu.vram_gb for gpu in build.units(Gpu)])


def ram_of(build: Build) -> int | None:
    """Gigabytes of system memory, or `None` if a kit's size is not on file."""
    return _sum_if_known([kit.size_gb for kit in build.units(Memory)])


def _sum_if_known(sizes: list[int | None]) -> int | None:
    return None if None in sizes else sum(filter(None, sizes))
