"""What the encoders and the judge read of a text: all of a short one, and the most relevant part of a long one."""

from collections.abc import Container
from dataclasses import dataclass
from itertools import accumulate, groupby

import numpy as np

from seedsort.encoders.encoder import CachedEncoder
from seedsort.numerics import Array, row_products
from seedsort.text.clauses import sentences_of
from seedsort.text.spelling import corrected

_MOST_BYTES = 560  # about the encoders' 128 tokens
_MOST_PASSAGES = 24
_PASSAGE_CHARACTERS = 60
_RELEVANCE_MARGIN = 0.12  # in cosine, below the most relevant passage


@dataclass(frozen=True)
class Excerpts:
    prototypes: Array
    """In the first encoder's space."""
    corrects_spelling: bool

    def of(
        self, texts: list[str], encoder: CachedEncoder, known_words: Container[str], n_jobs: int | None
    ) -> list[str]:
        excerpts = list(texts)
        passages = {row: _passages(text) for row, text in enumerate(texts) if len(text.encode()) > _MOST_BYTES}
        if flat := [passage for some in passages.values() for passage in some]:
            relevance = self.relevance(encoder.encode(flat, n_jobs))
            for (row, some), end in zip(passages.items(), accumulate(map(len, passages.values())), strict=True):
                excerpts[row] = _most_relevant(some, relevance[end - len(some) : end])
        return corrected(excerpts, encoder.word_ranks(), known_words) if self.corrects_spelling else excerpts

    def relevance(self, vectors: Array) -> Array:
        """Each vector's cosine to its nearest category."""
        nearest: Array = row_products(vectors, self.prototypes).max(axis=1)
        return nearest


def _passages(text: str) -> list[str]:
    """Runs of whole sentences, which grow with the text so that their number is bounded."""
    size = max(_PASSAGE_CHARACTERS, len(text) // _MOST_PASSAGES)
    parts = [part for sentence in sentences_of(text) or [text] for part in _cut(sentence, max(size, _MOST_BYTES // 3))]
    middles = (end - len(part) // 2 for part, end in zip(parts, accumulate(map(len, parts)), strict=True))
    runs = groupby(zip(middles, parts, strict=True), key=lambda pair: pair[0] // size)
    return [" ".join(part for _, part in run) for _, run in runs]


def _cut(sentence: str, size: int) -> list[str]:
    """For texts with no full stops."""
    count = -(-len(sentence) // size)
    words: list[str] | str = sentence.split(" ") if sentence.count(" ") >= count else sentence
    step, space = -(-len(words) // count), " " * isinstance(words, list)
    return [space.join(words[start : start + step]) for start in range(0, len(words), step)]


def _most_relevant(passages: list[str], relevance: Array) -> str:
    order = np.argsort(-relevance, kind="stable")
    fits = np.cumsum([len(passages[place].encode()) for place in order]) <= _MOST_BYTES
    fits[0] = True
    chosen = order[fits & (relevance[order] >= relevance[order[0]] - _RELEVANCE_MARGIN)]
    return " ".join(passages[place] for place in sorted(chosen))
