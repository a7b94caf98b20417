"""The privacy rule: which words and word pairs a model may store.

| term | minimum number of texts, with near-copies counted as one |
|---|---|
| a word of the language's general vocabulary | `LEAST_TEXTS` |
| any other word, such as a name or a product, and any word pair | `get_frequency_threshold` |
| a token of an identifier, and a word pair with a digit, such as a house number and its street | never stored |
"""

from collections.abc import Iterable

import numpy as np

from seedsort.numerics import Array
from seedsort.text.corpus import Corpus, Vocabulary
from seedsort.text.dictionary import is_general_word
from seedsort.text.identifiers import count_digits, find_identifier_tokens
from seedsort.text.near_copies import texts_per_term

LEAST_TEXTS = 2  # a word that only one text had could identify that text
MIN_FREQUENT_TEXTS = 10  # more messages than one person usually writes
_TEXTS_PER_FREQUENT_TEXT = 5_000  # in a larger corpus, one person writes more


def get_frequency_threshold(corpus_size: int) -> int:
    """Return the number of texts from which a term is treated as the corpus's own, and not one author's."""
    return max(MIN_FREQUENT_TEXTS, corpus_size // _TEXTS_PER_FREQUENT_TEXT)


def count_storable_words(corpus: Corpus, language: str, markers: Array | None = None) -> Array:
    """Return the number of texts with each word, or 0 for a word that a model may not store.

    `corpus` has each text once. `markers` is passed to `texts_per_term`.
    """
    is_identifier = find_identifier_tokens(corpus)
    counts = texts_per_term(corpus, corpus.keep_tokens(~is_identifier) if is_identifier.any() else None, markers)
    counts[counts < LEAST_TEXTS] = 0
    rare = np.flatnonzero((counts > 0) & (counts < get_frequency_threshold(len(corpus))))
    counts[rare] *= np.array([is_general_word(str(corpus.words[word]).lower(), language) for word in rare], bool)
    return counts


def are_storable_pairs(words: list[str], first: Array, second: Array, text_counts: Array, corpus_size: int) -> Array:
    """Return whether a model may store each pair of storable words. `first` and `second` are indices into `words`.

    No dictionary applies, because two general words can be a full name or a street.
    """
    has_digit = count_digits(words) > 0
    is_storable: Array = (text_counts >= get_frequency_threshold(corpus_size)) & ~has_digit[first] & ~has_digit[second]
    return is_storable


def commonest(texts: Array, most: int) -> Array:
    """Given each term's number of texts, the indexes of the terms that are in enough, commonest first."""
    order = np.argsort(-texts, kind="stable")[: max(most, 0)]
    chosen: Array = order[texts[order] >= LEAST_TEXTS]
    return chosen


def choose_storable_vocabulary(corpus: Corpus, seeds: Iterable[str], max_size: int, language: str) -> Vocabulary:
    """Return a model's vocabulary: up to `max_size` storable words, and the seeds. `corpus` has each text once."""
    return _build_vocabulary(corpus.words, count_storable_words(corpus, language), seeds, max_size)


def choose_vocabulary(corpus: Corpus, seeds: Iterable[str], most: int) -> Vocabulary:
    """Return the words that several texts share, for display beside those texts. It is not safe to store in a model.

    `corpus` has each text once. Its near-copies count as one text.
    """
    return _build_vocabulary(corpus.words, texts_per_term(corpus), seeds, most)


def _build_vocabulary(words: list[str], text_counts: Array, seeds: Iterable[str], max_size: int) -> Vocabulary:
    """Ties are in alphabetical order, because the order of first occurrence would reproduce a text's phrases."""
    ranked = sorted((-int(text_counts[word]), words[word]) for word in commonest(text_counts, max_size).tolist())
    return Vocabulary(list(dict.fromkeys([*(word for _, word in ranked), *sorted(seeds)])))
