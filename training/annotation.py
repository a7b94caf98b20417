"""Simulate which rows of an episode a user labels, and which pairs the judge reads."""

import numpy as np

from seedsort.classifier.cascade import PairSelection
from seedsort.classifier.config import DEFAULTS
from seedsort.classifier.label_model.label_signals import LabelSignals
from seedsort.classifier.label_model.task import Judgements, Labels

STRATEGIES = {"random": 0.56, "uncertainty": 0.27, "balanced": 0.08, "errors": 0.04, "some categories": 0.05}


def draw_labels(episode, model, random, *, has_labels):
    truth = episode.targets > 0.99
    is_known = np.zeros(len(truth), bool)
    if has_labels:
        count = int(min(np.exp(random.triangular(0, np.log(150), np.log(900))), 0.85 * len(truth)))
        is_known[select_rows(episode, model, count, random)] = True
        is_known &= truth.any(axis=1) | episode.task.label_space.is_multi_label
    if random.random() < 0.12:  # An annotator who errs.
        is_wrong = random.random(len(truth)) < random.uniform(0, 0.12)
        truth = np.where(is_wrong[:, None], random.permutation(truth), truth)
    return Labels(is_known, truth & is_known[:, None])


def select_rows(episode, model, count, random):
    truth, label_space = episode.targets > 0.99, episode.task.label_space
    logits, order = model.names.initial_logits, random.permutation(len(truth))
    match random.choice(list(STRATEGIES), p=list(STRATEGIES.values())):
        case "uncertainty":  # Batches of least margin, by a quick stand-in for the label model.
            is_known = np.zeros(len(truth), bool)
            for batch in np.array_split(np.arange(count), random.integers(1, 5)):
                labels = Labels(is_known.copy(), truth & is_known[:, None])
                scores = logits + LabelSignals(episode.task, model.corpus.unit_points, labels).ranking_bonus
                if episode.log_odds is not None:
                    scores = scores + 0.25 * (episode.log_odds.clip(-4, 6) + 2)
                margins = label_space.compute_margins(scores) + random.normal(0, 0.3, len(truth))
                is_known[np.argsort(np.where(is_known, np.inf, margins))[: len(batch)]] = True
            return np.flatnonzero(is_known)
        case "balanced":
            ranks = np.where(truth[order], truth[order].cumsum(axis=0), len(truth)).min(axis=1)
            return order[ranks <= np.clip(count // truth.shape[1], 1, 12)][:count]
        case "errors":
            is_wrong = ~truth[np.arange(len(truth)), logits.argmax(axis=1)]
            return order[is_wrong[order] | (random.random(len(truth)) < 0.15)][: min(count, is_wrong.sum() // 2)]
        case "some categories":
            is_chosen = np.arange(truth.shape[1]) < random.integers(1, truth.shape[1] // 2 + 2)
            rows = order[truth[order][:, random.permutation(is_chosen)].any(axis=1)]
            return rows[: min(count, int(0.8 * len(rows)))]
    return order[:count]


def draw_coverage(episode, random):
    """Return the share of the rows that the judge's budget covers."""
    return 0.0 if episode.log_odds is None else random.choice([0, random.uniform(0.02, 0.7), 1], p=[0.16, 0.1, 0.74])


def judge_episode(episode, logits, coverage):
    if not coverage:
        return None
    task = episode.task
    max_margin = np.quantile(task.label_space.compute_margins(logits), coverage) if coverage < 1 else None
    candidate_count = DEFAULTS.judged_pair_count - task.label_space.is_multi_label
    selection = PairSelection(candidate_count, DEFAULTS.min_judged_logit, max_margin, task.is_residual)
    segment_counts = np.ones(len(logits), int) if task.segment_counts is None else task.segment_counts
    return Judgements(episode.log_odds, selection.select_pairs(logits, task.label_space, segment_counts))
