"""What the estimators share. Each wraps a fitted model, which it keeps as `model_`."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import fields
from functools import cached_property, wraps
from os import PathLike, fspath
from pathlib import Path
from typing import Any, ClassVar, Self, cast

import numpy as np
import polars as pl
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from seedsort.classifier.features import FitCache
from seedsort.errors import SeedsortError
from seedsort.estimators.label_matrices import label_cells
from seedsort.model.base import Model, PredictOptions, check_count, check_effort
from seedsort.model.inputs import Batches, as_column, as_weights, batches_of, make_batch
from seedsort.model.label_sets import split_labels
from seedsort.model.results import Predictor
from seedsort.numerics import Array
from seedsort.runtime.cluster import engine_for
from seedsort.seeds import as_seeds, name_key
from seedsort.storage.models import save_model

_LABEL_TYPES = {"b": "bool", "i": "int", "u": "int", "f": "float"}
_UNLABELLED = "-1"  # as in scikit-learn's semi-supervised estimators


def takes_texts[Method: Callable[..., Any]](method: Method) -> Method:
    """Let `X`, as scikit-learn names it, be passed as `texts=` too."""

    @wraps(method)
    def renamed(self: Any, *args: Any, **kwargs: Any) -> Any:
        if "texts" in kwargs:
            args = (kwargs.pop("texts"), *args)
        return method(self, *args, **kwargs)

    return cast(Method, renamed)


class TextEstimator(BaseEstimator):  # type: ignore[misc]
    settings_type: ClassVar[type]
    model_: Model
    n_jobs: int | None
    client: Any
    _label_type = "str"

    def _settings(self) -> Any:
        given = {field.name: getattr(self, field.name) for field in fields(self.settings_type)}
        given |= {
            name: fspath(given[name]) for name in ("embeddings", "judge") if isinstance(given.get(name), PathLike)
        }
        if given["random_state"] is None:
            given["random_state"] = int(np.random.default_rng().integers(2**32))
        return self.settings_type(**given)

    @classmethod
    def of(cls, model: Model, label_type: str = "str") -> Self:
        """An estimator around a fitted model."""
        estimator = cls(**vars(model.settings))
        estimator.model_, estimator._label_type = model, label_type
        return estimator

    @property
    def _fitted(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call `fit` first.")
        return self.model_

    def _run(self, method: Any, X: Any, authors: Any, vectors: Any, top: int = 1, **options: Any) -> list[Any]:
        """A method of `Predictor`, on each batch. `options` are those of `PredictOptions`."""
        effort = getattr(self, "effort", None)
        check_effort(effort or "auto")
        if vectors is not None and effort is None:
            raise SeedsortError(f"{type(self).__name__} reads words, not vectors. Leave out `vectors`.")
        predictor = Predictor(self._fitted, PredictOptions(effort, n_jobs=self.n_jobs, **options), top)
        with engine_for(self.client, self.n_jobs) as engine:
            return list(predictor.over(method, batches_of(X, authors, vectors=vectors)(), engine))

    def _probabilities(self, X: Any, authors: Any = None, vectors: Any = None) -> Array:
        return np.concatenate([found.probabilities for found in self._run(Predictor.decisions, X, authors, vectors)])

    @takes_texts
    def predict_table(
        self,
        X: Any,
        authors: Any = None,
        *,
        vectors: Any = None,
        top: int = 1,
        explain: bool = False,
        indicators: bool = False,
        min_confidence: float = 0,
    ) -> pl.DataFrame:
        """The columns that the command adds: `category`, `confidence`, and those of its options."""
        check_count("top", top, 1)
        options = {"explain": explain, "indicators": indicators, "min_confidence": min_confidence}
        table: pl.DataFrame = pl.concat(self._run(Predictor.table, X, authors, vectors, top, **options))
        return table

    @takes_texts
    def explain(self, X: Any, authors: Any = None, *, vectors: Any = None) -> list[list[str]]:
        """For each text, the words that most support its category, or the clause that earned each of several."""
        decisions = self._run(Predictor.decisions, X, authors, vectors, explain=True)
        return [words for found in decisions for words in found.because]

    def telling_words(self, n: int = 10) -> dict[str, list[str]]:
        """Each category's most telling words, up to 30."""
        return self._fitted.telling_words(n)

    def describe(self) -> str:
        """The method, in a few plain sentences."""
        return self._fitted.describe()

    def save(self, path: Path | str) -> None:
        """Write one file, which `seedsort.load` and `seedsort predict` read."""
        save_model(path, self._fitted, self._label_type)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags

    def __sklearn_clone__(self) -> Self:
        copy = type(self)(**self.get_params(deep=False))  # a Dask client or an encoder is shared, not copied
        for name in vars(self).keys() & {"_metadata_request", "_sklearn_output_config"}:
            setattr(copy, name, deepcopy(getattr(self, name), {id(self): copy}))
        copy._cache = self._cache  # so that a grid search embeds each text once
        return copy

    @cached_property
    def _cache(self) -> FitCache:
        return FitCache()

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "client": None}


