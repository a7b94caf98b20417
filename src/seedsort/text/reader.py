"""Split texts into words. Work on a word is done once for each distinct word."""

import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import polars as pl

from seedsort.numerics import Array
from seedsort.text.clean import clean
from seedsort.text.corpus import Corpus, Vocabulary, offsets_of
from seedsort.text.lexicon import LEXICON, UNSPACED, is_stop_word, stems, words_of

_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]"
_ENDING = r"(?:\+\+|#|'(?:s|t|m|d|re|ve|ll)\b)?"
_TOKEN = rf"[[{UNSPACED}]&&[\p{{L}}\p{{M}}]]+|{_LETTER}+(?-u:{_ENDING})"
_ASCII_TOKEN = re.compile(f"[A-Za-z0-9]+{_ENDING}")
_FEW_TEXTS = 100  # for fewer, starting Polars' queries costs more than Python's loop


class Reader:
    """Turns texts into a corpus of lemmas.

    A seed is found in any case or inflection, is never a stop word, and becomes one term:
    a single word takes the seed's form, and a phrase is added beside its words.
    """

    def __init__(
        self, language: str, seeds: Iterable[str] = (), *, keep_stop_words: bool = False, lexicon: int = LEXICON
    ) -> None:
        self.language = language
        self.lexicon = lexicon
        self.keep_stop_words = keep_stop_words
        self._term_of_stems: dict[tuple[str, ...], str] = {}
        self.term_of_seed: dict[str, str] = {}
        seeds = sorted(set(seeds))
        for seed, words in zip(seeds, self.split(clean(pl.Series(seeds, dtype=pl.String))).tokens(), strict=True):
            if words:
                key = tuple(stems(words, language, lexicon))
                self.term_of_seed[seed] = self._term_of_stems.setdefault(key, " ".join(words))

    @cached_property
    def _stems(self) -> Vocabulary:
        return Vocabulary(list({stem: None for key in self._term_of_stems for stem in key}))

    def read(self, texts: pl.Series) -> Corpus:
        return self.read_clean(clean(texts))

    def read_clean(self, cleaned: pl.Series) -> Corpus:
        corpus = self.split(cleaned)
        if self._term_of_stems:
            corpus = self._mark_seeds(corpus)
        return corpus if self.keep_stop_words else self.without_stop_words(corpus)

    def without_stop_words(self, corpus: Corpus) -> Corpus:
        return corpus.keep_tokens(~self.are_stop_words(corpus.words)[corpus.ids])

    def are_stop_words(self, words: list[str]) -> Array:
        terms = set(self.term_of_seed.values())
        return np.array([is_stop_word(word, self.language, self.lexicon) and word not in terms for word in words], bool)

    def split(self, cleaned: pl.Series) -> Corpus:
        """Every word of the texts, with nothing dropped or added."""
        tokens = _tokens(cleaned)
        pieces = Corpus.from_tokens([words_of(token, self.language, self.lexicon) for token in tokens.words])
        by_token = pieces.take(tokens.ids)
        return Corpus(pieces.words, by_token.ids, by_token.offsets[tokens.offsets])

    def _mark_seeds(self, corpus: Corpus) -> Corpus:
        vocabulary = Vocabulary(list(dict.fromkeys([*corpus.words, *self._term_of_stems.values()])))
        word_stems = stems(corpus.words, self.language, self.lexicon)
        met = set(word_stems)
        if not (found := {key: term for key, term in self._term_of_stems.items() if met.issuperset(key)}):
            return Corpus(vocabulary.words, corpus.ids, corpus.offsets)
        stem_at = self._stems.find(word_stems)[corpus.ids]
        candidates = np.flatnonzero(stem_at >= 0)
        candidates = candidates[np.argsort(stem_at[candidates], kind="stable")]
        bounds = offsets_of(np.bincount(stem_at[candidates], minlength=len(self._stems)))
        text_end = np.repeat(corpus.offsets[1:], corpus.lengths)

        ids = corpus.ids.copy()
        phrase_ends, phrase_ids = [np.empty(0, np.int64)], [np.empty(0, np.int32)]
        for key, term in found.items():
            first, *rest = self._stems.find(key)
            at = candidates[bounds[first] : bounds[first + 1]]
            for stem in rest:
                at = at[at + 1 < text_end[at]] + 1
                at = at[stem_at[at] == stem]
            if rest:
                phrase_ends.append(at)
                phrase_ids.append(np.full(len(at), vocabulary.index[term], np.int32))
            else:
                ids[at] = vocabulary.index[term]
        ends = np.concatenate(phrase_ends)
        added_before = np.searchsorted(np.sort(ends), corpus.offsets)
        ids = np.insert(ids, ends + 1, np.concatenate(phrase_ids))
        return Corpus(vocabulary.words, ids, corpus.offsets + added_before)


def _tokens(cleaned: pl.Series) -> Corpus:
    if len(cleaned) < _FEW_TEXTS and all(map(str.isascii, texts := cleaned.to_list())):
        return Corpus.from_tokens(list(map(_ASCII_TOKEN.findall, texts)))
    lists = cleaned.str.extract_all(_TOKEN)
    if len(lists) < _FEW_TEXTS:
        return Corpus.from_tokens(lists.to_list())
    tokens = lists.explode(empty_as_null=False)
    distinct = tokens.unique(maintain_order=True)
    ids = tokens.cast(pl.Enum(distinct)).to_physical().to_numpy()
    return Corpus(distinct.to_list(), ids, offsets_of(lists.list.len().to_numpy()))
