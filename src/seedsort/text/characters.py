"""Characters as further evidence, in scripts where each has a meaning and word boundaries are a guess."""

import numpy as np

from seedsort.text.corpus import Corpus, Vocabulary, offsets_of
from seedsort.text.lexicon import is_unspaced

_FIRST_UNSPACED = "\u0e00"


def with_characters(corpus: Corpus) -> Corpus:
    """Each text's words, and then the characters of those that are written without spaces."""
    if max(corpus.words, default="") < _FIRST_UNSPACED:
        return corpus
    spellings = Corpus.from_tokens([word if is_unspaced(word[0]) and " " not in word else "" for word in corpus.words])
    vocabulary = Vocabulary(list(dict.fromkeys([*corpus.words, *spellings.words])))
    spelt = spellings.in_vocabulary(vocabulary).take(corpus.ids)
    texts = np.concatenate([corpus.text_of_token, np.repeat(corpus.text_of_token, spelt.lengths)])
    ids = np.concatenate([corpus.ids, spelt.ids])[np.argsort(texts, kind="stable")]
    return Corpus(vocabulary.words, ids, offsets_of(np.bincount(texts, minlength=len(corpus))))
