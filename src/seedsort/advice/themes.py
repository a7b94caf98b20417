"""Themes as candidates for new categories: of plain texts, or of those that fit no category."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from seedsort.advice.sorted_texts import SortedTexts, TextFeatures, embed
from seedsort.classifier.classifier import Classifier
from seedsort.classifier.outliers import find_outlier_rows
from seedsort.encoders.encoder import EncoderPool
from seedsort.model.inputs import batches_of
from seedsort.model.phrases import Phrases
from seedsort.model.sample import draw_sample
from seedsort.numerics import Array, unit
from seedsort.topics.meaning import TEXTS_CLUSTERED, ThemeSettings, cluster_by_meaning, fit_themes, readable_part
from seedsort.topics.naming import Encode, name_clusters, typical_rows

MOST_THEMES = 8
_LEAST_TEXTS = 3
_LEAST_SIMILARITY = 0.25  # of a text to the centre of its theme's other texts
_SEEDS = 6


@dataclass(frozen=True)
class Theme:
    name: str
    """Its most telling phrases, up to three, which name nothing else."""
    seeds: list[str]
    texts: int
    typical: list[str]


def find_outliers(result: SortedTexts) -> Array:
    """The texts that seem to fit nothing. Confidence cannot tell, for it only compares the categories."""
    model, features = result.model, result.features
    if isinstance(model, Classifier):
        misfit = find_outlier_rows(model, result.seeded_corpus, features.space, features.n_jobs)
    else:  # these models offer nothing better
        misfit = result.confidence < min(0.5, np.quantile(result.confidence, 0.2))
    set_aside = result.chosen < 0
    if result.other is not None:
        set_aside |= result.chosen == result.other
    return np.flatnonzero(set_aside | (misfit & ~result.is_known))


def find_themes(result: SortedTexts, rows: Array, known: Sequence[Array] = ()) -> list[Theme]:
    """The largest few among these rows of sorted texts. `known` has the rows of themes that were found otherwise."""
    features = result.features
    rows = np.setdiff1d(rows, np.concatenate([rows[:0], *known]))
    kept = sorted([*known, *_cores(features, rows)], key=len, reverse=True)
    if not kept:
        return []
    encode = partial(embed, features.model, n_jobs=features.n_jobs) if isinstance(features.model, Classifier) else None
    return describe_clusters(
        features.texts, features.space.vectors, features.phrases, kept[:MOST_THEMES], encode, result.names
    )


def themes_in(
    texts: pl.Series,
    count: int | None = None,
    *,
    embeddings: Any = None,
    language: str | None = None,
    encoders: EncoderPool | None = None,
    n_jobs: int | None = None,
) -> list[Theme]:
    """The themes of plain texts, largest first. A count is the theme's share of a sample, scaled to all the texts."""
    settings = ThemeSettings(count, embeddings, language)
    settings.check()
    sample = draw_sample(batches_of(texts), settings.random_state)
    model, typical = fit_themes(sample, settings, encoders or EncoderPool(), n_jobs)
    answers = sample.total * np.mean((readable_part(sample.rows["text"], model.boilerplate) != "").to_numpy())
    themes = [
        Theme(name, words, round(share * answers), typical[name])
        for (name, words), share in zip(model.telling_words(_SEEDS).items(), model.fit_summary.shares, strict=True)
        if words and typical[name]
    ]
    return sorted(themes, key=lambda theme: -theme.texts)


def describe_clusters(
    texts: pl.Series, vectors: Array, phrases: Phrases, clusters: list[Array], encode: Encode | None, taken: list[str]
) -> list[Theme]:
    """Clusters as themes, but for those that have nothing to be named by. `taken` has the categories' names."""
    return [
        Theme(name, words[:_SEEDS], len(rows), texts.gather(typical_rows(vectors, rows)).to_list())
        for rows, (name, words) in zip(clusters, name_clusters(phrases, vectors, clusters, encode, taken), strict=True)
        if name
    ]


def _cores(features: TextFeatures, rows: Array) -> list[Array]:
    if len(rows) < _LEAST_TEXTS:
        return []
    rows = rows[:: -(-len(rows) // TEXTS_CLUSTERED)]
    own_phrases = Phrases.of(features.cleaned.gather(rows), features.model.language)
    clusters = cluster_by_meaning(features.space.vectors[rows], own_phrases, n_jobs=features.n_jobs)
    cores = (_near_centre(features.points, rows[members]) for members in clusters)
    return [core for core in cores if len(core) >= _LEAST_TEXTS]


def _near_centre(points: Array, rows: Array) -> Array:
    """Leftovers are mostly strays, and clustering gives each of them some theme."""
    others = unit(points[rows].sum(axis=0) - points[rows])
    near: Array = rows[(points[rows] * others).sum(axis=1) >= _LEAST_SIMILARITY]
    return near
