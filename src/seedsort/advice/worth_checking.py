"""The texts that are best checked next."""

import numpy as np

from seedsort.advice.sorted_texts import SortedTexts
from seedsort.model.exemplars import exemplars
from seedsort.numerics import Array

ROUND = 25  # texts to check between two fits
MOST_CANDIDATES = 2_000
UNCERTAIN_SHARE = 0.12  # a smaller share is mostly outliers, and a larger one adds little


def worth_checking(result: SortedTexts, n: int = ROUND, among: Array | None = None) -> Array:
    """Of the least sure texts, those most like many others and least like the ones already checked."""
    rows = np.flatnonzero(~result.is_known if among is None else among)
    sureness = result.confidence
    if result.model.is_multi_label:  # that of the least sure yes or no
        sureness = np.maximum(result.probabilities, 1 - result.probabilities).min(axis=1)
    rows = rows[np.argsort(sureness[rows], kind="stable")][: max(n, int(UNCERTAIN_SHARE * len(rows)))]
    rows = rows[:: len(rows) // MOST_CANDIDATES + 1]
    points = result.features.points
    return rows[exemplars(points[rows], 1 - sureness[rows], n, points[result.is_known][:MOST_CANDIDATES])]
