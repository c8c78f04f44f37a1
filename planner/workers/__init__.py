"""Slow work runs in worker processes, so that a page request does bounded work.

A job is a module-level function whose arguments and result can be pickled. Outside a request, as
on the command line, it is simply called, with no deadline.
"""

from planner.workers.clock import counted_as_at_most, seconds_left, time_is_up
from planner.workers.errors import JobCancelled, JobRefused, ServerBusy
from planner.workers.jobs import admit_early, run, run_if_slow, run_isolated, search
from planner.workers.pages import page_job, respond, respond_within
from planner.workers.pool import warm_up

__all__ = [
    "JobCancelled",
    "JobRefused",
    "ServerBusy",
    "admit_early",
    "counted_as_at_most",
    "page_job",
    "respond",
    "respond_within",
    "run",
    "run_if_slow",
    "run_isolated",
    "search",
    "seconds_left",
    "time_is_up",
    "warm_up",
]
