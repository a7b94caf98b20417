"""An engine on a Dask cluster. It needs the extra `dask`."""

import logging
import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from seedsort.errors import SeedsortError
from seedsort.runtime.engine import Engine, Threads, results_in_order, thread_count

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


@contextmanager
def engine_for(scheduler: Any, n_jobs: int | None) -> Iterator[Engine]:
    """`scheduler` is a Dask client, an address, `local` for a new cluster here, or None for threads."""
    if scheduler is None:
        yield Threads(n_jobs)
        return
    try:
        import distributed
    except ModuleNotFoundError:
        raise SeedsortError(
            "A scheduler needs Dask. Reinstall seedsort with the extra [dask] (see docs/getting-started.md)."
        ) from None
    with ExitStack() as stack:
        if scheduler == "local":
            scheduler = stack.enter_context(
                distributed.LocalCluster(
                    n_workers=thread_count(n_jobs),
                    threads_per_worker=1,
                    host="127.0.0.1",
                    dashboard_address=None,
                    scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                    silence_logs=logging.CRITICAL,
                )
            )
        client = scheduler
        if not isinstance(scheduler, distributed.Client):
            try:
                client = stack.enter_context(
                    distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
                )
            except (OSError, ValueError) as cause:
                raise SeedsortError(
                    f"The Dask scheduler at {scheduler} cannot be reached. Check the address and that "
                    "`dask scheduler` is running, or leave out --scheduler to work on this machine."
                ) from cause
        yield Cluster(client)


class Cluster:
    def __init__(self, client: Any) -> None:
        self.client = client
        try:
            client.wait_for_workers(1, _WORKER_SECONDS)
        except TimeoutError:
            raise SeedsortError("The Dask scheduler has no workers. Start some with `dask worker ADDRESS`.") from None

    @property
    def width(self) -> int:
        return max(1, sum(self.client.nthreads().values()))

    def map[Shared, Item, Result](
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        from distributed import Future, KilledWorker
        from distributed.client import FutureCancelledError

        sent = self._send(shared)

        def submit(item: Item) -> Any:
            return self.client.submit(
                function, sent, item if isinstance(item, Future) else self._send(item), pure=False
            )

        try:
            yield from results_in_order(submit, items, 2 * self.width)
        except (KilledWorker, FutureCancelledError) as cause:
            raise SeedsortError(
                "The Dask cluster was lost, or its workers kept dying. Check their logs and memory, and run again."
            ) from cause

    def hold[Item](self, items: list[Item]) -> list[Item]:
        return [self._send(item) for item in items]

    def _send(self, value: object) -> Any:
        """As a task rather than scattered data, which would be lost with its worker."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(pickle.loads, pickle.dumps(value, protocol=5), pure=False)


def partitions(*columns: Any) -> Iterator[tuple[Any, ...]]:
    """The matching parts of Dask columns, one part at a time. A column may be None."""
    import dask

    parts = columns[0].npartitions
    if any(column is not None and getattr(column, "npartitions", None) != parts for column in columns):
        raise SeedsortError("With a Dask column of texts, authors and labels must be columns of the same frame.")
    for part in range(parts):
        yield dask.compute(*(None if column is None else column.partitions[part] for column in columns))
