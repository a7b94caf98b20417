"""Run the network in rounds, each on signals that are computed from the previous round's logits."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse

from seedsort.classifier.label_model.adjustments import adjust_logits
from seedsort.classifier.label_model.corpus_signals import CorpusSignals
from seedsort.classifier.label_model.judge_signals import compute_judge_signals
from seedsort.classifier.label_model.label_signals import LabelSignals
from seedsort.classifier.label_model.name_signals import compute_name_signals
from seedsort.classifier.label_model.network import NetworkInput, get_weight_prefix, load_weights, run_network
from seedsort.classifier.label_model.stacking import compute_stacked_correction
from seedsort.classifier.label_model.task import Judgements, Labels, Signal, Task
from seedsort.model.calibration import RULED_OUT
from seedsort.numerics import Array, shares_of

ROUND_COUNT = 4
SIGNAL_COUNT = 109
MIN_LOGIT = -12.0
_CANDIDATE_COUNT = 8
_MAX_SIGNAL = 5.0


@dataclass(frozen=True)
class Round:
    inputs: NetworkInput
    previous_logits: Array


class LabelModel:
    """The label model on one task. It holds the signals that depend on neither the labels nor the round."""

    def __init__(self, task: Task) -> None:
        self.task, self.names, self.corpus = task, compute_name_signals(task), CorpusSignals(task)
        self._label_signals: LabelSignals | None = None

    def infer_logits(self, labels: Labels, judgements: Judgements | None) -> Array:
        return self.refine_logits(self.infer_first_logits(labels), labels, judgements)

    def infer_first_logits(self, labels: Labels) -> Array:
        """Run the first round, which has no judge. The result is without `task.rules`."""
        signals = self._get_label_signals(labels), self.compute_judge_signals(None)
        return self._run_round(self.prepare_round(0, self.names.initial_logits, *signals))

    def refine_logits(self, first_logits: Array, labels: Labels, judgements: Judgements | None) -> Array:
        """Run the other rounds, and return calibrated logits with `task.rules` added."""
        logits, signals = first_logits, (self._get_label_signals(labels), self.compute_judge_signals(judgements))
        for round_index in range(1, ROUND_COUNT):
            logits = self._run_round(self.prepare_round(round_index, logits, *signals))
        return np.asarray(adjust_logits(logits, self.names.initial_logits, self.task, labels) + self.task.rules)

    def _get_label_signals(self, labels: Labels) -> LabelSignals:
        if self._label_signals is None or self._label_signals.labels is not labels:
            self._label_signals = LabelSignals(self.task, self.corpus.unit_points, labels)
        return self._label_signals

    def compute_judge_signals(self, judgements: Judgements | None) -> list[Signal]:
        return compute_judge_signals(self.task, self.corpus.points, judgements)

    def prepare_round(
        self, round_index: int, logits: Array, label_signals: LabelSignals, judge_signals: list[Signal]
    ) -> Round:
        """`logits` are the previous round's, without `task.rules`."""
        task, labels, label_space = self.task, label_signals.labels, self.task.label_space
        logits = np.maximum(label_space.normalize_logits(logits), MIN_LOGIT)
        ruled_logits = logits + np.maximum(task.rules, MIN_LOGIT)
        probabilities = label_space.compute_probabilities(ruled_logits)
        ranking = ruled_logits + label_signals.ranking_bonus - np.float32(RULED_OUT) * task.is_residual
        count = min(_CANDIDATE_COUNT, logits.shape[1])
        candidates = np.argpartition(-ranking, count - 1, axis=1)[:, :count].copy()
        signals = chain(
            self.corpus.compute(ruled_logits, probabilities, labels),
            self.names.signals,
            judge_signals,
            label_signals.compute(probabilities),
            [float(round_index == 0), float(round_index == 1), float(round_index == ROUND_COUNT - 1)],
            [1.0],  # The stacker's intercept, which its correction then replaces.
        )

        pair_probabilities = np.take_along_axis(probabilities, candidates, 1)
        errors = (np.take_along_axis(labels.members, candidates, 1) - pair_probabilities) * labels.is_known[:, None]
        gathered = _gather_signals(signals, candidates, logits.shape[1])
        if len(labels.rows):
            correction = compute_stacked_correction(gathered, pair_probabilities, errors, labels.rows, label_space)
            gathered[-1] = correction.clip(-_MAX_SIGNAL, _MAX_SIGNAL)
        else:
            gathered[-1] = 0
        weights = pair_probabilities + 0.01
        totals = np.bincount(candidates.ravel(), weights.ravel(), logits.shape[1]).astype(np.float32) + 0.5
        label_total = len(labels.rows) + 20
        label_counts = labels.members.sum(axis=0, dtype=np.float32) + probabilities[labels.rows].sum(axis=0)
        inputs = NetworkInput(
            gathered.reshape(SIGNAL_COUNT, -1).T,
            candidates,
            shares_of(weights)[:, None],
            _build_pooling_matrix(weights / totals[candidates], candidates, logits.shape[1]),
            _build_pooling_matrix(errors * np.float32(3 / label_total), candidates, logits.shape[1]),
            label_total / (label_counts[:, None] + 15),
        )
        return Round(inputs, logits)

    def _run_round(self, current: Round) -> Array:
        prefix = get_weight_prefix(self.task.label_space.is_multi_label)
        weights = {name.removeprefix(prefix): values for name, values in load_weights().items()}
        candidate_logits, rest = run_network(weights, current.inputs)
        logits: Array = current.previous_logits * rest[:, :1] + rest[:, 1:]
        np.put_along_axis(logits, current.inputs.candidates, candidate_logits, 1)
        return logits


def _build_pooling_matrix(weights: Array, candidates: Array, category_count: int) -> sparse.csc_array:
    """Return a (category_count, pair_count) matrix that sums each category's pairs with `weights`."""
    shape = category_count, weights.size
    return sparse.csc_array((weights.ravel(), candidates.ravel(), np.arange(weights.size + 1)), shape)


def _gather_signals(signals: Iterable[Signal], candidates: Array, category_count: int) -> Array:
    """Return the signals of the candidate pairs, as (SIGNAL_COUNT, row_count, candidate_count)."""
    gathered = np.empty((SIGNAL_COUNT, *candidates.shape), np.float32)
    flat_indices = candidates + category_count * np.arange(len(candidates))[:, None]
    for destination, signal in zip(gathered, signals, strict=True):
        if isinstance(signal, float) or signal.shape[-1] == 1:
            destination[:] = signal
        else:
            destination[:] = signal.take(candidates if signal.ndim == 1 else flat_indices)
    return gathered.clip(-_MAX_SIGNAL, _MAX_SIGNAL, out=gathered)
