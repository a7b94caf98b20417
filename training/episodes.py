"""Draw training episodes: a task derived from one encoded corpus, with its true labels and the judge's scores."""

from dataclasses import dataclass, replace

import numpy as np

from seedsort.classifier.clause_prototypes import apply_feedback
from seedsort.classifier.clause_scores import ClauseScorer, find_best_segments
from seedsort.classifier.label_model.task import Task
from seedsort.model.embedding_space import EmbeddingSpace
from seedsort.model.label_space import get_label_space
from seedsort.numerics import unit
from seedsort.text.corpus import offsets_of, spans

MULTI_LABEL_RATES = {True: 0.8, False: 0.08}
"""The share of multi-label episodes, by whether the corpus is multi-label."""


@dataclass(frozen=True)
class Episode:
    task: Task
    targets: np.ndarray
    """The true labels. A single-label row whose category was withheld has a uniform distribution."""
    log_odds: np.ndarray | None
    needs_labels: bool
    """True if names were replaced with meaningless ones."""


@dataclass
class Columns:
    """Everything that has a category axis, with that axis last."""

    truth: np.ndarray
    first_prototypes: np.ndarray
    prototypes: np.ndarray
    keywords: np.ndarray
    segment_keywords: np.ndarray
    log_odds: np.ndarray
    is_residual: np.ndarray
    is_other: np.ndarray

    def take(self, indices):
        return Columns(**{name: values[..., indices] for name, values in vars(self).items()})


def draw_episode(corpus, random):
    """Return an episode, or None if the draw leaves too few rows or categories."""
    is_multi_label = random.random() < MULTI_LABEL_RATES[corpus.is_multi_label]
    is_multi_label |= corpus.recipe.variant == "joined"
    has_second = corpus.joint_vectors is not None and (random.random() < 0.82 or corpus.is_multi_label)
    vectors = corpus.joint_vectors if has_second else corpus.first_vectors
    columns = Columns(
        corpus.truth,
        corpus.first_prototypes.T,
        (corpus.joint_prototypes if has_second else corpus.first_prototypes).T,
        corpus.keywords,
        corpus.segment_keywords if corpus.is_multi_label else corpus.keywords,
        impute_log_odds(corpus, random),
        corpus.is_residual,
        np.arange(len(corpus.is_residual)) == corpus.other,
    )
    columns, row_weights = draw_categories(columns, is_multi_label, corpus.is_multi_label, random)
    rows = draw_rows(columns, row_weights, corpus.recipe.variant == "large", is_multi_label, random)
    if not len(rows) or columns.is_residual.all() or len(columns.is_other) < 2 - is_multi_label:
        return None
    if not is_multi_label:  # Multi-label episodes that are perturbed make the network underconfident.
        perturb_scores(columns, random)
    if random.random() < 0.07 and len(columns.is_other) > 2 and not columns.is_residual.any():
        columns = append_absent_category(columns, random)
    needs_labels = corrupt_names(columns, corpus.first_vectors, vectors, is_multi_label, random)

    prototypes = np.ascontiguousarray(columns.prototypes.T)
    truth = columns.truth[rows].astype(np.float32)
    if not is_multi_label:
        truth[~truth.any(axis=1)] = 1 / truth.shape[1]
    task = Task(
        get_label_space(is_multi_label),
        EmbeddingSpace(vectors[rows], 1),
        prototypes,
        corpus.first_vectors[rows] @ columns.first_prototypes,
        has_second,
        *(drop_rare_terms(matrix[rows]) for matrix in (corpus.terms, corpus.words)),
        columns.keywords[rows],
        np.zeros_like(truth),
        draw_authors(corpus.authors[rows], truth, random),
        columns.is_residual,
        int(columns.is_other.argmax()) if columns.is_other.any() else None,
    )
    if is_multi_label:
        offsets = corpus.segment_offsets if corpus.is_multi_label else np.arange(len(vectors) + 1)
        counts = np.diff(offsets)[rows]
        segments = spans(offsets[rows], counts)
        inputs = (corpus.segment_vectors if corpus.is_multi_label else vectors)[segments]
        inputs = inputs, columns.segment_keywords[segments]
        scorer = apply_feedback(ClauseScorer(prototypes), *inputs, len(rows))
        scores = find_best_segments(scorer.compute_log_odds(*inputs), offsets_of(counts))[0]
        task = replace(task, clause_scores=scores, segment_counts=counts)
    return Episode(task, truth, None if corpus.log_odds is None else columns.log_odds[rows], needs_labels)


