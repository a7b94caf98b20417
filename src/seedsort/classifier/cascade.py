"""Which pairs the judge reads, and what its scores add to the logits. A fit and a prediction read the same pairs."""

from dataclasses import dataclass

import numpy as np

from seedsort.classifier.judging import JudgeRecord, Premises
from seedsort.classifier.label_model.task import Judgements
from seedsort.classifier.linear_model import HeadInputs, LinearModel
from seedsort.model.label_space import LabelSpace
from seedsort.numerics import Array

_MAX_LOG_ODDS = 6.0


@dataclass(frozen=True)
class PairSelection:
    candidate_count: int
    """The most pairs for a text; each two of its segments allow one more."""
    min_logit: float | None
    """The normalised logit that a pair must exceed, or None for no limit."""
    max_margin: float | None
    """The margin that a text must be under, or None for no limit."""
    is_residual: Array
    """For each category, whether it is scored by the absence of the others and so is never judged."""

    def select_pairs(self, logits: Array, label_space: LabelSpace, segment_counts: Array) -> Array:
        """Return a boolean matrix shaped like `logits`."""
        ranks = np.argsort(np.argsort(-np.where(self.is_residual, -np.inf, logits), axis=1, kind="stable"), axis=1)
        is_selected: Array = (ranks < self.candidate_count + segment_counts[:, None] // 2) & ~self.is_residual
        if self.min_logit is not None:
            is_selected &= label_space.normalize_logits(logits) > self.min_logit
        if self.max_margin is not None:
            is_selected &= (label_space.compute_margins(logits) < self.max_margin)[:, None]
        return is_selected


@dataclass(frozen=True)
class Cascade:
    record: JudgeRecord
    selector: LinearModel
    """Gives the logits by which pairs are selected. It is distilled from the label model's first round."""
    selection: PairSelection
    floor: float
    """Lower log-odds, and pairs that are not read, count as this value."""
    levels: Array
    """For each category, the log-odds that add nothing."""
    weight: float

    def judge_texts(
        self, inputs: HeadInputs, premises: Premises, hypotheses: list[str], label_space: LabelSpace, n_jobs: int | None
    ) -> Judgements:
        logits = self.selector.compute_logits(inputs)
        is_selected = self.selection.select_pairs(logits, label_space, premises.segment_counts)
        return self.record.judge_pairs(premises, hypotheses, is_selected, n_jobs)

    def compute_scores(self, judgements: Judgements) -> Array:
        """Return the values that `weight` multiplies. They are 0 in a row that the judge did not read."""
        log_odds = np.where(
            judgements.is_judged, judgements.log_odds.clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS), -_MAX_LOG_ODDS
        )
        residual_scores = np.maximum(self.floor - log_odds.max(axis=1, keepdims=True), 0)
        scores = np.where(self.selection.is_residual, residual_scores, np.maximum(log_odds, self.floor))
        return np.asarray((scores - self.levels) * judgements.is_judged.any(axis=1)[:, None], np.float32)
