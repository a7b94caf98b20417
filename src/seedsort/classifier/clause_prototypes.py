"""Fit the prototypes against which clauses are scored."""

import numpy as np

from seedsort.classifier.clause_scores import ClauseScorer, Segments
from seedsort.classifier.embedder import Embedder
from seedsort.classifier.training_set import TrainingSet
from seedsort.numerics import Array, top_rows, unit

_MAX_TEXT_COUNT = 4_000


def fit_clause_scorer(data: TrainingSet, prototypes: Array, embedder: Embedder) -> ClauseScorer:
    """Move each prototype towards its category's examples, and then towards its best clauses."""
    rows = np.flatnonzero(data.is_example | (np.arange(len(data.rows)) % (len(data.rows) // _MAX_TEXT_COUNT + 1) == 0))
    segments = Segments.of(data.rows[rows], embedder)
    vectors = embedder.vectors(segments.read)
    examples = (data.labels.members[rows] & data.is_example[rows, None]).astype(np.float32)
    centroids = unit(examples.T @ (vectors[segments.offsets[:-1]] - vectors.mean(axis=0) / 2))
    is_named = np.arange(len(prototypes)) != data.categories.other
    prototypes = unit(prototypes + np.sqrt(examples.sum(axis=0) * is_named)[:, None] * centroids)
    return apply_feedback(ClauseScorer(prototypes), vectors, segments.match_keywords(embedder.categories), len(rows))


def apply_feedback(scorer: ClauseScorer, vectors: Array, keywords: Array, text_count: int) -> ClauseScorer:
    """Pseudo-relevance feedback on segments. The constants are part of the label model's input signals."""
    ranking = scorer.compute_cosines(vectors, keywords)
    best_rows = top_rows(ranking, 8)
    # A clause that is below `none_level` gets no weight, so a name that no text is about does not move.
    weights = np.clip(np.take_along_axis(ranking, best_rows, 0) / scorer.none_level - 0.5, 0, 1) / len(best_rows)
    centroids = np.einsum("tk,tkd->kd", weights, unit(vectors[best_rows] - vectors.mean(axis=0) / 2))
    moved = unit(scorer.prototypes + 1.2 * text_count / (text_count + 20) * centroids)
    return ClauseScorer(decorrelate_prototypes(moved).astype(np.float32))


def decorrelate_prototypes(prototypes: Array) -> Array:
    """Subtract most of what the other prototypes predict of each, so that similar names do not share their texts."""
    precision = np.linalg.inv(prototypes @ prototypes.T + np.eye(len(prototypes)) / 2)
    regression = np.eye(len(prototypes)) - precision / np.diag(precision)[:, None]
    return unit(prototypes - 0.8 * regression @ prototypes) * np.array(prototypes.any(axis=1))[:, None]
