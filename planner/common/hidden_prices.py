"""Whether the reader may see the shop's prices. Money is written in few places, and each asks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# It is asked late, since the API knows its reader only once it has seen the token.
_are_hidden: ContextVar[Callable[[], bool]] = ContextVar("hidden_prices", default=lambda: False)


def prices_are_hidden() -> bool:
    return _are_hidden.get()()


@contextmanager
def hiding_prices(*, when: Callable[[], bool]) -> Iterator[None]:
    token = _are_hidden.set(when)
    try:
        yield
    finally:
        _are_hidden.reset(token)


# Decorates the views of a quote's link, whose prices were sent to its reader.
showing_prices = hiding_prices(when=lambda: False)
