"""What a fit found: the categories' shares and keywords, and notes on the seeds."""

import numpy as np

from seedsort.classifier.features import Features
from seedsort.classifier.training import TrainingResult
from seedsort.classifier.training_set import TrainingSet
from seedsort.model.base import TELLING_WORDS, FitSummary
from seedsort.model.notes import seed_notes
from seedsort.text.corpus import telling_words


def summarize_fit(data: TrainingSet, features: Features, result: TrainingResult) -> FitSummary:
    categories, notes, members = data.categories, list(data.notes), result.members.astype(np.float32)
    if not data.labels.is_known.all():
        notes += seed_notes(categories, data.corpus, features.first_prototypes)
    shares = members.mean(axis=0, dtype=np.float64)
    words = telling_words((features.task.words.T @ members).T, data.content_words, TELLING_WORDS)
    return FitSummary(
        categories.names, shares, words, categories.parents, notes, result.validation, result.expected_accuracy
    )
