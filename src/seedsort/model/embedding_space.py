"""A corpus's vectors, with their principal axes and their nearest-neighbour graph."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from seedsort.encoders.disk_cache import DiskCache
from seedsort.numerics import TINY, Array, unit
from seedsort.runtime.engine import Threads

NEIGHBOURS = 15
_SEARCH_AXES = 128
_ROWS_PER_TASK = 128
_BLOCK = 32
_SMOOTHING_STEPS = 4
_OWN_WEIGHT = 0.1  # keeps texts with the same neighbours from becoming equal


@dataclass
class EmbeddingSpace:
    vectors: Array
    n_jobs: int | None = None
    disk: DiskCache | None = None

    def __post_init__(self) -> None:
        self.mean: Array = self.vectors.mean(axis=0)
        centred = self.vectors - self.mean
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        self.variances: Array = np.maximum(variances[::-1], 0)
        self.axes: Array = np.ascontiguousarray(axes[:, ::-1])
        self.coordinates: Array = centred @ self.axes

    @cached_property
    def scales(self) -> Array:
        """Per axis: whiten by half, and bring the texts to unit length on average."""
        scales = (self.variances + self.variances.mean() / 2 + TINY) ** -0.25
        normalised: Array = scales / np.sqrt(np.square(scales) @ self.variances + TINY)
        return normalised

    @cached_property
    def graph(self) -> sparse.csr_array:
        return neighbour_graph(self.points, self.n_jobs, self.disk)

    @property
    def points(self) -> Array:
        """Unit vectors on the main axes, among which neighbours are searched."""
        return unit(self.coordinates[:, :_SEARCH_AXES])


def neighbour_graph(points: Array, n_jobs: int | None = None, disk: DiskCache | None = None) -> sparse.csr_array:
    """Multiplying by it averages over each text's nearest neighbours."""
    n = len(points)
    k = min(NEIGHBOURS, round(n**0.5 / 3), n - 1)
    if k < 1:
        return sparse.eye_array(n, dtype=np.float32, format="csr")

    def search() -> Array:
        return np.concatenate(list(Threads(n_jobs).map(_nearest, (points, k), range(0, n, _ROWS_PER_TASK))))

    nearest = (disk or DiskCache()).indexes(points, f"{k} nearest", search)
    links = sparse.csr_array((np.ones(n * k, np.float32), nearest, np.arange(n + 1) * k), (n, n))
    links = links + links.T
    return sparse.csr_array(sparse.diags_array(1 / links.sum(axis=1)) @ links)


def smoothed(points: Array, graph: sparse.csr_array) -> Array:
    """Unit vectors, averaged over their neighbours a few times, which draws clusters together."""
    result = points
    for _ in range(_SMOOTHING_STEPS):
        result = unit(graph @ result + _OWN_WEIGHT * points)
    return result


def _nearest(search: tuple[Array, int], start: int) -> Array:
    """Exact. The k best lie in the k blocks with the best maxima, and a maximum costs far less than a sort."""
    points, k = search
    queries = points[start : start + _ROWS_PER_TASK]
    rows = np.arange(len(queries))
    blocks = max(k, -(-len(points) // _BLOCK))
    similarity = np.empty((len(queries), _BLOCK * blocks), np.float32)
    np.matmul(queries, points.T, out=similarity[:, : len(points)])
    similarity[:, len(points) :] = similarity[rows, rows + start] = -2
    maxima = similarity.reshape(len(queries), _BLOCK, blocks).max(axis=1)
    best_blocks = np.argpartition(-maxima, k - 1, axis=1)[:, :k]
    candidates = (best_blocks[:, :, None] + np.arange(_BLOCK) * blocks).reshape(len(queries), -1)
    best = np.argpartition(-np.take_along_axis(similarity, candidates, 1), k - 1, axis=1)[:, :k]
    return np.take_along_axis(candidates, best, 1)
