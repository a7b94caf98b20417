"""Themes by meaning: clusters of sentence vectors, kept as a linear model so that later texts get them too."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from seedsort.encoders.encoder import EncoderPool
from seedsort.encoders.source import EncoderRecord, is_word_table
from seedsort.errors import SeedsortError
from seedsort.io.limits import MAX_CATEGORIES
from seedsort.model.author_names import salt_of
from seedsort.model.base import FitSummary, Model, PredictOptions, Scores, check_count
from seedsort.model.calibration import Calibration, fit_calibration
from seedsort.model.embedding_space import EmbeddingSpace
from seedsort.model.explain import deciding_words
from seedsort.model.phrases import Phrases
from seedsort.model.reference import Reference
from seedsort.model.sample import Sample, check_has_text
from seedsort.numerics import TINY, Array, repeatable_sums, row_products
from seedsort.runtime.progress import task
from seedsort.text import Reader, clean, distinct_rows, resolve_language
from seedsort.text.boilerplate import Boilerplate
from seedsort.text.message import message_of
from seedsort.text.non_answers import is_non_answer
from seedsort.topics.clustering import cluster_texts
from seedsort.topics.naming import name_clusters, typical_rows

TEXTS_CLUSTERED = 12_000  # the search for neighbours is quadratic
_RIDGE = 1.0  # in units of the vectors' total variance
_LOGIT_SCALE = 10  # brings ridge scores, which are about 0 to 1, into the range that calibration searches


@dataclass(frozen=True)
class ThemeSettings:
    """`Themes` documents these."""

    n_topics: int | None = None
    embeddings: Any = None
    language: str | None = None
    random_state: int = 0

    def check(self) -> None:
        if self.n_topics is not None:
            check_count("The number of themes", self.n_topics, 1, MAX_CATEGORIES)
        check_count("random_state", self.random_state, 0)
        if is_word_table(self.embeddings):
            raise SeedsortError(
                "Themes by meaning need a sentence encoder, not word vectors. Name one, or use BTM (--method btm)."
            )


@dataclass(frozen=True)
class ThemeModel(Model):
    settings: ThemeSettings
    language: str
    fit_summary: FitSummary
    knowledge: EncoderRecord
    boilerplate: Boilerplate
    weights: Array
    """Themes by dimensions."""
    bias: Array
    calibration: Calibration
    reference: Reference | None = None

    def as_encoded(self, texts: pl.Series, n_jobs: int | None) -> pl.Series:
        return readable_part(texts, self.boilerplate)

    def score(self, batch: pl.DataFrame, options: PredictOptions) -> Scores:
        cleaned = readable_part(batch["text"], self.boilerplate)
        has_evidence = (cleaned != "").to_numpy()
        logits = np.zeros((len(batch), len(self.bias)), np.float32)
        logits[has_evidence] = self._logits(cleaned.filter(has_evidence).to_list(), options.n_jobs)
        return Scores(logits, has_evidence, partial(self._explain, cleaned, options) if options.explain else None)

    def _logits(self, cleaned: list[str], n_jobs: int | None) -> Array:
        if not cleaned:
            return np.zeros((0, len(self.bias)), np.float32)
        logits: Array = row_products(self.knowledge.encoder.encode(cleaned, n_jobs), self.weights) + self.bias
        return logits

    def _explain(self, cleaned: pl.Series, options: PredictOptions, chosen: Array) -> list[list[str]]:
        """A word is scored as a text of that word alone."""
        corpus = Reader(self.language).read_clean(cleaned)
        return deciding_words(corpus, self._logits(corpus.words, options.n_jobs), chosen)

    def embeds_every_text(self, options: PredictOptions) -> bool:
        return True

    def use_cache(self, folder: Path | str | None) -> None:
        self.knowledge.pool.disk.keep_in(folder)

    def with_models_at(self, embeddings: Any, judge: Path | str | None = None) -> ThemeModel:
        if embeddings is None:
            return self
        return replace(self, knowledge=self.knowledge.moved_to(embeddings))

    def describe(self) -> str:
        return (
            f"A sentence encoder placed each text by its meaning, and the texts were clustered into {len(self.bias)} "
            "themes. Each theme is named by its most telling words."
        )


def readable_part(texts: pl.Series, boilerplate: Boilerplate) -> pl.Series:
    """Each text's own message, cleaned. It is empty for a non-answer."""
    messages = boilerplate.strip(message_of(texts))
    return clean(messages).scatter(np.flatnonzero(is_non_answer(messages)), "")


