"""Fit BTM by EM on counted biterms. The loop stays in Python, so that Ctrl-C and progress work."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from seedsort.numerics import Array, shares_of
from seedsort.runtime.compile import kernel
from seedsort.runtime.engine import Engine
from seedsort.runtime.progress import task
from seedsort.text.biterms import Shard
from seedsort.topics.simd import WIDTH, padded
from seedsort.topics.sweep import expected_counts

SEARCH_SWEEPS = 11  # with spare topics, which are then merged: that avoids most poor optima
COOLING_SWEEPS = 21
SEARCH_MOMENTUM, MOMENTUM, LAST_MOMENTUM = 1.2, 1.05, 0.85  # 1 or more never settles, so it ends with the cooling
SPARE_TOPICS = 3
FIRST_BETA_SHARE = 0.08  # of the mean count
_ROWS_PER_BLOCK = 16
_WORDS_TO_MERGE_BY = 2_000  # the most frequent


@dataclass(frozen=True)
class Smoothing:
    alpha: float
    beta: float


@dataclass(frozen=True)
class Stopping:
    sweeps: int
    tolerance: float
    """Stop once a sweep moves less than this share of the counts."""


def sweep(shards: list[Shard], table: Array, scale: Array, engine: Engine) -> Array:
    """One E-step: words by topics. `table` and `scale` are `padded`."""
    return np.concatenate(list(engine.map(_sweep_shard, (table, scale), shards)))


def _sweep_shard(model: tuple[Array, Array], shard: Shard) -> Array:
    return expected_counts(shard.first, shard.bounds, shard.partners, shard.counts, *model)


def biterms_per_word(shards: list[Shard], words: int, engine: Engine) -> Array:
    return np.concatenate(list(engine.map(_row_sums, words, shards)))


def _row_sums(words: int, shard: Shard) -> Array:
    rows = sparse.csr_array(
        (shard.counts, shard.partners, shard.bounds.astype(np.int32)), (len(shard.bounds) - 1, words)
    )
    sums: Array = rows.sum(axis=1)
    return sums


def topic_word_table(counts: Array, beta: float) -> Array:
    """φ, as words by topics."""
    return shares_of(counts + np.float32(beta), axis=0)


def topic_shares(totals: Array, alpha: float) -> Array:
    """θ, from each topic's count of words."""
    return shares_of(totals.astype(np.float64) / 2 + alpha)


def fit_btm(
    shards: list[Shard],
    words: int,
    topics: int,
    smoothing: Smoothing,
    stopping: Stopping,
    engine: Engine,
    *,
    earlier: Array | None = None,
    random_state: int = 0,
) -> tuple[Array, int]:
    """Expected counts of words by topics, and the number of sweeps. `earlier` counts act as a prior."""
    frequency = biterms_per_word(shards, words, engine)
    if earlier is None:
        live = -(-(topics + SPARE_TOPICS) // WIDTH) * WIDTH if stopping.sweeps >= COOLING_SWEEPS else topics
        noise = np.random.default_rng(random_state).random((words, live), np.float32)
        # An uneven start saves the sweeps in which equal topics first move apart.
        counts = padded((noise * noise * noise + np.float32(0.003)) * (4 * frequency / live)[:, None])
        cooling = min(COOLING_SWEEPS, stopping.sweeps)
    else:
        live, counts, cooling = topics, padded(earlier), 0
    base = None if earlier is None else counts.copy()
    first_beta = max(smoothing.beta, FIRST_BETA_SHARE * float(frequency.mean()) / live)

    table, totals = padded(counts), np.empty(counts.shape[1])
    _extrapolate(counts, counts, 0, first_beta, table, totals)
    beta, done = first_beta, 0
    with task("Finding topics") as advance:
        while done < stopping.sweeps:
            sums = totals[:live] + words * beta
            scale = topic_shares(totals[:live], smoothing.alpha) * np.square(sums.mean() / sums)
            previous, counts = counts, sweep(shards, table, padded(scale), engine)
            if base is not None:
                counts += base
            done += 1
            if done == SEARCH_SWEEPS and live > topics:
                previous = counts = padded(_merged(counts[:, :live], frequency, topics))
                live, table, totals = topics, padded(counts), np.empty(counts.shape[1])
            beta = first_beta * (smoothing.beta / first_beta) ** min(1, done / max(cooling - 2, 1))
            momentum = LAST_MOMENTUM if done >= cooling - 1 else MOMENTUM if done > SEARCH_SWEEPS else SEARCH_MOMENTUM
            moved = _extrapolate(counts, previous, momentum, beta, table, totals) / 2
            advance(1)
            if done >= cooling and moved <= stopping.tolerance * frequency.sum():
                break
    return np.ascontiguousarray(counts[:, :topics]), done


@kernel
def _extrapolate(counts: Array, previous: Array, momentum: float, beta: float, table: Array, totals: Array) -> float:
    """The M-step, past the new counts. Fills `table` and `totals`; returns how far counts moved.

    EM changes a count by much the same factor from sweep to sweep, so the factor is carried on, not the difference.
    """
    pace, smoothing, width = np.float32(momentum), np.float32(beta), counts.shape[1]
    new, old, filled = counts.ravel(), previous.ravel(), table.ravel()
    # Blocks of whole rows, for one row is too short to vectorise.
    block = width * _ROWS_PER_BLOCK
    sums, moved = np.zeros(block, np.float32), np.zeros(block, np.float32)
    for start in range(0, len(new), block):
        now, before, into = new[start : start + block], old[start : start + block], filled[start : start + block]
        for cell in range(len(now)):
            step = now[cell] - before[cell]
            factor = np.float32(1) + pace * step / (before[cell] + np.float32(1e-9))
            ahead = now[cell] * max(min(factor, np.float32(3)), np.float32(0.3))
            into[cell] = ahead + smoothing
            sums[cell] += ahead
            moved[cell] += abs(step)
    totals[:] = 0
    for cell in range(block):
        totals[cell % width] += sums[cell]
    return float(moved.sum())


def _merged(counts: Array, frequency: Array, topics: int) -> Array:
    """Join the topics whose union loses least, by Ward's rule on Hellinger distance. It changes `counts`."""
    columns = np.ascontiguousarray(counts[np.argsort(-frequency, kind="stable")[:_WORDS_TO_MERGE_BY]].T)
    sizes = columns.sum(axis=1, dtype=np.float64) + 1e-9
    roots = np.sqrt(columns / sizes[:, None].astype(np.float32))
    overlap = np.einsum("aw,bw->ab", roots, roots)
    allowed = ~np.eye(len(sizes), dtype=bool)
    kept = np.ones(len(sizes), bool)
    while kept.sum() > topics:
        loss = (1 - overlap) * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
        a, b = divmod(int(np.where(allowed & kept & kept[:, None], loss, np.inf).argmin()), len(sizes))
        columns[a] += columns[b]
        counts[:, a] += counts[:, b]
        sizes[a] += sizes[b]
        kept[b] = False
        roots[a] = np.sqrt(columns[a] / np.float32(sizes[a]))
        overlap[a] = overlap[:, a] = np.einsum("w,bw->b", roots[a], roots)
    return counts.compress(kept, axis=1)
