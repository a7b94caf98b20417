"""Spherical k-means. scikit-learn's is slow to import, and its sums depend on the number of threads."""

import numpy as np
from scipy import sparse

from seedsort.numerics import Array, unit


def k_means(points: Array, centres: Array, rounds: int) -> Array:
    """Each unit vector's cluster. A cluster may end up empty."""
    clusters: Array = (points @ centres.T).argmax(axis=1)
    for _ in range(rounds - 1):
        clusters, before = (points @ unit(sum_by_cluster(points, clusters)).T).argmax(axis=1), clusters
        if (clusters == before).all():
            break
    return clusters


def sum_by_cluster(rows: Array, clusters: Array, count: int = 0) -> Array:
    """At least `count` sums, one for each cluster."""
    shape = max(count, clusters.max() + 1), len(clusters)
    members = sparse.csc_array((np.ones(len(clusters), np.float32), clusters, np.arange(len(clusters) + 1)), shape)
    sums: Array = members @ rows
    return sums
