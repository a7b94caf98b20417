"""Signals from the categories' names, seeds and descriptions. They do not change between rounds."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from seedsort.classifier.label_model.smoothing import compute_naive_bayes_scores, propagate
from seedsort.classifier.label_model.task import Signal, Task
from seedsort.numerics import TINY, Array, softmax, top_rows, unit

MAX_EPISODE_ROW_COUNT = 4_000
_MAX_CATEGORY_COUNT = 60
_EM_ITERATIONS = 5


@dataclass(frozen=True)
class NameSignals:
    initial_logits: Array
    signals: list[Signal]


def compute_name_signals(task: Task) -> NameSignals:
    graph, is_named = task.space.graph, task.is_named
    row_count, category_count = task.keywords.shape
    top_count = max(3, row_count // (10 * int(is_named.sum())))
    keywords = task.keywords - task.keywords.mean(axis=0)
    cosines = task.space.vectors @ task.prototypes.T
    first, first_bias = standardize_scores(task.first_cosines, is_named)
    joint, joint_bias = standardize_scores(cosines, is_named)
    zero_shot = joint + 0.65 * joint_bias

    # Pseudo-relevance feedback moves each prototype towards its top texts.
    centroids = unit(task.space.vectors[top_rows(zero_shot, top_count)].mean(axis=0) - task.space.mean)
    expanded = unit(task.prototypes + 1.4 * centroids) * is_named[:, None]
    feedback, feedback_bias = standardize_scores(task.space.vectors @ expanded.T, is_named)
    feedback += 0.65 * feedback_bias
    smoothed = propagate(feedback + 1.5 * keywords, graph)
    scores = smoothed + keywords
    balanced = _propagate_equal_mass(scores, top_count, graph)
    clustered = _run_self_training(
        task, scores + max(0.1 * float(np.log(category_count)) - 0.14, 0) * (balanced - scores)
    )

    relevance = task.first_cosines[:, is_named].max(axis=1, keepdims=True)
    top_cosines = average_top_rows(task.first_cosines, max(3, top_count // 2))
    # How close a row is to any category, relative to that category's top texts.
    relative = first / np.maximum(average_top_rows(first, top_count), 0.5)
    fit = propagate(relative, graph)[:, is_named].max(axis=1, keepdims=True)
    has_clauses = task.clause_scores is not None
    signals: list[Signal] = [
        first / 2,
        joint / 2,
        feedback / 2,
        smoothed / 2,
        subtract_best_rival(scores) / 2,
        subtract_best_rival(zero_shot + task.keywords) / 2,
        _compute_whitened_scores(task) / 2,
        balanced / 2,
        subtract_best_rival(clustered).clip(-9, 9) / 3,
        3 * softmax(clustered),
        4 * task.first_cosines - 1,
        2 * task.keywords,
        4 * (graph @ task.keywords),
        *_compute_clause_signals(task),
        4 * relevance - 1,
        2 * fit,
        2 * (fit - fit.mean()),
        task.keywords.max(axis=1, keepdims=True),
        np.log1p(np.diff(task.words.indptr))[:, None] / 2 - 1,
        first_bias,
        joint_bias,
        4 * task.first_cosines.mean(axis=0),
        4 * top_cosines - 2,
        8 * (top_cosines - np.median(top_cosines[is_named])) * is_named,
        2 * np.sqrt(task.keywords.mean(axis=0)),
        _compute_homophily_by_category(joint, graph),
        2.0 * (task.is_residual & is_named),
        2.0 * ~is_named,
        float((task.is_residual & is_named).any()),
        float(task.other is not None),
        float(has_clauses),
        float(task.has_second_encoder),
        float(np.log(min(row_count, MAX_EPISODE_ROW_COUNT))) / 2 - 3,
        float(np.log(min(category_count, _MAX_CATEGORY_COUNT))) / 2 - 1,
    ]
    return NameSignals(0.5 * (scores + clustered) if task.clause_scores is None else task.clause_scores - 1, signals)


def standardize_scores(scores: Array, is_named: Array) -> tuple[Array, Array]:
    """Split `scores` into a doubly centred matrix and a bias for each category, in units of the former's deviation."""
    means = scores.sum(axis=0) / (len(scores) + 5)  # A few texts cannot show that a name is generic.
    centred = scores - means
    centred -= centred[:, is_named].mean(axis=1, keepdims=True) if is_named.sum() > 1 else 0
    centred *= is_named
    deviation = np.float32(np.sqrt(np.square(centred).sum() / (len(scores) * is_named.sum()) + 0.015**2))
    return centred / deviation, (means - means[is_named].mean()) * is_named / deviation


