"""Several categories a text, and sentiment. A pair of figures is macro-F1 and micro-F1."""

import json
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from common import (
    Table,
    arguments,
    fitted_to,
    label_sets,
    seedsort,
    set_scores,
    sets_in,
    table_of,
    vectors_of,
)
from scipy import sparse
from sets import MULTI_LABEL
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

WITH_POLARITY = ["semeval14_restaurants", "semeval16_laptops", "oats_hotels"]
EVERY_SET = [*MULTI_LABEL, "hotel_reviews"]


def predicted(rows, names, categories=None, y=None, fitted_on=slice(None)):
    model = fitted_to(rows[fitted_on], categories or names, None if y is None else y[fitted_on], multi_label=True)
    return sets_in(table_of(model, rows)["category"], names)


def keyword_rule(rows, names):
    """Every category that shares a word's first five letters with the text."""
    texts, wanted = (
        [{word[:5] for word in words} for words in pl.Series(some).str.to_lowercase().str.extract_all(r"\w{3,}")]
        for some in (rows["text"], names)
    )
    return np.array([[bool(text & (name - {"the", "and", "all", "from"})) for name in wanted] for text in texts])


def zero_shot(rows, names, truth):
    """With the threshold that is best in hindsight."""
    cosines = vectors_of(rows["text"]) @ vectors_of([f"this text is about {name}" for name in names]).T
    return max((set_scores(truth, cosines > cut) for cut in np.linspace(0.1, 0.6, 51)), key=sum)


def regression(rows, truth, known):
    """Logistic regression on the default encoder's vectors and TF-IDF, with balanced classes."""
    terms = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit_transform(rows["text"])
    features = sparse.hstack([vectors_of(rows["text"]), terms], format="csr")
    model = LogisticRegression(C=10, class_weight="balanced", solver="liblinear")
    columns = [
        model.fit(features[known], labels[known]).predict(features) if labels[known].any() else labels & False
        for labels in truth.T
    ]
    return np.column_stack(columns)


def names(given):
    headings = [f"{who} {f1}" for who in ("keyword rule", "zero-shot", "seedsort") for f1 in ("macro", "micro")]
    table = Table("Names only", "set", *headings, "categories a text, % of the truth")
    for name in EVERY_SET:
        rows, names, truth = label_sets(given, name)
        found = predicted(rows, names)
        if given.cache:  # for audit_coverage.py
            (folder := given.cache / "mentions").mkdir(exist_ok=True)
            cells = ["|".join(np.array(names)[row]) for row in found]
            rows.with_columns(category=pl.Series(cells)).write_csv(folder / f"{name}.csv")
        baselines = *set_scores(truth, keyword_rule(rows, names)), *zero_shot(rows, names, truth)
        table.add(name, *baselines, *set_scores(truth, found), 100 * found.sum() / truth.sum())
    table.add_mean("mean", MULTI_LABEL)


def descriptions(given):
    table = Table("Descriptions", "set", "names macro", "names micro", "described macro", "described micro")
    for name in MULTI_LABEL:
        if (path := given.data / f"{name}.descriptions.json").exists():
            rows, names, truth = label_sets(given, name)
            said = json.loads(path.read_text("utf-8"))
            seeds = {name: {"description": said[name]} if name in said else None for name in names}
            table.add(name, *(f1 for some in (names, seeds) for f1 in set_scores(truth, predicted(rows, names, some))))
    table.add_mean("mean", list(table.rows))


def labels(given):
    headings = [f"{who} {f1}" for who in ("regression", "seedsort") for f1 in ("macro", "micro")]
    few = Table("200 labelled rows, scored on the others", "set", *headings)
    for name in MULTI_LABEL:
        rows, names, truth = label_sets(given, name)
        known = np.arange(len(rows)) < 200
        y = rows.select(pl.when(pl.Series(known)).then(pl.col("label").fill_null("(none)"))).to_series()
        found = regression(rows, truth, known), predicted(rows, names, y=y)
        few.add(name, *(f1 for guess in found for f1 in set_scores(truth[~known], guess[~known])))
    few.add_mean("mean", MULTI_LABEL)
    every = Table("Every row labelled, in three folds", "set", *headings)
    for name in MULTI_LABEL:
        rows, names, truth = label_sets(given, name)
        found, y = np.zeros((2, *truth.shape), bool), rows["label"].fill_null("(none)")
        for fold in range(3):
            known = np.arange(len(rows)) % 3 != fold
            found[0, ~known] = regression(rows, truth, known)[~known]
            found[1, ~known] = predicted(rows, names, y=y, fitted_on=np.flatnonzero(known))[~known]
        every.add(name, *(f1 for guess in found for f1 in set_scores(truth, guess)))
    every.add_mean("mean", MULTI_LABEL)


def sentiment(given):
    """Where the category was found and the truth is positive or negative. Neutral counts as wrong."""
    table = Table("Sentiment: macro-F1", "set", "all", "in texts that both praise and blame")
    for name in WITH_POLARITY:
        rows, names, _ = label_sets(given, name)
        found = table_of(fitted_to(rows, names, multi_label=True, sentiment=True), rows)
        pairs = []
        for cells in zip(rows["label"], rows["polarity"], found["category"], found["sentiment"], strict=True):
            label, polarity, category, tone = ((cell or "").split("|") for cell in cells)
            guess, is_mixed = dict(zip(category, tone, strict=True)), {"positive", "negative"} <= set(polarity)
            pairs += [(true, guess[one], is_mixed) for one, true in zip(label, polarity, strict=True) if one in guess]
        tones = ["positive", "negative"]
        pairs = pl.DataFrame(pairs, ["true", "guess", "mixed"], orient="row").filter(pl.col("true").is_in(tones))
        parts = pairs, pairs.filter("mixed")
        table.add(name, *(100 * f1_score(some["true"], some["guess"], labels=tones, average="macro") for some in parts))
    table.add_mean("mean", WITH_POLARITY)


def speed(given):
    """Through the command line, with no cache."""
    table = Table("Seconds", "set", "one category a text", "--multi-label", "ratio")
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("anes_problems", "semeval14_restaurants", "hotel_reviews"):
            rows, names, _ = label_sets(given, name)
            rows.select("text").write_csv(source := Path(scratch) / "texts.csv")
            (seeds := Path(scratch) / "seeds.yaml").write_text(json.dumps(names), "utf-8")
            one, several = (
                seedsort("classify", source, "--seeds", seeds, "--quiet", *flag)[1] for flag in ([], ["--multi-label"])
            )
            table.add(name, one, several, several / one)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (names, descriptions, labels, sentiment, speed)}
    given = arguments(__doc__, parts)
    for part in given.parts:
        parts[part](given)
