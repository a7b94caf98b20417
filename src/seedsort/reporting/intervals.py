"""95% intervals for a rate that was measured on a random sample."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

Z = 1.959964
_AFTER_ONE_EVENT = -np.log(0.95)  # The one-sided 95% Poisson lower limit.


def rate_interval(hits: ArrayLike, sampled: ArrayLike, population: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's score interval, for a sample drawn without replacement. With no sample it is 0 to 1."""
    x, n, size = (np.asarray(value, dtype=np.float64) for value in (hits, sampled, population))
    return _lower_limit(x, n, size), 1 - _lower_limit(n - x, n, size)


def audit_margin(sampled: int, population: int) -> float:
    """The margin on a share of one half, which is the widest, if the predictions were no help."""
    low, high = rate_interval(sampled / 2, sampled, population)
    return float(high - low) / 2


def _lower_limit(hits: Floats, sampled: Floats, population: Floats) -> Floats:
    n = np.maximum(sampled, 1)
    rate = hits / n
    unseen = np.maximum(population - sampled, 0) / np.maximum(population - 1, 1)
    spread = Z**2 * unseen / n
    limit = (rate + spread / 2 - np.sqrt(spread * rate * (1 - rate) + spread**2 / 4)) / (1 + spread)

    # After a single hit Wilson's limit is too high, and rare categories would be overstated.
    # Weighted hits are not whole numbers.
    cautious = np.minimum(limit, rate - (rate - _AFTER_ONE_EVENT / n) * np.sqrt(unseen))
    return np.asarray(np.maximum(np.where((hits > 0) & (hits < 1.5), cautious, limit), 0.0))
