"""Polars' threads do not survive a fork, and a child that uses Polars then waits for them for ever."""

import os

from seedsort.errors import SeedsortError

_process: int | None = None


def refuse_in_forked_child() -> None:
    """Call before work that uses Polars. A child may work only if its parent had done none."""
    global _process
    if _process not in (None, os.getpid()):
        raise SeedsortError(
            "This process was forked from one that had already used seedsort, and Polars' threads do not survive "
            'a fork. Start workers with multiprocessing.get_context("spawn"), or fork before the first call.'
        )
    _process = os.getpid()