class TextClassifier(ClassifierMixin, TextEstimator):  # type: ignore[misc]
    def _note_label_type(self, y: Any) -> None:
        """Numbers go in as numbers, so they must come out as numbers for scikit-learn's scorers."""
        self._label_type = "str"
        if y is not None and not hasattr(y, "npartitions"):
            labels = np.array(
                [label for label in np.asarray(y, dtype=object).ravel().tolist() if _is_given(label)][:1000]
            )
            self._label_type = _LABEL_TYPES.get(labels.dtype.kind, "str") if len(labels) else "str"

    @property
    def _labels(self) -> Array:
        """In the model's order."""
        names = np.array(self._fitted.fit_summary.classes, dtype=object)
        if self._label_type == "bool":
            return np.array([name.lower() == "true" for name in names])
        return names if self._label_type == "str" else names.astype(float).astype(self._label_type)

    @property
    def classes_(self) -> Array:
        """The categories, sorted."""
        return np.sort(self._labels)

    @property
    def notes_(self) -> list[str]:
        """Warnings about the seeds."""
        return self._fitted.fit_summary.notes

    @property
    def validation_(self) -> dict[str, float] | None:
        """Cross-validated `accuracy` and `macro_f1`, if there were enough labels."""
        return self._fitted.fit_summary.validation

    def _labelled_batches(self, X: Any, y: Any, authors: Any, weights: Any, vectors: Any = None) -> Batches:
        batches = batches_of(X, authors, y, weights, vectors)
        return batches if y is None else lambda: map(self._without_unlabelled, batches())

    def _without_unlabelled(self, batch: pl.DataFrame) -> pl.DataFrame:
        """-1 is no label where categories were given and none of them is -1."""
        categories = getattr(self, "categories", None)
        if categories is None or _UNLABELLED not in batch["label"]:
            return batch
        if any(leaf.name == _UNLABELLED for leaf in as_seeds(categories, at_least=1).leaves()):
            return batch
        return batch.with_columns(pl.col("label").replace(_UNLABELLED, None))

    @takes_texts
    def predict_proba(self, X: Any, authors: Any = None, *, vectors: Any = None) -> Array:
        """Texts by `classes_`. A text with no evidence gets the class shares."""
        return self._probabilities(X, authors, vectors)[:, np.argsort(self._labels)]

    @takes_texts
    def predict(self, X: Any, authors: Any = None, *, vectors: Any = None, min_confidence: float = 0) -> Array:
        """Each text's category. With none it is `""`, or the likeliest class if labels are numbers.

        With several categories a text, it is a matrix of 0 and 1: texts by `classes_`.
        """
        chosen = []
        for found in self._run(Predictor.decisions, X, authors, vectors, min_confidence=min_confidence):
            if self._fitted.is_multi_label:
                chosen.append(found.members[:, np.argsort(self._labels)].astype(int))
            elif self._label_type == "str":
                chosen.append(np.where(found.chosen >= 0, self._labels[found.chosen], ""))
            elif min_confidence:
                raise SeedsortError("Labels that are numbers have no blank. Pass min_confidence to predict_table.")
            else:
                chosen.append(self._labels[found.probabilities.argmax(axis=1)])
        return np.concatenate(chosen)

    @takes_texts
    def fit_predict(
        self, X: Any, y: Any = None, authors: Any = None, *, sample_weight: Any = None, vectors: Any = None
    ) -> Array:
        """`fit`, then `predict`."""
        given = {"sample_weight": sample_weight, "vectors": vectors}
        fitted: Self = self.fit(X, y, authors, **{name: value for name, value in given.items() if value is not None})
        return fitted.predict(X, authors, vectors=vectors)

    def score(self, X: Any, y: Any, sample_weight: Any = None, *, authors: Any = None, vectors: Any = None) -> float:
        """The accuracy on the texts that have a label. With several categories a text, all must be right."""
        is_labelled, is_right = self._compared(self.predict(X, authors, vectors=vectors), y)
        weights = is_labelled * (1.0 if sample_weight is None else as_weights(sample_weight, len(is_right)))
        if not weights.any():
            raise SeedsortError("No text has a label and a weight above zero. Give some to score on.")
        return float(np.average(is_right, weights=weights.astype(np.float64)))

    def _compared(self, predicted: Array, y: Any) -> tuple[Array, list[bool]]:
        """Which texts have a label, and which were given just that."""
        split, guesses = self._fitted.is_multi_label, predicted
        if split:
            guesses, y = (label_cells(cells, list(map(str, self.classes_))) for cells in (predicted, y))
        pairs = self._without_unlabelled(make_batch(as_column(guesses, "predictions"), labels=as_column(y, "labels")))
        keys = ([set(map(name_key, split_labels(cell, split=split) or ())) for cell in pair] for pair in pairs.rows())
        return pairs["label"].is_not_null().to_numpy(), [guess == label for guess, label in keys]


def _is_given(label: object) -> bool:
    return isinstance(label, str | int | float | np.generic) and label == label
