"""Estimators that predict a row's values from the other rows. All are linear in the row count."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from seedsort.numerics import Array

_PROPAGATION_STEPS = 8
_PROPAGATION_WEIGHT = 0.85
_HALF_WEIGHT_ROW_COUNT = 300
_WORD_SMOOTHING = 0.3
_BLOCK_VALUES = 200_000
_BLOCK_CATEGORIES = 16


def propagate(scores: Array, graph: sparse.csr_array) -> Array:
    """Smooth `scores` over the neighbour graph; less in a small corpus, where neighbours are distant."""
    weight = _PROPAGATION_WEIGHT * len(scores) / (len(scores) + _HALF_WEIGHT_ROW_COUNT)
    retained, smoothed = (1 - weight) * scores, scores
    for _ in range(_PROPAGATION_STEPS):
        smoothed = retained + weight * (graph @ smoothed)
    return smoothed


@dataclass(frozen=True)
class Ridge:
    """Leave-one-out ridge regression on dense `points`, trained on `rows`."""

    points: Array
    rows: Array | slice
    inverse: Array
    leverage: Array

    @classmethod
    def fit(cls, points: Array, penalty: float, rows: Array | slice = slice(None)) -> Ridge:
        training = points[rows]
        inverse = np.linalg.inv(training.T @ training + penalty * np.eye(points.shape[1], dtype=np.float32))
        return cls(points, rows, inverse, np.einsum("nd,nd->n", training @ inverse, training)[:, None])

    def predict(self, targets: Array) -> Array:
        """Predict every row from `targets`, which has one row for each of `rows`."""
        predicted: Array = self.points @ (self.inverse @ (self.points[self.rows].T @ targets))
        predicted[self.rows] = (predicted[self.rows] - self.leverage * targets) / (1 - self.leverage)
        return predicted


@dataclass(frozen=True)
class KernelRidge:
    """Leave-one-out ridge regression on dense `points` and sparse `terms`, in dual form, for few training `rows`."""

    points: Array
    terms: sparse.csr_array
    rows: Array
    training_terms: sparse.csr_array
    inverse: Array

    @classmethod
    def fit(cls, points: Array, terms: sparse.csr_array, penalty: float, rows: Array) -> KernelRidge:
        training_terms = terms[rows]
        kernel = points[rows] @ points[rows].T + (training_terms @ training_terms.T).toarray()
        return cls(points, terms, rows, training_terms, np.linalg.inv(kernel + penalty * np.eye(len(rows), dtype="f4")))

    def predict(self, targets: Array) -> Array:
        """Predict every row from `targets`, which has one row for each of `rows`."""
        coefficients = self.inverse @ targets
        predicted: Array = self.points @ (self.points[self.rows].T @ coefficients)
        predicted += self.terms @ (self.training_terms.T @ coefficients)
        predicted[self.rows] = targets - coefficients / np.diag(self.inverse)[:, None]
        return predicted


def compute_naive_bayes_scores(words: sparse.csr_array, probabilities: Array) -> Array:
    """Return leave-one-out multinomial log-likelihoods, divided by the square root of each row's word count."""
    counts = words.T @ probabilities
    log_totals = np.log(counts.sum(axis=0) + _WORD_SMOOTHING * max(words.shape[1], 1))
    word_counts = np.diff(words.indptr)
    scores = np.empty_like(probabilities)
    block_size = max(1, _BLOCK_VALUES * len(scores) // (max(words.nnz, 1) * scores.shape[1]))  # Fits the CPU cache.
    for start in range(0, len(scores), block_size):
        rows = slice(start, start + block_size)
        bounds = words.indptr[start : start + block_size + 1]
        other_counts = counts[words.indices[bounds[0] : bounds[-1]]]
        other_counts -= np.repeat(probabilities[rows], word_counts[rows], axis=0)
        log_counts = np.log(np.maximum(other_counts, 0) + _WORD_SMOOTHING)
        summation = sparse.csr_array(
            (np.ones(len(log_counts), np.float32), np.arange(len(log_counts)), bounds - bounds[0]),
            (len(bounds) - 1, len(log_counts)),
        )
        scores[rows] = summation @ log_counts
    lengths = word_counts[:, None].astype(np.float32)
    scaled: Array = (scores - lengths * log_totals) / np.sqrt(np.maximum(lengths, 1))
    return scaled


def compute_best_word_rates(words: sparse.csr_array, probabilities: Array, row_weights: Array) -> Array:
    """Return the maximum, over a row's words, of the category's smoothed rate in that word's other weighted rows."""
    rates, word_counts = np.zeros_like(probabilities), np.diff(words.indptr)
    has_words, owners = word_counts > 0, np.repeat(np.arange(len(rates)), word_counts)
    totals = ((words.T @ row_weights)[words.indices] - row_weights[owners] + 2)[:, None]
    for start in range(0, rates.shape[1] if words.nnz else 0, _BLOCK_CATEGORIES):
        columns = slice(start, start + _BLOCK_CATEGORIES)
        weighted = probabilities[:, columns] * row_weights[:, None]
        by_word = (words.T @ weighted + 2 * weighted.sum(axis=0) / row_weights.sum())[words.indices] - weighted[owners]
        rates[has_words, columns] = np.maximum.reduceat(by_word / totals, words.indptr[:-1][has_words])
    return rates


def compute_centroid_cosines(points: Array, weights: Array) -> Array:
    """Return the cosine of each unit row of `points` to each category's weighted sum of the other rows."""
    sums = weights.T @ points
    products = points @ sums.T
    squared_norms = np.square(sums).sum(axis=1) - weights * (2 * products - weights)
    cosines: Array = (products - weights) / np.sqrt(np.maximum(squared_norms, 0) + 0.25)
    return cosines