def impute_log_odds(corpus, random):
    """Give each pair that was too unlikely to be judged a value from the lower part of its category's scores."""
    if corpus.log_odds is None:
        return np.zeros(corpus.truth.shape, np.float32)
    ranked = np.sort(np.vstack([corpus.log_odds, np.full(corpus.truth.shape[1], -5, np.float32)]), axis=0)
    ranks = 0.6 * random.random(corpus.truth.shape) * np.isfinite(ranked).sum(axis=0)
    return np.where(np.isnan(corpus.log_odds), np.take_along_axis(ranked, ranks.astype(int), 0), corpus.log_odds)


def draw_categories(columns, is_multi_label, is_corpus_multi_label, random):
    """Return a codeframe derived from `columns`, and 0 or 1 for each row that it can label."""
    category_count = len(columns.is_other)
    is_usable = np.ones(len(columns.truth)) if is_multi_label else 1.0 * (columns.truth.sum(axis=1) == 1)
    kind = random.choice(["all", "subset", "other", "withheld", "negation"], p=[0.5, 0.27, 0.15, 0.03, 0.05])
    named = np.flatnonzero(~columns.is_residual)
    if kind == "all" or (kind != "negation" and len(named) < 3):
        return columns.take(np.arange(category_count)), is_usable

    if kind == "negation":  # "X" and "not X", whose prototypes are nearly equal
        sizes = columns.truth[:, named].sum(axis=0) + 0.1
        pair = columns.take([random.choice(named, p=sizes / sizes.sum())] * 2)
        pair.truth[:, 1], pair.is_residual[1] = ~pair.truth[:, 0], True
        for prototypes in (pair.first_prototypes, pair.prototypes):
            prototypes[:, 1] = unit(prototypes[:, 1] + 0.4 * unit(random.normal(size=len(prototypes))))
        pair.keywords[:, 1] = pair.segment_keywords[:, 1] = 0
        return pair, np.ones(len(columns.truth))

    kept_count = max(1 + (kind == "subset"), int(len(named) ** random.uniform(0.3, 1)))
    if kind != "subset":
        kept_count = max(1 + (kind == "withheld"), int(len(named) * random.uniform(0.15, 1) ** 0.4))
    if kind == "other" and random.random() < 0.3:
        kept_count = random.integers(1, 3)
    kept = np.union1d(random.choice(named, kept_count, replace=False), np.flatnonzero(columns.is_residual))
    if kind == "other" and not columns.is_other.any():
        subset = columns.take([*kept, kept[0]])
        for values in vars(subset).values():
            values[..., -1] = 0
        subset.is_residual[-1] = subset.is_other[-1] = True
    else:
        subset = columns.take(kept)
    is_covered = subset.truth.any(axis=1)
    if kind == "other":
        subset.truth[:, subset.is_other] |= ~is_covered[:, None]
    uncovered_weight = 0 if kind == "subset" and not is_multi_label else random.uniform(0.1, 1)
    if kind == "other":
        uncovered_weight *= random.choice([0, 0.1, 1], p=[0.25, 0.2, 0.55]) * min(1, 2 * is_covered.mean()) ** 0.5
    if is_corpus_multi_label and not is_multi_label:
        is_usable = 1.0 * (subset.truth.sum(axis=1) <= 1)
    return subset, is_usable * np.where(is_covered, 1, uncovered_weight)


def draw_rows(columns, row_weights, is_large, is_multi_label, random):
    """Sample rows with the categories' sizes rescaled, some categories emptied, or one category dominant."""
    category_count = len(columns.is_other)
    scales = np.exp(random.normal(size=category_count) * random.choice([0, 0, 0, 0.5, 1.2]))
    if (draw := random.random()) < 0.12 and category_count > 2:
        scales *= random.random(category_count) > random.uniform(0.1, 0.5)
    elif draw < 0.2 and not is_multi_label:
        sizes = columns.truth.sum(axis=0) + 0.1
        is_dominant = np.arange(category_count) == random.choice(category_count, p=sizes / sizes.sum())
        scales = np.where(is_dominant, 1, random.choice([0, 0.1, 0.3]) / category_count)
    scales = np.minimum(scales / max(np.quantile(scales, 0.75), scales.max() / 2, 1e-9), 1)
    inclusion = row_weights * np.where(columns.truth, scales, 1).min(axis=1)
    rows = np.flatnonzero(random.random(len(inclusion)) < inclusion)
    low, high = (1_500, 4_000) if is_large else (2, 150) if random.random() < 0.2 else (200, 1_200)
    return random.permutation(rows)[: int(np.exp(random.uniform(np.log(low), np.log(high))))]


