"""Categories that overlap, and categories that have drifted from their seeds."""

from dataclasses import dataclass

import numpy as np

from seedsort.advice.sorted_texts import SortedTexts
from seedsort.numerics import unit

_LEAST_TEXTS = 5
_CLOSE_SECOND = 0.33  # of the best category's probability
_LEAST_PAIR = 0.7  # the two likeliest categories together. With less, a text fits neither.
_LEAST_OVERLAP = 0.2  # of the smaller category
_CLEARLY_NEARER = 0.25  # in cosine


@dataclass(frozen=True)
class Overlap:
    categories: tuple[str, str]
    texts: int
    """How many could be in either."""
    example: str

    def __str__(self) -> str:
        first, second = self.categories
        return (
            f"{first!r} and {second!r} overlap: {self.texts:,} texts could be in either. "
            "Merge them, or add seeds that tell them apart."
        )


@dataclass(frozen=True)
class Drift:
    category: str
    seed: str
    """A seed, or the category's name."""
    texts: int
    kept: int
    """Of the texts that hold the seed, how many are in the category."""
    rival: str

    def __str__(self) -> str:
        advice = "Rename the category" if self.seed == self.category else "Drop or move the seed"
        where = "mostly went to other categories, above all" if 2 * self.kept < self.texts else "are more like"
        return (
            f"{self.category!r} has drifted from {self.seed!r}: the {self.texts:,} texts that say so "
            f"{where} {self.rival!r}. {advice}, or correct a few of them."
        )


def find_overlaps(result: SortedTexts) -> list[Overlap]:
    """The largest first. Where a text may have several categories, having two is no sign of overlap."""
    if result.model.is_multi_label:
        return []
    rest = result.probabilities.copy()
    rest[np.arange(len(rest)), result.chosen] = 0
    second = rest.max(axis=1)
    ambiguous = np.flatnonzero(
        (second > _CLOSE_SECOND * result.confidence) & (second + result.confidence > _LEAST_PAIR)
    )
    pairs = np.sort(np.column_stack([result.chosen[ambiguous], rest[ambiguous].argmax(axis=1)]), axis=1)
    distinct, counts = np.unique(pairs, axis=0, return_counts=True)
    found = []
    for pair, count in zip(distinct, counts.tolist(), strict=True):
        if count >= max(_LEAST_TEXTS, _LEAST_OVERLAP * result.sizes[pair].min()):
            rows = ambiguous[(pairs == pair).all(axis=1)]
            example = result.features.texts[int(rows[rest[rows].max(axis=1).argmax()])]
            found.append(Overlap((result.names[pair[0]], result.names[pair[1]]), count, example))
    return sorted(found, key=lambda overlap: -overlap.texts)


def find_drifts(result: SortedTexts) -> list[Drift]:
    """Names and seeds whose texts went elsewhere, or are like those that did. The commonest first."""
    categories, found = result.categories, []
    held, term_of = categories.held_terms(result.seeded_corpus).tocsc(), categories.reader.term_of_seed
    for leaf, name_words in zip(categories.leaves, categories.name_words, strict=True):
        place = result.names.index(leaf.name)
        for seed, parts in {leaf.name: name_words, **{seed: [seed] for seed in leaf.seeds}}.items():
            terms = categories.terms.find([term_of[part] for part in parts if part in term_of])
            rows = np.flatnonzero((held[:, terms].sum(axis=1) == len(terms)) & (result.chosen >= 0))
            if not len(terms) or len(rows) < _LEAST_TEXTS:
                continue
            went = result.decisions.members[rows].sum(axis=0)
            rival = went.argmax() if went[place] < went.max() else None
            if rival is None and result.sizes[place] - went[place] >= _LEAST_TEXTS:
                # A misplaced seed pulls its texts into its category, so compare them with each category's other texts.
                own = result.sum_by_category(rows)
                similarity = unit(result.totals - own) @ unit(own.sum(axis=0))
                rival = similarity.argmax() if similarity.max() > similarity[place] + _CLEARLY_NEARER else None
            if rival is not None:
                found.append(Drift(leaf.name, seed, len(rows), int(went[place]), result.names[rival]))
    return sorted(found, key=lambda drift: -drift.texts)
