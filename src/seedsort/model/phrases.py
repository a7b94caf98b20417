"""The words and two-word phrases that several texts share: what could become a seed or a theme's name."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from seedsort.model.vocabulary import LEAST_TEXTS, are_storable_pairs, count_storable_words
from seedsort.numerics import Array
from seedsort.text import Reader
from seedsort.text.corpus import Corpus, Vocabulary
from seedsort.text.lexicon import stems, words_of
from seedsort.text.near_copies import texts_per_term

_TEXTS_TO_SPELL_BY = 15


@dataclass(frozen=True)
class Phrases:
    lemmas: list[tuple[str, ...]]
    held: sparse.csc_array
    """Texts by phrases, 1 where one occurs."""
    cleaned: pl.Series
    language: str

    @classmethod
    def of(cls, cleaned: pl.Series, language: str) -> Self:
        """`cleaned` has each text once. Its near-copies count as one text."""
        reader = Reader(language)
        corpus = reader.split(cleaned)
        size, text = len(corpus.words), corpus.text_of_token
        telling = ~reader.are_stop_words(corpus.words)[corpus.ids]
        paired = np.flatnonzero(telling[:-1] & telling[1:] & (text[:-1] == text[1:]))
        pairs = (corpus.ids[paired].astype(np.int64) + 1) * size + corpus.ids[paired + 1]
        codes, columns = np.unique(np.concatenate([corpus.ids[telling], pairs]), return_inverse=True)
        rows = np.concatenate([text[telling], text[paired]])
        held = sparse.csc_array((np.ones(len(rows), np.float32), (rows, columns)), (len(corpus), len(codes))).sign()
        by_text = held.tocsr()
        terms = Corpus([""] * len(codes), by_text.indices, by_text.indptr)
        shared = np.flatnonzero(texts_per_term(corpus, terms) >= LEAST_TEXTS)
        words = corpus.words
        lemmas: list[tuple[str, ...]] = [
            (words[code],) if code < size else (words[code // size - 1], words[code % size])
            for code in codes[shared].tolist()
        ]
        return cls(lemmas, held[:, shared], cleaned, language)

    def select_storable(self) -> Self:
        """Return the phrases that a model may store."""
        corpus = Reader(self.language).split(self.cleaned)
        vocabulary, is_storable_word = Vocabulary(corpus.words), count_storable_words(corpus, self.language) > 0
        first, last = (vocabulary.find([lemmas[index] for lemmas in self.lemmas]) for index in (0, -1))
        is_single_word = np.array([len(lemmas) == 1 for lemmas in self.lemmas], bool)
        is_storable_pair = are_storable_pairs(corpus.words, first, last, self.counts, len(corpus))
        mask = is_storable_word[first] & is_storable_word[last] & (is_single_word | is_storable_pair)
        return replace(self, lemmas=list(compress(self.lemmas, mask)), held=self.held[:, np.flatnonzero(mask)])

    @cached_property
    def counts(self) -> Array:
        counts: Array = np.diff(self.held.indptr)
        return counts

    def rows(self, phrase: int) -> Array:
        """The texts that hold it."""
        rows: Array = self.held.indices[self.held.indptr[phrase] : self.held.indptr[phrase + 1]]
        return rows

    def stems(self, phrase: int) -> tuple[str, ...]:
        """The key under which two seeds are the same."""
        return tuple(stems(list(self.lemmas[phrase]), self.language))

    def spelling(self, phrase: int) -> str:
        """As the texts most often write it: "social media", not "social medium"."""
        wanted, seen = self.lemmas[phrase], Counter[str]()
        for text in self.cleaned.gather(self.rows(phrase)[:_TEXTS_TO_SPELL_BY]):
            tokens = re.findall(r"\w+", text)
            for run in zip(*(tokens[start:] for start in range(len(wanted))), strict=False):
                if all(words_of(token, self.language) == (lemma,) for token, lemma in zip(run, wanted, strict=True)):
                    seen[" ".join(run)] += 1
        return seen.most_common(1)[0][0] if seen else " ".join(wanted)
