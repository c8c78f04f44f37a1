"""Tracks each visitor's use of the workers, and limits their pending requests.

A request is *pending* from its first job to its end, since it holds one of the server's threads.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Lock

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest

from planner.accounts.address import client_address
from planner.workers import clock
from planner.workers.errors import ServerBusy, TooManyJobs

MAX_PENDING_PER_ADDRESS = 4
# After one slow check, all of a visitor's checks go to the workers for this long.
SLOW_FOR_SECONDS = 30
# The same happens when a visitor's pages add up to this much in one window.
PAGE_SECONDS_PER_WINDOW = 2
WINDOW_SECONDS = 10
# A visitor is heavy once their jobs, running or waiting, add up to this much in one window.
JOB_SECONDS_PER_WINDOW = 8

_pending_lock = Lock()
_pending: list["Visit"] = []


@dataclass(eq=False)
class Visit:
    """One request, with its visitor's recent use of the server."""

    request: HttpRequest
    admitted_as: str | None = None  # the visitor that it is counted against
    cookie: str | None = None  # the session cookie, if it was admitted anonymously
    engine_s: float = 0  # spent in the server's own thread

    @property
    def visitor(self) -> str:
        """Read late, because the API sets the user only once it has seen the token."""
        user = self.request.user
        return f"user-{user.pk}" if user.is_authenticated else str(client_address(self.request))

    @property
    def has_disconnected(self) -> bool:
        """Whether the client has disconnected. Only waitress reports this."""
        is_disconnected = self.request.META.get("waitress.client_disconnected")
        return bool(is_disconnected and is_disconnected())

    @property
    def sends_slow_work(self) -> bool:
        return cache.has_key(f"slow-visitor-{self.visitor}")

    def note_slow_work(self) -> None:
        cache.set(f"slow-visitor-{self.visitor}", True, SLOW_FOR_SECONDS)

    def note_page(self, *, seconds: float) -> None:
        """Adds the CPU time that a page took in the server itself."""
        if self._total_in_window("page", adding=seconds) > PAGE_SECONDS_PER_WINDOW:
            self.note_slow_work()

    @property
    def is_heavy(self) -> bool:
        return cache.has_key(f"heavy-visitor-{self.visitor}")

    @contextmanager
    def counting_job(self) -> Iterator[None]:
        asked = clock.now()
        try:
            yield
        finally:
            if self._total_in_window("job", adding=clock.now() - asked) > JOB_SECONDS_PER_WINDOW:
                cache.set(f"heavy-visitor-{self.visitor}", True, SLOW_FOR_SECONDS)

    def _total_in_window(self, kind: str, *, adding: float) -> float:
        """The visitor's total seconds in this window. Signed-in users are not counted."""
        if not settings.VISITOR_LIMITS or self.request.user.is_authenticated:
            return 0
        key = f"{kind}-seconds-{self.visitor}-{clock.now() // WINDOW_SECONDS}"
        total: float = cache.get(key, 0) + adding
        cache.set(key, total, WINDOW_SECONDS)
        return total

    def admit(self) -> None:
        """Counts the request as pending, or refuses it.

        The last third of the site's limit is kept for visitors who have nothing pending.
        """
        if self.admitted_as is not None:
            return
        visitor, site_limit = self.visitor, settings.WORKER_PLACES
        signed_in = self.request.user.is_authenticated
        own_limit = site_limit if signed_in else MAX_PENDING_PER_ADDRESS
        with _pending_lock:
            own, taken = _pending_of(visitor), len(_pending)
            if own >= own_limit or (own and taken >= site_limit * 2 // 3):
                raise TooManyJobs
            if taken >= site_limit:
                raise ServerBusy
            self.admitted_as = visitor
            self.cookie = None if signed_in else _session_cookie(self.request)
            _pending.append(self)

    def release(self) -> None:
        if self.admitted_as is not None:
            with _pending_lock:
                _pending.remove(self)


def _pending_of(visitor: str) -> int:
    return sum(visit.admitted_as == visitor for visit in _pending)


def _session_cookie(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")


def has_too_many_pending(request: HttpRequest) -> bool:
    """Whether an anonymous visitor is at the limit of pending requests. It makes no query."""
    if not _pending or "HTTP_AUTHORIZATION" in request.META:
        return False
    address, cookie = str(client_address(request)), _session_cookie(request)
    with _pending_lock:
        is_anonymous = any(visit.cookie == cookie for visit in _pending)
        return is_anonymous and _pending_of(address) >= MAX_PENDING_PER_ADDRESS


_visit: ContextVar[Visit | None] = ContextVar("visit", default=None)


def current_visit() -> Visit | None:
    return _visit.get()


@contextmanager
def visiting(request: HttpRequest) -> Iterator[Visit]:
    visit = Visit(request)
    token = _visit.set(visit)
    try:
        yield visit
    finally:
        _visit.reset(token)
        visit.release()