def subtract_best_rival(scores: Array) -> Array:
    """Return each score minus the best other score in its row."""
    if scores.shape[1] == 1:
        return scores
    rows, best_columns = np.arange(len(scores)), scores.argmax(axis=1)
    leads: Array = scores - scores[rows, best_columns, None]
    leads[rows, best_columns] = -np.inf
    leads[rows, best_columns] = -leads.max(axis=1)
    return leads


def average_top_rows(scores: Array, count: int) -> Array:
    means: Array = np.take_along_axis(scores, top_rows(scores, count), 0).mean(axis=0)
    return means


def _compute_whitened_scores(task: Task) -> Array:
    """Return cosines without what all texts share and what all names share, such as the corpus's subject."""
    space, is_named = task.space, task.is_named
    centred = task.prototypes - (task.prototypes[is_named].mean(axis=0) if is_named.sum() > 2 else 0)
    directions = unit(centred @ space.axes * space.scales) * is_named[:, None]
    return standardize_scores(unit(space.coordinates * space.scales) @ directions.T, is_named)[0]


def _propagate_equal_mass(scores: Array, top_count: int, graph: sparse.csr_array) -> Array:
    """Class mass normalisation: propagate the same mass from each category's clearest texts."""
    members = np.zeros_like(scores)
    np.put_along_axis(members, top_rows(subtract_best_rival(scores), top_count), 1, axis=0)
    mass = propagate(members, graph) + TINY
    mass /= mass.mean(axis=0)
    balanced = np.sqrt(mass / (mass.sum(axis=1, keepdims=True) + 1))
    standardized: Array = (balanced - balanced.mean()) / (balanced.std() + 0.01)
    return standardized


def _run_self_training(task: Task, scores: Array) -> Array:
    """Return logits from nearly hard EM on words and neighbours, which follows clusters further than the rounds do."""
    if task.clause_scores is not None:
        return scores
    logits = 3 * scores
    for _ in range(_EM_ITERATIONS):
        probabilities = softmax(np.where(task.is_named, logits, -np.inf))
        log_sizes = np.log(probabilities.sum(axis=0) + 20)
        logits = 2 * scores + 1.5 * compute_naive_bayes_scores(task.words, probabilities)
        logits += 3 * (task.space.graph @ probabilities) + 0.5 * log_sizes - 2 * task.compute_size_leads(log_sizes)
    return np.asarray((logits - logits.mean(axis=1, keepdims=True)) / 2)


def _compute_homophily_by_category(scores: Array, graph: sparse.csr_array) -> Array:
    slopes: Array = ((graph @ scores) * scores).sum(axis=0) / (np.square(scores).sum(axis=0) + 1)
    return np.asarray(3 * slopes - 1.5)


def _compute_clause_signals(task: Task) -> list[Signal]:
    scores = task.clause_scores
    if scores is None or task.segment_counts is None:
        return [0.0] * 6
    return [
        scores / 2 + 1,
        (scores - scores.mean(axis=0)) / 2,
        subtract_best_rival(scores) / 3,
        task.space.graph @ scores / 2 + 1,
        np.log(task.segment_counts)[:, None],
        float(np.log(task.segment_counts.mean())),
    ]
