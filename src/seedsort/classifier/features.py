"""Extract the training set's features: the label model's task, and the extractors that a prediction needs again."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import polars as pl
from scipy import sparse

from seedsort.classifier.clause_prototypes import fit_clause_scorer
from seedsort.classifier.clause_scores import ClauseScorer
from seedsort.classifier.config import MIN_POOLED_COUNT, Config
from seedsort.classifier.embedder import Embedder
from seedsort.classifier.excerpts import Excerpts
from seedsort.classifier.judging import Premises
from seedsort.classifier.label_model.task import Task
from seedsort.classifier.linear_model import pool_words
from seedsort.classifier.prototypes import prototypes_of
from seedsort.classifier.second_encoder import SecondEncoder, side_by_side
from seedsort.classifier.training_set import TrainingSet
from seedsort.encoders.encoder import EncoderPool
from seedsort.encoders.hub import E5, MINILM
from seedsort.encoders.ready_vectors import check_same_encoder
from seedsort.encoders.source import EncoderRecord
from seedsort.encoders.word_table import no_vector_error
from seedsort.model.embedding_space import EmbeddingSpace
from seedsort.model.label_space import get_label_space
from seedsort.numerics import TINY, Array, ramp, unit

_CENTRING = 0.8


@dataclass
class FitCache:
    """What a refit of the same texts need not compute again."""

    encoders: EncoderPool = field(default_factory=EncoderPool)
    spaces: dict[int, EmbeddingSpace] = field(default_factory=dict)
    """The latest space of each dimension."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return FitCache, ()

    def get_space(self, vectors: Array, n_jobs: int | None) -> EmbeddingSpace:
        space = self.spaces.get(vectors.shape[1])
        if space is None or not np.array_equal(space.vectors, vectors):
            space = self.spaces[vectors.shape[1]] = EmbeddingSpace(vectors, n_jobs, self.encoders.disk)
        return space


@dataclass(frozen=True)
class Features:
    task: Task
    embedder: Embedder
    first_vectors: Array
    first_prototypes: Array
    premises: Premises
    clause_scorer: ClauseScorer | None = None


def extract_features(data: TrainingSet, cache: FitCache, config: Config, n_jobs: int | None) -> Features:
    categories, texts = data.categories, data.rows["text"].to_list()
    is_small = len(texts) <= config.small_corpus_size
    is_default = data.embeddings is None and data.encoder is not None and data.encoder.name == MINILM
    is_default &= "vector" not in data.rows.columns
    if data.encoder is None:
        embedder = Embedder(data.word_table, categories, data.terms, None, None, n_jobs)
        space = EmbeddingSpace(pool_words(data.corpus, data.word_table.word_vectors(data.corpus.words)), n_jobs)
        prototypes = build_word_prototypes(data, config)
        for index, name in enumerate(categories.names):
            if not prototypes[index].any() and index != categories.other and not data.labels.members[:, index].any():
                raise no_vector_error(name)
    else:
        prototypes = prototypes_of(categories, partial(data.encoder.encode, n_jobs=n_jobs), config)
        excerpts = Excerpts(prototypes, is_default and is_small)
        embedder = Embedder(data.encoder, categories, data.terms, excerpts, None, n_jobs)
        texts, vectors = embedder.read(data.rows, prototypes.shape[1])
        check_same_encoder(data.rows, vectors, data.encoder)
        space = cache.get_space(vectors, n_jobs)

    terms, cosines = data.terms.matrix(data.corpus), space.vectors @ prototypes.T
    task = Task(
        get_label_space(data.is_multi_label),
        space,
        prototypes,
        cosines,
        has_second_encoder=False,
        terms=terms,
        words=data.terms.select_content_words(terms, categories.reader),
        keywords=categories.hits(data.corpus),
        rules=categories.rules(data.corpus),
        authors=data.authors[2],
        is_residual=categories.is_residual,
        other=categories.other,
    )
    homophily = 1.0
    if not data.labels.is_known.all():
        slope = compute_homophily(cosines[:, prototypes.any(axis=1)], space.graph)
        homophily = float(ramp(np.array(slope), *config.homophily_range))
    features = Features(
        replace(task, homophily=homophily), embedder, space.vectors, prototypes, Premises.from_texts(texts)
    )
    if is_default and config.uses_second_encoder and len(texts) >= MIN_POOLED_COUNT and (is_small or homophily < 0.9):
        features = _add_second_encoder(features, cache, config)
    return _add_clause_scores(features, data) if data.is_multi_label else features


def compute_homophily(cosines: Array, graph: sparse.csr_array) -> float:
    """Return the slope of the neighbours' name cosines on a row's own. It is low where names cut across clusters."""
    centred = cosines - cosines.mean(axis=0)
    if centred.shape[1] > 1:
        centred -= centred.mean(axis=1, keepdims=True)
    return float(((graph @ centred) * centred).sum() / (np.square(centred).sum() + TINY))


def _add_second_encoder(features: Features, cache: FitCache, config: Config) -> Features:
    task, embedder, texts = features.task, features.embedder, features.premises.texts
    encoder, n_jobs = cache.encoders.open(E5), embedder.n_jobs
    centre = _CENTRING * encoder.encode(texts, n_jobs).mean(axis=0)
    second = SecondEncoder(EncoderRecord.of(encoder, cache.encoders), centre)
    prototypes = prototypes_of(embedder.categories, partial(encoder.encode, n_jobs=n_jobs), config)
    prototypes[task.is_named] -= _CENTRING * prototypes[task.is_named].mean(axis=0)
    space = cache.get_space(second.beside(task.space.vectors, texts, n_jobs), n_jobs)
    task = replace(task, space=space, prototypes=side_by_side(task.prototypes, prototypes), has_second_encoder=True)
    return replace(features, task=task, embedder=replace(embedder, second_encoder=second))


def _add_clause_scores(features: Features, data: TrainingSet) -> Features:
    scorer = fit_clause_scorer(data, features.task.prototypes, features.embedder)
    scores, premises = scorer.score_texts(data.rows, features.embedder)
    task = replace(features.task, clause_scores=scores, segment_counts=premises.segment_counts)
    return replace(features, task=task, premises=premises, clause_scorer=scorer)


def build_word_prototypes(data: TrainingSet, config: Config) -> Array:
    """Return prototypes that are sums of word vectors."""
    source, reader = data.encoder or data.word_table, data.categories.reader

    def embed_words(texts: list[str]) -> Array:
        corpus = reader.read(pl.Series(texts))
        return unit(pool_words(corpus, source.word_vectors(corpus.words)))

    return prototypes_of(data.categories, embed_words, config, bare=True)
