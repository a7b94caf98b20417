"""Reading JSON Lines, from opening the file to its last batch, beside `polars.read_ndjson`."""

import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from common import Table, arguments, read_set

from seedsort.io import open_table

RUNS = 7
SIZES = (10_000, 1_000_000)
SHAPES = {
    "flat": pl.all(),
    "nested": ["text", pl.struct("label", "author", tags=pl.concat_list("label")).alias("user")],
}


def read(path):
    return sum(map(len, open_table(path).batches()))


def timed(work, path):
    """Seconds on the clock, and of the processor."""
    start = time.perf_counter(), time.process_time()
    work(path)
    return time.perf_counter() - start[0], time.process_time() - start[1]


if __name__ == "__main__":
    texts = read_set(arguments(__doc__), "agnews").select("text", "label")
    table = Table(f"Medians of {RUNS} runs", "rows", "seconds", "Polars", "ratio", "ratio of processor time")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "rows.jsonl"
        for size in SIZES:
            rows = texts.sample(size, with_replacement=True, seed=0).with_row_index("author")
            for shape, columns in SHAPES.items():
                rows.select(columns).write_ndjson(path)
                assert read(path) == size
                runs = [[timed(work, path) for work in (read, pl.read_ndjson)] for _ in range(RUNS)]
                ours, floor = np.median(runs, axis=0)
                ratios = (f"{ratio:.1f}" for ratio in ours / floor)
                table.add(f"{size:,}, {shape}", f"{ours[0]:.2g}", f"{floor[0]:.2g}", *ratios)