def append_absent_category(columns, random):
    """Add a name on an unrelated subject, which no row has."""
    columns = columns.take([*range(len(columns.is_other)), 0])
    columns.truth[:, -1] = columns.keywords[:, -1] = columns.segment_keywords[:, -1] = 0
    for prototypes in (columns.first_prototypes, columns.prototypes):
        prototypes[:, -1] = unit(0.3 * unit(prototypes.mean(axis=1)) + unit(random.normal(size=len(prototypes))))
    columns.log_odds[:, -1] = random.normal(-7, 1, len(columns.log_odds))
    return columns


def perturb_scores(columns, random):
    """Imitate other wordings of the names, in place: move the prototypes, and bias and blur the judge's scores."""
    if random.random() < 0.25:
        scales = random.uniform(0, 1.2) * random.random(len(columns.is_other)) * ~columns.is_other
        for prototypes in (columns.first_prototypes, columns.prototypes):
            prototypes[:] = unit(prototypes.T + scales[:, None] * unit(random.normal(size=prototypes.T.shape))).T
    if random.random() < 0.3:
        columns.log_odds *= np.float32(random.uniform(0.7, 1.1))
        columns.log_odds += random.normal(0, random.uniform(0, 1.5), len(columns.is_other)) + random.normal(0, 0.7)
        columns.log_odds += random.normal(0, random.uniform(0, 1.5), columns.log_odds.shape)


def corrupt_names(columns, first_vectors, vectors, is_multi_label, random):
    """Make one name generic, or make names meaningless, in place. Return whether any became meaningless."""
    named, draw = np.flatnonzero(~columns.is_residual), random.random()
    if draw < 0.1 and len(named) > 2:  # A name that shares the corpus's subject.
        index, strength = random.choice(named), random.uniform(0.3, 1)
        for prototypes, text_vectors in ((columns.first_prototypes, first_vectors), (columns.prototypes, vectors)):
            prototypes[:, index] = unit(prototypes[:, index] + 1.5 * strength * unit(text_vectors.mean(axis=0)))
        columns.log_odds[:, index] += random.uniform(0, 8) * strength * random.uniform(0.5, 1, len(vectors))
        if random.random() < 0.6:
            for keywords in (columns.keywords, columns.segment_keywords):
                keywords[:, index] = np.maximum(keywords[:, index], 0.2 * (random.random(len(keywords)) < strength))
    if 0.1 <= draw < {2: 0.45, 3: 0.15}.get(len(columns.is_other), 0.12) and len(named) > 1 and not is_multi_label:
        # An opaque name, such as "ham" beside "spam": no text is near it or entails it.
        sizes = columns.truth[:, named].sum(axis=0) + 0.1
        index = random.choice(named, p=sizes / sizes.sum())
        for prototypes in (columns.first_prototypes, columns.prototypes):
            shared = unit(prototypes[:, named[named != index]].mean(axis=1))
            prototypes[:, index] = unit(random.uniform(0, 0.8) * shared + unit(random.normal(size=len(prototypes))))
        columns.keywords[:, index] = columns.segment_keywords[:, index] = 0
        columns.log_odds[:, index] = random.normal(random.uniform(-8.2, -5.5), 0.6, len(vectors))
    is_coded = draw > 0.95
    if is_coded:
        coded = named if random.random() < 0.7 else named[random.random(len(named)) < 0.5]
        for prototypes in (columns.first_prototypes, columns.prototypes):
            noise = unit(random.normal(size=(len(coded), len(prototypes))))
            prototypes[:, coded] = unit(0.5 * unit(prototypes.mean(axis=1)) + noise).T
        columns.keywords[:, coded] = columns.segment_keywords[:, coded] = 0
        shared = random.normal(-2, 1.5, (len(vectors), 1)) + random.normal(size=len(coded))
        columns.log_odds[:, coded] = shared + random.normal(0, 0.7, shared.shape)
    return is_coded


def draw_authors(authors, truth, random):
    """Keep real authors most of the time. Now and then simulate authors who prefer a category, or who do not."""
    if authors.max() >= 0 and random.random() < 0.7:
        return np.unique(authors, return_inverse=True)[1] - (authors.min() < 0)
    if random.random() > 0.06:
        return np.full(len(authors), -1)
    categories = truth.argmax(axis=1)
    categories = np.where(random.random(len(truth)) < random.random(), categories, random.permutation(categories))
    per_category = 1 + int(len(truth) / truth.shape[1] / random.uniform(2, 30))
    return categories * per_category + random.integers(per_category, size=len(truth))


def drop_rare_terms(matrix):
    """Keep the terms of at least two rows, as a fit on these rows alone would."""
    return matrix[:, np.flatnonzero(np.bincount(matrix.indices, minlength=matrix.shape[1]) > 1)]
