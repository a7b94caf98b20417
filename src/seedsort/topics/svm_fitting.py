"""Fit BTM+SVM: topics from every text, then the SVM from the labelled ones."""

import warnings

import numpy as np
from scipy import sparse
from scipy.linalg import block_diag
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from seedsort.errors import SeedsortError
from seedsort.model.base import TELLING_WORDS, FitSummary
from seedsort.model.inputs import Batches
from seedsort.model.labels import categories_of_labels, label_numbers
from seedsort.model.sample import draw_sample
from seedsort.model.validation import calibration_from, cross_validate, validation_scores
from seedsort.numerics import Array, shares_of
from seedsort.runtime.engine import Engine
from seedsort.runtime.progress import task
from seedsort.text.corpus import Corpus, telling_words
from seedsort.text.near_copies import texts_per_term
from seedsort.topics.btm import TopicSettings
from seedsort.topics.btm_fitting import check_settings, fit_topics
from seedsort.topics.hinge import fit_squared_hinge
from seedsort.topics.svm import KernelSVM, SVMSettings, TopicSVM, inverse_document_frequency, rbf_kernel, text_points

MOST_LABELLED = 40_000
MOST_LANDMARKS = 3_000
GAMMA_FACTOR = 1.5  # times scikit-learn's `gamma="scale"`
_MOST_CELLS = 50_000_000  # labelled texts times landmarks
_TEXTS_PER_CLUSTER = 5
_LEAST_TEXTS = 3  # in each landmark, so that it does not reveal one text's vector
_RIDGE = 0.03
_DECISION_SCALE = 4.0  # brings a margin to the scale of a logit


def default_topics(classes: int) -> int:
    return int(np.clip(9 * classes, 20, 200))  # the paper's 180 for 20 newsgroups


def fit_topic_svm(batches: Batches, settings: SVMSettings, engine: Engine) -> TopicSVM:
    def topic_settings(topics: int | None) -> TopicSettings:
        return TopicSettings(
            topics,
            max_iter=settings.max_iter,
            as_published=settings.as_published,
            language=settings.language,
            random_state=settings.random_state,
        )

    check_settings(topic_settings(settings.n_topics))
    if not 1e-4 <= settings.C <= 1e4:
        raise SeedsortError(f"C is {settings.C!r}. Give a number from 0.0001 to 10,000.")
    sample = draw_sample(batches, settings.random_state)
    classes = sorted(leaf.name for leaf in categories_of_labels(sample.rows["label"]).leaves())
    labels = label_numbers(sample.rows["label"], classes)
    count = settings.n_topics or min(default_topics(len(classes)), sample.total)
    topics, corpus = fit_topics(batches, sample, topic_settings(count), engine)

    idf = inverse_document_frequency(corpus)
    rows = np.flatnonzero((labels >= 0) & (corpus.lengths > 0))[:MOST_LABELLED]
    corpus, labels = corpus.take(rows), labels[rows]
    if len(set(labels)) < 2:
        raise SeedsortError("The labelled texts share too few words with the others. Label more texts.")
    weights = sample.rows["weight"].to_numpy()[rows] if "weight" in sample.rows.columns else None
    points = text_points(corpus, topics, idf)
    with task("Training the SVM"), threadpool_limits(1):
        trainer = Trainer(points, labels, len(classes), settings, corpus, weights)
        svm, (decisions, truth) = trainer.fit(), cross_validate(labels, trainer.held_out)
    calibration = calibration_from(decisions, truth)
    members = np.eye(len(classes), dtype=np.float32)[labels] * trainer.weights[:, None]
    fit_summary = FitSummary(
        classes,
        shares_of(members.sum(axis=0, dtype=np.float64)),
        telling_words((corpus.counts().T @ members).T, corpus.words, TELLING_WORDS),
        validation=validation_scores(decisions.argmax(axis=1), truth),
    )
    return TopicSVM(settings, fit_summary, topics, idf, svm, calibration)


class Trainer:
    """The kernel's values, worked out once for the SVM and for each fold of its validation."""

    def __init__(
        self,
        points: Array,
        labels: Array,
        classes: int,
        settings: SVMSettings,
        corpus: Corpus,
        weights: Array | None = None,
    ) -> None:
        self.weights = np.ones(len(points), np.float32) if weights is None else weights
        self.landmarks = landmarks = _landmarks(points, corpus, settings.random_state)
        self.gamma = gamma = GAMMA_FACTOR / max(float(points.var(axis=0).sum()), 1e-3)
        self.features = np.hstack([rbf_kernel(points, landmarks, gamma), points, np.ones((len(points), 1), np.float32)])
        self.sides = 2 * np.eye(classes, dtype=np.float32)[labels] - 1
        kernel_norm = rbf_kernel(landmarks, landmarks, gamma) + _RIDGE * np.eye(len(landmarks))
        self.penalty = block_diag(kernel_norm, np.eye(points.shape[1] + 1)) / (2 * settings.C)

    def fit(self) -> KernelSVM:
        weights = _DECISION_SCALE * fit_squared_hinge(self.features, self.sides, self.penalty, self.weights)
        return KernelSVM(self.landmarks, self.gamma, weights[:-1].T.copy(), weights[-1])

    def held_out(self, rows: Array) -> Array:
        """These rows' decisions, from an SVM trained on the others."""
        others = np.delete(np.arange(len(self.sides)), rows)
        weights = fit_squared_hinge(self.features[others], self.sides[others], self.penalty, self.weights[others])
        decisions: Array = _DECISION_SCALE * (self.features[rows] @ weights)
        return decisions


def _landmarks(points: Array, corpus: Corpus, random_state: int) -> Array:
    """The centres of those clusters that hold several texts, near-copies aside."""
    clusters = max(1, min(len(points) // _TEXTS_PER_CLUSTER, MOST_LANDMARKS, _MOST_CELLS // len(points)))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # equal points leave clusters empty
        means = KMeans(clusters, init="random", n_init=1, max_iter=3, random_state=random_state).fit(points)
    distinct, first = np.unique(points, axis=0, return_index=True)
    members = sparse.csr_array(
        (np.ones(len(first), np.float32), (means.labels_[first], np.arange(len(first)))), (clusters, len(first))
    )
    sizes = members.sum(axis=1)
    cluster_of_text = Corpus([""] * clusters, means.labels_[first], np.arange(len(first) + 1))
    kept = texts_per_term(corpus.take(first), cluster_of_text) >= _LEAST_TEXTS
    centres: Array = (members @ distinct)[kept] / sizes[kept, None]
    return centres
