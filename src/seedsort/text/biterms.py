"""Count the distinct biterms once: a sparse, symmetric table of words by words, in shards of rows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from seedsort.numerics import Array
from seedsort.runtime.compile import kernel
from seedsort.runtime.engine import Engine, Threads
from seedsort.text.corpus import Corpus, offsets_of

_FEWEST_PAIRS = 40_000  # in a shard: fewer cost more to hand over than to count
_MOST_PAIRS = 4_000_000


@dataclass(frozen=True)
class Shard:
    """Row `i` holds the partners of the word `first + i`, and how often each pair occurs."""

    first: int
    bounds: Array
    partners: Array
    counts: Array


def biterms_in(lengths: Array, window: int) -> Array:
    """How many biterms texts of these lengths have. A biterm's words are fewer than `window` apart."""
    reach = np.minimum(lengths, window).astype(np.int64)
    biterms: Array = reach * (reach - 1) // 2 + (lengths - reach) * (window - 1)
    return biterms


def count_biterms(corpus: Corpus, window: int, engine: Engine | None = None) -> list[Shard]:
    """A row does not depend on its shard, so results do not depend on the engine's width."""
    engine = engine or Threads()
    starts = offsets_of(np.bincount(corpus.ids, minlength=len(corpus.words)))
    tokens, texts = _tokens_by_word(corpus.ids, corpus.offsets, starts)
    pairs = 2 * int(biterms_in(corpus.lengths, window).sum())
    # Frequent words repeat their partners, so they are less work than their tokens suggest.
    work = np.cumsum(np.diff(starts) ** 0.8 + 0.2)
    shards = max(1, min(engine.width, pairs // _FEWEST_PAIRS), pairs // _MOST_PAIRS)
    edges = np.unique([0, *np.searchsorted(work, work[-1] * np.arange(1, shards) / shards), len(work)])
    index = (corpus.ids, corpus.offsets, starts, tokens, texts, window)
    return list(engine.map(_count_shard, index, list(pairwise(edges.tolist()))))


def as_matrix(shards: list[Shard]) -> sparse.csr_array:
    words = shards[-1].first + len(shards[-1].bounds) - 1
    return sparse.vstack(
        [sparse.csr_array((s.counts, s.partners, s.bounds), (len(s.bounds) - 1, words)) for s in shards],
        "csr",
    )


def _count_shard(index: tuple[Array, Array, Array, Array, Array, int], words: tuple[int, int]) -> Shard:
    return Shard(words[0], *_count_rows(*index, *words))


@kernel
def _tokens_by_word(ids: Array, offsets: Array, starts: Array) -> tuple[Array, Array]:
    """Every token's position and its text, grouped by word."""
    free = starts.copy()
    tokens = np.empty(len(ids), np.int32)
    texts = np.empty(len(ids), np.int32)
    for text in range(len(offsets) - 1):
        for token in range(offsets[text], offsets[text + 1]):
            place = free[ids[token]]
            tokens[place], texts[place] = token, text
            free[ids[token]] += 1
    return tokens, texts


@kernel
def _count_rows(
    ids: Array, offsets: Array, starts: Array, tokens: Array, texts: Array, window: int, first: int, end: int
) -> tuple[Array, Array, Array]:
    words = len(starts) - 1
    most = 1
    for word in range(first, end):
        most += min(words, (starts[word + 1] - starts[word]) * 2 * (min(window, words + 1) - 1))
    bounds = np.zeros(end - first + 1, np.int64)
    partners = np.empty(most, np.int32)
    counts = np.empty(most, np.float32)
    met = np.zeros(words, np.int32)
    size = 0
    for word in range(first, end):
        for place in range(starts[word], starts[word + 1]):
            token, text = tokens[place], texts[place]
            for near in range(max(offsets[text], token - window + 1), min(offsets[text + 1], token + window)):
                if near != token:
                    partner = ids[near]
                    partners[size] = partner
                    size += met[partner] == 0  # no branch to mispredict
                    met[partner] += 1
        for entry in range(bounds[word - first], size):
            counts[entry] = met[partners[entry]]
            met[partners[entry]] = 0
        bounds[word - first + 1] = size
    return bounds, partners[:size].copy(), counts[:size].copy()
