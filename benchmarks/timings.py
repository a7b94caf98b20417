"""Every command, method and format at three sizes, on texts that chose no default, each beside its floor or peer."""

import os
import subprocess
import sys
import tempfile
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl
import yardsticks
from common import Table, arguments, names_of, read_set, seconds, seedsort, watched
from large_corpus import chunks

import seedsort as library
from seedsort.encoders.encoder import EncoderPool
from seedsort.io import open_table, table_writer
from seedsort.review.texts import MAX_ROWS

SIZES = (100, 5_000, 100_000)
HEADINGS = [f"{size:,} texts" for size in SIZES]
measured = cache(lambda data, size, yardstick: getattr(yardsticks, yardstick)(rows_of(data, size)))


@cache
def rows_of(data, size):
    given = Namespace(data=data)
    rows = read_set(given, "agnews")[:size] if size < 30_000 else pl.concat(chunks(given, size, "agnews"))
    return rows.select("text", "label", author=pl.int_range(size) % (size // 5))


def figure(value):
    return f"{value:,.0f}" if value >= 9.95 else f"{value:.2g}" if value >= 0.001 else "<0.001"


def beside_floor(own, floor):
    return figure(own) if floor is None else f"{figure(own)} ({figure(floor)})"


def show(title, given, beside, cold, warm):
    """`beside` names each job's yardstick, whose time stands in brackets."""
    table = Table(title, "work", "beside", "cold, 100 texts", *HEADINGS)
    for name, yardstick in beside.items():
        cells = [
            beside_floor(found[name], yardstick and measured(given.data, size, yardstick))
            if name in found
            else "refused"
            for size, found in zip(SIZES, warm, strict=True)
        ]
        table.add(f"`{name}`", (yardstick or "").replace("_", " "), figure(cold[name]), *cells)


@contextmanager
def nothing_compiled():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NUMBA_CACHE_DIR"] = folder
        yield
        del os.environ["NUMBA_CACHE_DIR"]


def start(given, folder):
    rows = rows_of(given.data, 100)
    (lines := folder / "small.txt").write_text("\n".join(rows["text"]), "utf-8")
    bare = [sys.executable, Path(__file__).with_name("floors.py"), lines]
    classify = "classify", lines, "--categories", ",".join(names_of(rows)), "--quiet"
    table = Table("Starting up: the median of five", "work", "seconds")
    for title, work in {
        "`--help`": lambda: seedsort("--help"),
        "a bare script that embeds 100 texts": lambda: subprocess.run(bare, check=True),
        "`classify`, 100 texts": lambda: seedsort(*classify),
    }.items():
        table.add(title, f"{np.median([seconds(work) for _ in range(5)]):.2f}")

    texts = read_set(given, "agnews")["text"].to_list()
    model, encoder = library.SeedClassifier(names_of(rows)).fit(texts[:2_000]), EncoderPool().choose(None).encoder
    table = Table("One new text in Python: the median of 500", "one new text, in Python", "milliseconds")
    for title, work in ("the first encoder alone", encoder.encode), ("`predict`, with all three models", model.predict):
        table.add(title, f"{1000 * np.median([seconds(work, [text]) for text in texts[-500:]]):.2f}")


def command_jobs(rows, folder):
    """Each needs only those before it."""
    source, out, model, seeds = (folder / name for name in ("in.csv", "out.csv", "model", "seeds.yaml"))
    rows.write_csv(source)
    seeds.write_text("".join(f"{name}:\n" for name in names_of(rows)))
    classify = "classify", source, "--seeds", seeds, "-o", out
    train, predict = ("train", source, "--label", "label", "--save", model), ("predict", model, source, "-o", out)
    jobs = {
        "topics -k 20": ("topica", "topics", source, "-k", 20, "-o", out),
        "topics --method meaning": ("embedding", "topics", source, "--method", "meaning", "-o", out),
        "classify --method seedbtm": ("topica", *classify, "--method", "seedbtm"),
        "classify --method seedtbtm": ("topica", *classify, "--method", "seedtbtm", "--author", "author"),
        "train --method btm-svm": ("topica", *train, "--method", "btm-svm"),
        "train": ("embedding", *train),
        "classify --save": ("embedding", *classify, "--save", model),
        "predict": ("embedding", *predict),
        "predict --effort fast": ("counting_words", *predict, "--effort", "fast"),
        "suggest": ("embedding", "suggest", model, source),
        "evaluate": ("copying", "evaluate", out, "--label", "label"),
        "audit": ("copying", "audit", out, "-n", 50, "-o", Path(tempfile.mkdtemp(dir=folder), "audit.xlsx")),
        "report -o page.html": ("copying", "report", out, "-o", folder / "page.html"),
        "report -o book.xlsx": ("copying", "report", out, "-o", folder / "book.xlsx"),
    }
    jobs["classify --multi-label"] = ("embedding", *classify, "--multi-label")
    jobs = {name: (yardstick, partial(seedsort, *words, "--quiet")) for name, (yardstick, *words) in jobs.items()}
    return jobs | ({"review": ("embedding", partial(open_review, source, seeds))} if len(rows) <= MAX_ROWS else {})


def open_review(source, seeds):
    """Until it prints the page's address."""
    words = [sys.executable, "-m", "seedsort", "review", source, "--seeds", seeds, "--no-browser", "--quiet"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as server:
        address = server.stdout.readline()
        server.kill()
    assert address.startswith(b"http")


def commands(given, folder):
    cold, jobs = {}, command_jobs(rows_of(given.data, SIZES[0]), folder)
    for name, (_, work) in jobs.items():
        with nothing_compiled():
            cold[name] = seconds(work)
    warm = [run_jobs(command_jobs, given.data, size, folder) for size in SIZES[:1] + SIZES][1:]
    show("Commands, from CSV", given, {name: job[0] for name, job in jobs.items()}, cold, warm)


def python_jobs(rows, folder):
    texts, labels, authors = (rows[name].to_list() for name in ("text", "label", "author"))
    names, out = names_of(rows), rows.with_columns(category=rows["label"].shuffle(0))
    model, topics, svm = library.SeedClassifier(names), library.BTM(20), library.BTMSVM()
    seeded, by_author = library.SeedBTM(names), library.SeedTBTM(names)

    def afresh(work):
        def run():
            for estimator in model, seeded, by_author:
                for encoder in estimator._cache.encoders._loaded.values():
                    encoder.cache.known.clear()
            work(texts)

        return run

    return {
        "SeedClassifier.fit": ("embedding", afresh(model.fit)),
        "predict": ("embedding", afresh(model.predict)),
        "predict_proba": ("counting_words", partial(model.predict_proba, texts)),
        "predict_table": ("counting_words", partial(model.predict_table, texts)),
        "explain": ("counting_words", partial(model.explain, texts)),
        "suggest": ("embedding", afresh(partial(library.suggest, model))),
        "BTM.fit": ("topica", partial(topics.fit, texts)),
        "transform": ("counting_words", partial(topics.transform, texts)),
        "partial_fit": ("topica", partial(topics.partial_fit, texts)),
        "perplexity": ("counting_words", partial(topics.perplexity, texts)),
        "coherence": ("counting_words", partial(topics.coherence, texts)),
        "SeedBTM.fit": ("topica", afresh(seeded.fit)),
        "SeedBTM.predict": ("counting_words", partial(seeded.predict, texts)),
        "SeedTBTM.fit": ("topica", afresh(partial(by_author.fit, authors=authors))),
        "SeedTBTM.predict": ("counting_words", partial(by_author.predict, texts, authors)),
        "BTMSVM.fit": ("topica", partial(svm.fit, texts, labels)),
        "BTMSVM.predict": ("counting_words", partial(svm.predict, texts)),
        "evaluate": ("counting_words", partial(library.evaluate, out, label="label")),
        "audit": ("counting_words", partial(library.audit, out, n=50)),
        "build_report, save": ("counting_words", lambda: library.build_report(out).save(folder / "page.html")),
        "save, load": (None, lambda: (model.save(folder / "model"), library.load(folder / "model"))),
    }


def run_jobs(make, data, size, folder):
    return {name: seconds(work) for name, (_, work) in make(rows_of(data, size), folder).items()}


def python(given, folder):
    with nothing_compiled(), ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        cold = fresh.submit(run_jobs, python_jobs, given.data, SIZES[0], folder).result()
    warm = [run_jobs(python_jobs, given.data, size, folder) for size in SIZES[:1] + SIZES][1:]
    jobs = python_jobs(rows_of(given.data, SIZES[0]), folder)
    show("Python, from lists", given, {name: job[0] for name, job in jobs.items()}, cold, warm)


def growth(given, folder):
    rows = read_set(given, "clinc150")
    names = names_of(rows)
    table = Table("Growth", "`classify`, then ten times as much of one thing", "seconds", "peak MB")
    for title, (texts, length, categories, authors) in {
        "1,000 texts, 10 categories, 50 authors": (1_000, 1, 10, 50),
        "10,000 texts": (10_000, 1, 10, 50),
        "texts ten times as long": (1_000, 10, 10, 50),
        "100 categories": (1_000, 1, 100, 50),
        "500 authors": (1_000, 1, 10, 500),
    }.items():
        joined = rows.head(texts * length).group_by(pl.int_range(pl.len()).alias("row") // length)
        joined = joined.agg(pl.col("text").str.join(" "))
        joined.select("text", author=pl.col("row") % authors).write_csv(folder / "in.csv")
        options = "--categories", ",".join(names[:categories]), "--author", "author", "-o", folder / "out.csv"
        table.add(title, *watched("classify", folder / "in.csv", *options, "--quiet"))


def formats(given, folder):
    def write(rows, path):
        with table_writer(path) as append:
            for batch in rows.iter_slices(50_000):
                append(batch)

    def read(rows, path):
        assert sum(map(len, open_table(path).batches())) >= len(rows)

    table = Table("Formats", "work", "cold, 100 texts", *HEADINGS)
    for suffix, (polars_write, polars_read) in yardsticks.POLARS_FORMATS.items():
        cells = {"write": [], "read": []}
        for size in SIZES[:1] + SIZES:
            rows, path = rows_of(given.data, size), folder / f"table.{suffix}"
            ours = [seconds(work, rows, path) for work in (write, read)]
            floors = seconds(polars_write, rows, folder / f"polars.{suffix}"), seconds(polars_read, path)
            for found, own, floor in zip(cells.values(), ours, floors, strict=True):
                found.append(beside_floor(own, floor if found else None))
        for verb, found in cells.items():
            table.add(f"{verb} `.{suffix}`", *found)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (start, growth, formats, commands, python)}
    given = arguments(__doc__, parts)
    with tempfile.TemporaryDirectory() as scratch:
        for part in given.parts:
            parts[part](given, Path(scratch))
