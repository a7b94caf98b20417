"""A report on a million rows with three `--by` and a weight, beside Polars copying the file in a new process."""

import resource
import subprocess
import sys
import tempfile
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl
from common import Table, arguments, read_set, seconds

ROWS = 1_000_000
REPEATS = 3
COPY = "import polars, sys; polars.read_csv(sys.argv[1]).write_csv(sys.argv[1] + '.copy')"
OPTIONS = "--by", "region", "--by", "age", "--by", "date", "--weight", "weight", "--text", "text", "--quiet"


def sorted_rows(texts):
    """Real texts, drawn again and again, with made-up groups: six names, 70 numbers and a year of days."""
    random = np.random.default_rng(0)
    return texts.sample(ROWS, with_replacement=True, seed=0).select(
        "text",
        region=pl.Series(["north", "south", "east", "west", "centre", "islands"]).gather(random.integers(6, size=ROWS)),
        age=random.integers(18, 88, ROWS),
        date=pl.date_range(date(2025, 1, 1), date(2025, 12, 31), eager=True).gather(random.integers(365, size=ROWS)),
        weight=random.lognormal(0, 0.5, ROWS).round(4),
        category="label",
        confidence=random.random(ROWS).round(3),
    )


def timed(*words):
    """The median seconds of a new Python process: on the clock, and of CPU."""

    def once():
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        clock = seconds(subprocess.run, [sys.executable, *words], check=True, stdout=subprocess.DEVNULL)
        return clock, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    return np.median([once() for _ in range(REPEATS)], axis=0)


if __name__ == "__main__":
    given = arguments(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        sorted_rows(read_set(given, "agnews")).write_csv(source := Path(folder, "sorted.csv"))
        table = Table(f"{ROWS:,} rows", "work", "seconds", "CPU seconds", "times the copy", "in CPU time")
        floor = timed("-c", COPY, source)
        table.add("Polars copies the file", *(f"{figure:.2f}" for figure in floor), "", "")
        for name in ("page.html", "book.xlsx", "figures.json"):
            own = timed("-m", "seedsort", "report", source, *OPTIONS, "-o", Path(folder, name))
            table.add(f"`report -o {name}`", *(f"{figure:.2f}" for figure in own), *(own / floor))
