"""Count texts so that near-copies (a retweet, a forward, a small edit) count as one."""

import numpy as np
import polars as pl
from scipy import sparse

from seedsort.numerics import Array
from seedsort.text.corpus import Corpus, places_in, spans

MANY_TEXTS = 20  # so many different texts that are alike come from a template, whose words are nobody's own
_OVERLAP = 0.7  # the share of the shorter text's words that its near-copy has too
_WORDS_COMPARED = 32  # a longer text is compared by a sample of its words, which keeps the time linear
_MARKER = r"(?i)^(?:(?:rt|mt|via|re|fwd?):?$|@|https?:)"  # what forwarding adds, with mentions and links


def texts_per_term(corpus: Corpus, terms: Corpus | None = None, markers: Array | None = None) -> Array:
    """How many texts hold each term, but 1 if they are all near-copies of the shortest of them.

    `corpus` has each text once. `terms` has the same texts as other features, such as word pairs;
    by default the terms are the words. `markers` saves working out `are_markers` again.
    """
    words = corpus.counts()
    holders = words if terms is None else terms.counts()
    counts: Array = np.bincount(holders.indices, minlength=holders.shape[1])
    rare = np.flatnonzero((counts > 1) & (counts < MANY_TEXTS))
    holders = holders[:, rare]
    words, keys = _without_markers(words, are_markers(corpus.words) if markers is None else markers)
    sizes = np.diff(words.indptr)
    by_size = np.argsort(sizes, kind="stable")
    holders = holders[by_size].tocsc()  # each term's texts, shortest first

    # Compare each term's shortest text with its second, which clears most terms, and then with all the rest.
    texts, first = by_size[holders.indices], holders.indptr[:-1]
    near = _are_near(words, keys, texts[first], texts[first + 1])
    rare, first = rare[near], first[near]
    term = np.repeat(np.arange(len(rare)), counts[rare] - 2)
    near = _are_near(words, keys, texts[first[term]], texts[spans(first + 2, counts[rare] - 2)])
    counts[np.delete(rare, term[~near])] = 1
    return counts


def are_near_copies(corpus: Corpus, some: Array, others: Array) -> Array:
    """For pairs of rows."""
    words, keys = _without_markers(corpus.counts(), are_markers(corpus.words))
    sizes = np.diff(words.indptr)
    shorter, longer = np.where(sizes[some] <= sizes[others], (some, others), (others, some))
    near: Array = _are_near(words, keys, shorter, longer) | (sizes[longer] == 0)
    return near


def without_repeats(corpus: Corpus, markers: Array) -> Corpus:
    """Empty each text that repeats an earlier one's words. It serves tokens, which have no string to compare."""
    hashes = np.random.default_rng(0).integers(2**46, size=len(corpus.words)) * ~markers
    first = pl.Series(corpus.sum_over_words(hashes.astype(np.float64))).is_first_distinct().to_numpy()
    return corpus if first.all() else corpus.keep_tokens(np.repeat(first, corpus.lengths))


def _without_markers(words: sparse.csr_array, markers: Array) -> tuple[sparse.csr_array, Array]:
    """The counts, changed in place, and their keys for `_are_near`."""
    words.data[markers.take(words.indices)] = 0
    words.eliminate_zeros()
    return words, np.repeat(np.arange(words.shape[0]) * len(markers), np.diff(words.indptr)) + words.indices


def are_markers(words: list[str]) -> Array:
    return pl.Series(words, dtype=pl.String, strict=False).str.contains(_MARKER).fill_null(False).to_numpy()


def _are_near(words: sparse.csr_array, keys: Array, shorter: Array, longer: Array) -> Array:
    """For pairs of texts. `keys` is text × the number of words + word, sorted."""
    size, longer_size = (words.indptr[texts + 1] - words.indptr[texts] for texts in (shorter, longer))
    compared = np.minimum(size, _WORDS_COMPARED)
    pair = np.repeat(np.arange(len(size)), compared)
    steps = spans(np.zeros_like(compared), compared)
    sample = words.indices[words.indptr[shorter][pair] + steps * size[pair] // compared[pair]]
    common = np.bincount(pair, places_in(keys, longer[pair] * words.shape[1] + sample) >= 0, len(size))
    # One or two words occur in other texts by chance, so their copy must be about as short.
    near: Array = (common >= _OVERLAP * compared) & ((size > 2) | (longer_size < 2 * size))
    return near
