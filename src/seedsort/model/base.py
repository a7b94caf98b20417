"""What every fitted model offers. Models are frozen dataclasses of arrays and plain values."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl

from seedsort.errors import SeedsortError
from seedsort.model.calibration import Calibration, OneVsRest
from seedsort.numerics import Array

Effort = Literal["auto", "fast", "best"]
TELLING_WORDS = 30  # kept for each category
EXPLAINING_WORDS = 3


@dataclass(frozen=True)
class PredictOptions:
    """How a prediction is asked for. None leaves it to the model."""

    effort: Effort | None = None
    explain: bool = False
    n_jobs: int | None = None
    min_confidence: float = 0
    indicators: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.min_confidence, Real) or not 0 <= self.min_confidence <= 1:
            raise SeedsortError(f"The least confidence is {self.min_confidence!r}. Give a number from 0 to 1, as 0.7.")


@dataclass(frozen=True)
class Scores:
    """A model's scores for a batch, before the decision rule."""

    values: Array
    """Texts by classes, with `not` and `requires` applied: logits, or probabilities if there is no calibration."""
    has_evidence: Array
    explain: Callable[[Array], list[list[str]]] | None = None
    """If asked for: from each text's chosen class to the words that support it most."""
    clauses: Callable[[Array, Array], list[str]] | None = None
    """In place of `explain`: from pairs of a row and a class to the clause that earned each."""
    sentiments: Callable[[Array, Array], Array] | None = None
    """From such pairs to -1, 0 or 1."""


@dataclass(frozen=True)
class FitSummary:
    """What a model found in the texts that it was fitted on."""

    classes: list[str]
    shares: Array
    words: list[list[str]]
    parents: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    validation: dict[str, float] | None = None
    """Cross-validated `accuracy` and `macro_f1`, if there were labels to score on."""
    expected_accuracy: list[float] | None = None
    """The low and high end of the label model's estimate for the unlabelled rows; micro-F1 if multi-label."""


class Model(ABC):
    fit_summary: FitSummary
    language: str
    calibration: Calibration | OneVsRest | None
    """None where the scores are probabilities already."""
    settings: Any
    """A dataclass whose fields are its estimator's parameters."""

    @abstractmethod
    def score(self, batch: pl.DataFrame, options: PredictOptions) -> Scores: ...

    @abstractmethod
    def describe(self) -> str:
        """The method, in a few plain sentences."""

    @property
    def is_multi_label(self) -> bool:
        return isinstance(getattr(self, "calibration", None), OneVsRest)

    @property
    def reads_sentiment(self) -> bool:
        return False

    def telling_words(self, n: int = 10) -> dict[str, list[str]]:
        return {name: words[:n] for name, words in zip(self.fit_summary.classes, self.fit_summary.words, strict=True)}

    def embeds_every_text(self, options: PredictOptions) -> bool:
        return False

    def with_models_at(self, embeddings: Any, judge: Path | str | None = None) -> Model:
        """For an encoder or a judge that has moved, or an encoder object. The judge `none` does without.

        None leaves each as it is, and so does a model that has no use for it.
        """
        return self

    def use_cache(self, folder: Path | str | None) -> None:  # noqa: B027
        """Keep the encoders' and the judge's answers in this folder from now on."""

    def for_storing(self) -> Model:
        """Without anything that could identify a text."""
        return self


def check_effort(effort: str) -> None:
    if effort not in ("auto", "fast", "best"):
        raise SeedsortError(f"The effort is {effort!r}. Use 'auto', 'fast' or 'best'.")


def check_count(name: str, value: object, least: int, most: int = 2**32 - 1) -> None:
    if not isinstance(value, int | np.integer) or not least <= value <= most:
        raise SeedsortError(f"{name} is {value!r}. Give a whole number from {least:,} to the limit of {most:,}.")
