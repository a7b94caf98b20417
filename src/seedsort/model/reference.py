"""What a model keeps of its texts so as to tell later ones that differ: the centres of small clusters, and no text."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from seedsort.model.embedding_space import EmbeddingSpace, smoothed
from seedsort.model.k_means import k_means, sum_by_cluster
from seedsort.numerics import Array, unit
from seedsort.text import Reader
from seedsort.text.near_copies import are_near_copies

LEAST_REFERENCE_TEXTS = 100
_TEXTS_DRAWN = 4_400
_TEXTS_PER_CENTRE = 8
_LEAST_PER_CENTRE = 5  # different texts, so that a centre does not reveal one text's vector
_ONE_IN = 10  # of the texts is held out, and one in as many of those is unfamiliar
_COPY_COSINE = 0.85
_ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class Reference:
    mean: Array
    centres: Array
    """Unit vectors, of centred texts."""
    texts: int
    """How many the centres stand for."""
    held_out: int
    unfamiliar: int
    """How many of the held-out texts have no centre nearer than `unfamiliar_below`, in cosine."""
    unfamiliar_below: float

    @classmethod
    def of(cls, cleaned: pl.Series, vectors: Array, language: str, n_jobs: int | None) -> Self | None:
        """None if there are too few texts to tell what is usual."""
        drawn = np.random.default_rng(0).permutation(len(vectors))[:_TEXTS_DRAWN]
        cleaned, vectors = cleaned.gather(drawn), vectors[drawn]
        vectors = vectors[np.unique(first_copies(cleaned, vectors, language))]
        if len(vectors) < LEAST_REFERENCE_TEXTS:
            return None
        is_held = np.arange(len(vectors)) % _ONE_IN == _ONE_IN - 1
        space = EmbeddingSpace(vectors[~is_held], n_jobs)
        clusters = _small_clusters(smoothed(space.points, space.graph))
        centres = unit(sum_by_cluster(unit(space.vectors - space.mean), clusters)).astype(np.float16)
        familiarity = np.sort(_nearest_cosines(unit(vectors[is_held] - space.mean), centres))
        few = len(familiarity) // _ONE_IN
        return cls(space.mean, centres, len(clusters), len(familiarity), few, float(familiarity[few - 1]))

    def points(self, vectors: Array) -> Array:
        return unit(vectors - self.mean)

    def familiarity(self, points: Array) -> Array:
        """Each point's cosine to its nearest centre."""
        return _nearest_cosines(points, self.centres)


def first_copies(cleaned: pl.Series, vectors: Array, language: str) -> Array:
    """For each text, the first row that it repeats or nearly repeats, which may be its own."""
    rows, first = np.arange(len(vectors)), np.arange(len(vectors))
    for some in np.split(rows, rows[_ROWS_AT_ONCE::_ROWS_AT_ONCE]):
        earlier = np.tril(vectors[some] @ vectors[: some[-1] + 1].T, some[0] - 1)
        first[some] = np.where(earlier.max(axis=1) > _COPY_COSINE, earlier.argmax(axis=1), some)
    first = np.where(are_near_copies(Reader(language).split(cleaned), rows, first), first, rows)
    while (first[first] != first).any():
        first = first[first]
    return first


def _nearest_cosines(points: Array, centres: Array) -> Array:
    cosines: Array = (points @ centres.astype(np.float32).T).max(axis=1)
    return cosines


def _small_clusters(points: Array) -> Array:
    """Numbered with no gaps. They do not overlap, or the difference of two centres could be one text."""
    clusters = k_means(points, points[: len(points) // _TEXTS_PER_CENTRE], rounds=5)
    large = np.flatnonzero(np.bincount(clusters) >= _LEAST_PER_CENTRE)
    nearest = large[(points @ unit(sum_by_cluster(points, clusters)[large]).T).argmax(axis=1)]
    return np.searchsorted(large, np.where(np.isin(clusters, large), clusters, nearest))
