"""How good a set of topics is: perplexity and coherence."""

import numpy as np

from seedsort.numerics import Array
from seedsort.text.biterms import Shard
from seedsort.text.corpus import Corpus

_CELLS_AT_ONCE = 1_000_000


def mean_log_likelihood(shards: list[Shard], table: Array, shares: Array) -> float:
    """Of a biterm: log Σ_z θ_z φ_zi φ_zj."""
    total = biterms = 0.0
    weighted = table * shares.astype(table.dtype)
    step = max(1, _CELLS_AT_ONCE // table.shape[1])
    for shard in shards:
        words = shard.first + np.repeat(np.arange(len(shard.bounds) - 1), np.diff(shard.bounds))
        for start in range(0, len(words), step):
            part = slice(start, start + step)
            likelihood = np.einsum("bz,bz->b", weighted[words[part]], table[shard.partners[part]])
            total += float((np.log(likelihood) * shard.counts[part]).sum(dtype=np.float64))
        biterms += float(shard.counts.sum(dtype=np.float64))
    return total / biterms if biterms else float("nan")


def npmi(corpus: Corpus, top_words: Array) -> Array:
    """For each row of word ids, the mean over its pairs: -1 if never in one text, 1 if always."""
    held = corpus.counts().sign().tocsc()
    scores = []
    for words in top_words:
        columns = held[:, words]
        together = (columns.T @ columns).toarray().astype(np.float64) / len(corpus)
        first, second = np.triu_indices(len(words), 1)
        both, chance = together[first, second], together[first, first] * together[second, second]
        with np.errstate(divide="ignore", invalid="ignore"):
            pairs = np.select([both == 0, both == 1], [-1, 1], np.log(both / chance) / -np.log(both))
        scores.append(pairs.mean())
    return np.array(scores)
