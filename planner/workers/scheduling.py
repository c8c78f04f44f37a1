"""Shares the workers among visitors in rotation, one worker for each at a time.

Heavy visitors, whose jobs have taken the most time, all share one worker. A low priority is not
enough: with every core busy, a page waits some milliseconds each time that it needs one.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Condition
from typing import Generic, TypeVar

W = TypeVar("W")

POLL_SECONDS = 0.2


@dataclass(eq=False)
class _Ticket(Generic[W]):
    is_search: bool
    is_heavy: bool
    worker: W | None = None


class WorkerQueue(Generic[W]):
    def __init__(self, workers: Sequence[W]) -> None:
        self._changed = Condition()
        # The worker used last is taken first: its caches are warm, and the others need not start.
        self._free = list(reversed(workers))
        # By visitor, in the order of serving. Only a visitor's first ticket can have a worker.
        self._tickets: dict[str, list[_Ticket[W]]] = {}

    @contextmanager
    def turn(
        self,
        visitor: str,
        *,
        is_search: bool = False,
        is_heavy: bool = False,
        while_waiting: Callable[[], object] = lambda: None,
    ) -> Iterator[W]:
        """Waits for a worker. `while_waiting` is called now and then, and raises to give up."""
        ticket: _Ticket[W] = _Ticket(is_search, is_heavy)
        with self._changed:
            self._tickets.setdefault(visitor, []).append(ticket)
            self._assign_workers()
        try:
            while ticket.worker is None:
                with self._changed:
                    self._changed.wait_for(lambda: ticket.worker is not None, POLL_SECONDS)
                while_waiting()
            yield ticket.worker
        finally:
            self._leave(visitor, ticket)

    def is_delaying_others(self, visitor: str) -> bool:
        """Whether another visitor's job, or this visitor's own page, is waiting for this worker."""
        with self._changed:
            running, *own = self._tickets[visitor]
            unserved = [first for first, *_later in self._tickets.values() if first.worker is None]
            if self._heavy_one_is_served() and not running.is_heavy:
                unserved = [ticket for ticket in unserved if not ticket.is_heavy]
            return bool(unserved) or any(not ticket.is_search for ticket in own)

    def _leave(self, visitor: str, ticket: _Ticket[W]) -> None:
        with self._changed:
            self._tickets[visitor].remove(ticket)
            if ticket.worker is not None:
                self._free.append(ticket.worker)
                self._tickets[visitor] = self._tickets.pop(visitor)  # To the back of the line.
            if not self._tickets[visitor]:
                del self._tickets[visitor]
            self._assign_workers()

    def _assign_workers(self) -> None:
        for first, *_later in self._tickets.values():
            must_wait = first.is_heavy and self._heavy_one_is_served()
            if first.worker is None and self._free and not must_wait:
                first.worker = self._free.pop()
        self._changed.notify_all()

    def _heavy_one_is_served(self) -> bool:
        firsts = (tickets[0] for tickets in self._tickets.values())
        return any(first.is_heavy and first.worker is not None for first in firsts)
