"""Logistic regression, multinomial or one-vs-rest, on soft targets, over dense and sparse features at once."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from seedsort.numerics import Array, sigmoid, softmax
from seedsort.text.corpus import spans

RATE = 0.3
BATCH = 128
_ROWS_FOR_BIAS = 10_000
_BIAS_INPUT = 0.3  # the bias sees every text, so it must learn more slowly


@dataclass(frozen=True)
class Targets:
    """What a linear model is to learn, and how."""

    probabilities: Array
    offsets: Array
    """Fixed logits. The model learns the remainder."""
    weights: Array
    rows: Array
    """The rows of one epoch. A row may stand several times, or not at all."""
    epoch_count: int
    prototype_weight: float
    dropout: float
    term_rate: float = 1.0
    """How much faster the terms learn than the dense features."""
    one_vs_rest: bool = False
    is_tiny: bool = False
    """If True, the dense weights stay at zero, and the categories share their initial bias."""


def fit_logistic(
    vectors: Array, tfidf: sparse.csr_array, targets: Targets, random_state: int
) -> tuple[Array, Array, Array]:
    """Dense weights, term weights and bias, by stochastic gradient descent at a falling rate."""
    random = np.random.default_rng(random_state)
    categories = targets.probabilities.shape[1]
    dense_weights = np.zeros((vectors.shape[1], categories), np.float32)
    term_weights = np.zeros((tfidf.shape[1], categories), np.float32)
    link, bias = (sigmoid, _matching_bias(targets)) if targets.one_vs_rest else (softmax, np.zeros(categories, "f4"))
    order = np.concatenate([random.permutation(targets.rows) for _ in range(targets.epoch_count)])
    masks = _Masks(random, targets.dropout)
    place = np.zeros(tfidf.shape[1], np.int32)
    batch_size = min(BATCH, max(len(set(targets.rows.tolist())), 1))  # Repeated rows would multiply the rate.
    for start in range(0, len(order), batch_size):
        rows = order[start : start + batch_size]
        dense = vectors[rows] * (not targets.is_tiny)
        terms, used = _used_terms(tfidf, rows, place)
        dense *= masks.draw(dense.size).reshape(dense.shape)
        terms.data *= masks.draw(terms.nnz)
        used_weights = term_weights[used]
        logits = dense @ dense_weights + terms @ used_weights + bias + targets.offsets[rows]
        step = link(logits) - targets.probabilities[rows]
        step *= RATE * (1 - start / len(order)) * targets.weights[rows, None]
        dense_weights -= dense.T @ step
        term_weights[used] = used_weights - terms.T @ (targets.term_rate * step)
        bias -= _BIAS_INPUT**2 * step.sum(axis=0)
    return dense_weights, term_weights, bias


def _matching_bias(targets: Targets) -> Array:
    """With it, each category starts at its share. The descent would be slow to find that for a rare one."""
    rows = targets.rows[:: len(targets.rows) // _ROWS_FOR_BIAS + 1]
    offsets, expected = targets.offsets[rows], targets.probabilities[rows].sum(axis=0) + 0.1
    bias = np.zeros(offsets.shape[1], np.float32)
    for _ in range(10):
        actual = sigmoid(offsets + bias).sum(axis=0) + 0.1
        bias += np.log(expected.sum() / actual.sum() if targets.is_tiny else expected / actual)
    return bias


class _Masks:
    """Dropout masks, as windows on one long mask: fresh random numbers would cost more than the descent."""

    def __init__(self, random: np.random.Generator, dropout: float) -> None:
        self.random = random
        self.dropout = dropout
        self.long: Array = np.zeros(0, np.float32)

    def draw(self, size: int) -> Array:
        if len(self.long) <= 2 * size:
            self.long = (self.random.random(4 * size + 1) > self.dropout) / np.float32(1 - self.dropout)
        start = self.random.integers(len(self.long) - size)
        return self.long[start : start + size]


def _used_terms(terms: sparse.csr_array, rows: Array, place: Array) -> tuple[sparse.csr_array, Array]:
    """Some rows, over only the terms that they hold. `place` is scratch space, which spares a sort."""
    starts = terms.indptr[rows]
    lengths = terms.indptr[rows + 1] - starts
    entries = spans(starts, lengths)
    columns = terms.indices[entries]
    order = np.arange(len(columns), dtype=np.int32)
    place[columns] = order
    used = columns[place[columns] == order]
    place[used] = order[: len(used)]
    bounds = np.zeros(len(rows) + 1, np.int32)
    np.cumsum(lengths, out=bounds[1:])
    return sparse.csr_array((terms.data[entries], place[columns], bounds), (len(rows), len(used))), used
