"""The teacher, its calibration and the judge's budget, on planted clusters."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from seedsort.classifier.cascade import PairSelection
from seedsort.classifier.config import DEFAULTS
from seedsort.classifier.features import compute_homophily
from seedsort.classifier.judge_budget import compute_row_budget
from seedsort.classifier.label_model.smoothing import Ridge
from seedsort.classifier.label_model.task import Labels
from seedsort.classifier.sgd import Targets, fit_logistic
from seedsort.classifier.teacher import Distiller
from seedsort.model.label_space import MultiLabel, SingleLabel
from seedsort.numerics import logit, sigmoid, softmax


def test_homophily_is_low_where_the_names_cut_across_the_clusters(build_task):
    task = build_task(noise=0.15, name_noise=0.05)
    along, across = (
        compute_homophily(one, task.space.graph) for one in (task.first_cosines, task.space.vectors[:, -4:])
    )
    assert along > 0.75 > 0.5 > across


@pytest.mark.parametrize(
    ("row_count", "homophily", "is_residual", "expected"),
    [
        (3_000, 1, [False] * 3, 3_000),
        (20_000, 1, [False] * 3, 0),
        (20_000, 0, [False] * 3, 3_000),
        (20_000, 1, [False] * 2, 100),
        (20_000, 1, [False, False, True], 100),
    ],
)
def test_only_a_large_corpus_that_clusters_by_plain_names_skips_the_judge(row_count, homophily, is_residual, expected):
    keywords = np.zeros((row_count, len(is_residual)))
    task = SimpleNamespace(keywords=keywords, homophily=homophily, is_residual=np.array(is_residual))
    assert compute_row_budget(task, DEFAULTS) == expected


def test_the_judge_reads_the_likely_pairs_of_the_uncertain_rows():
    logits = np.array([[0, 0.5, -9, 1], [9, 0, 0, 0], [0, 0.1, 0.2, -1]], np.float32)
    selection = PairSelection(2, -4.5, 3.0, np.array([False, False, False, True]))
    expected = [[True, True, False, False], [False] * 4, [False, True, True, False]]
    assert selection.select_pairs(logits, SingleLabel(), np.ones(3, int)).tolist() == expected


@pytest.mark.parametrize("multi_label", [False, True])
def test_the_teacher_reproduces_the_logits_and_recovers_the_judge_weight(build_task, multi_label):
    task, random = build_task(multi_label=multi_label), np.random.default_rng(0)
    judge_scores = random.normal(size=(900, 4)).astype(np.float32)
    logits = 5 * task.space.vectors[:, :4] - 1 + 0.8 * judge_scores
    labels = Labels(np.zeros(900, bool), np.zeros((900, 4), bool))
    distiller, ridge = Distiller(task, np.ones(900, "f4"), "en", DEFAULTS), Ridge.fit(task.space.coordinates, 1)
    teacher = distiller.fit_teacher(logits, labels, np.arange(900), judge_scores, ridge)
    assert teacher.judge_weight == pytest.approx(0.8, abs=0.05)
    actual, expected = (task.label_space.compute_probabilities(values) for values in (teacher.logits, logits))
    assert np.abs(actual - expected).mean() < 0.02


def test_logistic_regression_recovers_planted_probabilities():
    random = np.random.default_rng(0)
    vectors, true_weights = random.normal(0, 0.3, (2_000, 5)).astype(np.float32), random.normal(0, 2, (5, 3))
    offsets = random.normal(size=(2_000, 3))
    expected = softmax(vectors @ true_weights + offsets)
    targets = Targets(expected, offsets, np.ones(2_000), np.arange(2_000), 20, prototype_weight=0, dropout=0)
    weights, _, bias = fit_logistic(vectors, sparse.csr_array((2_000, 1), dtype=np.float32), targets, 0)
    assert np.abs(softmax(vectors @ weights + bias + offsets) - expected).max() < 0.01


@pytest.mark.parametrize("label_space", [SingleLabel(), MultiLabel()])
def test_calibration_undoes_overconfidence(label_space):
    logits = np.random.default_rng(0).normal(0, 2, (3_000, 3))
    calibration = label_space.calibrate(3 * logits, label_space.compute_probabilities(logits), np.ones(3_000))
    assert calibration.scale == pytest.approx(1 / 3, rel=0.15)


def test_a_category_that_is_hard_to_find_gets_a_lower_threshold():
    logits = logit(np.column_stack([np.repeat([0.95, 0.001], [50, 950]), np.repeat([0.3, 0.02], [50, 950])]))
    clear, vague = MultiLabel().calibrate(logits, sigmoid(logits), np.ones(1_000)).thresholds
    assert logit(np.array(0.02)) < vague < logit(np.array(0.3)) < clear
