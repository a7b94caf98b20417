"""Turn logits into calibrated probabilities."""

from dataclasses import dataclass

import numpy as np

from seedsort.numerics import TINY, Array, margins, shares_of, sigmoid, softmax

RULED_OUT = -1e4


@dataclass(frozen=True)
class Calibration:
    scale: float
    """The inverse of the softmax's temperature."""
    smoothing: float
    """The weight of a uniform distribution mixed in, which covers confident errors."""

    def probabilities(self, logits: Array) -> Array:
        logits = logits.astype(np.float64)
        allowed = logits > RULED_OUT / 2
        even = shares_of(allowed.astype(np.float64))
        return shares_of(allowed * ((1 - self.smoothing) * softmax(self.scale * logits) + self.smoothing * even))

    def margins(self, logits: Array) -> Array:
        return margins(logits)


@dataclass(frozen=True)
class OneVsRest:
    """An independent chance for each category, where a text may have several."""

    scale: float
    intercept: float
    thresholds: Array
    """The logit above which a text gets each category."""

    def probabilities(self, logits: Array) -> Array:
        return np.where(logits > RULED_OUT / 2, sigmoid(self.scale * logits.astype(np.float64) + self.intercept), 0)

    def margins(self, logits: Array) -> Array:
        """How far each text is from gaining or losing a category."""
        nearest: Array = np.abs(logits - self.thresholds).min(axis=1)
        return nearest

    def with_catch_all(self, logits: Array, other: int | None) -> Array:
        """`other` passes its threshold exactly where no category passes its own."""
        if other is not None:
            lead = np.delete(logits - self.thresholds, other, axis=1).max(axis=1)
            logits[:, other] = self.thresholds[other] - np.clip(lead, -10, 10) + 1e-4 * np.sign(TINY - lead)
        return logits


def fit_calibration(logits: Array, correctness: Array, weights: Array | float = 1.0) -> Calibration:
    """Return the calibration whose confidence best predicts `correctness`, the chance that a row's argmax is right."""
    losses = {}
    for scale in np.geomspace(0.125, 4, 41).tolist():
        best = softmax(scale * logits).max(axis=1).astype(np.float64)
        for smoothing in (0.002, 0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4):
            confidence = (1 - smoothing) * best + smoothing / logits.shape[1]
            likelihoods = correctness * np.log(confidence) + (1 - correctness) * np.log(1 - confidence + TINY)
            penalty = np.log(scale) ** 2 + smoothing  # A weak prior, for few rows.
            losses[Calibration(scale, smoothing)] = penalty - (weights * likelihoods).sum()
    return min(losses, key=losses.__getitem__)


def fit_platt_scaling(logits: Array, targets: Array, weights: Array) -> tuple[float, float]:
    """Return the scale and intercept of a logistic regression of `targets` on `logits`, with the prior mean (1, 0)."""
    is_allowed = logits > RULED_OUT / 2
    inputs = np.column_stack([logits[is_allowed], np.ones(is_allowed.sum())])
    weights, prior = np.broadcast_to(weights[:, None], logits.shape)[is_allowed], np.array([1.0, 0.0])
    coefficients = prior.copy()
    for _ in range(10):  # Damped Newton steps
        probabilities = sigmoid(inputs @ coefficients)
        gradient = inputs.T @ (weights * (targets[is_allowed] - probabilities)) - 5 * (coefficients - prior)
        hessian = (inputs.T * weights * probabilities * (1 - probabilities)) @ inputs + 5 * np.eye(2)
        coefficients += np.linalg.solve(hessian, gradient).clip(-0.4, 0.4)
    return max(float(coefficients[0]), 0.1), float(coefficients[1])
