"""What the benchmarks share: the sets, the score, and how results are printed."""

import argparse
import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl
from safetensors.numpy import load_file
from sets import SUITE, get_fold
from sklearn.metrics import f1_score

from seedsort.classifier.classifier import ClassifierSettings
from seedsort.classifier.config import DEFAULTS
from seedsort.classifier.features import FitCache
from seedsort.classifier.fitting import fit_classifier
from seedsort.model.base import PredictOptions
from seedsort.model.inputs import batches_of
from seedsort.model.results import Predictor
from seedsort.text import clean

FIRST_SIX = SUITE[:6]
WITH_AUTHORS = ["huff10_authors", "huff_swpb_authors", "huff_ecmc_authors", "newsgroup_subjects_authors"]
SEEDS = Path(__file__).parent / "seeds"
CACHE = FitCache()


def arguments(description, parts=()):
    """The data folder, and which parts of the benchmark to run: all, if none is named."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of NAME.csv.gz files")
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--cache", type=Path, help="a folder that keeps vectors and the judge's scores between runs")
    parser.add_argument("--networks", type=Path, help="the directory of fold networks, for out-of-fold scores")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    given.parts = given.parts or list(parts)
    CACHE.encoders.disk.keep_in(given.cache)
    return given


def read_set(given, name, *, with_other=False):
    """With `--networks`, later fits use the label model that was trained without this set's fold."""
    rows = pl.read_csv(given.data / f"{name}.csv.gz", infer_schema=False)
    if name == "huff_ecmc":  # A confirming set must share no text with the tuning sets.
        tuned_on = pl.concat(read_set(given, other)["text"] for other in ("huff10", "huff_swpb"))
        rows = rows.filter(~pl.col("text").is_in(tuned_on.implode()))
    if given.networks:
        from seedsort.classifier.label_model import inference

        weights = load_file(given.networks / f"fold-{get_fold(name)}.safetensors")
        inference.load_weights = lambda: weights
    return rows if with_other or "label" not in rows.columns else rows.filter(pl.col("label") != "other")


def label_sets(given, name):
    """A multi-label set's rows, its names, and its truth as rows by names."""
    rows = read_set(given, name, with_other=True)
    names = sorted({one for cell in rows["label"].drop_nulls() for one in cell.split("|")})
    return rows, names, sets_in(rows["label"], names)


def sets_in(cells, names):
    return np.array([np.isin(names, (cell or "").split("|")) for cell in cells])


def set_scores(truth, predicted):
    """Macro-F1 over the categories that occur, and micro-F1."""
    macro = f1_score(truth, predicted, labels=np.flatnonzero(truth.any(axis=0)), average="macro", zero_division=0)
    return 100 * macro, 100 * f1_score(truth, predicted, average="micro")


def vectors_of(texts, language="en"):
    return CACHE.encoders.choose(None, language).encode(clean(pl.Series(texts)).to_list())


def fitted_to(rows, categories=None, y=None, authors=None, config=DEFAULTS, **settings):
    settings = ClassifierSettings(names_of(rows) if categories is None else categories, **settings)
    return fit_classifier(batches_of(rows["text"], authors, y), settings, CACHE, with_student=False, config=config)


def table_of(model, rows, authors=None):
    batch = pl.concat(batches_of(rows["text"], authors)())
    return Predictor(model, PredictOptions()).table(batch).fill_null("").fill_null(0)


def sorted_by(rows, categories=None, y=None, authors=None, **settings):
    """The columns that `classify` would add. Known labels are in `y`, and do not reach the prediction."""
    return table_of(fitted_to(rows, categories, y, authors, **settings), rows, authors)


def score(rows, *details, **settings):
    return macro_f1(rows["label"], sorted_by(rows, *details, **settings)["category"])


def quarter_withheld(rows):
    """With a quarter of the categories turned into `other`."""
    withheld = np.random.default_rng(0).permutation(names_of(rows))[: round(len(names_of(rows)) / 4)]
    return rows.with_columns(pl.col("label").replace(withheld.tolist(), ["other"]))


def names_of(rows):
    return sorted(set(rows["label"]) - {"other"})


def macro_f1(truth, predicted):
    truth, predicted = np.asarray(truth, dtype=str), np.asarray(predicted, dtype=str)
    return 100 * f1_score(truth, predicted, labels=np.unique(truth), average="macro", zero_division=0)


def seconds(work, *given, **named):
    start = time.perf_counter()
    work(*given, **named)
    return time.perf_counter() - start


def seedsort(*words):
    """Run the command. Returns what it printed, and the seconds that it took."""
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "seedsort", *map(str, words)], stdout=subprocess.PIPE, check=True)
    return done.stdout, time.perf_counter() - start


def watched(*words):
    """Run the command. Returns its seconds, and the peak megabytes of it and its children together."""
    import psutil

    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "seedsort", *map(str, words)])
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
        time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words)
    return time.perf_counter() - start, peak >> 20


def scored(path):
    return 100 * json.loads(seedsort("evaluate", path, "--label", "label", "--json", "--quiet")[0])["macro_f1"]


class Table:
    """A Markdown table, printed row by row as the figures come."""

    def __init__(self, title, *headings):
        self.rows = {}
        print(f"\n{title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}", flush=True)

    def add(self, name, *cells):
        self.rows[name] = cells
        shown = (f"{cell:,.1f}" if isinstance(cell, float | np.floating) else str(cell) for cell in cells)
        print(f"| {name} | {' | '.join(shown)} |", flush=True)

    def add_mean(self, title, names):
        self.add(f"**{title}**", *np.mean([self.rows[name] for name in names], axis=0))
