"""Small array functions that several models share."""

from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

Array = NDArray[Any]
TINY = 1e-9


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / (np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True)) + TINY)
    return scaled


def shares_of(weights: Array, axis: int = -1) -> Array:
    shares: Array = weights / np.maximum(weights.sum(axis=axis, keepdims=True), 1e-30)
    return shares


def softmax(logits: Array) -> Array:
    # The floor keeps float32 out of the subnormal range, where arithmetic is many times slower.
    return shares_of(np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -30)))


def sigmoid(logits: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(np.clip(-logits, -30, 30)))
    return chances


def logit(chances: Array) -> Array:
    logits: Array = np.log(chances / (1 - chances))
    return logits


def row_products(rows: Array, others: Array) -> Array:
    """`rows @ others.T`. Unlike with BLAS, a row's last digits do not depend on the other rows."""
    products: Array = np.einsum("nd,kd->nk", np.ascontiguousarray(rows), np.ascontiguousarray(others))
    return products


def standardised(scores: Array) -> Array:
    """Each text's scores, centred and scaled over the categories."""
    centred = scores - scores.mean(axis=1, keepdims=True)
    spread = centred.std(axis=1, keepdims=True)
    # Scaling by a text's own spread alone would make every text sure, if there are few categories.
    pooled = np.sqrt(np.square(spread).mean()) / scores.shape[1]
    scaled: Array = centred / (spread + pooled + TINY)
    scaled /= scaled.std() + TINY
    return scaled


def with_labels(beliefs: Array, labels: Array) -> Array:
    """A copy that is certain wherever `labels` is not -1."""
    known, beliefs = np.flatnonzero(labels >= 0), beliefs.copy()
    beliefs[known] = 0
    beliefs[known, labels[known]] = 1
    return beliefs


def top_rows(scores: Array, n: int) -> Array:
    """The `n` best rows of each column, as an array of `n` by columns."""
    return np.argpartition(-scores, min(n, len(scores)) - 1, axis=0)[:n]


def ramp(values: Array, low: float, high: float) -> Array:
    """0 up to `low`, rising evenly to 1 at `high`."""
    return np.clip((values - low) / (high - low), 0, 1)


def margins(logits: Array) -> Array:
    """How far each row's best column is ahead of its second."""
    best = np.partition(logits, -2, axis=1)
    lead: Array = best[:, -1] - best[:, -2]
    return lead


def repeatable_sums() -> AbstractContextManager[object]:
    """Hold BLAS to one thread, for its sums depend on the number of its threads."""
    limit: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limit
