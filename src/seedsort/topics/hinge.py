"""A support vector machine's weights: one class against the rest, with the squared hinge loss."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from seedsort.numerics import Array

STEPS = 25
_ROWS_AT_ONCE = 2_000


def fit_squared_hinge(features: Array, sides: Array, penalty: Array, costs: Array, steps: int = STEPS) -> Array:
    """Minimise `w' penalty w + Σ cost · max(0, 1 - side · features w)²` for each column of `sides`, which are ±1.

    Each step is least squares towards targets moved past the margin, so all classes and steps share one
    factorisation. With thousands of dense features that is many times quicker than coordinate descent.
    """
    curvature = penalty.astype(np.float64)
    for start in range(0, len(features), _ROWS_AT_ONCE):
        some = features[start : start + _ROWS_AT_ONCE].astype(np.float64)
        some *= np.sqrt(costs[start : start + _ROWS_AT_ONCE, None])
        curvature += some.T @ some
    factors = cho_factor(curvature, overwrite_a=True)
    decisions = previous = np.zeros_like(sides)
    for step in range(steps):
        ahead = decisions + step / (step + 3) * (decisions - previous)  # Nesterov's momentum
        targets = costs[:, None] * sides * np.maximum(1, sides * ahead)
        weights: Array = cho_solve(factors, features.T @ targets, check_finite=False).astype(np.float32)
        previous, decisions = decisions, features @ weights
    return weights
