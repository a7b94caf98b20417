"""What the linear models learn: the user's labels, and the label model's probabilities for the other rows."""

import numpy as np

from seedsort.classifier.config import MIN_POOLED_COUNT, Config
from seedsort.classifier.label_model.task import Labels, Task
from seedsort.classifier.sgd import Targets
from seedsort.model.author_prior import AUTHOR_WEIGHT, author_counts, log_lift, other_texts, prior_strength
from seedsort.numerics import Array

_EPOCH_RANGE = 7, 60
_MIN_ROWS_SHOWN = 30_000
_MAX_CLASS_WEIGHT = 4.0  # Larger weights make the descent unstable.
_SHORT_TEXT_TERM_COUNT = 20
_FOREIGN_TERM_RATE = 4


def build_targets(
    task: Task, logits: Array, labels: Labels, rows: Array, weights: Array, language: str, config: Config
) -> Targets:
    """Return the targets of `rows`, with the label model's `logits` for the unlabelled ones.

    The label model's probabilities are to be reproduced, and labels are to be generalised from. So the dropout, the
    margin and the class weights rise from nothing with the labelled share of `rows`.
    """
    labelled_rows, unlabelled_rows = rows[labels.is_known[rows]], rows[~labels.is_known[rows]]
    labelled_share = len(labelled_rows) / max(len(rows), 1)
    probabilities = labels.clamp(task.label_space.compute_probabilities(logits))
    offsets = task.rules * ~labels.is_known[:, None]  # A label may overrule `not` and `requires`.
    offsets += fit_author_offsets(task.authors, probabilities, rows)[0]
    if not task.label_space.is_multi_label:
        offsets -= np.float32(labelled_share**2 * config.label_margin) * labels.members
        class_weights = len(labelled_rows) / np.maximum(labels.members.any(axis=0).sum() * labels.members.sum(0), 1)
        row_weights = np.minimum(class_weights, _MAX_CLASS_WEIGHT)[probabilities.argmax(axis=1)] ** labelled_share
        weights = weights * np.where(labels.is_known, row_weights, 1).astype(np.float32)
    epoch_rows = np.concatenate([unlabelled_rows, np.tile(labelled_rows, 1 + round(2 * labelled_share))])
    # Words count for more where the encoder knows less: in long texts, and outside English.
    term_rate = max(1, task.terms.nnz / len(logits) / _SHORT_TEXT_TERM_COUNT)
    term_rate = min(term_rate * (1 if language == "en" else _FOREIGN_TERM_RATE), _FOREIGN_TERM_RATE**2)
    labels_per_category = len(labelled_rows) / logits.shape[1]
    return Targets(
        probabilities,
        offsets,
        weights,
        epoch_rows,
        epoch_count=int(np.clip(_MIN_ROWS_SHOWN // max(len(epoch_rows), 1), *_EPOCH_RANGE)),
        prototype_weight=config.prototype_weight * 30 / (30 + labels_per_category),
        dropout=config.dropout * labelled_share,
        term_rate=term_rate,
        one_vs_rest=task.label_space.is_multi_label,
        is_tiny=len(rows) < MIN_POOLED_COUNT and not len(labelled_rows),
    )


def fit_author_offsets(authors: Array, probabilities: Array, rows: Array) -> tuple[Array, Array]:
    """Return the authors' logit offsets: for each row from its author's other `rows`, and for each author."""
    counted = np.zeros_like(probabilities)
    if authors.max() < 0 or not len(rows):
        return counted, author_counts(authors, counted)
    counted[rows] = probabilities[rows] / np.maximum(probabilities[rows].sum(axis=1, keepdims=True), 1)
    others = other_texts(authors, counted)
    strength, shares = prior_strength(others[rows], counted[rows]), counted[rows].mean(axis=0)
    by_row, by_author = (log_lift(counts, shares, strength) for counts in (others, author_counts(authors, counted)))
    return by_row / AUTHOR_WEIGHT, by_author / AUTHOR_WEIGHT
