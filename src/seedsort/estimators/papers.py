"""The classifiers of the two papers as estimators."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self

from seedsort.errors import SeedsortError
from seedsort.estimators.base import TextClassifier, takes_texts
from seedsort.model.inputs import batches_of
from seedsort.runtime.cluster import engine_for
from seedsort.topics.seeded_btm import SeedBTMSettings, SeedTBTMSettings
from seedsort.topics.seeded_fitting import fit_seeded_topics
from seedsort.topics.svm import SVMSettings
from seedsort.topics.svm_fitting import fit_topic_svm


@dataclass(repr=False, eq=False)
class SeedBTM(TextClassifier):
    """The seeded biterm topic model of Yang et al. (2020).

    Parameters
    ----------
    as_published : run equations 1 to 5 by Gibbs sampling, with the paper's parameters.
    max_iter : sweeps. The default is 20 of EM, or 50 as published.
    epsilon : the floor of equation 1, used only as published.

    The others are those of `SeedClassifier`.
    """

    settings_type: ClassVar[type] = SeedBTMSettings

    categories: Any = None
    _: KW_ONLY
    as_published: bool = False
    embeddings: Any = None
    max_iter: int | None = None
    epsilon: float = 1e-4
    language: str | None = None
    n_jobs: int | None = None
    client: Any = None
    random_state: int | None = 0

    @takes_texts
    def fit(self, X: Any, y: Any = None, authors: Any = None) -> Self:
        """`y` is ignored: this method uses no labels."""
        with engine_for(self.client, self.n_jobs) as engine:
            self.model_ = fit_seeded_topics(
                batches_of(X, authors), self._settings(), self._cache.encoders, engine, self.n_jobs
            )
        return self


class SeedTBTM(SeedBTM):
    """SeedBTM with a topic mix for each author and a background topic (equations 6 to 8)."""

    settings_type = SeedTBTMSettings


@dataclass(repr=False, eq=False)
class BTMSVM(TextClassifier):
    """A support vector machine on BTM's topic shares, after Wang et al. (2016).

    Parameters
    ----------
    n_topics : the default is nine for each class, from 20 to 200.
    as_published : use Gibbs sampling and the raw topic shares, not the roots of the words' shares.
    max_iter : sweeps. The default is until convergence, or 1,000 as published.
    C : the SVM's penalty for errors.

    The others are those of `SeedClassifier`.
    """

    settings_type = SVMSettings

    n_topics: int | None = None
    _: KW_ONLY
    as_published: bool = False
    max_iter: int | None = None
    C: float = SVMSettings.C
    language: str | None = None
    n_jobs: int | None = None
    client: Any = None
    random_state: int | None = 0

    @takes_texts
    def fit(self, X: Any, y: Any = None, authors: Any = None, *, sample_weight: Any = None) -> Self:
        """Texts whose label is None or `""` feed the topics only. Weights count in the SVM; `authors` is ignored."""
        if y is None:
            raise SeedsortError("BTMSVM learns from labels. Pass them as `y`.")
        with engine_for(self.client, self.n_jobs) as engine:
            self.model_ = fit_topic_svm(batches_of(X, labels=y, weights=sample_weight), self._settings(), engine)
        self._note_label_type(y)
        return self
