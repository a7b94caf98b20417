"""Sums over weighted rows, and the effective bases that follow from them.

A set of rows is summed up in three numbers, which lie along an array's last axis: how many rows there are, their
weights, and their squared weights. All three add and subtract as the sets do.
"""

import numpy as np
from numpy.typing import ArrayLike

from seedsort.reporting.intervals import Floats

Sums = Floats
ROWS, WEIGHT, SQUARES = range(3)


def row_sums(weights: ArrayLike) -> Sums:
    """The sums of each row on its own."""
    return np.asarray(weights, np.float64)[..., None] ** np.arange(3)


def ratio(above: ArrayLike, below: ArrayLike) -> Floats:
    """Zero where there is nothing to divide by."""
    top, bottom = np.broadcast_arrays(np.asarray(above, np.float64), np.asarray(below, np.float64))
    return np.asarray(np.divide(top, bottom, out=np.zeros(top.shape), where=bottom > 1e-12))


def weighted_share(part: Sums, whole: Sums) -> Floats:
    return np.clip(ratio(part[..., WEIGHT], whole[..., WEIGHT]), 0, 1)


def effective_base(rows: Sums) -> Floats:
    """Kish's: the number of unweighted rows that would be as precise."""
    return np.minimum(ratio(rows[..., WEIGHT] ** 2, rows[..., SQUARES]), rows[..., ROWS])


def extra_variance(part: Sums, whole: Sums) -> Floats:
    """A share's linearised variance over the one that Kish's base implies, and at least 1.

    It is above 1 where the heavy rows gather in a rare category, which Kish's base cannot see.
    """
    share = weighted_share(part, whole)
    linearised = part[..., SQUARES] * (1 - share) ** 2 + (whole - part)[..., SQUARES] * share**2
    return np.maximum(ratio(linearised, whole[..., SQUARES] * share * (1 - share)), 1)
