"""Fits things of given sizes onto mounts: cards on riser mounts, and radiators."""

from collections.abc import Sequence

from planner.engine.time_limit import checkpoint

# How much of a mount a thing takes and how much we would rather not use it; `None` if it cannot.
MountUse = tuple[int, int] | None

_LEFT_OVER = 1_000_000
_MAX_STATES = 500  # real cases have a handful of mounts and stay far below this


def pack(things: Sequence[Sequence[MountUse]], room: Sequence[int]) -> tuple[int | None, ...]:
    """Each thing's mount, leaving the fewest things over and then costing the least."""
    left_over = len(room)
    states: dict[tuple[int, ...], tuple[int, tuple[int, ...]]] = {tuple(room): (0, ())}
    for uses in things:
        checkpoint()
        following = {
            free: (cost + _LEFT_OVER, (*path, left_over)) for free, (cost, path) in states.items()
        }
        for free, (cost, path) in states.items():
            for mount, use in enumerate(uses):
                if use is None or use[0] > free[mount]:
                    continue
                after = (*free[:mount], free[mount] - use[0], *free[mount + 1 :])
                candidate = (cost + use[1], (*path, mount))
                if after not in following or candidate < following[after]:
                    following[after] = candidate
        states = dict(sorted(following.items(), key=lambda state: state[1])[:_MAX_STATES])
    return tuple(None if mount == left_over else mount for mount in min(states.values())[1])
