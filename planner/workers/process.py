"""What runs inside a worker process."""

import gc
import os
from collections.abc import Callable
from ctypes import c_int
from dataclasses import dataclass
from enum import IntEnum
from multiprocessing import parent_process
from threading import Thread
from typing import Generic, TypeVar

from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone, translation

from planner.common.hidden_prices import hiding_prices
from planner.engine.time_limit import time_limit
from planner.workers import clock
from planner.workers.errors import JobCancelled, TooSlow

T = TypeVar("T")

NICENESS = 10
# A search makes many small objects and few cycles. Collecting less often saves a sixth.
SEARCH_GC_THRESHOLD = 50_000
# A job that has no answer by then is interrupted. If it does not notice, it is killed.
DEADLINE_SECONDS = 30


class Instruction(IntEnum):
    """What the server tells the running job to do, through shared memory."""

    CONTINUE = 0
    HURRY = 1
    STOP = 2


@dataclass(frozen=True)
class WorkerJob(Generic[T]):
    call: Callable[[], T]
    language: str | None
    time_zone: str
    asked: float
    hides_prices: bool = False


_instruction = c_int(Instruction.CONTINUE)


def start(instruction: c_int, allowed_hosts: list[str]) -> None:
    global _instruction
    _instruction = instruction
    settings.ALLOWED_HOSTS = allowed_hosts  # `rigplan serve` adds to those of the settings file.
    gc.set_threshold(SEARCH_GC_THRESHOLD)
    os.nice(NICENESS)
    Thread(target=_exit_with_server, daemon=True).start()


def _exit_with_server() -> None:
    """Also when the server is killed, and even in the middle of a job."""
    server = parent_process()
    assert server is not None
    server.join()
    os._exit(1)


def perform(job: WorkerJob[T]) -> T:
    close_old_connections()
    with (
        translation.override(job.language),
        timezone.override(job.time_zone),
        hiding_prices(when=lambda: job.hides_prices),
        time_limit(lambda: _instruction.value == Instruction.STOP),
    ):
        return within_deadline(job.call, asked=job.asked)
    raise JobCancelled


def perform_once(job: WorkerJob[T], allowed_hosts: list[str]) -> T:
    start(c_int(Instruction.CONTINUE), allowed_hosts)
    return perform(job)


def within_deadline(call: Callable[[], T], *, asked: float) -> T:
    running = clock.running(asked=asked, hurried=lambda: _instruction.value == Instruction.HURRY)
    with running, time_limit(clock.time_is_up(DEADLINE_SECONDS)):
        return call()
    raise TooSlow
