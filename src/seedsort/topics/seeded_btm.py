"""SeedBTM and SeedTBTM, fitted."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl

from seedsort.model.author_names import AuthorTable
from seedsort.model.base import FitSummary, Model, PredictOptions, Scores
from seedsort.model.categories import Categories
from seedsort.model.explain import deciding_words
from seedsort.numerics import Array, shares_of
from seedsort.text.corpus import Vocabulary
from seedsort.topics.reading import WINDOW
from seedsort.topics.simd import padded
from seedsort.topics.text_topics import text_topics


@dataclass(frozen=True)
class SeedBTMSettings:
    """`SeedBTM` documents these."""

    categories: Any = None
    as_published: bool = False
    embeddings: str | None = None
    max_iter: int | None = None
    epsilon: float = 1e-4
    language: str | None = None
    random_state: int = 0

    @property
    def window(self) -> int:
        return 100 if self.as_published else WINDOW  # the paper pairs all words of a short text


@dataclass(frozen=True)
class SeedTBTMSettings(SeedBTMSettings):
    """The same fields. The type selects the model with authors and a background topic."""


@dataclass(frozen=True)
class SeededTopics(Model):
    settings: SeedBTMSettings
    fit_summary: FitSummary
    categories: Categories
    vocabulary: Vocabulary
    table: Array
    """Words by categories: what a word multiplies a biterm's weight by."""
    authors: AuthorTable
    """Each author's θ."""
    calibration = None

    @property
    def language(self) -> str:  # type: ignore[override]
        return self.categories.language

    @cached_property
    def _padded_table(self) -> Array:
        return padded(self.table)

    def score(self, batch: pl.DataFrame, options: PredictOptions) -> Scores:
        words = self.categories.content_reader.read(batch["text"])
        corpus = words.in_vocabulary(self.vocabulary)
        mixes = text_topics(corpus, self.settings.window, self._padded_table, self.authors.look_up(batch))
        mixes = shares_of(mixes * np.exp(self.categories.rules(words)))
        explainer = partial(deciding_words, corpus, np.log(self.table)) if options.explain else None
        return Scores(mixes, corpus.lengths > 0, explainer)

    def describe(self) -> str:
        authors = ", and each author's usual mix" if isinstance(self.settings, SeedTBTMSettings) else ""
        return (
            "A seeded biterm topic model made one topic for each category, from how near each word is "
            f"to the seeds, which words texts share{authors}. Each text was given its largest topic."
        )
