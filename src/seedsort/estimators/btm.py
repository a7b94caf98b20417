"""The biterm topic model as an estimator."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self, cast

import numpy as np
import polars as pl
from sklearn.base import TransformerMixin

from seedsort.errors import SeedsortError
from seedsort.estimators.base import TextEstimator, takes_texts
from seedsort.model.inputs import batches_of
from seedsort.model.sample import draw_sample
from seedsort.numerics import Array
from seedsort.runtime.cluster import engine_for
from seedsort.text.corpus import Corpus
from seedsort.topics.btm import Topics, TopicSettings
from seedsort.topics.btm_fitting import (
    check_settings,
    fit_topics,
    fit_topics_on_tokens,
    update_topics,
)

_TOKEN_LISTS = (list, tuple, np.ndarray)


@dataclass(repr=False, eq=False)
class BTM(TransformerMixin, TextEstimator):  # type: ignore[misc]
    """The biterm topic model of Yan et al. (2013). Texts are strings, or lists of tokens used as given.

    Parameters
    ----------
    n_topics : chosen by held-out likelihood if None.
    window : a biterm's two words are fewer than this many words apart.
    background : add a last topic that soaks up the words that most topics share.
    alpha, beta : the Dirichlet priors. `alpha` is 50 / `n_topics` if None.
    max_iter : the most sweeps: 100 of EM, or 1,000 as published.
    tol : EM stops once a sweep moves less than this share of the counts.
    as_published : use collapsed Gibbs sampling.

    The others are those of `SeedClassifier`.
    """

    settings_type = TopicSettings
    _pending: Corpus | None = field(default=None, init=False)  # see `update_topics`

    n_topics: int | None = None
    _: KW_ONLY
    window: int = TopicSettings.window
    background: bool = False
    alpha: float | None = None
    beta: float = TopicSettings.beta
    max_iter: int | None = None
    tol: float = TopicSettings.tol
    as_published: bool = False
    language: str | None = None
    n_jobs: int | None = None
    client: Any = None
    random_state: int | None = 0

    @takes_texts
    def fit(self, X: Any, y: Any = None) -> Self:
        """`y` is ignored."""
        settings = self._settings()
        check_settings(settings)
        with engine_for(self.client, self.n_jobs) as engine:
            if isinstance(X := _tokens_or_texts(X), Corpus):
                self.model_, self._pending = fit_topics_on_tokens(X, settings, engine)
            else:
                batches = batches_of(X)
                self.model_, _ = fit_topics(batches, draw_sample(batches, settings.random_state), settings, engine)
                self._pending = None
        return self

    @takes_texts
    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Learn from more texts, keeping what was learnt. New words join the vocabulary."""
        if not hasattr(self, "model_"):
            return self.fit(X)
        with engine_for(self.client, self.n_jobs) as engine:
            self.model_, self._pending = update_topics(self._topics, self._corpus(X), self._pending, engine)
        return self

    def transform(self, X: Any) -> Array:
        """Texts by topics. A text with no known word gets `topic_shares_`."""
        if isinstance(X := _tokens_or_texts(X), Corpus):
            return self._topics.mixes(X)
        return self._probabilities(X)

    @takes_texts
    def perplexity(self, X: Any) -> float:
        """Per word of the texts' biterms. Lower is better."""
        return self._topics.perplexity(self._corpus(X))

    @takes_texts
    def score(self, X: Any, y: Any = None) -> float:
        """The mean log-likelihood of a biterm. Higher is better."""
        return -2 * float(np.log(self.perplexity(X)))

    @takes_texts
    def coherence(self, X: Any) -> Array:
        """Each topic's NPMI over its ten likeliest words, from -1 to 1."""
        return self._topics.coherence(self._corpus(X))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The topics' names."""
        return np.array(self._topics.fit_summary.classes, dtype=object)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_pending": None}  # a pickle holds no text

    @property
    def components_(self) -> Array:
        """Topics by words: P(word | topic)."""
        return self._topics.table.T

    @property
    def vocabulary_(self) -> dict[str, int]:
        """Each word's column in `components_`."""
        return self._topics.vocabulary.index

    @property
    def topic_shares_(self) -> Array:
        """Each topic's share of the fitted texts."""
        return self._topics.shares

    @property
    def n_topics_(self) -> int:
        """How many topics there are."""
        return len(self._topics.totals)

    @property
    def n_iter_(self) -> int:
        """The sweeps that were run."""
        return self._topics.sweeps

    @property
    def _topics(self) -> Topics:
        return cast(Topics, self._fitted)

    def _corpus(self, texts: Any) -> Corpus:
        if isinstance(texts := _tokens_or_texts(texts), Corpus):
            return texts
        return self._topics.read(pl.concat(batches_of(texts)()))


def _tokens_or_texts(texts: Any) -> Any:
    """A corpus if these are lists of tokens, and else the texts."""
    if isinstance(texts, pl.Series) and isinstance(texts.dtype, pl.List):
        texts = texts.to_list()
    elif isinstance(texts, Iterator) or (getattr(texts, "ndim", 0) == 1 and hasattr(texts, "tolist")):
        texts = list(texts)
    if not isinstance(texts, list | tuple) or not any(isinstance(text, _TOKEN_LISTS) for text in texts[:1000]):
        return texts
    if not set(map(type, texts)) <= set(_TOKEN_LISTS):
        if any(isinstance(text, str) for text in texts):
            raise SeedsortError("Some texts are strings and some are lists of tokens. Give one kind.")
        texts = [text if isinstance(text, _TOKEN_LISTS) else [] for text in texts]
    return Corpus.from_tokens(texts)
