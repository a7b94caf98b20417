"""Progress that the library reports, and that a front end may choose to show."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]


@contextmanager
def silent(title: str, total: int | None) -> Iterator[Advance]:
    yield lambda steps: None


_display: ContextVar[Display] = ContextVar("display", default=silent)


def task(title: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """A stretch of work. Call the yielded function with each number of steps done."""
    return _display.get()(title, total)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
