"""The seconds that floors and peers take on a frame with `text`. Slow ones run on a part, and are scaled up."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import polars as pl
from common import seconds
from floors import embedding_rate
from sklearn.feature_extraction.text import CountVectorizer

from seedsort.text import Reader

PEER_SWEEPS = 300
_tsv = partial(pl.DataFrame.write_csv, separator="\t")
POLARS_FORMATS = {
    "csv": (pl.DataFrame.write_csv, pl.read_csv),
    "tsv": (_tsv, partial(pl.read_csv, separator="\t")),
    "csv.gz": (partial(pl.DataFrame.write_csv, compression="gzip", compression_level=3), pl.read_csv),
    "txt": (_tsv, pl.read_lines),
    "jsonl": (pl.DataFrame.write_ndjson, pl.read_ndjson),
    "json": (pl.DataFrame.write_json, pl.read_json),
    "parquet": (pl.DataFrame.write_parquet, pl.read_parquet),
    "xlsx": (pl.DataFrame.write_excel, pl.read_excel),
}


def part_of(rows, most):
    return rows["text"].gather_every(max(1, len(rows) // most))


def embedding(rows):
    return len(rows) / embedding_rate(part_of(rows, 2_000).to_list())


def topica(rows):
    """A fit of 20 topics from ready tokens, on two threads."""
    from topica import BTM

    tokens = Reader("en").read(part_of(rows, 10_000)).tokens()
    return seconds(BTM(20, iters=PEER_SWEEPS, num_threads=2).fit, tokens, progress=False) * len(rows) / len(tokens)


def counting_words(rows):
    return seconds(CountVectorizer().fit_transform, rows["text"].to_list())


def copying(rows):
    """A new process that reads the CSV with Polars and writes it again."""
    script = "import polars, sys; polars.read_csv(sys.argv[1]).write_csv(sys.argv[1] + '.copy')"
    with tempfile.TemporaryDirectory() as folder:
        rows.write_csv(path := Path(folder, "rows.csv"))
        return seconds(subprocess.run, [sys.executable, "-c", script, path], check=True)
