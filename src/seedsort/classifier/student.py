"""Distil a student that needs no encoder, and set when the student defers to the teacher."""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy import sparse

from seedsort.classifier.classifier import Classifier
from seedsort.classifier.config import Config
from seedsort.classifier.features import build_word_prototypes
from seedsort.classifier.label_model.smoothing import compute_naive_bayes_scores
from seedsort.classifier.label_model.task import Task
from seedsort.classifier.linear_model import Student, fit_linear_model, pool_words
from seedsort.classifier.sgd import Targets
from seedsort.classifier.terms import Terms
from seedsort.classifier.training_set import TrainingSet
from seedsort.model.embedding_space import EmbeddingSpace
from seedsort.model.labels import label_matrix
from seedsort.numerics import Array, sigmoid, softmax
from seedsort.text import distinct_rows

_SHARPENING = 1.5
_EM_ROUND_COUNT = 3
_MIN_DEFERRED_SHARE = 0.005
_MIN_EPOCH_COUNT = 7


def distil_student(model: Classifier, data: TrainingSet, task: Task, targets: Targets, config: Config) -> Classifier:
    """The student learns the teacher's targets. In a large file it continues on texts that were never embedded."""
    corpus, targets = data.corpus, replace(targets, dropout=config.dropout)
    if data.is_large:
        texts = pl.concat(rows["term_text"] for rows in (data.rows, data.unembedded, data.held_out))
        corpus = data.categories.reader.read_clean(texts)
    word_vectors, prototypes = model.word_vectors(corpus.words), build_word_prototypes(data, config)
    embedded, unembedded, held_out = np.split(np.arange(len(corpus)), np.cumsum([len(data.rows), len(data.unembedded)]))
    space = EmbeddingSpace(pool_words(corpus.take(embedded), word_vectors))
    student = Student(data.terms, fit_linear_model(space, task.terms, prototypes, targets, config.random_state))
    if not data.is_large:
        return replace(model, student=student)

    # Noisy-student training: under dropout, new words learn the category of the words that they occur with.
    seen, unseen = corpus.take(np.concatenate([embedded, unembedded])), corpus.take(unembedded)
    distinct = seen.take(distinct_rows(texts[: len(seen)]))
    terms = Terms.choose(distinct, data.categories.terms.words, len(prototypes), data.categories.language)
    tf_idf, axes = terms.matrix(seen), space.axes[:, : config.student_axis_count]
    words = terms.select_content_words(tf_idf, data.categories.reader)
    logits, offsets = student.logits(unseen, word_vectors), model.offsets(data.unembedded, unseen)
    all_targets = _append_unembedded_targets(targets, logits + offsets, offsets, words, data, config)
    space = EmbeddingSpace(pool_words(seen, word_vectors, word_vectors @ axes))
    head = fit_linear_model(space, tf_idf, prototypes @ axes, all_targets, config.random_state)
    student = Student(terms, replace(head, vector_weights=head.vector_weights @ axes.T))
    if not data.labels.is_known.all():
        # Self-training makes the student overconfident, and it shares the teacher's calibration.
        logits = student.logits(corpus.take(embedded), word_vectors) + targets.offsets
        fitted = task.label_space.calibrate(logits, targets.probabilities, 1.0 * ~data.labels.is_known)
        student = Student(terms, student.head.rescale(fitted.scale / model.calibration.scale))

    held = corpus.take(held_out)
    margins = model.calibration.margins(student.logits(held, word_vectors) + model.offsets(data.held_out, held))
    share = min(1, (len(data.rows) / data.total) ** 1.25 + _MIN_DEFERRED_SHARE)
    return replace(model, student=student, unsure_below=float(np.quantile(margins, share)))


def _append_unembedded_targets(
    targets: Targets, logits: Array, offsets: Array, words: sparse.csr_array, data: TrainingSet, config: Config
) -> Targets:
    """Append pseudo-labels from the first student's `logits`. `words` has the embedded rows first."""
    embedded_count = len(data.rows)
    is_known, members = label_matrix(data.unembedded["label"], data.categories.names, split=data.is_multi_label)
    offsets = offsets * ~is_known[:, None]
    if data.is_multi_label:
        probabilities = sigmoid(logits)
    else:  # EM with naive Bayes
        probabilities = softmax(_SHARPENING * logits)
        for _ in range(_EM_ROUND_COUNT):
            scores = compute_naive_bayes_scores(words, np.concatenate([targets.probabilities, probabilities]))
            probabilities = softmax(logits + _SHARPENING**2 * scores[embedded_count:])
        offsets -= np.float32(is_known.mean() ** 2 * config.label_margin) * members
    probabilities[is_known] = members[is_known]
    return replace(
        targets,
        probabilities=np.concatenate([targets.probabilities, probabilities]),
        offsets=np.concatenate([targets.offsets, offsets]),
        weights=np.pad(targets.weights, (0, len(logits)), constant_values=np.median(targets.weights)),
        rows=np.concatenate([targets.rows, embedded_count + np.arange(len(logits))]),
        epoch_count=_MIN_EPOCH_COUNT,
    )
