"""An author's other texts as a prior: a Dirichlet-multinomial whose strength is learnt from the corpus."""

import numpy as np
from scipy import sparse

from seedsort.numerics import TINY, Array

AUTHOR_WEIGHT = 2.0
_STRENGTHS = 2.0 ** np.arange(-3, 9)


def author_counts(authors: Array, probabilities: Array) -> Array:
    """Authors by categories. A last row of zeros serves the author -1."""
    rows = np.flatnonzero(authors >= 0)
    shape = (authors.max() + 2, len(authors))
    counts: Array = sparse.csr_array((np.ones(len(rows), np.float32), (authors[rows], rows)), shape) @ probabilities
    return counts


def prior_strength(others: Array, probabilities: Array) -> float:
    """The Dirichlet concentration under which each author's texts best predict one another."""
    shares = probabilities.mean(axis=0) + TINY
    agreement = (probabilities * others / shares).sum(axis=1)
    written = others.sum(axis=1)
    likelihood = [np.log((agreement + strength) / (written + strength)).sum() for strength in _STRENGTHS]
    return float(_STRENGTHS[np.argmax(likelihood)])


def log_lift(counts: Array, shares: Array, strength: float) -> Array:
    lift: Array = AUTHOR_WEIGHT * np.log1p(counts / (strength * (shares + 0.1 / len(shares))))
    return lift


def other_texts(authors: Array, probabilities: Array) -> Array:
    """For each text, the categories of its author's other texts."""
    others: Array = np.maximum(author_counts(authors, probabilities)[authors] - probabilities, 0)
    return others


def author_votes(authors: Array, probabilities: Array) -> Array:
    others = other_texts(authors, probabilities)
    return log_lift(others, probabilities.mean(axis=0), prior_strength(others, probabilities))