def cluster_by_meaning(
    vectors: Array, phrases: Phrases, count: int | None = None, random_state: int = 0, n_jobs: int | None = None
) -> list[Array]:
    """The rows of each theme, the largest first. The texts are distinct, and at most `TEXTS_CLUSTERED`."""
    words = phrases.held[:, [place for place, lemmas in enumerate(phrases.lemmas) if len(lemmas) == 1]]
    clusters = cluster_texts(EmbeddingSpace(vectors).points, words, count, random_state, n_jobs)
    return np.split(np.argsort(clusters, kind="stable"), np.bincount(clusters).cumsum()[:-1])


def fit_themes(
    sample: Sample, settings: ThemeSettings, encoders: EncoderPool, n_jobs: int | None = None
) -> tuple[ThemeModel, dict[str, list[str]]]:
    """The model, and each theme's typical texts, which the model does not hold."""
    texts = sample.rows["text"]
    language = resolve_language(settings.language, texts)
    boilerplate = Boilerplate.learn(message_of(texts), salt=salt_of(texts))
    cleaned = readable_part(texts, boilerplate)
    rows = distinct_rows(cleaned)[:TEXTS_CLUSTERED]
    check_has_text(len(rows))
    if (settings.n_topics or 1) > len(rows):
        raise SeedsortError(
            f"There are more themes ({settings.n_topics}) than different texts ({len(rows)}). Ask for fewer."
        )
    encoder = encoders.choose(settings.embeddings, language)
    vectors = encoder.encode(cleaned.gather(rows).to_list(), n_jobs)
    with repeatable_sums(), task("Finding themes"):
        phrases = Phrases.of(cleaned.gather(rows), language)
        clusters = cluster_by_meaning(vectors, phrases, settings.n_topics, settings.random_state, n_jobs)
        weights, bias, calibration = _fit_ridge(vectors, clusters)
        chosen = (vectors @ weights.T + bias).argmax(axis=1)
        typical = [rows[typical_rows(vectors, own[chosen[own] == theme])] for theme, own in enumerate(clusters)]
        named = name_clusters(phrases.select_storable(), vectors, clusters, partial(encoder.encode, n_jobs=n_jobs))
        reference = Reference.of(cleaned.gather(rows), vectors, language, n_jobs)
    summary = FitSummary(
        [name or f"theme {number}" for number, (name, _) in enumerate(named, 1)],
        np.bincount(chosen, minlength=len(clusters)) / len(chosen),
        [words for _, words in named],
    )
    record = EncoderRecord.of(encoder, encoders)
    model = ThemeModel(settings, language, summary, record, boilerplate, weights, bias, calibration, reference)
    return model, {name: texts.gather(some).to_list() for name, some in zip(summary.classes, typical, strict=True)}


def _fit_ridge(vectors: Array, clusters: list[Array]) -> tuple[Array, Array, Calibration]:
    """Weights and bias. The nearest centre would undo half of what the neighbour graph gained."""
    targets = np.zeros((len(vectors), len(clusters)), np.float32)
    for number, rows in enumerate(clusters):
        targets[rows, number] = _LOGIT_SCALE
    mean = vectors.mean(axis=0, dtype=np.float64)
    centred = vectors - mean
    scatter = centred.T @ centred
    penalty = _RIDGE * np.trace(scatter) / len(vectors) + TINY
    weights = np.linalg.solve(scatter + penalty * np.eye(len(mean)), centred.T @ targets).T
    bias = targets.mean(axis=0) - weights @ mean
    some = slice(2_000)  # enough for two numbers
    logits = vectors[some] @ weights.T + bias
    calibration = fit_calibration(logits, logits.argmax(axis=1) == targets[some].argmax(axis=1))
    return np.ascontiguousarray(weights, np.float32), bias.astype(np.float32), calibration
