"""What differs between one category a text and several: the link function, the decision and the expected score."""

from abc import ABC, abstractmethod

import numpy as np

from seedsort.model.calibration import Calibration, OneVsRest, fit_calibration, fit_platt_scaling
from seedsort.numerics import TINY, Array, logit, margins, shares_of, sigmoid, softmax

_MIN_MENTION_PROBABILITY = 0.15
_MAX_CALIBRATION_ROWS = 4_000


class LabelSpace(ABC):
    """Logits, probabilities and membership matrices all have the shape (row_count, category_count)."""

    is_multi_label: bool

    @abstractmethod
    def compute_probabilities(self, logits: Array) -> Array:
        """Apply the link function."""

    @abstractmethod
    def normalize_logits(self, logits: Array) -> Array:
        """Return equivalent logits that are comparable between rows."""

    @abstractmethod
    def remove_row_offsets(self, values: Array, probabilities: Array) -> Array:
        """Return `values`, which are on the logit scale, without any part that cannot change `probabilities`."""

    @abstractmethod
    def compute_margins(self, logits: Array) -> Array:
        """Return each row's distance, in logits, from a different decision."""

    @abstractmethod
    def calibrate(self, logits: Array, targets: Array, row_weights: Array) -> Calibration | OneVsRest:
        """Return the calibration and thresholds under which `logits` best match the probabilities `targets`."""

    @abstractmethod
    def select_categories(self, logits: Array, calibration: Calibration | OneVsRest, other: int | None) -> Array:
        """Return the boolean membership matrix."""

    def estimate_score(self, probabilities: Array, members: Array) -> float:
        """Return the expected micro-F1 of `members`, which equals the accuracy with one category a text."""
        return float(2 * probabilities[members].sum() / (members.sum() + probabilities.sum() + TINY))


class SingleLabel(LabelSpace):
    is_multi_label = False

    def compute_probabilities(self, logits: Array) -> Array:
        return softmax(logits)

    def normalize_logits(self, logits: Array) -> Array:
        shifted = logits - logits.max(axis=1, keepdims=True)
        normalized: Array = shifted - np.log(np.exp(np.maximum(shifted, -30)).sum(axis=1, keepdims=True))
        return normalized

    def remove_row_offsets(self, values: Array, probabilities: Array) -> Array:
        centred: Array = values - (shares_of(probabilities) * values).sum(axis=-1, keepdims=True)
        return centred

    def compute_margins(self, logits: Array) -> Array:
        return margins(logits)

    def calibrate(self, logits: Array, targets: Array, row_weights: Array) -> Calibration:
        rows = _sample_rows(row_weights)
        return fit_calibration(logits[rows], targets[rows, logits[rows].argmax(axis=1)], row_weights[rows])

    def select_categories(self, logits: Array, calibration: Calibration | OneVsRest, other: int | None) -> Array:
        members: Array = logits.argmax(axis=1)[:, None] == np.arange(logits.shape[1])
        return members


class MultiLabel(LabelSpace):
    is_multi_label = True

    def compute_probabilities(self, logits: Array) -> Array:
        return sigmoid(logits)

    def normalize_logits(self, logits: Array) -> Array:
        return logits

    def remove_row_offsets(self, values: Array, probabilities: Array) -> Array:
        return values

    def compute_margins(self, logits: Array) -> Array:
        nearest: Array = np.abs(logits).min(axis=1)
        return nearest

    def calibrate(self, logits: Array, targets: Array, row_weights: Array) -> OneVsRest:
        """A category's expected F1 is maximal at a threshold of half that F1 (Lipton et al. 2014)."""
        rows = _sample_rows(row_weights)
        scale, intercept = fit_platt_scaling(logits[rows], targets[rows], row_weights[rows])
        ranked = -np.sort(-sigmoid(scale * logits.astype(np.float64) + intercept), axis=0)
        f1 = 2 * ranked.cumsum(axis=0) / (np.arange(1, len(ranked) + 1)[:, None] + ranked.sum(axis=0))
        thresholds = logit(np.maximum(f1.max(axis=0) / 2, _MIN_MENTION_PROBABILITY))
        return OneVsRest(scale, intercept, ((thresholds - intercept) / scale).astype(np.float32))

    def select_categories(self, logits: Array, calibration: Calibration | OneVsRest, other: int | None) -> Array:
        assert isinstance(calibration, OneVsRest)
        members: Array = calibration.with_catch_all(logits.copy(), other) > calibration.thresholds
        return members


def _sample_rows(row_weights: Array) -> Array:
    rows = np.flatnonzero(row_weights)
    return rows[:: len(rows) // _MAX_CALIBRATION_ROWS + 1]


def get_label_space(multi_label: bool) -> LabelSpace:
    return MultiLabel() if multi_label else SingleLabel()
