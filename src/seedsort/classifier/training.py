"""Infer the training rows' labels with the label model, distil the teacher, and calibrate it."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from seedsort.classifier.cascade import Cascade
from seedsort.classifier.config import Config
from seedsort.classifier.features import Features
from seedsort.classifier.judge_budget import run_judge
from seedsort.classifier.label_model.inference import LabelModel
from seedsort.classifier.server_labels import add_server_labels
from seedsort.classifier.teacher import Distiller, Teacher
from seedsort.classifier.training_set import TrainingSet
from seedsort.model.calibration import Calibration, OneVsRest
from seedsort.model.metrics import score_sets
from seedsort.model.validation import are_enough_to_score, split_folds
from seedsort.numerics import Array

_MAX_RANGE_WIDTH = 0.25


@dataclass(frozen=True)
class TrainingResult:
    teacher: Teacher
    cascade: Cascade | None
    calibration: Calibration | OneVsRest
    members: Array
    """Each row's label, or else its predicted categories."""
    expected_accuracy: list[float] | None
    validation: dict[str, float] | None


def train_teacher(data: TrainingSet, features: Features, config: Config) -> TrainingResult:
    task, labels, all_rows = features.task, data.labels, np.arange(len(data.rows))
    label_space, distiller = task.label_space, Distiller(task, data.weights, data.categories.language, config)
    label_model = None if labels.is_known.all() else LabelModel(task)
    cascade = judgements = judge_scores = None
    logits = first_logits = np.zeros_like(task.rules)
    if label_model is not None:
        labels = add_server_labels(data, features, label_model, config.random_state)
        first_logits = label_model.infer_first_logits(labels)
        if judged := run_judge(data, features, distiller, first_logits + task.rules):
            cascade, judgements = judged
            if data.is_large:  # The budget cannot cover the file, so the judge informs the fit alone.
                cascade = None
            else:
                judge_scores = cascade.compute_scores(judgements)
        logits = label_model.refine_logits(first_logits, labels, judgements)
    ridge = None if label_model is None else label_model.corpus.ridge
    teacher = distiller.fit_teacher(logits, labels, all_rows, judge_scores, ridge)

    # The teacher is calibrated to the label model's probabilities. As unlabelled rows become few, cross-validation
    # takes over; before that it would mislead, because the labelled rows may have been chosen for being hard.
    calibration_logits, row_weights = teacher.logits.copy(), 1.0 * ~labels.is_known
    is_scored = labels.is_known & ~data.is_example
    is_validated = are_enough_to_score(is_scored) and (config.reports_validation or is_scored.mean() > 0.5)
    if is_validated:
        for fold in split_folds(np.where(is_scored, labels.members.argmax(axis=1), -1)):
            fold_labels = labels.drop_rows(fold)
            fold_logits = logits if label_model is None else label_model.infer_logits(fold_labels, judgements)
            fold_teacher = distiller.fit_teacher(
                fold_logits, fold_labels, np.delete(all_rows, fold), judge_scores, ridge
            )
            calibration_logits[fold] = fold_teacher.logits[fold]
        row_weights[is_scored] = np.interp(is_scored.mean(), [0.5, 0.9], [0, 1])
    calibration = label_space.calibrate(calibration_logits, teacher.targets.probabilities, row_weights)

    predicted = label_space.select_categories(calibration_logits, calibration, task.other)
    expected_accuracy = None
    if label_model is not None and (is_estimated := ~labels.is_known).any():
        score = label_space.estimate_score(teacher.targets.probabilities[is_estimated], predicted[is_estimated])
        expected_accuracy = compute_accuracy_range(score, int(is_scored.sum()), int(is_estimated.sum()))
    validation = None
    if is_validated and labels is data.labels:  # Agreement with a server's labels is not accuracy.
        validation = _score_predictions(predicted[is_scored], labels.members[is_scored], data)
    cascade = cascade and replace(cascade, weight=teacher.judge_weight)
    return TrainingResult(teacher, cascade, calibration, labels.clamp(predicted), expected_accuracy, validation)


def compute_accuracy_range(score: float, label_count: int, row_count: int) -> list[float]:
    """Return a range around the expected `score` of `row_count` rows, in whole percentage points."""
    variance = 0.15**2 / (1 + label_count / 25) + 0.03**2 + score * (1 - score) / row_count
    width = round(min(3.3 * variance**0.5, _MAX_RANGE_WIDTH), 2)
    low = round(float(np.clip(score - width / 2, 0, 1 - width)), 2)
    return [low, round(low + width, 2)]


def _score_predictions(predicted: Array, truth: Array, data: TrainingSet) -> dict[str, float]:
    true_sets, predicted_sets = ([tuple(map(str, np.flatnonzero(row))) for row in rows] for rows in (truth, predicted))
    scores = score_sets(Counter(zip(true_sets, predicted_sets, strict=True)))
    validation = {"accuracy": scores.accuracy, "macro_f1": scores.macro_f1}
    return validation | {"micro_f1": scores.micro_f1} if data.is_multi_label else validation
