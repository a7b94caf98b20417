"""A signal that reweights all the others for the task at hand, by one regularised Newton step on its labels."""

import numpy as np

from seedsort.model.label_space import LabelSpace
from seedsort.numerics import Array

_PENALTY = 60.0
_MAX_ROW_COUNT = 1_000


def compute_stacked_correction(
    signals: Array, probabilities: Array, errors: Array, labelled_rows: Array, label_space: LabelSpace
) -> Array:
    """Return a logit correction for each pair, in which a labelled pair's own error is left out.

    `signals` is (signal_count, row_count, candidate_count), and `probabilities` and `errors` lack the first axis.
    """
    rows = labelled_rows[:: -(-len(labelled_rows) // _MAX_ROW_COUNT)]
    inputs = label_space.remove_row_offsets(signals[:, rows], probabilities[rows]).reshape(len(signals), -1)
    curvature = (probabilities[rows] * (1 - probabilities[rows])).ravel() + 0.005
    hessian = (inputs * curvature) @ inputs.T + _PENALTY * np.eye(len(signals), dtype=np.float32)
    steps, row_errors = np.linalg.inv(hessian) @ inputs, errors[rows]
    corrections = np.tensordot(steps @ row_errors.ravel(), signals, 1)
    corrections[rows] -= (steps * inputs).sum(axis=0).reshape(row_errors.shape) * row_errors
    return label_space.remove_row_offsets(corrections, probabilities)
