"""From biterms to texts: equation 4, with a prior for each text."""

import numpy as np

from seedsort.numerics import Array, shares_of
from seedsort.runtime.compile import kernel
from seedsort.text.corpus import Corpus
from seedsort.topics.simd import WIDTH, load, multiply_add, padded, repeat, store, total

_FLOOR = np.float32(1e-30)


def text_topics(corpus: Corpus, window: int, table: Array, priors: Array) -> Array:
    """Each text's mean P(z | biterm); zeros for a text with no word. A lone word stands for a biterm.

    `table` is `padded`. `priors` has one row for all texts, or one for each.
    """
    nowhere = np.zeros((0, table.shape[1]), np.float32)
    sums = _sum_biterms(corpus.ids, corpus.offsets, window, table, padded(priors), nowhere)
    return shares_of(sums[:, : priors.shape[1]].astype(np.float64))


def text_and_word_counts(corpus: Corpus, window: int, table: Array, priors: Array) -> tuple[Array, Array]:
    """An E-step in which texts differ in their priors: expected biterms by text, and tokens by word."""
    by_word = np.zeros_like(table)
    by_text = _sum_biterms(corpus.ids, corpus.offsets, window, table, padded(priors), by_word)
    return by_text[:, : priors.shape[1]], by_word[:, : priors.shape[1]]


@kernel
def _sum_biterms(ids: Array, offsets: Array, window: int, table: Array, priors: Array, by_word: Array) -> Array:
    width = table.shape[1]
    by_text = np.zeros((len(offsets) - 1, width), np.float32)
    joint = np.empty(width, np.float32)
    zero = repeat(0)
    for text in range(len(offsets) - 1):
        start, end = offsets[text], offsets[text + 1]
        prior = min(text, len(priors) - 1) * width
        if end - start == 1:
            for z in range(0, width, WIDTH):
                store(
                    by_text,
                    text * width + z,
                    multiply_add(load(priors, prior + z), load(table, ids[start] * width + z), zero),
                )
            by_text[text] /= by_text[text].sum() + _FLOOR
        for left in range(start, end):
            for right in range(left + 1, min(end, left + window)):
                a, b = ids[left] * width, ids[right] * width
                sums = repeat(_FLOOR)
                for z in range(0, width, WIDTH):
                    half = multiply_add(load(priors, prior + z), load(table, a + z), zero)
                    store(joint, z, multiply_add(half, load(table, b + z), zero))
                    sums = multiply_add(half, load(table, b + z), sums)
                weight = repeat(np.float32(1) / total(sums))
                for z in range(0, width, WIDTH):
                    here = text * width + z
                    store(by_text, here, multiply_add(weight, load(joint, z), load(by_text, here)))
                    if len(by_word):
                        store(by_word, a + z, multiply_add(weight, load(joint, z), load(by_word, a + z)))
                        store(by_word, b + z, multiply_add(weight, load(joint, z), load(by_word, b + z)))
    return by_text
