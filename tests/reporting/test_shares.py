import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from seedsort.reporting.intervals import audit_margin, rate_interval
from seedsort.reporting.shares import audit_counts, corrected_shares
from seedsort.reporting.weights import row_sums


def count_table(group, category, shape):
    counts = np.zeros(shape)
    np.add.at(counts, (group, category), 1)
    return counts


def from_marks(group, groups, given, truly, drawn, weights=None, **options):
    rows = row_sums(np.ones(len(group)) if weights is None else weights / weights.mean())
    everyone = audit_counts(group, groups, given, truly, rows)
    audit = audit_counts(group[drawn], groups, given[drawn], truly[drawn], rows[drawn])
    return corrected_shares(everyone.given, everyone.rows, audit, **options)


def estimate(group, predicted, label, drawn, shape, weights=None):
    """A prediction of -1 is no category."""
    given, truly = (some[:, None] == np.arange(shape[1]) for some in (predicted, label))
    return from_marks(group, shape[0], given, truly, drawn, weights)


def true_shares(group, label, shape):
    counts = count_table(group, label, shape)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def test_interval_is_wilsons_in_a_large_file():
    wilson = binomtest(40, 300).proportion_ci(method="wilson")
    assert rate_interval(40, 300, 10**9) == pytest.approx(tuple(wilson), abs=1e-6)


def test_margin_shrinks_as_the_sample_nears_the_file():
    assert audit_margin(300, 10**6) == pytest.approx(0.056, abs=0.001)
    assert audit_margin(300, 400) < 0.03
    assert audit_margin(300, 300) == 0


@pytest.mark.parametrize(("rows", "accuracy"), [(10_000, 0.55), (10_000, 0.9), (400, 0.7)])
def test_intervals_cover_in_every_group_and_beat_the_audit_alone(rows, accuracy):
    random, shape = np.random.default_rng(0), (4, 5)
    group = random.choice(4, rows, p=[0.6, 0.3, 0.09, 0.01])
    label = random.choice(5, rows, p=[0.5, 0.3, 0.15, 0.045, 0.005])
    # Mistakes fall on another category in each group, so no pooled correction could mend them.
    predicted = np.where(random.random(rows) < accuracy, label, group)
    truth = true_shares(group, label, shape)
    held, width, width_alone = [], [], []
    for _ in range(200):
        drawn = random.choice(rows, 300, replace=False)
        shares = estimate(group, predicted, label, drawn, shape)
        held.append((shares.low <= truth) & (truth <= shares.high))
        width.append(shares.high - shares.low)
        hits = count_table(group[drawn], label[drawn], shape)
        low, high = rate_interval(hits, hits.sum(axis=1, keepdims=True), 10**9)
        width_alone.append(high - low)
    assert np.mean(held, axis=(0, 2)).min() >= 0.93
    assert np.mean(held, axis=(0, 1)).min() >= 0.93
    assert np.mean(width) < np.mean(width_alone)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(-1, 3), st.integers(0, 3), st.booleans()), min_size=1))
def test_shares_add_up_and_lie_in_their_intervals(rows):
    group, predicted, label, drawn = np.array(rows).T
    shares = estimate(group, predicted, label, drawn == 1, (3, 4))
    assert np.all(np.diff([0 * shares.low, shares.low, shares.share, shares.high], axis=0) >= 0)
    assert shares.high.max() <= 1
    assert shares.share.sum(axis=1)[np.unique(group)] == pytest.approx(1)

    census = estimate(group, predicted, label, drawn >= 0, (3, 4))
    for figure in (census.low, census.share, census.high):
        assert figure == pytest.approx(true_shares(group, label, (3, 4)))


def test_a_group_that_the_audit_missed_rules_nothing_out():
    group, label = np.repeat([0, 1], 100), np.tile([0, 0, 0, 1], 50)
    shares = estimate(group, label, label, np.arange(60), (2, 2))
    assert shares.share[1] == pytest.approx([0.75, 0.25], abs=0.02)
    assert (shares.low[1].tolist(), shares.high[1].tolist()) == ([0, 0], [1, 1])


def test_intervals_cover_shares_of_mentions_that_do_not_add_up():
    random, rows = np.random.default_rng(0), 3000
    truly = random.random((rows, 4)) < [0.9, 0.5, 0.2, 0.01]
    given = np.where(truly, random.random((rows, 4)) < 0.5, random.random((rows, 4)) < 0.1)
    truth, estimates = truly.mean(axis=0), []
    for _ in range(200):
        drawn = random.choice(rows, 200, replace=False)
        estimates.append(from_marks(np.zeros(rows, int), 1, given, truly, drawn, multi_label=True))
    assert np.mean([(one.low <= truth) & (truth <= one.high) for one in estimates]) >= 0.93
    assert np.mean([one.share[0] for one in estimates], axis=0) == pytest.approx(truth, abs=0.01)


def test_weighted_intervals_cover_where_heavy_rows_gather_in_one_category():
    random, rows = np.random.default_rng(0), 3000
    group, label = random.integers(2, size=rows), random.choice(4, rows, p=[0.5, 0.3, 0.15, 0.05])
    weights = random.lognormal(0, 0.6, rows) * np.where(label == 3, 3, 1)
    predicted = np.where(random.random(rows) < 0.75, label, random.integers(4, size=rows))
    truth = [np.bincount(label[group == g], weights[group == g]) / weights[group == g].sum() for g in (0, 1)]
    draws = (random.choice(rows, 300, replace=False) for _ in range(200))
    found = [estimate(group, predicted, label, drawn, (2, 4), weights) for drawn in draws]
    assert np.mean([(one.low <= truth) & (truth <= one.high) for one in found], axis=(0, 1)).min() >= 0.92
    assert np.mean([one.share for one in found], axis=0) == pytest.approx(np.array(truth), abs=0.015)
