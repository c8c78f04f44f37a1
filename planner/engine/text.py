"""Marks the engine's sentences for translation without importing a framework."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Translate = Callable[[str], str]

_chosen: ContextVar[Translate | None] = ContextVar("translator", default=None)


def _untranslated() -> Translate:
    return str


_choose: Callable[[], Translate] = _untranslated


def use_translator(choose: Callable[[], Translate]) -> None:
    """`choose` gives the translator for the current reader; the application sets it at start-up."""
    global _choose
    _choose = choose


@contextmanager
def one_language() -> Iterator[None]:
    """Choose the translator only once, for work that words many findings."""
    token = _chosen.set(translator())
    try:
        yield
    finally:
        _chosen.reset(token)


def translator() -> Translate:
    """The current reader's, by which caches of worded findings are told apart."""
    return _chosen.get() or _choose()


def gettext_noop(template: str) -> str:
    """Marks a constant's text, which `_` translates when it is shown."""
    return template


def times(count: int, name: str) -> str:
    """2 × RTX 4090, or the name alone for one."""
    return name if count == 1 else f"{count} × {name}"


def _(template: str, /, **values: object) -> str:
    """Translate a `str.format` template, then fill it in."""
    return (_chosen.get() or _choose())(template).format(**values)
