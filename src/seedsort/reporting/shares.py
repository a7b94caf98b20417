"""Each category's share of the rows, corrected by an audit.

The correction is prediction-powered inference with a tuned weight. For a yes-or-no prediction that
equals splitting the rows in two, those given the category and the rest, and measuring the category's
true rate in each part. Each part gets a score interval, which holds up where a normal one fails.

Row weights must have a mean of 1.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seedsort.reporting.intervals import Floats, rate_interval
from seedsort.reporting.weights import (
    ROWS,
    WEIGHT,
    Sums,
    effective_base,
    extra_variance,
    ratio,
    weighted_share,
)

# A part with few audited rows is shrunk towards the pooled rate, which counts as this many rows.
_BORROWED_ROWS = 2


@dataclass(frozen=True)
class AuditCounts:
    """Audited rows, as groups by categories: those `given` a category, those `truly` in it, and `both`."""

    rows: Sums  # by group alone
    given: Sums
    truly: Sums
    both: Sums

    def of_categories(self, columns: slice) -> AuditCounts:
        return AuditCounts(self.rows, self.given[:, columns], self.truly[:, columns], self.both[:, columns])

    def outside_each_group(self) -> AuditCounts:
        return AuditCounts(*map(outside_each_group, (self.rows, self.given, self.truly, self.both)))


@dataclass(frozen=True)
class Shares:
    """Groups by categories, from 0 to 1."""

    share: Floats
    low: Floats
    high: Floats
    variance: Floats
    """What the luck of the audit's sample adds to a share."""


def outside_each_group(sums: Sums) -> Sums:
    return np.asarray(np.maximum(sums.sum(axis=0) - sums, 0))


def audit_counts(
    group: ArrayLike, groups: int, given: NDArray[np.bool_], truly: NDArray[np.bool_], rows: Sums
) -> AuditCounts:
    """From each audited row's group, its predicted and true categories as indicator matrices, and its `row_sums`."""

    def table(marks: NDArray[np.bool_]) -> Sums:
        sums = np.zeros((groups, marks.shape[1], 3))
        row, category = np.nonzero(marks)
        np.add.at(sums, (np.asarray(group)[row], category), rows[row])
        return sums

    return AuditCounts(table(np.ones((len(rows), 1), bool))[:, 0], table(given), table(truly), table(given & truly))


def sampled_rate_interval(hits: Sums, sampled: Sums, population: ArrayLike) -> tuple[Floats, Floats]:
    """The interval of a weighted rate, from its effective base. `population` is a number of rows."""
    base = _rate_base(hits, sampled)
    scale = np.where(base > 0, ratio(base, sampled[..., ROWS]), 1)  # keeps the sampled fraction as it is
    return rate_interval(weighted_share(hits, sampled) * base, base, population * scale)


def corrected_shares(
    counts: Sums, readable: Sums, audit: AuditCounts, *, unreadable: ArrayLike = 0, multi_label: bool = False
) -> Shares:
    """Estimate the true shares in each group, with 95% intervals.

    `counts` holds the rows in each group that were given each category, out of its `readable` rows. A group may
    also have rows with nothing to label, which weigh `unreadable`. The shares are out of all these.
    """
    size = np.stack([counts, readable[:, None] - counts])
    sampled = np.stack([audit.given, audit.rows[:, None] - audit.given])
    hits = np.stack([audit.both, audit.truly - audit.both])

    base, pooled = _rate_base(hits, sampled), _pooled_rates(sampled, hits)
    effective_hits = weighted_share(hits, sampled) * base
    expected = (effective_hits + _BORROWED_ROWS * pooled) / (base + _BORROWED_ROWS)
    unseen = np.maximum(size - sampled, 0)[..., WEIGHT] * expected
    labelled, guessed = audit.truly[..., WEIGHT], unseen.sum(axis=0)
    left = np.maximum(readable - audit.rows, 0)[:, None, WEIGHT]
    if not multi_label:  # Categories are estimated one by one; scaling makes them add up to the rows that are there.
        guessed = guessed * ratio(left, guessed.sum(axis=1, keepdims=True))

    limits = sampled_rate_interval(hits, sampled, size[..., ROWS])
    low, high = _sum_of_parts(hits[..., WEIGHT] + unseen, *(size[..., WEIGHT] * limit for limit in limits))
    # What the audit saw is certain, and a group that it never reached could hold anything.
    unreached = audit.rows[:, None, ROWS] == 0
    low = np.where(unreached, 0, np.maximum(low, labelled))
    high = np.where(unreached, left, np.minimum(high, labelled + left))

    # A few audited rows often show no mistake by luck, so a part varies at least as the pooled rate would.
    own = (effective_hits + 0.5) / (base + 1)
    spread = np.maximum(own * (1 - own), pooled * (1 - pooled)) / np.maximum(base, 1)
    variance = (size[..., WEIGHT] ** 2 * spread * (1 - ratio(sampled[..., ROWS], size[..., ROWS]))).sum(axis=0)

    total = readable[:, None, WEIGHT] + np.reshape(unreadable, (-1, 1))
    share = np.minimum(ratio(labelled + guessed, total), 1)
    low, high = np.minimum(ratio(low, total), share), np.clip(ratio(high, total), share, 1)
    return Shares(share, low, high, ratio(variance, total**2))


def _rate_base(hits: Sums, sampled: Sums) -> Floats:
    return effective_base(sampled) / extra_variance(hits, sampled)


def _pooled_rates(sampled: Sums, hits: Sums) -> Floats:
    """Each part's rate over all groups, itself shrunk towards that part's rate over all categories."""
    sampled, hits = (sums[..., WEIGHT].sum(axis=1, keepdims=True) for sums in (sampled, hits))
    typical = (hits.sum(axis=2, keepdims=True) + 0.5) / (sampled.sum(axis=2, keepdims=True) + 1)
    return np.asarray((hits + _BORROWED_ROWS * typical) / (sampled + _BORROWED_ROWS))


def _sum_of_parts(estimate: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Limits, in whole rows, for the sum of independent parts: their margins add in quadrature (MOVER)."""
    estimate = np.clip(estimate, low, high)
    total = estimate.sum(axis=0)
    below, above = np.hypot(*(estimate - low)), np.hypot(*(high - estimate))
    rounding = 1e-6
    return np.floor(total - below + rounding), np.ceil(total + above - rounding)
