"""The label model and its signals, on planted clusters."""

from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import Ridge as ReferenceRidge

from seedsort.classifier.label_model.inference import LabelModel
from seedsort.classifier.label_model.network import WEIGHTS_FILE
from seedsort.classifier.label_model.smoothing import (
    KernelRidge,
    Ridge,
    compute_centroid_cosines,
    compute_naive_bayes_scores,
    propagate,
)
from seedsort.classifier.label_model.task import Judgements, Labels
from seedsort.model.calibration import RULED_OUT
from seedsort.numerics import softmax, unit

TRUTH = np.arange(900) % 4


@pytest.fixture(scope="module")
def task(build_task):
    return build_task()


def infer_logits(task, label_count=0, judgements=None):
    is_known = np.arange(len(task.rules)) < label_count
    labels = Labels(is_known, np.eye(4, dtype=bool)[TRUTH[: len(is_known)]] & is_known[:, None])
    return LabelModel(task).infer_logits(labels, judgements)


def compute_accuracy(scores):
    return np.mean(scores.argmax(axis=1) == TRUTH)


def reorder_categories(task, order):
    return replace(task, prototypes=task.prototypes[order], first_cosines=task.first_cosines[:, order])


def test_the_weights_are_under_one_megabyte():
    assert len(files("seedsort.classifier.label_model").joinpath(WEIGHTS_FILE).read_bytes()) < 1_000_000


def test_the_corpus_corrects_the_cosines(task):
    assert compute_accuracy(infer_logits(task)) > compute_accuracy(task.first_cosines) + 0.05


def test_inference_is_repeatable_and_ignores_the_category_order(task):
    logits, order = infer_logits(task), [2, 0, 3, 1]
    assert np.array_equal(infer_logits(task), logits)
    np.testing.assert_allclose(infer_logits(reorder_categories(task, order)), logits[:, order], atol=0.01)


def test_a_category_that_is_ruled_out_is_never_chosen(task):
    rules = task.rules.copy()
    rules[:100, 0] = RULED_OUT
    assert infer_logits(replace(task, rules=rules))[:100].argmax(axis=1).min() > 0


def test_labels_overrule_wrong_names(task):
    task = reorder_categories(task, [3, 0, 1, 2])
    assert compute_accuracy(infer_logits(task)) < 0.2
    assert compute_accuracy(infer_logits(task, 100)) > 0.75


def test_the_judge_decides_where_the_names_say_nothing(build_task):
    task = build_task(noise=1, name_noise=3)
    task = replace(task, words=task.words[:, :0], terms=task.terms[:, :0])
    log_odds = np.where(np.eye(4, dtype=bool)[TRUTH], 4, -4).astype(np.float32)
    judged = infer_logits(task, judgements=Judgements(log_odds, np.ones((900, 4), bool)))
    assert compute_accuracy(infer_logits(task)) < 0.5 < 0.8 < compute_accuracy(judged)


def test_confidence_has_no_step_at_any_label_count(task):
    task = replace(task, words=task.words[:, :0], terms=task.terms[:, :0])
    means = [softmax(infer_logits(task, count))[300:].max(axis=1).mean() for count in (49, 50, 199, 200, 201)]
    assert np.abs(np.diff(means))[[0, 2, 3]].max() < 0.02


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(1, 30), st.integers(0, 30), st.booleans())
def test_any_small_task_gives_finite_float32_logits(build_task, row_count, label_count, multi_label):
    logits = infer_logits(build_task(row_count=row_count, multi_label=multi_label), label_count)
    assert (logits.shape, logits.dtype) == ((row_count, 4), np.float32)
    assert np.isfinite(logits).all()


def test_the_graph_links_each_text_to_its_nearest_neighbour(task):
    points = unit(task.space.coordinates)
    similarity = points @ points.T - 2 * np.eye(len(points))
    assert task.space.graph.toarray()[np.arange(len(points)), similarity.argmax(axis=1)].all()
    assert np.allclose(task.space.graph.sum(axis=1), 1)


@settings(derandomize=True, deadline=None, max_examples=10)
@given(st.integers(0, 1000))
def test_propagation_is_an_average(task, seed):
    scores = np.random.default_rng(seed).normal(size=(900, 2))
    smoothed = propagate(scores, task.space.graph)
    assert scores.min() <= smoothed.min() <= smoothed.max() <= scores.max()
    assert np.allclose(propagate(scores + 5, task.space.graph), smoothed + 5, atol=1e-4)


@pytest.mark.parametrize("is_dual", [False, True])
def test_ridge_predictions_equal_a_refit_without_the_row(is_dual):
    random, rows = np.random.default_rng(0), np.arange(20)
    points, targets = random.normal(size=(30, 6)).astype("f4"), random.normal(size=(20, 2)).astype("f4")
    ridge = Ridge.fit(points, 2, rows)
    if is_dual:
        ridge = KernelRidge.fit(points[:, :3], sparse.csr_array(points[:, 3:]), 2, rows)
    for row in (0, 25):
        reference = ReferenceRidge(2, fit_intercept=False).fit(points[rows[rows != row]], targets[rows != row])
        np.testing.assert_allclose(ridge.predict(targets)[row], reference.predict(points[[row]])[0], atol=1e-4)


def test_naive_bayes_and_centroids_leave_each_row_out():
    identity, probabilities = np.eye(4, dtype=np.float32), np.eye(2, dtype=np.float32)[[0, 1, 0, 1]]
    scores = compute_naive_bayes_scores(sparse.csr_array(identity), probabilities)
    assert np.allclose(scores[:, 0], scores[:, 1])
    assert np.allclose(compute_centroid_cosines(identity, probabilities), 0)
