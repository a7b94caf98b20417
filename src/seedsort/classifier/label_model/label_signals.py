"""Signals from the labelled rows. A labelled row's own label is left out of its pair signals."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from seedsort.classifier.label_model.name_signals import subtract_best_rival
from seedsort.classifier.label_model.smoothing import KernelRidge, compute_best_word_rates, compute_centroid_cosines
from seedsort.classifier.label_model.task import Labels, Signal, Task
from seedsort.numerics import Array, unit

_MAX_KERNEL_ROWS = 1_000  # The other labelled rows enter through the clamped probabilities.
_SIGNAL_COUNT = 22


class LabelSignals:
    def __init__(self, task: Task, points: Array, labels: Labels) -> None:
        self.task, self.labels = task, labels
        self.ranking_bonus: Signal = 0.0
        """A logit offset that makes a category a candidate on the labels' evidence alone."""
        if len(labels.rows):
            kernel_rows = labels.rows[:: -(-len(labels.rows) // _MAX_KERNEL_ROWS)]
            # Whitened points overfit a few labels. Points that are smoothed over the graph bring in the other rows.
            smoothed = unit(task.space.graph @ (task.space.graph @ points[:, :64]))
            words = sparse.diags_array(1 / np.sqrt(task.words.sum(axis=1) + 1)) @ task.words
            terms = 0.55 * sparse.hstack([task.terms, words], format="csr")
            self.ridge = KernelRidge.fit(np.hstack([points, 0.55 * smoothed]), terms, 1.5, kernel_rows)
            targets = labels.members[kernel_rows].astype(np.float32)
            self.regression = self.ridge.predict(targets - targets.mean(axis=0))
            self.cosines = compute_centroid_cosines(points, labels.members.astype(np.float32))
            rates = compute_best_word_rates(task.words, labels.members.astype("f4"), labels.is_known.astype("f4"))
            self.word_rates = np.maximum(rates - targets.mean(axis=0), 0)
            self.ranking_bonus = 12 * self.regression

    def compute(self, probabilities: Array) -> Iterator[Signal]:
        labels, rows = self.labels, self.labels.rows
        if not len(rows):
            yield from [0.0] * _SIGNAL_COUNT
            return
        graph, category_count = self.task.space.graph, probabilities.shape[1]
        errors = (labels.members - probabilities) * labels.is_known[:, None]
        counts, expected_counts = labels.members.sum(axis=0, dtype=np.float32), probabilities[rows].sum(axis=0)
        shares = probabilities.mean(axis=0)
        label_weight = len(rows) / (len(rows) + 15)

        yield 5 * self.regression
        yield 3 * subtract_best_rival(self.regression)
        yield self.regression / np.sqrt(counts / len(rows) + 0.01)
        yield 4 * self.cosines
        yield 5 * self.word_rates
        correction = self.ridge.predict(errors[self.ridge.rows])
        yield 8 * correction
        yield correction / np.sqrt(shares + 0.003)
        yield 4 * graph @ errors / (graph @ labels.is_known.astype(np.float32) + 0.15)[:, None]
        yield 4 * self._predict_confusions(probabilities, errors)
        yield 2 * np.sqrt(graph @ labels.members.astype(np.float32))

        yield np.log1p(np.minimum(counts, 200)) / 2
        yield np.log((counts + 1) / (expected_counts + 1))
        yield np.log((counts + 1) / (shares * len(rows) + 1))
        # The recall and the precision of the current probabilities, on the labelled rows.
        hits = (labels.members[rows] * probabilities[rows]).sum(axis=0)
        yield 4 * (hits - np.square(probabilities[rows]).sum(axis=0)) / (expected_counts + 2)
        yield 2 * hits / (counts + 1)

        yield label_weight
        yield len(rows) / (len(rows) + 150)
        yield len(rows) / (len(rows) + 5 * category_count)
        yield len(rows) / len(probabilities)
        # These show whether the labelled rows were chosen for being uncertain, wrong or of certain categories.
        confidence = probabilities.max(axis=1)
        yield 6 * label_weight * float(confidence[rows].mean() - confidence.mean())
        yield 6 * float(errors[rows, probabilities[rows].argmax(axis=1)].sum()) / (len(rows) + 15)
        yield label_weight * float(np.log1p(counts).std())

    def _predict_confusions(self, probabilities: Array, errors: Array) -> Array:
        """Return the mean error of the other labelled rows with similar probabilities, as a confusion matrix would."""
        rows = self.labels.rows
        scaled = probabilities / (probabilities[rows].sum(axis=0) + 3)
        confusions: Array = scaled @ (probabilities[rows].T @ errors[rows])
        confusions[rows] -= (scaled[rows] * probabilities[rows]).sum(axis=1, keepdims=True) * errors[rows]
        return confusions
