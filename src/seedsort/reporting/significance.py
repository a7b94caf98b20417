"""Tests of whether shares differ by more than chance. A score is a signed z-score, and takes effective bases."""

from dataclasses import dataclass
from math import asin, erfc, sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seedsort.reporting.intervals import Floats
from seedsort.reporting.weights import ratio

LEVEL = 0.05
SMALL_BASE = 30
FEWEST_PERIODS = 3
_MIN_TREND_ROWS = 10  # in and out of the category; with fewer, the score is far from normal
_TABLES_PER_CHUNK = 10_000


@dataclass(frozen=True)
class Tests:
    """The results of an array of two-sided tests."""

    p_value: Floats
    """NaN stands for no test."""
    min_p_value: Floats
    """The smallest p-value that the table's margins allow. It is 0 for an asymptotic test."""


def compare_shares(
    share: ArrayLike, base: ArrayLike, other_share: ArrayLike, other_base: ArrayLike, *, exact: ArrayLike
) -> Tests:
    """Run Fisher's exact test where `exact` is True, and the G-test elsewhere.

    The exact test rounds effective bases to whole rows, and counts towards the other side's share, so that one heavy
    row cannot count as several. Its cost is linear in a table's smallest margin.
    """
    share, base, other_share, other_base, exact = np.broadcast_arrays(share, base, other_share, other_base, exact)
    p_value, min_p_value = p_values(difference_score(share, base, other_share, other_base)), np.zeros(share.shape)
    if exact.any():
        sizes = np.stack([base[exact], other_base[exact]], axis=1).round()
        shares = np.stack([share[exact], other_share[exact]], axis=1)
        counts = (shares * sizes).round(6)
        hits = np.where(shares > shares[:, ::-1], np.floor(counts), np.ceil(counts))
        tables, inverse = np.unique(np.hstack([hits, sizes - hits]).astype(np.int64), axis=0, return_inverse=True)
        chunks = np.array_split(tables, len(tables) // _TABLES_PER_CHUNK + 1)
        p_value[exact], min_p_value[exact] = np.hstack([_run_fisher_tests(chunk) for chunk in chunks])[:, inverse]
    return Tests(p_value, min_p_value)


def _run_fisher_tests(tables: NDArray[np.int64]) -> Floats:
    """Return the p-values and the smallest attainable p-values of flattened 2-by-2 `tables`.

    `scipy.stats.fisher_exact` returns no attainable minimum, which `select_testable` needs.
    """
    from scipy.stats import hypergeom  # Slow to import.

    hits, other_hits, misses, other_misses = tables.T[..., None]
    successes, draws = hits + other_hits, hits + misses
    total = np.maximum(draws + other_hits + other_misses, 1)
    low, high = np.maximum(successes + draws - total, 0), np.minimum(successes, draws)
    support = low + np.arange((high - low).max() + 1)
    mass = np.exp(hypergeom.logpmf(support, total, successes, draws))
    observed = np.take_along_axis(mass, hits - low, axis=1)
    rarest = np.where(support <= high, mass, 1).min(axis=1, keepdims=True)
    return np.minimum([(mass * (mass <= limit * (1 + 1e-7))).sum(axis=1) for limit in (observed, rarest)], 1)


def select_testable(tests: Tests) -> NDArray[np.bool_]:
    """Tarone's method: drop the tests that cannot reach significance, so that they do not make the others stricter."""
    attainable = np.where(np.isnan(tests.p_value), np.inf, tests.min_p_value)
    family_sizes = np.arange(1, attainable.size + 1)
    counts = np.searchsorted(np.sort(attainable, axis=None), LEVEL / family_sizes, side="right")
    return np.asarray(attainable <= LEVEL / family_sizes[np.argmax(counts <= family_sizes)])


def difference_score(share: ArrayLike, base: ArrayLike, other_share: ArrayLike, other_base: ArrayLike) -> Floats:
    """The G-test with Yates's correction. Unlike Pearson's, it stays near Fisher's exact test for rare categories."""
    share, base, other_share, other_base = np.broadcast_arrays(share, base, other_share, other_base)
    pooled = ratio(share * base + other_share * other_base, base + other_base)
    surplus = (share - pooled) * base
    corrected = np.sign(surplus) * np.maximum(np.abs(surplus) - 0.5, 0)
    expected = np.stack([pooled * base, (1 - pooled) * base, pooled * other_base, (1 - pooled) * other_base])
    observed = expected + np.stack([corrected, -corrected, -corrected, corrected])
    deviance = 2 * (observed * np.log(np.maximum(ratio(observed, expected), 1e-300))).sum(axis=0)
    return np.asarray(np.sign(corrected) * np.sqrt(np.maximum(deviance, 0)))


def trend_score(shares: Floats, bases: Floats) -> Floats:
    """The Cochran-Armitage test of each column of periods by categories.

    Periods are scored by their rows' midranks, so that a few early or late rows have no leverage.
    The score is NaN where the category, or its complement, has too few rows.
    """
    total = bases.sum(axis=0)
    rank = bases.cumsum(axis=0) - bases / 2 - total / 2
    pooled = ratio((shares * bases).sum(axis=0), total)
    variance = pooled * (1 - pooled) * (bases * rank**2).sum(axis=0) * ratio(total, total - 1)
    score = ratio((bases * rank * shares).sum(axis=0), np.sqrt(np.maximum(variance, 0)))
    return np.where(total * np.minimum(pooled, 1 - pooled) >= _MIN_TREND_ROWS, score, np.nan)


def effect_size(share: float, other: float) -> float:
    """Cohen's h, by which a step from 1% to 5% counts for more than one from 41% to 45%."""
    return 2 * abs(asin(sqrt(min(share, 1))) - asin(sqrt(min(other, 1))))


def p_values(scores: ArrayLike) -> Floats:
    """Two-sided."""
    return np.asarray(np.vectorize(erfc, otypes=[np.float64])(np.abs(scores) / sqrt(2)))


def paired_p_value(gained: ArrayLike, lost: ArrayLike) -> Floats:
    """McNemar's exact test, from the rows that changed each way."""
    from scipy.special import bdtr  # Slow to import.

    return np.asarray(np.minimum(2 * bdtr(np.minimum(gained, lost), np.add(gained, lost), 0.5), 1))


def significant(p: Floats) -> NDArray[np.bool_]:
    """Holm's method: the chance that any of these passes by luck is at most `LEVEL`. NaN stands for no test."""
    ranked = np.sort(p[~np.isnan(p)])
    failed = ranked[ranked > LEVEL / np.arange(len(ranked), 0, -1)]
    return np.asarray(p < failed.min(initial=np.inf))
