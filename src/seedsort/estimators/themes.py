"""Themes by meaning as an estimator."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin

from seedsort.estimators.base import TextEstimator, takes_texts
from seedsort.model.inputs import batches_of
from seedsort.model.sample import draw_sample
from seedsort.numerics import Array
from seedsort.topics.meaning import ThemeSettings, fit_themes


@dataclass(repr=False, eq=False)
class Themes(TransformerMixin, TextEstimator):  # type: ignore[misc]
    """Find themes by clustering the texts' sentence vectors, as `topics --method meaning` does.

    Parameters
    ----------
    n_topics : the number of themes, which is chosen from the texts if None.
    embeddings : a sentence encoder's name or folder, or any object with `encode(texts) -> array`.

    The others are those of `SeedClassifier`.

    Attributes
    ----------
    typical_texts_ : each theme's most typical texts. Neither a saved model nor a pickle holds them.
    """

    settings_type = ThemeSettings

    n_topics: int | None = None
    _: KW_ONLY
    embeddings: Any = None
    language: str | None = None
    n_jobs: int | None = None
    client: Any = None
    random_state: int | None = 0

    @takes_texts
    def fit(self, X: Any, y: Any = None) -> Self:
        """`y` is ignored."""
        settings = self._settings()
        settings.check()
        sample = draw_sample(batches_of(X), settings.random_state)
        self.model_, self.typical_texts_ = fit_themes(sample, settings, self._cache.encoders, self.n_jobs)
        return self

    def transform(self, X: Any) -> Array:
        """Texts by themes: the chance of each. An empty text gets `topic_shares_`."""
        return self._probabilities(X)

    @takes_texts
    def predict(self, X: Any) -> Array:
        """The name of each text's theme, or `""` for an empty text or a non-answer."""
        return self.predict_table(X)["category"].fill_null("").to_numpy()

    @takes_texts
    def fit_predict(self, X: Any, y: Any = None) -> Array:
        """`fit`, then `predict`."""
        return self.fit(X).predict(X)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The topics' names."""
        return np.array(self._fitted.fit_summary.classes, dtype=object)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "typical_texts_"}

    @property
    def topic_shares_(self) -> Array:
        """Each topic's share of the fitted texts."""
        return self._fitted.fit_summary.shares

    @property
    def n_topics_(self) -> int:
        """How many topics there are."""
        return len(self._fitted.fit_summary.classes)
