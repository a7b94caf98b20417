"""Who runs the batches: this machine's threads, or anything else with the same `map`."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from seedsort.errors import SeedsortError


class Engine(Protocol):
    @property
    def width(self) -> int:
        """How many items can be worked on at once."""

    def map[Shared, Item, Result](
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        """`function(shared, item)` for each item, in order, with only a few items in memory at once."""

    def hold[Item](self, items: list[Item]) -> list[Item]:
        """Put items that will be mapped over many times where the work is done."""


def thread_count(n_jobs: int | None) -> int:
    """None means every core. Negative numbers count back from there, as in scikit-learn."""
    if n_jobs == 0:
        raise SeedsortError("The number of threads cannot be 0. Leave it out to use every core.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if n_jobs is None:
        return cores
    return n_jobs if n_jobs > 0 else max(1, cores + 1 + n_jobs)


@contextmanager
def in_background[Result](work: Callable[[], Result], n_jobs: int | None) -> Iterator[Callable[[], Result]]:
    """Yield a function that gives the result. With a thread to spare, the work starts at once."""
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(work).result if thread_count(n_jobs) > 1 else work


def results_in_order[Item](submit: Callable[[Item], Any], items: Iterable[Item], ahead: int) -> Iterator[Any]:
    """Keep `ahead` futures under way. Those still waiting are cancelled when the reader stops."""
    waiting: deque[Future[Any]] = deque()
    try:
        for item in items:
            waiting.append(submit(item))
            if len(waiting) > ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


@dataclass(frozen=True)
class Threads:
    """For functions that release the GIL: Numba kernels, Polars, ONNX Runtime."""

    n_jobs: int | None = None

    @property
    def width(self) -> int:
        return thread_count(self.n_jobs)

    def map[Shared, Item, Result](
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        threads = self.width
        if threads == 1 or (isinstance(items, list) and len(items) < 2):
            yield from (function(shared, item) for item in items)
            return
        ahead = 4 * threads if isinstance(items, list | range) else threads  # a stream is held back
        yield from results_in_order(lambda item: self._pool.submit(function, shared, item), items, ahead)

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self.width)  # its threads end when this engine is dropped

    def hold[Item](self, items: list[Item]) -> list[Item]:
        return items
