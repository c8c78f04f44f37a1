"""The worker processes. Each starts when it is first needed, and is replaced if it dies."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import Future, wait
from concurrent.futures.process import BrokenProcessPool
from ctypes import c_int
from typing import Any, TypeVar

import pebble
import pebble.concurrent
from django.conf import settings

from planner.workers import process
from planner.workers.errors import JobCancelled, TooSlow, WorkerDied
from planner.workers.process import Instruction, WorkerJob
from planner.workers.scheduling import POLL_SECONDS

T = TypeVar("T")

# A worker's caches are bounded, but Python gives little memory back.
JOBS_PER_PROCESS = 1000
KILL_AFTER_SECONDS = 45
_CRASHES = (pebble.ProcessExpired, BrokenProcessPool)

# Forking a server that has threads is unsafe. Workers are forked from a process that has only
# loaded the application, which takes milliseconds and lets them share its memory.
_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["planner.config.wsgi", __name__])


def warm_up() -> None:
    """Loads the application for the workers, which the first job would otherwise wait for."""
    if settings.WORKERS:
        idle = _context.Process()
        idle.start()
        idle.join()


class Worker:
    """One process that keeps its caches between jobs. Stopping a job leaves it running."""

    def __init__(self) -> None:
        self._pool: pebble.ProcessPool | None = None
        self._instruction = _context.RawValue(c_int, Instruction.CONTINUE)

    def perform(self, job: WorkerJob[T], instruction: Callable[[], Instruction]) -> T:
        future = self._finished(job, instruction)
        if isinstance(future.exception(), BrokenProcessPool):
            # The process died while it was idle, so the job never began.
            future = self._finished(job, instruction)
        return _result(future)

    def _finished(self, job: WorkerJob[T], instruction: Callable[[], Instruction]) -> Future[T]:
        self._instruction.value = Instruction.CONTINUE
        future = self._running_pool().schedule(process.perform, [job], timeout=KILL_AFTER_SECONDS)
        try:
            while not wait([future], POLL_SECONDS).done:
                self._instruction.value = max(self._instruction.value, instruction())
        finally:
            # Whatever went wrong here, the next visitor must find the worker idle.
            self._instruction.value = Instruction.STOP
            if isinstance(future.exception(), (TimeoutError, *_CRASHES)):
                self.close()  # The dead process may have held the lock of the pool's pipe.
        return future

    def close(self) -> None:
        if self._pool is not None:
            self._pool.stop()
            self._pool.join()
            self._pool = None

    def _running_pool(self) -> pebble.ProcessPool:
        if self._pool is None or not self._pool.active:
            self.close()
            self._pool = pebble.ProcessPool(
                max_workers=1,
                max_tasks=JOBS_PER_PROCESS,
                initializer=process.start,
                initargs=(self._instruction, settings.ALLOWED_HOSTS),
                context=_context,
            )
        return self._pool


class SingleUseWorker:
    """A new process for each job, which takes all of the job's memory with it when it ends."""

    def perform(self, job: WorkerJob[T], instruction: Callable[[], Instruction]) -> T:
        # pebble reads `context`, though its type hints say `mp_context`.
        options: dict[str, Any] = {"timeout": KILL_AFTER_SECONDS, "context": _context}
        in_new_process = pebble.concurrent.process(**options)
        future = in_new_process(process.perform_once)(job, settings.ALLOWED_HOSTS)
        while not wait([future], POLL_SECONDS).done:
            if instruction() is Instruction.STOP and future.cancel():
                raise JobCancelled
        return _result(future)


def _result(future: Future[T]) -> T:
    try:
        return future.result()
    except TimeoutError as error:
        raise TooSlow from error
    except _CRASHES as error:
        raise WorkerDied from error
