"""The label model's inputs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from seedsort.model.embedding_space import EmbeddingSpace
from seedsort.model.label_space import LabelSpace
from seedsort.numerics import Array, unit

type Signal = Array | float
"""A network input that broadcasts to (row_count, category_count)."""


@dataclass(frozen=True)
class Task:
    """A corpus and its categories as arrays. A matrix is (row_count, category_count) unless it is described."""

    label_space: LabelSpace
    space: EmbeddingSpace
    prototypes: Array
    """A unit vector in `space` for each category; zeros for `other`."""
    first_cosines: Array
    """The cosines by the first encoder alone."""
    has_second_encoder: bool
    terms: sparse.csr_array
    """TF-IDF of words and word pairs, (row_count, term_count)."""
    words: sparse.csr_array
    """Content word indicators, (row_count, word_count)."""
    keywords: Array
    """The fraction of a name's words that a text contains, or 1 if it contains a seed."""
    rules: Array
    """The logit offsets from `not` and `requires`."""
    authors: Array
    """Each row's author index, or -1."""
    is_residual: Array
    """For each category, whether it is the complement of the others, as `other` and "neutral" are."""
    other: int | None
    homophily: float = 1.0
    """How far the corpus's clusters follow the names, in [0, 1]."""
    clause_scores: Array | None = None
    """The best clause's log-odds, for a multi-label task."""
    segment_counts: Array | None = None
    """For each row, the number of segments over which `clause_scores` is the maximum."""

    @cached_property
    def is_named(self) -> Array:
        return np.asarray(np.arange(len(self.prototypes)) != self.other)

    @cached_property
    def name_similarity(self) -> Array:
        """In [0, 1] for each two categories, and 0 on the diagonal."""
        centred = unit(self.prototypes - self.prototypes[self.is_named].mean(axis=0)) * self.is_named[:, None]
        similarity: Array = np.square(np.maximum(centred @ centred.T, 0))
        np.fill_diagonal(similarity, 0)
        return similarity

    def compute_size_leads(self, log_sizes: Array) -> Array:
        """Return by how much each category is larger than those with similar names."""
        totals = self.name_similarity.sum(axis=1)
        leads: Array = (totals * log_sizes - self.name_similarity @ log_sizes) / (1 + totals)
        return leads


@dataclass(frozen=True)
class Labels:
    is_known: Array
    """For each row, whether it is labelled."""
    members: Array
    """Boolean, (row_count, category_count); all False in an unlabelled row."""

    @cached_property
    def rows(self) -> Array:
        return np.flatnonzero(self.is_known)

    @property
    def scarcity(self) -> float:
        """1 without labels, falling towards 0 as they grow."""
        return 20 / (20 + len(self.rows))

    def clamp(self, probabilities: Array) -> Array:
        """Return a copy of `probabilities` with each labelled row replaced by its label."""
        clamped = probabilities.copy()
        clamped[self.rows] = self.members[self.rows]
        return clamped

    def drop_rows(self, rows: Array) -> Labels:
        is_known = self.is_known.copy()
        is_known[rows] = False
        return Labels(is_known, self.members & is_known[:, None])


@dataclass(frozen=True)
class Judgements:
    """The judge's entailment log-odds, which are defined where `is_judged` is True."""

    log_odds: Array
    is_judged: Array
