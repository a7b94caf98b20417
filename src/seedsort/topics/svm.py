"""BTM+SVM, fitted: a support vector machine on each text's topic shares."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from seedsort.model.base import FitSummary, Model, PredictOptions, Scores
from seedsort.model.calibration import Calibration
from seedsort.model.explain import deciding_words
from seedsort.numerics import Array, row_products, unit
from seedsort.text.corpus import Corpus
from seedsort.topics.btm import Topics

_ROWS_AT_ONCE = 2_000


@dataclass(frozen=True)
class SVMSettings:
    """`BTMSVM` documents these."""

    n_topics: int | None = None
    as_published: bool = False
    max_iter: int | None = None
    C: float = 3.0
    language: str | None = None
    random_state: int = 0


def inverse_document_frequency(corpus: Corpus) -> Array:
    """Each word's inverse document frequency."""
    idf: Array = np.log1p(len(corpus) / corpus.texts_per_word()).astype(np.float32)
    return idf


def text_points(corpus: Corpus, topics: Topics, idf: Array) -> Array:
    """Each text as the SVM's input. `corpus` is in the topics' vocabulary."""
    if topics.settings.as_published:
        return topics.mixes(corpus).astype(np.float32)
    weights = corpus.counts()
    weights.data = (1 + np.log(weights.data)) * idf[weights.indices]
    return unit(weights @ topics.word_roots)


def rbf_kernel(points: Array, landmarks: Array, gamma: float) -> Array:
    distances = np.square(points).sum(axis=1)[:, None] - 2 * row_products(points, landmarks)
    kernel: Array = np.exp(np.float32(-gamma) * (distances + np.square(landmarks).sum(axis=1)))
    return kernel


@dataclass(frozen=True)
class KernelSVM:
    """An RBF-kernel SVM on landmarks. They are cluster centres, because a support vector would reveal one text."""

    landmarks: Array
    gamma: float
    weights: Array
    """Classes by landmarks, then by topics."""
    bias: Array

    def decide(self, points: Array) -> Array:
        parts = np.array_split(points, len(points) // _ROWS_AT_ONCE + 1)
        features = (np.hstack([rbf_kernel(part, self.landmarks, self.gamma), part]) for part in parts)
        decisions: Array = np.concatenate([row_products(some, self.weights) for some in features]) + self.bias
        return decisions


@dataclass(frozen=True)
class TopicSVM(Model):
    settings: SVMSettings
    fit_summary: FitSummary
    topics: Topics
    idf: Array
    svm: KernelSVM
    calibration: Calibration

    @property
    def language(self) -> str:  # type: ignore[override]
        return self.topics.language

    def score(self, batch: pl.DataFrame, options: PredictOptions) -> Scores:
        corpus = self.topics.read(batch).in_vocabulary(self.topics.vocabulary)
        explainer = partial(deciding_words, corpus, self._decide_words(corpus)) if options.explain else None
        return Scores(self._decide(corpus), corpus.lengths > 0, explainer)

    def _decide(self, corpus: Corpus) -> Array:
        return self.svm.decide(text_points(corpus, self.topics, self.idf))

    def _decide_words(self, corpus: Corpus) -> Array:
        """Words by classes, for the words that these texts hold."""
        decisions, held = np.zeros((len(corpus.words), len(self.svm.bias))), np.unique(corpus.ids)
        decisions[held] = self._decide(corpus.each_word_alone().take(held))
        return decisions

    def describe(self) -> str:
        return (
            f"A biterm topic model described each text by {len(self.topics.totals)} topics, and a support "
            "vector machine trained on labelled texts gave it a category from those."
        )
