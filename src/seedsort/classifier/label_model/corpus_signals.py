"""Self-training signals: what the other rows' current probabilities predict for each row."""

from collections.abc import Iterator

import numpy as np

from seedsort.classifier.label_model.name_signals import subtract_best_rival
from seedsort.classifier.label_model.smoothing import (
    Ridge,
    compute_best_word_rates,
    compute_centroid_cosines,
    compute_naive_bayes_scores,
)
from seedsort.classifier.label_model.task import Labels, Signal, Task
from seedsort.model.author_prior import author_votes
from seedsort.numerics import Array, shares_of, unit

_AXIS_COUNT = 192


class CorpusSignals:
    def __init__(self, task: Task) -> None:
        self.task, graph = task, task.space.graph
        self.points = np.ascontiguousarray(unit((task.space.coordinates * task.space.scales)[:, :_AXIS_COUNT]))
        self.unit_points = unit(task.space.coordinates[:, :_AXIS_COUNT])
        self.ridge = Ridge.fit(self.points, 2.0)
        self.return_weights = graph.multiply(graph.T).sum(axis=1)[:, None]
        self.inverse_frequencies = 1 / (task.words.sum(axis=0) + 1)[:, None]

    def compute(self, logits: Array, probabilities: Array, labels: Labels) -> Iterator[Signal]:
        task, graph = self.task, self.task.space.graph
        clamped = labels.clamp(probabilities)
        sharpened = labels.clamp(task.label_space.compute_probabilities(2 * logits + 1))
        row_count, category_count = logits.shape
        shares = (clamped.sum(axis=0) + 0.5 / category_count) / (row_count + 0.5)
        sharp_shares = (sharpened.sum(axis=0) + 0.5 / category_count) / (row_count + 0.5)

        yield np.maximum(logits, -10) / 3 + 1
        yield 3 * probabilities - 1
        yield subtract_best_rival(logits).clip(-9, 9) / 3
        neighbours = graph @ sharpened
        yield 3 * neighbours
        yield np.log(graph @ clamped + 0.01) / 2 + 1
        yield 3 * (graph @ neighbours - self.return_weights * sharpened)
        regression = self.ridge.predict(sharpened - sharp_shares)
        yield 3 * regression
        yield regression / np.sqrt(sharp_shares + 0.003)
        cosines = compute_centroid_cosines(self.points, sharpened)
        yield 5 * cosines
        yield 5 * subtract_best_rival(cosines)
        likelihoods = compute_naive_bayes_scores(task.words, sharpened)
        yield (likelihoods - likelihoods.mean(axis=1, keepdims=True)) / 2
        yield subtract_best_rival(likelihoods).clip(-6, 6) / 2
        if task.label_space.is_multi_label:
            rates = compute_best_word_rates(task.words, sharpened, 1 + 3 * labels.is_known.astype(np.float32))
            yield from [4 * (rates - sharp_shares), np.log((rates + 0.01) / (sharp_shares + 0.01))]
        else:
            yield from [0.0, 0.0]
        yield self._compute_word_rates(sharpened, sharp_shares)
        yield 3 * probabilities @ task.name_similarity
        yield author_votes(task.authors, shares_of(clamped)) / 3 if task.authors.max() >= 0 else 0.0

        confidence = probabilities.max(axis=1, keepdims=True)
        yield 3 * confidence - 2
        log_shares = np.log(shares * category_count + 0.02)
        yield log_shares / 2
        yield np.log(shares + 0.001) / 2 + 1
        yield np.log(sharp_shares * category_count + 0.02) / 2
        yield 2 * task.compute_size_leads(log_shares)
        yield 3 * (sharpened * neighbours).sum(axis=0) / (sharpened.sum(axis=0) + 1) - 1.5
        yield 3 * float(confidence.mean()) - 2

    def _compute_word_rates(self, probabilities: Array, shares: Array) -> Array:
        """Sum, over a row's words, how far the category's rate in that word's other rows exceeds its share."""
        words, deviations = self.task.words, probabilities - shares
        excess = words @ ((words.T @ deviations) * self.inverse_frequencies)
        excess -= (words @ self.inverse_frequencies) * deviations
        scaled: Array = 3 * excess / np.sqrt(np.diff(words.indptr).astype(np.float32) + 1)[:, None]
        return scaled
