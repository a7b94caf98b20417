"""The default classifier on every set, from names and with labels, through its own predictions.

With `--cache`, each result is also appended to results.jsonl there.
"""

import json

import numpy as np
import polars as pl
from accuracy import zero_shot
from common import Table, arguments, fitted_to, macro_f1, read_set, set_scores, sets_in
from sets import FIELD, MULTI_LABEL, OTHER_LANGUAGES, SUITE, TONE
from sklearn.metrics import roc_auc_score

from seedsort.model.base import PredictOptions
from seedsort.model.decision import decide
from seedsort.model.inputs import batches_of

ROW_COUNT = 1_000
BATCH_SIZE = 50
JOINED_COUNT = 5
GROUPS = {"suite": SUITE, "field": FIELD, "tone": TONE, "multi-label": MULTI_LABEL, "languages": OTHER_LANGUAGES}


def read_sample(given, name, row_count=ROW_COUNT):
    """Return the first rows, and the names of the whole set."""
    rows = read_set(given, name, with_other=name != "clinc150")
    names = sorted({one for cell in rows["label"].drop_nulls() for one in cell.split("|")})
    return rows.head(row_count or len(rows)).with_columns(pl.col("label").fill_null("(none)")), names


def fit_and_predict(rows, names, is_known, multi_label):
    labels = rows.select(pl.when(pl.Series(is_known)).then("label")).to_series() if is_known.any() else None
    model = fitted_to(rows, names, labels, multi_label=multi_label)
    return model, decide(model, pl.concat(batches_of(rows["text"])()), PredictOptions())


def score_fit(model, decisions, rows, is_known):
    """Score the unlabelled rows. The gap and the AUC are over the predicted pairs of a row and a category."""
    truth = sets_in(rows["label"], model.fit_summary.classes)[~is_known]
    predicted, probabilities = decisions.members[~is_known], decisions.probabilities[~is_known]
    macro, micro = set_scores(truth, predicted)
    return {
        "labels": int(is_known.sum()),
        "macro_f1": macro,
        "micro_f1": micro,
        "gap": 100 * float(probabilities[predicted].mean() - truth[predicted].mean()),
        "auc": 100 * roc_auc_score(truth[predicted], probabilities[predicted]),
        "mention_ratio": predicted.sum() / truth.sum(),
        "range": model.fit_summary.expected_accuracy,
    }


def measure_random_labels(given, name, label_counts=(0, 50, 200), row_count=ROW_COUNT):
    rows, names = read_sample(given, name, row_count)
    for label_count in label_counts:
        is_known = np.arange(len(rows)) < label_count
        result = score_fit(*fit_and_predict(rows, names, is_known, name in MULTI_LABEL), rows, is_known)
        if not label_count and name not in MULTI_LABEL + OTHER_LANGUAGES:
            result["zero_shot"] = macro_f1(rows["label"], zero_shot(rows, names)[0])
        yield result


def measure_uncertain_labels(given, name):
    """Label the rows of least margin in batches, with a refit after each."""
    rows, names = read_sample(given, name)
    is_known = np.zeros(len(rows), bool)
    for label_count in range(0, 201, BATCH_SIZE):
        model, decisions = fit_and_predict(rows, names, is_known, name in MULTI_LABEL)
        if label_count in (50, 200):
            yield score_fit(model, decisions, rows, is_known)
        margins = np.abs(decisions.probabilities - 0.5).min(axis=1)
        if name not in MULTI_LABEL:
            margins = np.diff(np.sort(decisions.probabilities, axis=1)[:, -2:])[:, 0]
        is_known[np.argsort(np.where(decisions.is_predicted & ~is_known, margins, np.inf))[:BATCH_SIZE]] = True


def measure_joined_texts(given, name):
    """The share of the predicted mentions that are false, in texts alone and joined in fives."""
    rows, names = read_sample(given, name)
    groups = rows.group_by(pl.int_range(pl.len()) // JOINED_COUNT, maintain_order=True)
    joined = groups.agg(pl.col("text").str.join("\n"), pl.col("label").str.join("|"))
    result = {}
    for key, table in {"alone": rows, "joined": joined}.items():
        model, decisions = fit_and_predict(table, names, np.zeros(len(table), bool), multi_label=True)
        is_false = decisions.members & ~sets_in(table["label"], model.fit_summary.classes)
        result |= {f"false_{key}": int(is_false.sum()), f"predicted_{key}": int(decisions.members.sum())}
    yield result


def print_results(results):
    """Print each group's means, and then each set's macro-F1."""
    low, high = (100 * pl.col("range").list.get(end, null_on_oob=True) for end in (0, 1))
    measures = {
        "macro-F1": pl.col("macro_f1").mean(),
        "gap": pl.col("gap").abs().mean(),
        "AUC": pl.col("auc").mean(),
        "% of ranges that hold": 100 * pl.col("micro_f1").is_between(low, high).mean(),
        "% with mentions within 25%": 100 * pl.col("mention_ratio").is_between(0.75, 1.25).mean(),
    }
    table = Table("Means", "group and labels", *measures)
    for group, label_count, *means in results.group_by("group", "labels", maintain_order=True).agg(**measures).rows():
        table.add(f"{group}, {label_count}", *means)
    by_set = results.pivot("labels", index="set", values="macro_f1")
    table = Table("Macro-F1 by label count", *by_set.columns)
    for row in by_set.rows():
        table.add(*row)


PARTS = {
    "random": (measure_random_labels, list(GROUPS)),
    "uncertain": (measure_uncertain_labels, ["field", "tone", "multi-label"]),
    "whole": (lambda given, name: measure_random_labels(given, name, [0], None), ["suite"]),
    "joined": (measure_joined_texts, ["multi-label"]),
}


def run_part(given, part):
    measure, groups = PARTS[part]
    for group in groups:
        for name in GROUPS[group]:
            for result in measure(given, name):
                result |= {"part": part, "group": group, "set": name}
                if given.cache:
                    with (given.cache / "results.jsonl").open("a") as file:
                        print(json.dumps(result), file=file)
                yield result


if __name__ == "__main__":
    given = arguments(__doc__, PARTS)
    for part in given.parts:
        results = pl.DataFrame(list(run_part(given, part)), infer_schema_length=None)
        if part == "joined":
            with pl.Config(tbl_rows=-1):
                print(results.drop("part", "group"))
        else:
            print_results(results.cast({"range": pl.List(pl.Float64)}))
