"""Fit and refit the classifier on texts that are held in memory."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import polars as pl

from seedsort.advice.sorted_texts import SortedTexts, TextFeatures
from seedsort.advice.themes import find_outliers
from seedsort.advice.warnings import Drift, Overlap, find_drifts, find_overlaps
from seedsort.classifier.config import DEFAULTS
from seedsort.classifier.features import FitCache
from seedsort.classifier.fitting import fit_classifier
from seedsort.encoders.encoder import EncoderPool
from seedsort.model.base import PredictOptions
from seedsort.model.results import Predictor
from seedsort.numerics import Array
from seedsort.review.texts import Texts
from seedsort.review.work import Work

_CONFIG = replace(DEFAULTS, reports_validation=False)


@dataclass(frozen=True)
class Fit:
    """Advice is worked out only when it is asked for."""

    work: Work
    result: SortedTexts
    """Of the distinct texts."""
    table: pl.DataFrame
    """The columns that `classify` adds, for every row."""

    @cached_property
    def outliers(self) -> Array:
        return find_outliers(self.result)

    @cached_property
    def overlaps(self) -> list[Overlap]:
        return find_overlaps(self.result)

    @cached_property
    def drifts(self) -> list[Drift]:
        return find_drifts(self.result)


class Fitter:
    """Fits exactly as `classify` does, and keeps what does not change from one fit to the next."""

    def __init__(self, texts: Texts, n_jobs: int | None, cache: Path | None = None) -> None:
        self.texts, self.n_jobs, self.cache = texts, n_jobs, FitCache(EncoderPool(cache, keeps_all=True))
        self.features: TextFeatures | None = None

    def fit(self, work: Work) -> Fit:
        texts, settings = self.texts, replace(work.settings, categories=work.seeds)
        rows = work.usable.apply(texts.rows, texts.row_keys)
        model = fit_classifier(lambda: [rows], settings, self.cache, self.n_jobs, with_student=False, config=_CONFIG)
        predictor = Predictor(model, PredictOptions(n_jobs=self.n_jobs))
        decisions = predictor.decisions(rows)
        if self.features is None:
            self.features = TextFeatures(texts.distinct, model, self.n_jobs)
            self.features.space  # noqa: B018 (so that the first search need not wait for it)
        result = SortedTexts(self.features, model, decisions.take(texts.first_rows))
        return Fit(work, result, predictor.laid_out(decisions))
