"""How well the sorting did on the audited rows."""

from collections import Counter

import numpy as np
import polars as pl

from seedsort.model.metrics import score_sets
from seedsort.reporting.findings import Accuracy
from seedsort.reporting.shares import sampled_rate_interval
from seedsort.reporting.weights import row_sums, weighted_share


def measure_accuracy(audited: pl.DataFrame, spellings: dict[str, str], predicted_rows: float) -> Accuracy | None:
    """Score the audited rows whose category was predicted, out of `predicted_rows`. Return None if there are none."""
    audited = audited.filter(~pl.col("is_given"))
    if audited.is_empty():
        return None
    pairs = [(tuple(true), tuple(given)) for true, given in audited.select("labels", "categories").rows()]
    right = np.array([set(map(spellings.get, true)) == set(map(spellings.get, given)) for true, given in pairs])
    weights = audited["weight"].to_numpy()
    rows = row_sums(weights / weights.mean())
    hits, sampled = rows[right].sum(axis=0), rows.sum(axis=0)
    low, high = sampled_rate_interval(hits, sampled, predicted_rows)
    return Accuracy(score_sets(Counter(pairs)), float(weighted_share(hits, sampled)), float(low), float(high))
