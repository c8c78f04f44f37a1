"""Jobs in real worker processes."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone, translation

from planner import workers
from planner.builds import buildfile
from planner.workers import jobs as running
from planner.workers import pool
from planner.workers.errors import JobCancelled, TooSlow, WorkerDied
from tests.real_site import ROOT
from tests.workers import jobs
from tests.workers.conftest import visit

pytestmark = pytest.mark.usefixtures("one_worker")
GONE = {"waitress.client_disconnected": lambda: True}


def test_a_worker_has_a_lower_priority_and_each_jobs_own_language_and_zone():
    lower = min(os.nice(0) + pool.process.NICENESS, 19)
    with visit():
        with translation.override("de"), timezone.override("Asia/Tokyo"):
            assert workers.run(jobs.surroundings) == (lower, "de", "Asia/Tokyo")
        assert workers.run(jobs.surroundings) == (lower, "en-us", "UTC")
    assert lower > os.nice(0) or lower == 19


def test_bad_input_comes_back_as_it_was_raised():
    with visit(), pytest.raises(ValidationError, match=r"mine\.yaml"):
        workers.run(buildfile.read, "parts: 3", "mine.yaml")


def test_a_worker_is_replaced_after_its_number_of_jobs(monkeypatch):
    monkeypatch.setattr(pool, "JOBS_PER_PROCESS", 2)
    with visit():
        first, second, third = (workers.run(os.getpid) for _job in range(3))
    assert os.getpid() != first == second != third


def test_an_isolated_job_has_a_process_of_its_own():
    with visit():
        processes = {workers.run_isolated(os.getpid) for _job in range(2)}
    assert len(processes - {os.getpid()}) == 2


@pytest.mark.parametrize("run", [workers.run, workers.run_isolated])
def test_a_crash_is_an_error_and_the_next_job_runs(run):
    with visit():
        with pytest.raises(WorkerDied):
            run(jobs.crash)
        assert run(abs, -3) == 3


def test_a_worker_that_was_killed_while_idle_is_replaced():
    with visit():
        os.kill(killed := workers.run(os.getpid), 9)
        assert workers.run(os.getpid) != killed


def test_a_job_that_ignores_its_deadline_is_killed(monkeypatch):
    with visit():
        before = workers.run(os.getpid)
        with monkeypatch.context() as patch:
            patch.setattr(pool, "KILL_AFTER_SECONDS", 0.1)
            with pytest.raises(TooSlow):
                workers.run(jobs.deaf)
        assert workers.run(os.getpid) != before


def test_a_job_stops_when_its_visitor_leaves_or_moves_on_and_the_worker_lives():
    with visit():
        before = workers.run(os.getpid)
    with visit(**GONE), pytest.raises(JobCancelled):
        workers.run(jobs.endless)
    with visit():
        with pytest.raises(JobCancelled):
            workers.search(jobs.endless, is_wanted=lambda: False)
        assert workers.run(os.getpid) == before


def test_a_change_is_still_made_when_its_visitor_leaves():
    with visit(method="post", **GONE):
        assert workers.run_isolated(subprocess.call, ["sleep", "0.5"]) == 0


def test_a_long_search_gives_its_best_so_far_when_another_visitor_waits(listener, monkeypatch):
    def long_search():
        with visit("192.0.2.1"):
            return workers.search(partial(jobs.until_hurried, listener.getsockname()[1]))

    monkeypatch.setattr(running, "FAIR_SHARE_SECONDS", 0)
    with ThreadPoolExecutor() as threads:
        searching = threads.submit(long_search)
        listener.accept()[0].close()
        with visit("192.0.2.2"):
            assert workers.run(abs, -3) == 3
        assert searching.result() == "best so far"


def test_engine_work_moves_to_a_worker_once_it_proves_slow(transactional_db):
    with visit("192.0.2.1"):
        assert workers.run_if_slow(os.getpid) == os.getpid()
        assert workers.run_if_slow(jobs.endless_in, os.getpid()) == "done elsewhere"
    with visit("192.0.2.1"):
        assert workers.run_if_slow(os.getpid) != os.getpid()
        with transaction.atomic():
            assert workers.run_if_slow(os.getpid) == os.getpid()
    with visit("192.0.2.2"):
        assert workers.run_if_slow(os.getpid) == os.getpid()


_SERVER = """
import django, sys
django.setup()
from planner import workers
from tests.workers import conftest, jobs
django.conf.settings.WORKERS = 1
with conftest.visit():
    workers.run(jobs.deaf_while_connected, int(sys.argv[1]))
"""


def test_a_busy_worker_dies_with_a_killed_server(listener, tmp_path):
    env = {"DJANGO_SETTINGS_MODULE": "planner.config.settings", "RIGPLAN_DATA_DIR": str(tmp_path)}
    command = [sys.executable, "-c", _SERVER, str(listener.getsockname()[1])]
    with subprocess.Popen(command, env=os.environ | env, cwd=ROOT) as server:
        try:
            worker, _address = listener.accept()
        finally:
            server.kill()
    with worker:
        worker.settimeout(60)
        assert worker.recv(1) == b""
