"""Score a model on labels that it was not given."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from seedsort.model.calibration import Calibration, fit_calibration
from seedsort.model.metrics import score
from seedsort.numerics import Array

FOLDS = 3
LABELS_TO_CALIBRATE = 200
UNCALIBRATED = Calibration(scale=1.0, smoothing=0.05)


def split_folds(labels: Array) -> list[Array]:
    """Return the rows of each fold, stratified by `labels`. A row whose label is -1 is in no fold."""
    known = np.random.default_rng(0).permutation(np.flatnonzero(labels >= 0))
    known = known[np.argsort(labels[known], kind="stable")]
    return [known[start::FOLDS] for start in range(min(FOLDS, len(known)))]


def cross_validate(labels: Array, held_out_scores: Callable[[Array], Array]) -> tuple[Array, Array]:
    """Every labelled row's scores from a fit without its label, and those labels."""
    folds = split_folds(labels)
    return np.concatenate([held_out_scores(fold) for fold in folds]), labels[np.concatenate(folds)]


def are_enough_to_score(is_known: Array) -> bool:
    return bool(np.count_nonzero(is_known) >= min(LABELS_TO_CALIBRATE, len(is_known) / 2))


def calibration_from(held_out_logits: Array, truth: Array) -> Calibration:
    if len(truth) < LABELS_TO_CALIBRATE:
        return UNCALIBRATED
    return fit_calibration(held_out_logits, held_out_logits.argmax(axis=1) == truth)


def validation_scores(predicted: Array, truth: Array) -> dict[str, float]:
    scores = score(Counter(zip(map(str, truth.tolist()), map(str, predicted.tolist()), strict=True)))
    return {"accuracy": scores.accuracy, "macro_f1": scores.macro_f1}
