"""Shares supplies out between wall circuits."""

from collections.abc import Sequence
from math import ceil, inf

_MAX_ARRANGEMENTS = 1024


def spread(wall_w: Sequence[float], circuits: int) -> tuple[int, ...]:
    """Each supply's circuit, counted from 0, so that the busiest carries as little as it can."""
    if circuits >= len(wall_w):
        return tuple(range(len(wall_w)))
    if len(set(wall_w)) == 1 or circuits == 1:
        return tuple(index % circuits for index in range(len(wall_w)))
    if circuits ** (len(wall_w) - 1) <= _MAX_ARRANGEMENTS:
        return _best_arrangement(wall_w, circuits)
    carried = [0.0] * circuits
    placed = [0] * len(wall_w)
    for index in sorted(range(len(wall_w)), key=lambda i: -wall_w[i]):
        placed[index] = carried.index(min(carried))
        carried[placed[index]] += wall_w[index]
    return tuple(placed)


def _best_arrangement(wall_w: Sequence[float], circuits: int) -> tuple[int, ...]:
    """Branch and bound. Among equals, the one that uses the lowest circuits first."""
    best: tuple[int, ...] = ()
    least_w = inf

    def extend(placed: tuple[int, ...], carried: tuple[float, ...]) -> None:
        nonlocal best, least_w
        busiest_w = whole_watts(max(carried))
        if busiest_w >= least_w:
            return
        if len(placed) == len(wall_w):
            best, least_w = placed, busiest_w
            return
        watts = wall_w[len(placed)]
        # Unused circuits are all alike, and an idle supply can go anywhere.
        choices = min(max(placed, default=-1) + 2, circuits) if watts else 1
        for circuit in range(choices):
            after = (*carried[:circuit], carried[circuit] + watts, *carried[circuit + 1 :])
            extend((*placed, circuit), after)

    extend((), (0.0,) * circuits)
    return best


def totals(wall_w: Sequence[float], placed: Sequence[int]) -> dict[int, int]:
    """The watts on each circuit in use, rounded up."""
    carried: dict[int, float] = {}
    for watts, circuit in zip(wall_w, placed, strict=True):
        carried[circuit] = carried.get(circuit, 0) + watts
    return {circuit: whole_watts(watts) for circuit, watts in sorted(carried.items())}


def fewest_circuits(wall_w: Sequence[float], usable_w: float) -> int | None:
    """How many circuits of this size carry the supplies; `None` if one supply overloads one."""
    for circuits in range(max(ceil(sum(wall_w) / usable_w), 1), len(wall_w) + 1):
        if max(totals(wall_w, spread(wall_w, circuits)).values()) <= usable_w:
            return circuits
    return None


def whole_watts(watts: float) -> int:
    """Rounds up, but not for the last bit of a floating-point sum."""
    return ceil(watts - 1e-6)
