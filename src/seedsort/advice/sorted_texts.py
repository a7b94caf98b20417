"""Distinct texts, their features and a model's decisions on them: the input of all advice."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from seedsort.classifier.classifier import Classifier
from seedsort.classifier.preparation import prepare
from seedsort.model.base import Model
from seedsort.model.categories import Categories
from seedsort.model.decision import Decisions
from seedsort.model.embedding_space import EmbeddingSpace
from seedsort.model.phrases import Phrases
from seedsort.numerics import Array, unit
from seedsort.seeds import Category, Seeds
from seedsort.text.corpus import Corpus

_WORD_AXES = 64


@dataclass(frozen=True)
class TextFeatures:
    """Phrases and vectors. They do not depend on the seeds, so refits share them."""

    texts: pl.Series
    model: Model
    """Only its language and its vectors are used."""
    n_jobs: int | None = None

    @cached_property
    def cleaned(self) -> pl.Series:
        """As the model read them."""
        return prepare(getattr(self.model, "preparation", None), self.texts).cleaned

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases.of(self.cleaned, self.model.language)

    @cached_property
    def space(self) -> EmbeddingSpace:
        if not isinstance(model := self.model, Classifier):
            return EmbeddingSpace(_by_shared_words(self.phrases), self.n_jobs)
        texts = model.embedder(self.n_jobs).as_read(self.cleaned.to_list())
        return EmbeddingSpace(embed(model, texts, self.n_jobs), self.n_jobs)

    @cached_property
    def points(self) -> Array:
        """The vectors, centred and scaled to unit length."""
        return unit(self.space.vectors - self.space.mean)


def embed(model: Classifier, cleaned: list[str], n_jobs: int | None) -> Array:
    return model.embedder(n_jobs).first_vectors(cleaned)


def _by_shared_words(phrases: Phrases) -> Array:
    """Latent semantic analysis, for models that know no vectors."""
    from sklearn.utils.extmath import randomized_svd  # Slow to import.

    texts = phrases.held.shape[0]
    if not phrases.lemmas:
        return np.zeros((texts, 1), np.float32)
    weighted = phrases.held @ sparse.diags_array(np.log(1 + texts / phrases.counts))
    left, lengths, _ = randomized_svd(weighted, min(_WORD_AXES, *weighted.shape), random_state=0)
    return unit((left * lengths).astype(np.float32))


@dataclass(frozen=True)
class SortedTexts:
    features: TextFeatures
    model: Model
    decisions: Decisions

    @cached_property
    def probabilities(self) -> Array:
        """Texts by categories. A known label is certain, and a text with no category has zeros."""
        predicted = (self.decisions.probabilities * self.decisions.is_predicted[:, None]).astype(np.float32)
        return np.where(self.is_known[:, None], self.decisions.members, predicted)

    @cached_property
    def is_known(self) -> Array:
        return self.decisions.is_known

    @cached_property
    def categories(self) -> Categories:
        """A model that learnt from labels has only their names."""
        seeded: Categories | None = getattr(self.model, "categories", None)
        return seeded or Categories(Seeds(tuple(map(Category, self.names))), self.model.language)

    @property
    def names(self) -> list[str]:
        return self.model.fit_summary.classes

    @property
    def other(self) -> int | None:
        """The place of the catch-all category among `names`."""
        other = self.categories.other
        return None if other is None else self.names.index(self.categories.names[other])

    @cached_property
    def confidence(self) -> Array:
        confidence: Array = self.probabilities.max(axis=1)
        return confidence

    @property
    def chosen(self) -> Array:
        return self.decisions.chosen

    @cached_property
    def sizes(self) -> Array:
        sizes: Array = self.decisions.members.sum(axis=0)
        return sizes

    def sum_by_category(self, rows: Array) -> Array:
        """The sum of these texts' points in each category."""
        sums: Array = self.decisions.members[rows].T.astype(np.float32) @ self.features.points[rows]
        return sums

    @cached_property
    def totals(self) -> Array:
        return self.sum_by_category(np.arange(len(self.chosen)))

    @cached_property
    def seeded_corpus(self) -> Corpus:
        return self.categories.reader.read_clean(self.features.cleaned)
