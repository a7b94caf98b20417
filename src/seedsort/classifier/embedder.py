"""From clean texts to the vectors that a model works on."""

from dataclasses import dataclass

import polars as pl

from seedsort.classifier.excerpts import Excerpts
from seedsort.classifier.linear_model import pool_words
from seedsort.classifier.second_encoder import SecondEncoder
from seedsort.classifier.terms import Terms
from seedsort.encoders.encoder import CachedEncoder
from seedsort.encoders.ready_vectors import ready_vectors
from seedsort.encoders.word_table import WordTable
from seedsort.model.categories import Categories
from seedsort.numerics import Array, unit


@dataclass(frozen=True)
class Embedder:
    source: CachedEncoder | WordTable
    categories: Categories
    terms: Terms
    excerpts: Excerpts | None
    second_encoder: SecondEncoder | None
    n_jobs: int | None

    def as_read(self, cleaned: list[str]) -> list[str]:
        """What the encoders and the judge are given."""
        if self.excerpts is None or isinstance(self.source, WordTable):
            return cleaned
        return self.excerpts.of(cleaned, self.source, self.terms.vocabulary.index, self.n_jobs)

    def read(self, rows: pl.DataFrame, dimensions: int) -> tuple[list[str], Array]:
        """The rows' clean texts as they are read, and the first encoder's vectors or the user's ready ones."""
        assert not isinstance(self.source, WordTable)
        texts = rows["text"].to_list()
        if "vector" in rows.columns:
            return texts, ready_vectors(rows, self.source, dimensions, self.n_jobs)
        texts = self.as_read(texts)
        return texts, self.first_vectors(texts)

    def first_vectors(self, texts: list[str]) -> Array:
        if not isinstance(self.source, WordTable):
            return self.source.encode(texts, self.n_jobs)
        corpus = self.categories.reader.read_clean(pl.Series(texts, dtype=pl.String))
        return unit(pool_words(corpus, self.source.word_vectors(corpus.words)))

    def vectors(self, texts: list[str], first: Array | None = None) -> Array:
        first = self.first_vectors(texts) if first is None else first
        return first if self.second_encoder is None else self.second_encoder.beside(first, texts, self.n_jobs)
