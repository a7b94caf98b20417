"""Word vectors that a model carries with it: from a GloVe or word2vec file, or learnt from the corpus."""

from dataclasses import dataclass

import numpy as np

from seedsort.encoders.vector_file import read_vectors
from seedsort.errors import SeedsortError
from seedsort.numerics import Array, unit
from seedsort.text.corpus import Corpus, Vocabulary
from seedsort.text.lexicon import is_unspaced

CORPUS = "corpus"
DIMENSIONS = 100
_WINDOW = 10
_LEAST_LIKENESS = 0.5
_CONTEXT_SMOOTHING = 0.75


@dataclass(frozen=True)
class WordTable:
    vocabulary: Vocabulary
    vectors: Array

    def word_vectors(self, words: list[str]) -> Array:
        """Zeros for an unknown word."""
        places = self.vocabulary.find(words)
        found: Array = self.vectors[places] * (places >= 0)[:, None]
        return found


def word_table(source: str, corpus: Corpus, seeds: list[str]) -> WordTable:
    """Unit vectors for the corpus's words and the seeds' terms. A phrase is the mean of its words."""
    words = list(dict.fromkeys([*corpus.words, *seeds, *(word for seed in seeds for word in seed.split())]))
    vocabulary = Vocabulary(words)
    if source == CORPUS:
        vectors = learn_vectors(corpus.in_vocabulary(vocabulary))
        learnt = vectors[: len(corpus.words)].copy()
        for word in {word for seed in seeds for word in seed.split()}:
            if not vectors[vocabulary.index[word]].any():
                vectors[vocabulary.index[word]] = unit(_likeness_in_spelling(word, corpus.words) @ learnt)
    else:
        vectors = unit(read_vectors(source, vocabulary))
    for place, word in enumerate(words):
        if " " in word and not vectors[place].any():
            vectors[place] = unit(vectors[vocabulary.find(word.split())].sum(axis=0))
    return WordTable(vocabulary, vectors)


def _likeness_in_spelling(seed: str, words: list[str]) -> Array:
    """For a seed that no text uses: "geografie" is found through "geografisch", and 时政 through 政府."""
    size = 1 if is_unspaced(seed[0]) else 3

    def parts(word: str) -> set[str]:
        return {word[start : start + size] for start in range(len(word) - size + 1)}

    own = parts(seed)
    dice = np.array([2 * len(own & other) / max(len(own) + len(other), 1) for other in map(parts, words)], np.float32)
    return np.where(dice >= _LEAST_LIKENESS, dice**4, 0)


def no_vector_error(category: str) -> SeedsortError:
    return SeedsortError(
        f"The word vectors know no word of the category {category!r}. Give it seeds that several texts use."
    )


def learn_vectors(corpus: Corpus) -> Array:
    """The leading singular vectors of the positive pointwise mutual information of nearby words."""
    from sklearn.utils.extmath import randomized_svd

    from seedsort.text.biterms import as_matrix, count_biterms

    if not len(corpus.ids) or not (pairs := as_matrix(count_biterms(corpus, _WINDOW)).tocoo()).nnz:
        return np.zeros((len(corpus.words), 1), np.float32)
    totals = pairs.sum(axis=1)
    contexts = totals**_CONTEXT_SMOOTHING / (totals**_CONTEXT_SMOOTHING).sum()
    pairs.data = np.maximum(np.log(pairs.data / totals[pairs.row] / contexts[pairs.col]), 0)
    left, strengths, _ = randomized_svd(pairs.tocsr(), min(DIMENSIONS, len(totals)), n_iter=4, random_state=0)
    return unit(left * np.sqrt(strengths) * (totals > 0)[:, None]).astype(np.float32)
