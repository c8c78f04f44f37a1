"""The ways to run a job. Each gives its result, raises its exception, or raises `JobRefused`."""

from collections.abc import Callable
from functools import partial
from threading import Lock
from time import thread_time
from typing import Any, ParamSpec, TypeVar

from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation

from planner.common.hidden_prices import prices_are_hidden
from planner.engine.time_limit import time_limit
from planner.workers import clock
from planner.workers.errors import JobCancelled, ServerBusy
from planner.workers.pool import SingleUseWorker, Worker
from planner.workers.process import Instruction, WorkerJob, within_deadline
from planner.workers.scheduling import POLL_SECONDS, WorkerQueue
from planner.workers.visitors import current_visit

P = ParamSpec("P")
T = TypeVar("T")

# CPU time allowed in the server itself: for one call, and for all the calls of a request.
QUICK_SECONDS = 0.05
QUICK_SECONDS_IN_ALL = 0.25
# A search may keep its worker this long while others wait for one.
FAIR_SHARE_SECONDS = 1.5
MAX_WAIT_SECONDS = 20

_starting = Lock()
_queues: dict[type, WorkerQueue[Any]] = {}


def _queue(kind: type[Worker | SingleUseWorker]) -> WorkerQueue[Any]:
    with _starting:
        if kind not in _queues:
            _queues[kind] = WorkerQueue([kind() for _number in range(settings.WORKERS)])
        return _queues[kind]


def run(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs it in a worker. The job of a GET request is cancelled if the client disconnects."""
    return _perform(partial(function, *args, **kwargs), Worker)


def search(
    call: Callable[[], T],
    *,
    is_wanted: Callable[[], bool] = lambda: True,
    max_wait_s: float = MAX_WAIT_SECONDS,
) -> T:
    """Runs a search in a worker, while the client waits and `is_wanted` is true.

    The search is told to hurry when others wait for its worker.
    """
    return _perform(call, Worker, is_search=True, is_wanted=is_wanted, max_wait_s=max_wait_s)


def run_isolated(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs it in a new process, so that it never waits behind a search."""
    return _perform(partial(function, *args, **kwargs), SingleUseWorker)


def run_if_slow(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs engine work in this thread, and starts again in a worker if it proves slow."""
    visit = current_visit()
    if visit is None or clock.is_running():
        return function(*args, **kwargs)
    # A transaction that waited its turn for a worker would hold up every other writer.
    if not settings.WORKERS or not transaction.get_autocommit():
        return within_deadline(partial(function, *args, **kwargs), asked=clock.now())
    if not visit.sends_slow_work and visit.engine_s < QUICK_SECONDS_IN_ALL:
        before = thread_time()
        try:
            with time_limit(lambda: thread_time() - before > QUICK_SECONDS):
                return function(*args, **kwargs)
        finally:
            visit.engine_s += thread_time() - before
        visit.note_slow_work()
    return run(function, *args, **kwargs)


def admit_early() -> None:
    """Applies the limit on pending requests before this one has read or changed anything."""
    visit = current_visit()
    if visit and visit.sends_slow_work:
        visit.admit()


def _perform(
    call: Callable[[], T],
    kind: type[Worker | SingleUseWorker],
    *,
    is_search: bool = False,
    is_wanted: Callable[[], bool] = lambda: True,
    max_wait_s: float = MAX_WAIT_SECONDS,
) -> T:
    visit = current_visit()
    if visit is None or clock.is_running():
        return call()
    visit.admit()
    if not settings.WORKERS:
        return within_deadline(call, asked=clock.now())
    queue, asked = _queue(kind), clock.now()
    # Someone who saves and leaves at once still expects the change to be made.
    may_cancel = is_search or visit.request.method in ("GET", "HEAD")

    def while_waiting() -> None:
        if may_cancel and visit.has_disconnected:
            raise JobCancelled
        if clock.now() - asked > max_wait_s:
            raise ServerBusy

    turn = queue.turn(
        visit.visitor, is_search=is_search, is_heavy=visit.is_heavy, while_waiting=while_waiting
    )
    with visit.counting_job(), turn as worker:
        began = clock.now()

        def instruction() -> Instruction:
            if (may_cancel and visit.has_disconnected) or not is_wanted():
                return Instruction.STOP
            had_its_share = is_search and clock.now() - began > FAIR_SHARE_SECONDS
            hurry = had_its_share and queue.is_delaying_others(visit.visitor)
            return Instruction.HURRY if hurry else Instruction.CONTINUE

        if began - asked > POLL_SECONDS and instruction() is Instruction.STOP:
            raise JobCancelled
        zone = timezone.get_current_timezone_name()
        job = WorkerJob(call, translation.get_language(), zone, asked, prices_are_hidden())
        return worker.perform(job, instruction)
