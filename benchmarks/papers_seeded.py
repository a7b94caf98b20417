"""The first paper: SeedBTM, SeedTBTM and SeedBTM-Self."""

import numpy as np
import polars as pl
from common import CACHE, FIRST_SIX, SEEDS, WITH_AUTHORS, Table, macro_f1, names_of, read_set

from seedsort import SeedBTM, SeedTBTM
from seedsort.text import Reader

RUNS = 10
SELF_SETS = ["searchsnippets", "crisis6", "stackoverflow"]
CURVE_SETS = ["reuters10", "huff_ecmc"]


def as_in_the_paper(given, name):
    """The rows of two words or more, and both kinds of seeds."""
    rows = read_set(given, name)
    rows = rows.filter(Reader("en").read(rows["text"]).lengths > 1)
    descriptive = SEEDS / "descriptive" / f"{name.removesuffix('_authors')}.yaml"
    return rows, {"names": names_of(rows), "descriptive": descriptive}


def score(method, rows, seeds, **options):
    authors = rows["author"] if method is SeedTBTM else None
    model = method(seeds, language="en", n_jobs=1, **options)
    model._cache = CACHE
    return macro_f1(rows["label"], model.fit_predict(rows["text"], authors=authors))


def published(given, method, rows, seeds, **options):
    options = {"as_published": True, "embeddings": given.glove, **options}
    return np.mean([score(method, rows, seeds, random_state=run, **options) for run in range(RUNS)])


def defaults(given):
    for title, names, methods in [
        ("SeedBTM", FIRST_SIX, {"SeedBTM": (SeedBTM, None)}),
        ("Authors", WITH_AUTHORS, {"SeedBTM": (SeedBTM, None), "SeedTBTM": (SeedTBTM, None)}),
        ("SeedBTM-Self", SELF_SETS, {"SeedBTM-Self": (SeedBTM, "corpus")}),
    ]:
        table = Table(f"{title}: defaults, names only, every row", "set", *methods)
        for name in names:
            rows = read_set(given, name)
            table.add(name, *(score(method, rows, names_of(rows), embeddings=one) for method, one in methods.values()))
        table.add_mean("mean", names)


def words(given):
    for name in FIRST_SIX:
        rows = read_set(given, name)
        table = Table(f"{name}: the words from which the descriptive seeds were picked", "category", "top 30")
        for category, top in SeedBTM(names_of(rows)).fit(rows["text"]).telling_words(30).items():
            table.add(category, ", ".join(top))


def seedbtm(given):
    headings = "as published", "as published, MiniLM", "default", "default, GloVe", "default, Self"
    table = Table("SeedBTM", "set", "seeds", *headings)
    for name in FIRST_SIX:
        rows, kinds = as_in_the_paper(given, name)
        for kind, seeds in kinds.items():
            by_em = (score(SeedBTM, rows, seeds, embeddings=source) for source in (None, given.glove, "corpus"))
            by_gibbs = (published(given, SeedBTM, rows, seeds, embeddings=source) for source in (given.glove, None))
            table.add(name, kind, *by_gibbs, *by_em)


def authors(given):
    methods = ["SeedBTM", "author as a word", "SeedTBTM"]
    table = Table("Authors", "set", "seeds", *(f"{method}, as published" for method in methods), *methods)
    for name in WITH_AUTHORS[:3]:
        rows, kinds = as_in_the_paper(given, name)
        word = pl.format(" author{}", pl.col("author").rank("dense")).fill_null("")
        runs = [(SeedBTM, rows), (SeedBTM, rows.with_columns(pl.col("text") + word)), (SeedTBTM, rows)]
        for kind, seeds in kinds.items():
            table.add(
                name, kind, *(published(given, *run, seeds) for run in runs), *(score(*run, seeds) for run in runs)
            )


def curves(given):
    sets = [(rows, kinds["descriptive"]) for rows, kinds in (as_in_the_paper(given, name) for name in CURVE_SETS)]
    table = Table("SeedBTM as published, descriptive seeds, one setting changed", "setting", *CURVE_SETS)
    for setting, values in {"max_iter": (1, 10, 100), "epsilon": (0.2, 0.5), "embeddings": ("corpus",)}.items():
        for value in values:
            table.add(f"{setting} {value}", *(published(given, SeedBTM, *one, **{setting: value}) for one in sets))
