"""Have a language model on a server label the few texts that teach the most."""

import numpy as np

from seedsort.classifier.features import Features
from seedsort.classifier.label_model.inference import LabelModel
from seedsort.classifier.label_model.task import Labels
from seedsort.classifier.training_set import TrainingSet
from seedsort.model.exemplars import exemplars
from seedsort.numerics import TINY, Array, unit
from seedsort.text.corpus import spans

_NONE = -2
_CANDIDATES = 2_000
_TEXT_COUNT = 300
_MIN_CHECKED_COUNT = 30
_MIN_AGREEMENT = 0.14  # In standard deviations of the label model's logits; 0 by chance.


def add_server_labels(data: TrainingSet, features: Features, label_model: LabelModel, random_state: int) -> Labels:
    """Return the user's labels plus the server's, if there is a server, and append a note to `data.notes`."""
    if data.server is None:
        return data.labels
    task, logits = features.task, label_model.infer_first_logits(data.labels)
    margins = task.label_space.compute_margins(logits)
    rows = select_instructive_rows(task.space.vectors, margins, ~data.labels.is_known, random_state)
    if data.is_multi_label:  # The server labels each clause, and a text gets its clauses' categories.
        rows = rows[np.cumsum(features.premises.segment_counts[rows]) <= 3 * _TEXT_COUNT]
    counts = features.premises.segment_counts[rows]
    owners, indices = np.repeat(rows, counts), spans(features.premises.offsets[rows], counts)
    answers = _request_categories(data, [features.premises.texts[index] for index in indices])
    if not data.is_multi_label:
        answers[answers == _NONE] = -1 if task.other is None else task.other
    answered_rows = np.setdiff1d(rows, owners[answers == -1])
    is_known, members = data.labels.is_known.copy(), data.labels.members.copy()
    is_known[answered_rows] = True
    members[owners[answers >= 0], answers[answers >= 0]] = True

    if not data.is_multi_label and _is_unrelated(logits, owners[answers >= 0], answers[answers >= 0]):
        data.notes.append(
            f"The judge's {len(answered_rows):,} labels bear no relation to the names, and were left out."
        )
        return data.labels
    data.notes.append(
        f"The judge {data.server.model} labelled {len(answered_rows):,} texts, and the fit spread those labels."
    )
    return Labels(is_known, members & is_known[:, None])


def _is_unrelated(logits: Array, rows: Array, categories: Array) -> bool:
    """Return whether enough labels agree with the label model's `logits` no better than chance."""
    centred = logits - logits.mean(axis=1, keepdims=True)
    agreement = (centred / (centred.std() + TINY))[rows, categories]
    return len(rows) >= _MIN_CHECKED_COUNT and bool((agreement.sum() + 3) / (len(rows) + 3) < _MIN_AGREEMENT)


def _request_categories(data: TrainingSet, texts: list[str]) -> Array:
    """The server's category for each text, `_NONE` if it found none, or -1 if it gave no valid reply."""
    assert data.server is not None
    categories = data.categories
    leaves = [leaf for place, leaf in enumerate(categories.leaves) if place != categories.other]
    descriptions = [leaf.description or ", ".join(leaf.seeds) for leaf in leaves]
    replies = data.server.label(texts, [leaf.name for leaf in leaves], descriptions)
    places = np.array([_NONE if reply is None else categories.names.index(reply) for reply in replies], int)
    places[data.server.unanswered] = -1
    return places


def select_instructive_rows(vectors: Array, margins: Array, is_free: Array, random_state: int) -> Array:
    """Texts that stand for many others, with unsure ones counting for more."""
    rows = np.random.default_rng(random_state).permutation(np.flatnonzero(is_free))[:_CANDIDATES]
    weights = 1 + 3 * np.exp(-margins[rows])
    return rows[exemplars(unit(vectors[rows] - vectors.mean(axis=0)), weights, _TEXT_COUNT)]
