"""Texts as word ids in flat arrays: what the text layer makes and the models work on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, repeat
from typing import Self

import numpy as np
from scipy import sparse

from seedsort.numerics import Array


def offsets_of(lengths: Array) -> Array:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(dtype=np.int64, out=offsets[1:])
    return offsets


def spans(starts: Array, lengths: Array) -> Array:
    """The positions `start, start + 1, ...` of every span, one span after another."""
    offsets = offsets_of(lengths)
    positions: Array = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)
    return positions


def places_in(known: Array, keys: Array) -> Array:
    """Each key's place in a sorted array, or -1."""
    if not len(known):
        return np.full(len(keys), -1)
    places = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    return np.where(known[places] == keys, places, -1)


@dataclass(frozen=True)
class Corpus:
    """Text `i` is `words[w] for w in ids[offsets[i]:offsets[i + 1]]`."""

    words: list[str]
    ids: Array
    offsets: Array

    @classmethod
    def from_tokens(cls, texts: Sequence[Sequence[str]]) -> Self:
        offsets = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))
        index = defaultdict[str, int](count().__next__)
        ids = np.fromiter(map(index.__getitem__, chain.from_iterable(texts)), np.int32, offsets[-1])
        return cls(list(index), ids, offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Array:
        lengths: Array = self.offsets[1:] - self.offsets[:-1]
        return lengths

    @property
    def text_of_token(self) -> Array:
        return np.repeat(np.arange(len(self)), self.lengths)

    def tokens(self) -> list[list[str]]:
        flat = [self.words[word] for word in self.ids.tolist()]
        return [flat[start:end] for start, end in zip(self.offsets[:-1], self.offsets[1:], strict=True)]

    def _occurrences(self) -> sparse.csr_array:
        ones = np.ones(len(self.ids), np.float32)
        return sparse.csr_array((ones, self.ids, self.offsets), (len(self), len(self.words)))

    def counts(self) -> sparse.csr_array:
        """Texts by words."""
        matrix = self._occurrences().copy()
        matrix.sum_duplicates()
        return matrix

    def sum_over_words(self, by_word: Array) -> Array:
        """Add up a row for each word, in the text's own order, so that the batch cannot change the sum."""
        total: Array = self._occurrences() @ by_word
        return total

    def texts_per_word(self) -> Array:
        return np.bincount(self.counts().indices, minlength=len(self.words))

    def take(self, rows: Array) -> Corpus:
        lengths = self.lengths[rows]
        return Corpus(self.words, self.ids[spans(self.offsets[rows], lengths)], offsets_of(lengths))

    def each_word_alone(self) -> Corpus:
        return Corpus(self.words, np.arange(len(self.words), dtype=np.int32), np.arange(len(self.words) + 1))

    def keep_tokens(self, kept: Array) -> Corpus:
        return Corpus(self.words, self.ids[kept], offsets_of(kept)[self.offsets])

    def in_vocabulary(self, vocabulary: Vocabulary) -> Corpus:
        """The same texts in another vocabulary's ids, without the words that it lacks."""
        ids = vocabulary.find(self.words)[self.ids]
        return Corpus(vocabulary.words, ids, self.offsets).keep_tokens(ids >= 0)


@dataclass(frozen=True)
class Vocabulary:
    """A fixed list of words, and the way back from a word to its place."""

    words: list[str]

    @cached_property
    def index(self) -> dict[str, int]:
        return index_of(self.words)

    def __len__(self) -> int:
        return len(self.words)

    def find(self, words: Sequence[str]) -> Array:
        """Each word's place, or -1."""
        return np.fromiter(map(self.index.get, words, repeat(-1)), np.int32, len(words))


def index_of(words: Iterable[str]) -> dict[str, int]:
    return {word: place for place, word in enumerate(words)}


def telling_words(counts_by_group: Array, words: Sequence[str], n: int) -> list[list[str]]:
    """Each group's words that are both frequent in it and rare outside it.

    Words rank by their part in the divergence of the group from the whole, so a word
    that is everywhere, such as a brand, heads no group.
    """
    overall = counts_by_group.sum(axis=0) + 1e-12
    overall = overall / overall.sum()
    chosen = []
    for counts in counts_by_group:
        rates = counts / max(counts.sum(), 1e-12)
        divergence = rates * np.log((rates + 1e-12) / overall) - rates + overall
        merit = np.where(rates > overall, divergence, 0)
        chosen.append([words[w] for w in np.argsort(-merit, kind="stable")[:n] if merit[w] > 1e-9])
    return chosen
