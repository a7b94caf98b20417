"""Cluster texts by meaning: smooth their vectors over the neighbour graph, then run k-means from Ward's merges."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from seedsort.model.embedding_space import neighbour_graph, smoothed
from seedsort.model.k_means import k_means, sum_by_cluster
from seedsort.numerics import Array, unit

COUNTS_TRIED = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 18, 21, 25, 30, 35, 40, 50)
_WORD_WEIGHT = 0.6
_SMALL_CLUSTERS = 200
_TEXTS_PER_SMALL_CLUSTER = 4
_STARTS = 3
_ROUNDS = 8


def cluster_texts(
    points: Array, words: sparse.csc_array, count: int | None, random_state: int = 0, n_jobs: int | None = None
) -> Array:
    """Each text's cluster, numbered from the largest. `points` are centred unit vectors; `words` is texts by words.

    Modularity on the graph chooses among the starts and, if `count` is None, among the numbers of clusters.
    """
    counts = [count] if count else [one for one in COUNTS_TRIED if one <= len(points) // _TEXTS_PER_SMALL_CLUSTER]
    if max(counts, default=1) == 1:
        return np.zeros(len(points), np.intp)
    points = unit(np.hstack([points, _WORD_WEIGHT * _word_contexts(points, words)]))
    graph = neighbour_graph(points, n_jobs=n_jobs)
    points = smoothed(points, graph)
    links, random = graph.tocoo(), np.random.default_rng(random_state)
    candidates = (found for _ in range(_STARTS) for found in _partitions(points, counts, random))
    return _largest_first(max(candidates, key=lambda clusters: modularity(links, clusters)))


def modularity(links: sparse.coo_array, clusters: Array) -> float:
    """The share of links that stay inside a cluster, less the share expected by chance."""
    start, end = clusters[links.row], clusters[links.col]
    return float(np.mean(start == end) - np.square(np.bincount(start) / len(start)).sum())


def _word_contexts(points: Array, words: sparse.csc_array) -> Array:
    """A word's vector is the direction of the texts that hold it, so the corpus's own jargon links texts too."""
    rarity = np.log(len(points) / words.sum(axis=0)).astype(np.float32)
    return unit(words @ (rarity[:, None] * unit(words.T @ points)))


def _partitions(points: Array, counts: list[int], random: np.random.Generator) -> Iterator[Array]:
    """One for each count, from one set of small clusters."""
    small = max(min(len(points) // _TEXTS_PER_SMALL_CLUSTER, _SMALL_CLUSTERS), 2 * max(counts))
    clusters = _largest_first(k_means(points, points[random.permutation(len(points))[:small]], _ROUNDS // 2))
    sums, sizes = sum_by_cluster(points, clusters), np.bincount(clusters)
    for merged in _ward_merges(sums, sizes, counts):
        yield k_means(points, unit(sum_by_cluster(sums, merged)), _ROUNDS)


def _ward_merges(sums: Array, sizes: Array, counts: list[int]) -> Iterator[Array]:
    """Merge the pair that adds the least variance, again and again. Yields each cluster's group at these counts."""
    sizes, means = sizes.astype(np.float64), sums / sizes[:, None]
    squares = np.square(means).sum(axis=1)
    costs = (squares[:, None] + squares - 2 * means @ means.T) / (1 / sizes[:, None] + 1 / sizes)
    np.fill_diagonal(costs, np.inf)
    groups, wanted = np.arange(len(sizes)), {min(count, len(sizes)) for count in counts}
    for left in range(len(sizes), 0, -1):
        if left in wanted:
            yield np.unique(groups, return_inverse=True)[1]
        if left == min(wanted):
            return
        kept, gone = divmod(int(costs.argmin()), len(sizes))
        # The update of Lance and Williams. Infinite costs stay infinite.
        both = (sizes + sizes[kept]) * costs[kept] + (sizes + sizes[gone]) * costs[gone]
        costs[kept] = costs[:, kept] = (both - sizes * costs[kept, gone]) / (sizes + sizes[kept] + sizes[gone])
        costs[gone] = costs[:, gone] = np.inf
        sizes[kept] += sizes[gone]
        groups[groups == gone] = kept


def _largest_first(clusters: Array) -> Array:
    """Renumbered, with no empty cluster."""
    ranks: Array = np.argsort(np.argsort(-np.bincount(clusters), kind="stable"))[clusters]
    return ranks
