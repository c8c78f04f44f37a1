"""Keeps a restore apart from the requests and commands that change the site.

The database's own lock is not enough. A request that waited for it would go on to write what it
had worked out from rows that the restore has replaced.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.ops.locks import LockBusy, SiteLock, exclusive, shared

WAIT_SECONDS = 60.0


class BeingRestored(ValidationError):
    """A restore is running, so the change was not begun."""


@contextmanager
def writing() -> Iterator[None]:
    """Wraps a request or command that writes. Any number can run together."""
    with ExitStack() as held:
        try:
            # A restore takes this lock first, so that new writers cannot keep it waiting for ever.
            with shared(SiteLock.RESTORE):
                pass
            held.enter_context(shared(SiteLock.WRITE))
        except LockBusy:
            raise BeingRestored(
                _("The site is being restored from a backup, so nothing was saved. Try again soon.")
            ) from None
        yield


@contextmanager
def writers_stopped() -> Iterator[None]:
    """Refuses new changes, and lets those that have begun finish."""
    with ExitStack() as held:
        try:
            held.enter_context(exclusive(SiteLock.RESTORE, wait_seconds=WAIT_SECONDS))
            held.enter_context(exclusive(SiteLock.WRITE, wait_seconds=WAIT_SECONDS))
        except LockBusy:
            raise ValidationError(
                _("Another command or request is still changing the site. Nothing was restored.")
            ) from None
        yield
