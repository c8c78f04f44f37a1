"""Puts radiators on the case's mounts, keeping the front clear for long cards where it can."""

from functools import lru_cache

from planner.engine.build import Build
from planner.engine.parts import Cooler, Part, RadiatorMount
from planner.engine.placement.layout import RadiatorSeat
from planner.engine.placement.packing import pack
from planner.engine.text import _


def is_front(position: str | None) -> bool:
    return position is not None and position.startswith("front")


def seat_radiators(build: Build, *, side_taken: bool) -> tuple[RadiatorSeat, ...]:
    """`side_taken` says that a card on an upright mount stands where the side radiator goes."""
    radiators: list[tuple[int | None, Part, str]] = [
        (card.gpu.radiator_mm, card.gpu, _("GPU {number}", number=card.number))
        for card in build.cards
        if card.gpu.cooling == "aio"
    ]
    radiators += [(c.radiator_mm, c, _("CPU")) for c in build.units(Cooler) if c.cooling == "aio"]
    radiators += [(part.size_mm, part, _("Loop")) for part in build.accessories("radiator")]
    radiators += [(p.size_mm, p, _("Loop")) for p in build.accessories("loop_kit") if p.size_mm]
    if not radiators:
        return ()
    radiators.sort(key=lambda radiator: (-(radiator[0] or 0), radiator[1].key))
    case = None if build.server else build.case
    mounts = [
        mount
        for mount in (case.radiator_mounts if case else None) or ()
        if not (side_taken and mount.position.startswith("side"))
    ]
    chosen = _packed(tuple(size for size, _part, _owner in radiators), tuple(mounts))
    return tuple(
        RadiatorSeat(owner, size, None if at is None else mounts[at].position, part.key)
        for (size, part, owner), at in zip(radiators, chosen, strict=True)
    )


# A search meets the same radiators and mounts with many other parts.
@lru_cache(maxsize=1024)
def _packed(
    sizes: tuple[int | None, ...], mounts: tuple[RadiatorMount, ...]
) -> tuple[int | None, ...]:
    uses = [
        [(size, int(is_front(mount.position))) if size else None for mount in mounts]
        for size in sizes
    ]
    return pack(uses, [mount.max_mm for mount in mounts])
