"""No visitor queues ahead of the others, or takes all of the server's threads."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User

from planner import workers
from planner.builds import checking
from planner.workers import process
from planner.workers.errors import ServerBusy, TooManyJobs
from planner.workers.scheduling import WorkerQueue
from tests.workers.conftest import visit


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr("planner.workers.scheduling.POLL_SECONDS", 0.001)


def give_up():
    raise TimeoutError


def test_visitors_take_turns_however_many_jobs_one_has_queued():
    queue, served = WorkerQueue(["worker"]), []

    def job(visitor, queued):
        with queue.turn(visitor, while_waiting=queued.set):
            served.append(visitor)

    with ThreadPoolExecutor(5) as threads, queue.turn("greedy"):
        for visitor in ("greedy", "greedy", "greedy", "second", "third"):
            threads.submit(job, visitor, queued := Event())
            assert queued.wait(60)
    assert served == ["second", "third", "greedy", "greedy", "greedy"]


def test_a_visitor_has_one_worker_at_a_time():
    queue = WorkerQueue(["one", "other"])
    with queue.turn("greedy") as first:
        with pytest.raises(TimeoutError), queue.turn("greedy", while_waiting=give_up):
            pass
        with queue.turn("second", while_waiting=give_up) as second:
            assert (first, second) == ("one", "other")


@pytest.mark.parametrize(
    ("visitor", "is_search", "held_up"),
    [("other", True, True), ("same", False, True), ("same", True, False)],
)
def test_a_search_is_not_hurried_for_its_own_visitors_next_search(visitor, is_search, held_up):
    queue, seen = WorkerQueue(["worker"]), []

    def look():
        seen.append(queue.is_delaying_others("same"))
        give_up()

    with queue.turn("same", is_search=True):
        with (
            pytest.raises(TimeoutError),
            queue.turn(visitor, is_search=is_search, while_waiting=look),
        ):
            pass
        assert (seen, queue.is_delaying_others("same")) == ([held_up], False)


def test_heavy_visitors_share_one_worker_and_hurry_only_each_other():
    queue, seen = WorkerQueue(["one", "two", "three"]), []

    def look():
        seen.extend([queue.is_delaying_others("heavy"), queue.is_delaying_others("ordinary")])
        give_up()

    with queue.turn("ordinary", is_search=True):
        with (
            queue.turn("heavy", is_search=True, is_heavy=True),
            pytest.raises(TimeoutError),
            queue.turn("heavy too", is_heavy=True, while_waiting=look),
        ):
            pass
        with queue.turn("heavy too", is_heavy=True, while_waiting=give_up) as worker:
            assert (worker, seen) == ("two", [True, False])


@pytest.mark.parametrize(
    ("seconds", "signed_in", "is_heavy"),
    [(4, False, False), (4.1, False, True), (4.1, True, False)],
)
def test_a_visitor_is_heavy_after_eight_seconds_of_jobs_in_ten(
    settings, monkeypatch, seconds, signed_in, is_heavy
):
    settings.VISITOR_LIMITS, settings.WORKERS = {"edit": 600}, 1
    elapsed = []
    worker = SimpleNamespace(perform=lambda job, instruction: elapsed.append(seconds))
    monkeypatch.setattr("planner.workers.jobs._queue", lambda kind: WorkerQueue([worker]))
    monkeypatch.setattr("planner.workers.clock.now", lambda: sum(elapsed))
    with visit(user=User(pk=1) if signed_in else None) as this:
        workers.run(print)
        workers.run(print)
        assert this.is_heavy is is_heavy
    with visit("192.0.2.2") as another:
        assert not another.is_heavy


@pytest.mark.parametrize(("loading_s", "left_s"), [(0.3, 0.9), (1, 0.2), (5, 0.2)])
def test_starting_a_worker_and_a_second_of_loading_count_against_a_deadline(
    monkeypatch, loading_s, left_s
):
    elapsed = [0.2]
    monkeypatch.setattr("planner.workers.clock.now", lambda: sum(elapsed))
    monkeypatch.setattr(checking, "stock", lambda: elapsed.append(loading_s))

    def job():
        checking.stock_to_search()
        return workers.seconds_left(1.4)

    assert process.within_deadline(job, asked=0) == pytest.approx(left_s)


def test_pending_requests_are_limited_for_each_address_with_room_kept_for_newcomers(settings):
    settings.WORKER_PLACES = 9
    with ExitStack() as requests:

        def arrive(number):
            requests.enter_context(visit(f"192.0.2.{number}")).admit()

        for _request in range(4):
            arrive(1)
        with pytest.raises(TooManyJobs):
            arrive(1)
        arrive(2)
        arrive(2)
        with pytest.raises(TooManyJobs):
            arrive(2)
        for newcomer in (3, 4, 5):
            arrive(newcomer)
        with pytest.raises(ServerBusy):
            arrive(6)
    with visit("192.0.2.1") as later:
        later.admit()
        assert later.admitted_as == "192.0.2.1"
