"""A few points that stand for many."""

import numpy as np

from seedsort.numerics import Array


def exemplars(points: Array, weights: Array, n: int, already: Array | None = None) -> list[int]:
    """Greedy facility location: each next point most raises the similarity of all points to their nearest exemplar."""
    similarity = np.square(np.maximum(points @ points.T, 0))
    covered = np.zeros(len(points), np.float32)
    if already is not None and len(already):
        covered = np.square(np.maximum(already @ points.T, 0)).max(axis=0)
    # Gains only shrink, so a stale one that is not the largest need not be worked out again.
    gains, chosen = similarity @ weights, list[int]()
    while len(chosen) < min(n, len(points)):
        best = int(gains.argmax())
        gains[best] = np.maximum(similarity[best] - covered, 0) @ weights
        if gains.argmax() == best:
            chosen.append(best)
            covered, gains[best] = np.maximum(covered, similarity[best]), -1
    return chosen
