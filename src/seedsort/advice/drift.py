"""Whether new texts differ from those that a model was fitted on, and which themes are new."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, runtime_checkable

import numpy as np
import polars as pl

from seedsort.advice.sorted_texts import TextFeatures
from seedsort.advice.themes import MOST_THEMES, Theme, describe_clusters
from seedsort.encoders.source import EncoderRecord
from seedsort.model.base import FitSummary, Model
from seedsort.model.phrases import Phrases
from seedsort.model.reference import Reference, first_copies
from seedsort.model.sample import Sample
from seedsort.numerics import TINY, Array, repeatable_sums
from seedsort.text.excerpts import excerpt
from seedsort.topics.meaning import cluster_by_meaning

TEXTS_CHECKED = 2_000
_LEAST_RATIO = 2  # of the share of unfamiliar texts to the usual share
_SIGNIFICANCE = 0.005
_SHARE_SEARCHED = 0.3  # the least familiar texts, among which themes are sought
_ROUNDS = 3
_LEAST_TEXTS = 10
_LEAST_GAIN = 0.07  # in mean cosine, of a theme's own centre over the nearest of the fit's
_LEAST_IN_FIT = 30  # texts that the fit would have had at the theme's share: with fewer it may have no centre by chance


@runtime_checkable
class HasReference(Protocol):
    fit_summary: FitSummary
    language: str
    knowledge: EncoderRecord
    reference: Reference | None

    def as_encoded(self, texts: pl.Series, n_jobs: int | None) -> pl.Series:
        """What the model's encoder reads of each text. It is empty where there is nothing to read."""


@dataclass(frozen=True, repr=False)
class DriftCheck:
    unfamiliar: float
    """The share of the texts that are unlike those of the fit."""
    usual: float
    """That share among texts that were held out of the fit's own."""
    is_significant: bool
    themes: list[Theme]
    """The new ones, largest first. Each count is of all the rows, estimated from a sample if there are many."""

    @property
    def has_drifted(self) -> bool:
        return self.is_significant or bool(self.themes)

    def __repr__(self) -> str:
        return "\n".join(self.lines()) or "No drift found."

    def lines(self) -> Iterator[str]:
        """Nothing, unless the texts have drifted."""
        if self.has_drifted:
            yield "These texts have drifted from those that the model was fitted on."
        if self.is_significant:
            yield f"{self.unfamiliar:.0%} of them are unfamiliar to it, where about {self.usual:.0%} is usual."
        for theme in self.themes:
            yield f"New theme: {theme.name} (about {theme.texts:,} texts)"
            yield from (f"    {excerpt(text, 100)}" for text in theme.typical)
        if self.has_drifted:
            yield "Add any category that is missing, and fit again with these texts."


def find_drift(model: HasReference, sample: Sample, n_jobs: int | None) -> DriftCheck:
    reference, texts = model.reference, sample.rows["text"][:TEXTS_CHECKED]
    assert reference is not None
    rows_per_text, usual = sample.total / len(texts), reference.unfamiliar / reference.held_out
    cleaned = model.as_encoded(texts, n_jobs)
    texts, cleaned = texts.filter(cleaned != ""), cleaned.filter(cleaned != "")
    if not len(texts):
        return DriftCheck(0.0, usual, False, [])
    encode = partial(model.knowledge.encoder.encode, n_jobs=n_jobs)
    vectors = encode(cleaned.to_list())
    with repeatable_sums():
        rows, copies = np.unique(first_copies(cleaned, vectors, model.language), return_counts=True)
        texts, cleaned, vectors = texts.gather(rows), cleaned.gather(rows), vectors[rows]
        points = reference.points(vectors)
        familiarity = reference.familiarity(points)
        clusters = _new_clusters(reference, cleaned, points, familiarity, model.language, n_jobs)
        phrases, themes = Phrases.of(cleaned, model.language), list[Theme]()
        for members in clusters:  # one at a time, so that a count stays with its theme
            taken = [*model.fit_summary.classes, *(theme.name for theme in themes)]
            found = describe_clusters(texts, vectors, phrases, [members], encode, taken)
            themes += [replace(one, texts=round(copies[members].sum() * rows_per_text)) for one in found]
    unfamiliar = int(np.count_nonzero(familiarity <= reference.unfamiliar_below))
    themes.sort(key=lambda theme: -theme.texts)
    return DriftCheck(unfamiliar / len(rows), usual, _is_significant(reference, unfamiliar, len(rows)), themes)


def rows_of_new_themes(features: TextFeatures, model: Model) -> list[Array]:
    """A model gives these texts some category, often with confidence, so nothing else marks them as left over."""
    if not isinstance(model, HasReference) or model.reference is None:
        return []
    points = model.reference.points(features.space.vectors)
    familiarity = model.reference.familiarity(points)
    return _new_clusters(model.reference, features.cleaned, points, familiarity, model.language, features.n_jobs)


def _is_significant(reference: Reference, unfamiliar: int, texts: int) -> bool:
    """The threshold is an order statistic of the held-out texts, so with no drift the count is beta-binomial."""
    if unfamiliar / texts < _LEAST_RATIO * reference.unfamiliar / reference.held_out:
        return False
    from scipy.stats import betabinom  # Slow to import.

    familiar = reference.held_out + 1 - reference.unfamiliar
    return bool(betabinom.sf(unfamiliar - 1, texts, reference.unfamiliar, familiar) < _SIGNIFICANCE)


def _new_clusters(
    reference: Reference, cleaned: pl.Series, points: Array, familiarity: Array, language: str, n_jobs: int | None
) -> list[Array]:
    """The rows of each theme whose texts are clearly nearer to each other than to anything in the fit."""
    least = max(_LEAST_TEXTS, _LEAST_IN_FIT * len(points) / reference.texts)
    if len(points) < least:
        return []
    searched = np.argsort(familiarity, kind="stable")[: max(_LEAST_TEXTS, int(_SHARE_SEARCHED * len(points)))]
    starts = cluster_by_meaning(points[searched], Phrases.of(cleaned.gather(searched), language), n_jobs=n_jobs)
    gains = [_gains(points, familiarity, searched[members]) for members in starts]
    is_free, clusters = np.ones(len(points), bool), []
    for gain in sorted(gains, key=lambda gain: -gain[gain > 0].sum()):
        members = np.flatnonzero((gain > 0) & is_free)
        if len(members) >= max(least, np.count_nonzero(gain > 0) / 2) and gain[members].mean() > _LEAST_GAIN:
            clusters.append(members)
            is_free[members] = False
    return clusters[:MOST_THEMES]


def _gains(points: Array, familiarity: Array, members: Array) -> Array:
    """k-means with the fit's centres fixed and one more. Returns how much nearer each text is to that one."""
    for _ in range(_ROUNDS):
        total = points[members].sum(axis=0)
        products, squares = points @ total, np.full(len(points), total @ total)
        # Leave each member out of its own centre, or a few strays would pass for a theme.
        squares[members] += 1 - 2 * products[members]
        products[members] -= 1
        gains: Array = products / np.sqrt(np.maximum(squares, TINY)) - familiarity
        members = np.flatnonzero(gains > 0)
    return gains
