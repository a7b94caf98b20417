"""Distil the label model's logits into the teacher and the judge's weight, which predict one text at a time."""

from dataclasses import dataclass, replace

import numpy as np

from seedsort.classifier.config import Config
from seedsort.classifier.label_model.smoothing import Ridge
from seedsort.classifier.label_model.task import Labels, Task
from seedsort.classifier.linear_model import HeadInputs, LinearModel, fit_linear_model
from seedsort.classifier.sgd import Targets
from seedsort.classifier.targets import build_targets, fit_author_offsets
from seedsort.numerics import Array

_PRIOR_WEIGHTS = np.array([0.6, 0.3])  # Of the clause scores and the judge's scores, given no unlabelled rows.
_PRIOR_PRECISION = 3.0
_LOGIT_RANGE = -6, 6


@dataclass(frozen=True)
class Teacher:
    head: LinearModel
    judge_weight: float
    author_offsets: Array
    targets: Targets
    """Without the clause scores and the judge's scores, which the student lacks."""
    logits: Array
    """What a prediction gives each training row."""


@dataclass(frozen=True)
class Distiller:
    task: Task
    weights: Array
    language: str
    config: Config

    def fit_teacher(
        self, logits: Array, labels: Labels, rows: Array, judge_scores: Array | None = None, ridge: Ridge | None = None
    ) -> Teacher:
        """Fit on `rows`. With `ridge`, the direct scores are weighted by what they add to the vectors."""
        task, zeros = self.task, np.zeros_like(logits)
        direct_scores = [zeros if scores is None else scores for scores in (task.clause_scores, judge_scores)]
        clause_weight, judge_weight = _PRIOR_WEIGHTS.tolist()
        if ridge is not None and (task.clause_scores is not None or judge_scores is not None):
            clause_weight, judge_weight = self._regress_direct_scores(logits, direct_scores, labels, ridge)
        targets = build_targets(task, logits, labels, rows, self.weights, self.language, self.config)
        offsets = targets.offsets + clause_weight * direct_scores[0] + judge_weight * direct_scores[1]
        # With clause scores, which contain the prototypes' cosines, the head starts from zero.
        prototypes = task.prototypes * (task.clause_scores is None)
        random_state = self.config.random_state
        head = fit_linear_model(task.space, task.terms, prototypes, replace(targets, offsets=offsets), random_state)
        head = replace(head, clause_weight=0.0 if task.clause_scores is None else clause_weight)
        author_offsets = fit_author_offsets(task.authors, targets.probabilities, rows)[1]
        fitted = head.compute_logits(self.build_inputs(author_offsets)) + np.float32(judge_weight) * direct_scores[1]
        return Teacher(head, judge_weight, author_offsets, targets, fitted)

    def build_inputs(self, author_offsets: Array) -> HeadInputs:
        task = self.task
        return HeadInputs(task.space.vectors, task.terms, task.clause_scores, task.rules + author_offsets[task.authors])

    def _regress_direct_scores(
        self, logits: Array, direct_scores: list[Array], labels: Labels, ridge: Ridge
    ) -> list[float]:
        """Partial regression: each variable is replaced by its leave-one-out residual on the vectors.

        The head can reproduce the training rows at any weights. These are the weights that carry over to new texts.
        """
        label_space = self.task.label_space
        probabilities = label_space.compute_probabilities(logits)
        curvature = probabilities * (1 - probabilities) * ~labels.is_known[:, None]
        residuals = []
        for values in (*direct_scores, label_space.normalize_logits(logits).clip(*_LOGIT_RANGE)):
            centred = values - values.mean(axis=0)
            residual = centred - ridge.predict(centred) if values.any() else centred
            residuals.append((np.sqrt(curvature) * label_space.remove_row_offsets(residual, probabilities)).ravel())
        products = (stacked := np.array(residuals, np.float64)) @ stacked.T
        prior = _PRIOR_PRECISION * np.eye(len(direct_scores))
        weights = np.linalg.solve(products[:-1, :-1] + prior, products[:-1, -1] + prior @ _PRIOR_WEIGHTS)
        return [max(float(weight), 0.0) for weight in weights]
