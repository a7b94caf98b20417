"""The one way to run a network: on ONNX Runtime, with each thread taking whole batches of sequences of one length."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from seedsort.numerics import Array
from seedsort.runtime.engine import Threads
from seedsort.runtime.progress import task

_TOKENS_PER_BATCH = 320  # larger batches are no faster
_CHARACTERS_PER_TASK = (500, 24_000)  # about a second's work at most, so that Ctrl-C is soon noticed
_OVERHEAD = 10  # a sequence's first and last token, in characters
_LEAST_TASKS_PER_THREAD = 4


def runtime() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read on import
    import onnxruntime

    return onnxruntime


def open_session(graph: Path | bytes, optimise: bool) -> Any:
    onnxruntime = runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def run_in_batches[Item](
    title: str,
    tokenise: Callable[[Item], Any],
    run: Callable[[list[Any]], Iterable[Any]],
    items: Sequence[Item],
    characters: list[int],
    n_jobs: int | None,
) -> Array:
    """A float32 row for each item, with progress shown under `title`. `run` takes encodings of one length."""

    def run_task(_: None, rows: list[int]) -> dict[int, Any]:
        by_length: dict[int, list[tuple[int, Any]]] = defaultdict(list)
        for row in rows:
            by_length[len(encoding := tokenise(items[row]))].append((row, encoding))
        done: dict[int, Any] = {}
        for length, alike in by_length.items():
            size = _TOKENS_PER_BATCH // max(length, 1) + 1
            for start in range(0, len(alike), size):
                places, encodings = zip(*alike[start : start + size], strict=True)
                done.update(zip(places, run(list(encodings)), strict=True))
        return done

    threads, found = Threads(n_jobs), dict[int, Any]()
    with task(title, len(items)) as advance:
        for done in threads.map(run_task, None, _tasks(characters, threads.width)):
            found |= done
            advance(len(done))
    return np.array([found[row] for row in range(len(items))], np.float32)


def _tasks(characters: list[int], threads: int) -> list[list[int]]:
    """Rows of like length, longest first."""
    rows = sorted(range(len(characters)), key=characters.__getitem__, reverse=True)
    totals = np.cumsum([characters[row] + _OVERHEAD for row in rows])
    size = np.clip(totals.max(initial=0) / (_LEAST_TASKS_PER_THREAD * threads), *_CHARACTERS_PER_TASK)
    return [some.tolist() for some in np.split(np.array(rows, int), np.flatnonzero(np.diff(totals // size)) + 1)]
