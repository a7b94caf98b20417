"""BTM's background topic: the part of each word's rate that most topics have in common.

A topic fixed to the corpus's word rates would not do: the others explain every biterm better, and it ends up empty.
"""

import numpy as np

from seedsort.numerics import Array, shares_of

_TOPICS_BELOW = 1 / 3


def split_background(counts: Array) -> Array:
    """Words by topics, with the common part moved to a new last column."""
    totals = counts.sum(axis=0)
    floor = np.quantile(shares_of(counts, axis=0), _TOPICS_BELOW, axis=1, method="lower")
    common = np.minimum(counts, np.outer(floor, totals)) * (len(totals) > 1)
    return np.column_stack([counts - common, common.sum(axis=1)])


def join_background(counts: Array) -> Array:
    """Hand the last column back to the topics, by their sizes."""
    joined: Array = counts[:, :-1] + np.outer(counts[:, -1], shares_of(counts[:, :-1].sum(axis=0)))
    return joined
