"""Signals from the judge's log-odds, which exist for some pairs only."""

import numpy as np

from seedsort.classifier.label_model.name_signals import subtract_best_rival
from seedsort.classifier.label_model.smoothing import Ridge
from seedsort.classifier.label_model.task import Judgements, Signal, Task
from seedsort.numerics import Array, sigmoid

_MAX_LOG_ODDS = 6.0
_SIGNAL_COUNT = 20


def compute_judge_signals(task: Task, points: Array, judgements: Judgements | None) -> list[Signal]:
    """`points` are the rows' coordinates, on which a regression extends the judge's scores to the other rows."""
    if judgements is None or not judgements.is_judged.any():
        return [0.0] * _SIGNAL_COUNT
    is_judged, graph = judgements.is_judged, task.space.graph
    is_row_judged = is_judged.any(axis=1)
    rows, row_mask = np.flatnonzero(is_row_judged), is_row_judged[:, None].astype(np.float32)
    log_odds = np.where(is_judged, judgements.log_odds.clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS), -_MAX_LOG_ODDS)
    best = log_odds.max(axis=1, keepdims=True)
    category_means = ((log_odds * is_judged).sum(axis=0) - 6) / (is_judged.sum(axis=0, dtype=np.float32) + 3)
    relative = np.where(is_judged, log_odds - category_means, -3)
    # A residual category's evidence is that no other category is entailed.
    scores = np.where(task.is_residual, -best, log_odds)
    entailment = sigmoid(scores) * row_mask
    rates = entailment.sum(axis=0) / (len(rows) + 2)
    centred = (scores - scores[rows].mean(axis=0)) * row_mask
    # A name that no text entails, such as "ham" beside "spam", may stand for the complement of the others.
    absence = np.exp(-100 * (log_odds[rows] > 0).mean(axis=0, dtype=np.float32)) * ~task.is_residual
    absence *= min(len(rows) / 100, 1) * (1 - absence.min()) / max(absence.sum(), 1)
    return [
        (np.minimum(judgements.log_odds + _MAX_LOG_ODDS, 0) * is_judged) / 2,
        absence,
        absence * -best * row_mask / 2,
        (absence.max() - absence) * log_odds * is_judged / 2,
        is_judged,
        log_odds * is_judged / 3,
        relative * is_judged / 3,
        subtract_best_rival(log_odds) * is_judged / 4,
        subtract_best_rival(relative) * is_judged / 4,
        2 * entailment,
        graph @ centred / (graph @ row_mask + 0.2) / 2,
        Ridge.fit(points, 2.0, rows).predict(centred[rows]) / 1.5,
        row_mask,
        best * row_mask / 3,
        (best - best[rows].mean()) * row_mask / 3,
        category_means / 3,
        2 * np.sqrt(rates),
        np.log((rates + 0.003) / (rates.mean() + 0.003)) / 2,
        float(best[rows].mean()) / 3,
        len(rows) / len(log_odds),
    ]
