"""The words that decided each text."""

import numpy as np

from seedsort.model.base import EXPLAINING_WORDS
from seedsort.numerics import Array
from seedsort.text.corpus import Corpus


def deciding_words(corpus: Corpus, word_scores: Array, chosen: Array) -> list[list[str]]:
    """Each text's words that most support its chosen category. `word_scores` is words by categories."""
    contrast = word_scores - word_scores.mean(axis=1, keepdims=True)
    texts = corpus.text_of_token
    support = contrast[corpus.ids, chosen[texts]]
    order = np.lexsort((-support, texts))
    ranked = Corpus(corpus.words, corpus.ids[order], corpus.offsets).keep_tokens(support[order] > 0)
    return [list(dict.fromkeys(words))[:EXPLAINING_WORDS] for words in ranked.tokens()]
