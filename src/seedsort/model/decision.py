"""The one rule that turns any model's scores into answers."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from seedsort.model.answers import known_sentiments
from seedsort.model.base import Model, PredictOptions, Scores
from seedsort.model.calibration import RULED_OUT, OneVsRest
from seedsort.model.labels import label_matrix
from seedsort.numerics import Array

NO_CATEGORY = -1
CONFIDENCE_DIGITS = 4


@dataclass(frozen=True)
class Decisions:
    probabilities: Array
    """Texts by classes. A text that the model did not decide has the class shares."""
    is_predicted: Array
    """False for a text with a known label, with no evidence, or that every `requires` rules out."""
    is_known: Array
    members: Array
    """Texts by classes: True for each category that a text gets."""
    sentiments: Array | None = None
    """Texts by classes: -1, 0 or 1 where `members` is True."""
    because: list[list[str]] | None = None

    @cached_property
    def ranked(self) -> tuple[Array, Array]:
        """The rows and columns of `members`, with each text's surest category first."""
        rows, columns = np.nonzero(self.members)
        if len(rows) > np.count_nonzero(self.members.any(axis=1)):
            columns = columns[np.lexsort([-self.probabilities[rows, columns], rows])]
        return rows, columns

    @cached_property
    def chosen(self) -> Array:
        """Each text's surest category, or `NO_CATEGORY`."""
        rows, columns = self.ranked
        is_first, chosen = np.diff(rows, prepend=-1) > 0, np.full(len(self.members), NO_CATEGORY)
        chosen[rows[is_first]] = columns[is_first]
        return chosen

    def take(self, rows: Array) -> Decisions:
        sentiments = None if self.sentiments is None else self.sentiments[rows]
        return Decisions(
            self.probabilities[rows], self.is_predicted[rows], self.is_known[rows], self.members[rows], sentiments
        )


def decide(model: Model, batch: pl.DataFrame, options: PredictOptions) -> Decisions:
    """A known label stands as it is, and so does a known sentiment."""
    classes, known = model.fit_summary.classes, None
    if "label" in batch.columns:
        known = label_matrix(batch["label"], classes, split=model.is_multi_label)
        if not model.reads_sentiment:  # nothing then needs these texts
            batch = batch.with_columns(text=pl.when(pl.Series(~known[0])).then("text"))
    found = decide_scores(model, model.score(batch, options), known, options.min_confidence)
    if found.sentiments is not None and known is not None and "sentiment" in batch.columns:
        for row, column, tone in known_sentiments(batch["label"], batch["sentiment"], classes, model.is_multi_label):
            found.sentiments[row, column] = tone
    return found


def decide_scores(
    model: Model, scores: Scores, known: tuple[Array, Array] | None = None, min_confidence: float = 0
) -> Decisions:
    """`known` is as `label_matrix` gives it."""
    calibration, values = model.calibration, scores.values
    probabilities = values if calibration is None else calibration.probabilities(values)
    is_allowed = values.any(axis=1) if calibration is None else values.max(axis=1) > RULED_OUT / 2
    is_known, labelled = known or (np.zeros(len(values), bool), False)
    is_predicted = scores.has_evidence & is_allowed & ~is_known
    if isinstance(calibration, OneVsRest):
        members = values > calibration.thresholds
    else:
        members = probabilities.argmax(axis=1)[:, None] == np.arange(values.shape[1])
    if min_confidence:
        members &= probabilities.round(CONFIDENCE_DIGITS) >= min_confidence
    probabilities = np.where(is_predicted[:, None], probabilities, model.fit_summary.shares)
    found = Decisions(probabilities, is_predicted, is_known, (members & is_predicted[:, None]) | labelled)

    sentiments = because = None
    if scores.sentiments is not None:
        sentiments = np.zeros(values.shape, np.int8)
        sentiments[found.ranked] = scores.sentiments(*found.ranked)
    if scores.explain is not None:
        because = scores.explain(found.chosen)
    elif scores.clauses is not None:
        because = [[] for _ in values]
        for row, clause in zip(found.ranked[0], scores.clauses(*found.ranked), strict=True):
            because[row].append(clause)
    return replace(found, sentiments=sentiments, because=because)
