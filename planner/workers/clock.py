"""How long the running job has taken, counted from when it was asked for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf
from time import monotonic


@dataclass
class _Clock:
    started: float
    hurried: Callable[[], bool]


_clock: ContextVar[_Clock | None] = ContextVar("job_clock", default=None)


def now() -> float:
    """Seconds on a clock that every process of the machine shares."""
    return monotonic()


@contextmanager
def running(*, asked: float, hurried: Callable[[], bool] = lambda: False) -> Iterator[None]:
    token = _clock.set(_Clock(asked, hurried))
    try:
        yield
    finally:
        _clock.reset(token)


def is_running() -> bool:
    return _clock.get() is not None


def seconds_left(of: float) -> float:
    """Until the job is `of` seconds old. Without a job there is no deadline."""
    clock = _clock.get()
    return inf if clock is None else clock.started + of - now()


def time_is_up(seconds: float, *, or_hurried: bool = False) -> Callable[[], bool]:
    """A function that tells whether the job is `seconds` old.

    With `or_hurried`, it is also true once other visitors are waiting for the job's worker.
    """
    clock = _clock.get()
    if clock is None:
        return lambda: False
    return lambda: now() - clock.started >= seconds or (or_hurried and clock.hurried())


@contextmanager
def counted_as_at_most(seconds: float) -> Iterator[None]:
    """Charges the job at most `seconds` for a block, such as one that fills a shared cache."""
    clock, before = _clock.get(), now()
    yield
    if clock:
        clock.started += max(now() - before - seconds, 0)
