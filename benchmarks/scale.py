"""Millions of texts: rate, peak memory and accuracy. It needs about 4 GB of scratch space."""

import filecmp
import tempfile
from functools import cache
from pathlib import Path

import polars as pl
from common import Table, arguments, macro_f1, names_of, read_set, watched
from floors import FLOAT32, INT8, embedding_rate
from large_corpus import write_corpus

from seedsort import load

FULL = 11_300_000
TENTH = FULL // 10


class Bench:
    def __init__(self, given, folder):
        self.given, self.folder = given, folder
        self.corpus = cache(lambda texts: write_corpus(given, texts, folder / f"{texts}.csv"))
        self.model, self.out = folder / "model.seedsort", folder / "out.csv"
        some = self.sample(self.corpus(TENTH), 4_000)["text"].to_list()
        self.floors = [embedding_rate(some, file) for file in (FLOAT32, INT8)]
        title = "Embedding every text runs at {:,.0f} a second in float32, and {:,.0f} in int8.".format(*self.floors)
        self.table = Table(title, "job", "texts", "seconds", "texts a second", "times float32", "times int8", "peak MB")

    def sample(self, path, rows):
        texts = pl.scan_csv(path).select(pl.len()).collect().item()
        return pl.scan_csv(path).gather_every(texts // rows).collect(engine="streaming")

    def run(self, title, texts, *words):
        seconds, peak = watched(*words, self.corpus(texts), "--text", "text", "--quiet")
        rate = texts / seconds
        self.table.add(title, f"{texts:,}", seconds, f"{rate:,.0f}", *(rate / floor for floor in self.floors), peak)

    def classify(self, texts):
        names = ",".join(names_of(read_set(self.given, "huff10")))
        self.run("`classify`", texts, "classify", "--categories", names, "-o", self.out, "--save", self.model)

    def tenth(self):
        self.classify(TENTH)

    def several(self):
        names = ",".join(names_of(read_set(self.given, "huff10")))
        self.run("`classify --multi-label`", TENTH, "classify", "--categories", names, "--multi-label", "-o", self.out)

    def fast(self):
        if not self.model.exists():
            self.classify(TENTH)
        words = "predict", self.model, "--effort", "fast", "-o"
        self.run("`predict --effort fast`", TENTH, *words, self.out)
        self.run("the same, `--scheduler local`", TENTH, *words, self.folder / "dask.csv", "--scheduler", "local")
        self.table.add("identical on Dask", filecmp.cmp(self.out, self.folder / "dask.csv", shallow=False), *[""] * 5)

    def full(self):
        self.classify(FULL)
        sample = self.sample(self.out, 10_000)
        best = load(self.model).set_params(effort="best").predict(sample["text"])
        for effort, guess in ("auto", sample["category"]), ("best", best):
            self.table.add(
                f"macro-F1 of `{effort}` on a sample", f"{len(sample):,}", macro_f1(sample["label"], guess), *[""] * 4
            )

    def topics(self):
        self.run("`topics -k 60`", FULL, "topics", "-k", 60, "-o", self.out)

    def svm(self):
        model = self.folder / "svm.seedsort"
        self.run(
            "`train --method btm-svm`",
            FULL,
            "train",
            "--method",
            "btm-svm",
            "-k",
            60,
            "--label",
            "label",
            "--save",
            model,
        )
        self.run("`predict` with it", TENTH, "predict", model, "-o", self.out)


if __name__ == "__main__":
    given = arguments(__doc__, ["tenth", "several", "fast", "full", "topics", "svm"])
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(given, Path(scratch))
        for part in given.parts:
            getattr(bench, part)()
