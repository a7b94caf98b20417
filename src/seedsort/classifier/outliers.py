"""Find the texts that the label model would give to `other`, whether or not the model has that category."""

from dataclasses import replace

import numpy as np

from seedsort.classifier.classifier import Classifier
from seedsort.classifier.config import DEFAULTS
from seedsort.classifier.label_model.inference import LabelModel
from seedsort.classifier.label_model.task import Labels, Task
from seedsort.classifier.prototypes import prototypes_of
from seedsort.encoders.word_table import WordTable
from seedsort.model.categories import with_other
from seedsort.model.embedding_space import EmbeddingSpace
from seedsort.model.label_space import SingleLabel
from seedsort.numerics import Array, repeatable_sums
from seedsort.text.corpus import Corpus


def find_outlier_rows(model: Classifier, corpus: Corpus, space: EmbeddingSpace, n_jobs: int | None) -> Array:
    """Return a boolean for each row of `corpus`, whose first-encoder vectors are in `space`. No judge is used."""
    categories = replace(model.categories, seeds=with_other(model.categories.seeds))
    embed_texts = model.embedder(n_jobs).first_vectors
    prototypes = prototypes_of(categories, embed_texts, DEFAULTS, bare=isinstance(model.knowledge, WordTable))
    terms = model.terms.matrix(corpus)
    task = Task(
        SingleLabel(),
        space,
        prototypes,
        space.vectors @ prototypes.T,
        has_second_encoder=False,
        terms=terms,
        words=model.terms.select_content_words(terms, categories.reader),
        keywords=categories.hits(corpus),
        rules=categories.rules(corpus),
        authors=np.full(len(corpus), -1),
        is_residual=categories.is_residual,
        other=categories.other,
    )
    labels = Labels(np.zeros(len(corpus), bool), np.zeros(task.rules.shape, bool))
    with repeatable_sums():
        logits = LabelModel(task).infer_logits(labels, None)
    is_outlier: Array = logits.argmax(axis=1) == categories.other
    return is_outlier
