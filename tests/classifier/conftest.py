from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from seedsort.classifier.config import DEFAULTS
from seedsort.classifier.fitting import fit_classifier
from seedsort.classifier.label_model.task import Task
from seedsort.model.embedding_space import EmbeddingSpace
from seedsort.model.label_space import get_label_space
from seedsort.numerics import unit


@pytest.fixture
def small_budget(monkeypatch):
    """So that a small file takes the paths of a large one."""
    config = replace(DEFAULTS, max_embedded_count=600, embedded_sample_count=600)
    monkeypatch.setitem(fit_classifier.__kwdefaults__, "config", config)


@pytest.fixture(scope="session")
def build_task():
    """Return a function that builds four planted clusters, with five words each and prototypes off their centres."""

    def build(noise=0.25, name_noise=0.15, row_count=900, multi_label=False):
        random, truth = np.random.default_rng(0), np.arange(row_count) % 4
        centres = np.eye(4, 48)
        vectors = unit(centres[truth] + random.normal(0, noise, (row_count, 48))).astype(np.float32)
        prototypes = unit(centres + random.normal(0, name_noise, centres.shape)).astype(np.float32)
        words = sparse.csr_array(np.eye(20, dtype=np.float32)[5 * truth + random.integers(5, size=row_count)])
        zeros = np.zeros((row_count, 4), np.float32)
        return Task(
            get_label_space(multi_label),
            EmbeddingSpace(vectors),
            prototypes,
            vectors @ prototypes.T,
            has_second_encoder=False,
            terms=words,
            words=words,
            keywords=zeros,
            rules=zeros,
            authors=np.full(row_count, -1),
            is_residual=np.zeros(4, bool),
            other=None,
        )

    return build
