"""The linear models that a fitted classifier keeps: the teacher on sentence vectors, the student on word vectors."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from seedsort.classifier.sgd import Targets, fit_logistic
from seedsort.classifier.terms import Terms
from seedsort.model.embedding_space import EmbeddingSpace
from seedsort.numerics import TINY, Array, row_products
from seedsort.text.corpus import Corpus


@dataclass(frozen=True)
class HeadInputs:
    vectors: Array
    terms: sparse.csr_array
    clause_scores: Array | None
    offsets: Array
    """Logit offsets from rules and authors."""


@dataclass(frozen=True)
class LinearModel:
    vector_weights: Array
    """(category_count, dimension)."""
    term_weights: Array
    """(term_count, category_count)."""
    bias: Array
    clause_weight: float = 0.0

    def compute_logits(self, inputs: HeadInputs) -> Array:
        logits = row_products(inputs.vectors, self.vector_weights) + inputs.terms @ self.term_weights + self.bias
        if inputs.clause_scores is not None:
            logits += np.float32(self.clause_weight) * inputs.clause_scores
        return np.asarray(inputs.offsets + logits)

    def rescale(self, scale: float) -> LinearModel:
        return LinearModel(scale * self.vector_weights, scale * self.term_weights, scale * self.bias)


@dataclass(frozen=True)
class Student:
    """A linear model on `pool_words`, with its own terms."""

    terms: Terms
    head: LinearModel

    def logits(self, corpus: Corpus, word_vectors: Array) -> Array:
        by_word = row_products(word_vectors, self.head.vector_weights)  # once for each distinct word
        pooled = pool_words(corpus, word_vectors, by_word)
        logits: Array = pooled + self.terms.matrix(corpus) @ self.head.term_weights + self.head.bias
        return logits


def pool_words(corpus: Corpus, word_vectors: Array, values: Array | None = None) -> Array:
    """Each text's sum of word vectors (or of `values`), scaled by the root of their summed squared norms."""
    squares = np.einsum("wd,wd->w", word_vectors, word_vectors)
    length = np.sqrt(corpus.sum_over_words(squares))[:, None] + TINY
    pooled: Array = corpus.sum_over_words(word_vectors if values is None else values) / length
    return pooled


def fit_linear_model(
    space: EmbeddingSpace, terms: sparse.csr_array, prototypes: Array, targets: Targets, random_state: int
) -> LinearModel:
    """Start from the prototypes, so that a category with no training text can still be predicted."""
    initial = targets.prototype_weight * prototypes
    targets = replace(targets, offsets=targets.offsets + space.vectors @ initial.T)
    axis_weights, term_weights, bias = fit_logistic(space.coordinates * space.scales, terms, targets, random_state)
    learned = (space.axes @ (space.scales[:, None] * axis_weights)).T
    return LinearModel(np.ascontiguousarray(initial + learned), term_weights, bias - learned @ space.mean)
