"""Accuracy at default settings, beside the baselines. Figures are macro-F1 unless a heading says otherwise."""

import numpy as np
import polars as pl
from common import (
    FIRST_SIX,
    SEEDS,
    WITH_AUTHORS,
    Table,
    arguments,
    macro_f1,
    names_of,
    quarter_withheld,
    read_set,
    score,
    sorted_by,
    vectors_of,
)
from sets import GROUPS, SUITE

from seedsort import SeedClassifier
from seedsort.text import Reader

GERMAN_NAMES = {
    "Geografie": "geography",
    "Gesundheit": "health",
    "Politik": "politics",
    "Reisen": "travel",
    "Sport": "sports",
    "Unterhaltung": "entertainment",
    "Wissenschaft und Technik": "science and technology",
}
CHINESE_NAMES = {
    "体育": "sports",
    "娱乐": "entertainment",
    "房产": "real estate",
    "教育": "education",
    "时政": "politics",
    "游戏": "games",
    "社会": "society",
    "科技": "technology",
    "股票": "stocks",
    "财经": "finance",
}


def zero_shot(rows, names, language="en"):
    """Each text's nearest name, and its cosine."""
    prompts = [f"this text is about {name}" if language == "en" else name for name in names]
    cosines = vectors_of(rows["text"], language) @ vectors_of(prompts, language).T
    return np.array(names, dtype=object)[cosines.argmax(axis=1)], cosines.max(axis=1)


def keyword_rule(rows, names):
    """The name with the largest share of its words in the text."""
    reader = Reader("en")
    texts, wanted = ([set(words) for words in reader.read(pl.Series(some)).tokens()] for some in (rows["text"], names))
    shares = np.array([[len(text & name) / max(len(name), 1) for name in wanted] for text in texts])
    return np.where(shares.any(axis=1), np.array(names)[shares.argmax(axis=1)], "")


def names(given):
    """The output is kept in the cache directory, for audit_coverage.py. label_model.py scores the confidence."""
    table = Table("Names only", "set", "keyword rule", "zero-shot", "seedsort")
    for group, sets in GROUPS.items():
        for name in sets:
            rows = read_set(given, name)
            found, categories = sorted_by(rows), names_of(rows)
            if given.cache:
                (given.cache / "sorted").mkdir(exist_ok=True)
                rows.drop("parent", strict=False).hstack(found).write_csv(given.cache / "sorted" / f"{name}.csv")
            guesses = keyword_rule(rows, categories), zero_shot(rows, categories)[0], found["category"]
            table.add(name, *(macro_f1(rows["label"], guess) for guess in guesses))
        table.add_mean(group, sets)


def seeds(given):
    table = Table("Model-picked seed words", "set", "names only", "with seeds")
    for name in FIRST_SIX:
        rows = read_set(given, name)
        table.add(name, score(rows), score(rows, SEEDS / f"{name}.yaml"))
    table.add_mean("mean", FIRST_SIX)


def authors(given):
    table = Table("Authors", "set", "without", "with")
    for name in [*WITH_AUTHORS, "airline"]:
        rows = read_set(given, name)
        table.add(name, score(rows), score(rows, authors=rows["author"]))
    table.add_mean("the first four", WITH_AUTHORS)


def best_threshold(rows):
    nearest, cosine = zero_shot(rows, names_of(rows))
    cuts = np.quantile(cosine, np.linspace(0, 0.7, 29))
    return max(macro_f1(rows["label"], np.where(cosine < cut, "other", nearest)) for cut in cuts)


def other(given):
    table = Table("Texts that are off topic", "set", "best cosine threshold", "--other")
    for name in ("crisis6_other", "clinc150"):
        rows = read_set(given, name, with_other=True)
        table.add(name, best_threshold(rows), score(rows, other=True))
    headings = "all names", "all names, --other", "quarter withheld: best threshold", "quarter withheld: --other"
    table = Table("The cost and the use of --other", "set", *headings)
    for name in SUITE:
        rows = read_set(given, name)
        fewer = quarter_withheld(rows)
        table.add(name, score(rows), score(rows, other=True), best_threshold(fewer), score(fewer, other=True))
    table.add_mean("the suite", SUITE)


def train(given):
    table = Table("Trained on every label, scored on the test split", "set", "seedsort")
    for name in ("newsgroups", "thucnews_zh", "searchsnippets", "banking77", "clinc150"):
        rows = read_set(given, name)
        taught, test = rows.filter(pl.col("split") != "test"), rows.filter(split="test")
        model = SeedClassifier().fit(taught["text"], taught["label"])
        table.add(name, macro_f1(test["label"], model.predict(test["text"])))


def hierarchy(given):
    rows = read_set(given, "clinc150")
    tree = {parent: {"children": names_of(rows.filter(parent=parent))} for parent in rows["parent"].unique()}
    nested = sorted_by(rows, tree)
    table = Table("clinc150's hierarchy", "level", "that level's names alone", "with children")
    table.add("leaves", score(rows), macro_f1(rows["label"], nested["category"]))
    table.add("parents", score(rows.with_columns(label="parent")), macro_f1(rows["parent"], nested["parent"]))


def languages(given):
    headings = "zero-shot", "seedsort", "zero-shot, 500 rows", "seedsort, 500 rows"
    table = Table("Other languages, names only", "set", *headings)
    for name, language in {
        "sib200_de": "de",
        "thucnews_zh": "zh",
        "headlines_fr": "fr",
        "tweet_sentiment_de": "de",
    }.items():
        parts = read_set(given, name), read_set(given, name).head(500)
        scores = [
            (macro_f1(rows["label"], zero_shot(rows, names_of(rows), language)[0]), score(rows)) for rows in parts
        ]
        table.add(name, *np.ravel(scores))
    table.add_mean("mean", list(table.rows))
    table = Table("With the names in English", "set", "seedsort")
    for name, english in ("sib200_de", GERMAN_NAMES), ("thucnews_zh", CHINESE_NAMES):
        table.add(name, score(read_set(given, name).with_columns(pl.col("label").replace(english))))
    table = Table("English with no download", "set", "--embeddings corpus")
    for name in ("searchsnippets", "crisis6", "stackoverflow"):
        table.add(name, score_without_download(read_set(given, name)))


def score_without_download(rows):
    try:
        return score(rows, embeddings="corpus")
    except ValueError as refusal:
        return f"refused: {refusal}"


def effort(given):
    table = Table("Effort", "set", "auto", "fast")
    for name in SUITE:
        rows = read_set(given, name)
        table.add(name, score(rows), score(rows, effort="fast"))
    table.add_mean("the suite", SUITE)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (names, seeds, authors, other, train, hierarchy, languages, effort)}
    given = arguments(__doc__, parts)
    for part in given.parts:
        parts[part](given)
