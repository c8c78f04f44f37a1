import socket
import time
from contextlib import contextmanager

import pytest
from django.contrib.auth.models import AnonymousUser
from django.test import RequestFactory

from planner.workers import jobs, pool
from planner.workers.scheduling import WorkerQueue
from planner.workers.visitors import visiting
from tests.clock import CHILD_ENVIRONMENT, NOW


@contextmanager
def visit(address="192.0.2.1", *, method="get", user=None, **meta):
    request = getattr(RequestFactory(), method)("/", REMOTE_ADDR=address, **meta)
    request.user = user or AnonymousUser()
    with visiting(request) as this:
        yield this


@pytest.fixture
def one_worker(settings, monkeypatch, time_machine):
    """A real process, and a clock that runs, since the pool times its jobs by it."""
    time_machine.move_to(NOW, tick=True)
    for name, value in CHILD_ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    settings.WORKERS = 1
    worker = pool.Worker()
    queue = {
        pool.Worker: WorkerQueue([worker]),
        pool.SingleUseWorker: WorkerQueue([pool.SingleUseWorker()]),
    }
    monkeypatch.setattr(jobs, "_queue", queue.get)
    monkeypatch.setattr("planner.workers.clock.now", time.monotonic)
    yield worker
    worker.close()


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(120)
        yield server
