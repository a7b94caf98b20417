"""What the user should know about their seeds."""

from collections import defaultdict
from functools import partial

import numpy as np

from seedsort.errors import abridged
from seedsort.model.base import FitSummary
from seedsort.model.categories import Categories
from seedsort.numerics import Array
from seedsort.text.corpus import Corpus

_ALIKE = 0.88
listed = partial(abridged, most=8)


def seed_notes(categories: Categories, corpus: Corpus, prototypes: Array) -> list[str]:
    term_of = categories.reader.term_of_seed
    texts = dict(zip(categories.terms.words, categories.held_terms(corpus).sum(axis=0), strict=True))
    unseen, owners = [], defaultdict(list)
    for leaf, words in zip(categories.leaves, categories.name_words, strict=True):
        if words and not any(texts.get(term_of.get(word, "")) for word in words):
            unseen.append(repr(leaf.name))
        unseen += [f"{seed!r} ({leaf.name})" for seed in leaf.seeds if not texts.get(term_of.get(seed, ""))]
        own_seeds = [*leaf.seeds, *(words if len(words) == 1 else [])]
        for term in dict.fromkeys(term_of[seed] for seed in own_seeds if seed in term_of):
            owners[term].append(repr(leaf.name))

    notes = []
    if unseen:
        notes.append(f"These seeds occur in no text, so they count only through words like them: {listed(unseen)}.")
    if shared := [f"{term!r} ({' and '.join(names)})" for term, names in owners.items() if len(names) > 1]:
        notes.append(f"These seeds are in several categories, so they cannot tell them apart: {listed(shared)}.")
    names = categories.names
    alike = [f"{names[a]!r} and {names[b]!r}" for a, b in np.argwhere(np.triu(prototypes @ prototypes.T, 1) > _ALIKE)]
    if alike:
        notes.append(f"These categories are nearly alike. Merge them, or add seeds that differ: {listed(alike)}.")
    return notes


def accuracy_notes(summary: FitSummary, is_multi_label: bool) -> list[str]:
    if summary.expected_accuracy is None:
        scores = summary.validation or {}
        measure = "micro_f1" if "micro_f1" in scores else "accuracy"
        title = "micro-F1" if "micro_f1" in scores else "the accuracy"
        return [f"Cross-validated on the labels, {title} is {scores[measure]:.0%}."] if scores else []
    low, high = summary.expected_accuracy
    measure = "a micro-F1" if is_multi_label else "an accuracy"
    return [f"Expect {measure} of {low:.0%} to {high:.0%} on the unlabelled texts; `seedsort audit` measures it."]
