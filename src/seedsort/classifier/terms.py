"""Words and pairs of neighbouring words, as weighted features."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from seedsort.model.vocabulary import are_storable_pairs, choose_storable_vocabulary, commonest
from seedsort.numerics import Array
from seedsort.text import Reader
from seedsort.text.characters import with_characters
from seedsort.text.corpus import Corpus, Vocabulary, offsets_of, places_in
from seedsort.text.near_copies import texts_per_term

_MOST_TERMS = 200_000
_MOST_WEIGHTS = 12_000_000  # terms times categories


@dataclass(frozen=True)
class Terms:
    vocabulary: Vocabulary
    pairs: Array
    """Sorted keys of the pairs. Their columns follow those of the words."""
    rarity: Array

    @classmethod
    def choose(cls, corpus: Corpus, seeds: list[str], categories: int, language: str) -> Terms:
        """Select the most frequent terms that a model may store. `corpus` has each text once."""
        corpus = with_characters(corpus)
        most = min(_MOST_TERMS, _MOST_WEIGHTS // categories)
        vocabulary = choose_storable_vocabulary(corpus, seeds, most // 2, language)
        ids = vocabulary.find(corpus.words)[corpus.ids]
        keys = _pair_keys(corpus, ids, len(vocabulary))
        distinct, numbers = np.unique(keys[keys >= 0], return_inverse=True)
        paired = Corpus([""] * len(distinct), numbers, offsets_of(keys >= 0)[corpus.offsets])
        text_counts, (first, second) = texts_per_term(corpus, paired), np.divmod(distinct, len(vocabulary))
        text_counts *= are_storable_pairs(vocabulary.words, first, second, text_counts, len(corpus))
        pairs = distinct[np.sort(commonest(text_counts, most - len(vocabulary)))]
        unweighted = cls(vocabulary, pairs, np.ones(len(vocabulary) + len(pairs), np.float32))
        texts = np.bincount(unweighted._matrix(corpus).indices, minlength=len(unweighted.rarity))
        return cls(vocabulary, pairs, (np.log((len(corpus) + 1) / (texts + 1)) + 1).astype(np.float32))

    def matrix(self, corpus: Corpus) -> sparse.csr_array:
        """Texts by terms: TF-IDF, with rows of unit length."""
        return self._matrix(with_characters(corpus))

    def select_content_words(self, matrix: sparse.csr_array, reader: Reader) -> sparse.csr_array:
        """Return indicators for the columns of the TF-IDF `matrix` that are single words and not stop words."""
        return matrix[:, np.flatnonzero(~reader.are_stop_words(self.vocabulary.words))].sign()

    def _matrix(self, corpus: Corpus) -> sparse.csr_array:
        words = len(self.vocabulary)
        ids = self.vocabulary.find(corpus.words)[corpus.ids]
        pairs = places_in(self.pairs, _pair_keys(corpus, ids, words))
        columns = np.column_stack([ids, np.where(pairs >= 0, pairs + words, -1)]).ravel().astype(np.int32)
        known = columns >= 0
        bounds = offsets_of(known)[2 * corpus.offsets].astype(np.int32)
        matrix = sparse.csr_array(
            (np.ones(bounds[-1], np.float32), columns[known], bounds), (len(corpus), len(self.rarity))
        )
        matrix.sum_duplicates()
        values = np.sqrt(matrix.data) * self.rarity[matrix.indices]
        rows = np.repeat(np.arange(len(corpus)), np.diff(matrix.indptr))
        matrix.data = values / np.sqrt(np.bincount(rows, np.square(values))[rows]).astype(np.float32)
        return matrix


def _pair_keys(corpus: Corpus, ids: Array, words: int) -> Array:
    """For each token, a key for it and the next one; -1 at a text's end or beside an unknown word."""
    following = np.append(ids[1:], -1)[: len(ids)]
    following[corpus.offsets[1:][corpus.lengths > 0] - 1] = -1
    return np.where((ids >= 0) & (following >= 0), ids.astype(np.int64) * words + following, -1)
