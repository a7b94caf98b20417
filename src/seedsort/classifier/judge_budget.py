"""Spend the judge's budget on the pairs that the label model's first round leaves open."""

from dataclasses import replace

import numpy as np

from seedsort.classifier.cascade import Cascade, PairSelection
from seedsort.classifier.config import MIN_POOLED_COUNT, Config
from seedsort.classifier.features import Features
from seedsort.classifier.judging import hypotheses_of
from seedsort.classifier.label_model.task import Judgements, Task
from seedsort.classifier.teacher import Distiller
from seedsort.classifier.training_set import TrainingSet
from seedsort.numerics import Array

_MIN_ROW_BUDGET = 100  # Fewer rows are not worth loading the judge for.
_LOG_ODDS_FLOOR = -4.0


def compute_row_budget(task: Task, config: Config) -> int:
    """Return how many rows the judge may read: all of a small corpus, and fewer as its size and homophily rise."""
    row_count, category_count = task.keywords.shape
    tapered = config.small_corpus_size * (config.small_corpus_size / row_count) ** 2
    budget = int(max(tapered, config.judged_row_count * (1 - task.homophily) - _MIN_ROW_BUDGET * task.homophily))
    # The encoder alone cannot place "neutral", and may mistake one of two names for the opposite of the other.
    is_required = task.is_residual.any() or category_count <= 2
    return budget if budget >= _MIN_ROW_BUDGET else _MIN_ROW_BUDGET * int(is_required)


def run_judge(
    data: TrainingSet, features: Features, distiller: Distiller, logits: Array
) -> tuple[Cascade, Judgements] | None:
    """Distil the first round's `logits` into a cascade with no weight yet, and run it on the training rows."""
    task, config = features.task, distiller.config
    budget = compute_row_budget(task, config)
    if data.judge is None or not budget or task.is_residual.all():
        return None
    selector = distiller.fit_teacher(logits, data.labels, np.arange(len(logits)))
    max_margin = None
    if budget < len(logits):
        max_margin = float(np.partition(task.label_space.compute_margins(selector.logits), budget)[budget])
    candidate_count = config.judged_pair_count - data.is_multi_label
    selection = PairSelection(candidate_count, config.min_judged_logit, max_margin, task.is_residual)
    cascade = Cascade(data.judge, selector.head, selection, _LOG_ODDS_FLOOR, np.zeros(logits.shape[1], "f4"), 0.0)
    inputs, hypotheses = distiller.build_inputs(selector.author_offsets), hypotheses_of(data.categories)
    judgements = cascade.judge_texts(inputs, features.premises, hypotheses, task.label_space, features.embedder.n_jobs)
    # The scores are centred, so that the teacher is unbiased on a text that the judge does not read.
    judged_count = judgements.is_judged.any(axis=1).sum()
    levels = cascade.compute_scores(judgements).sum(axis=0) / (judged_count + MIN_POOLED_COUNT)
    return replace(cascade, levels=levels.astype(np.float32)), judgements
