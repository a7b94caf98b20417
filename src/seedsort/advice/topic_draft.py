"""Topics as people read them: their typical texts, and a draft of a seeds file."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from seedsort.model.base import FitSummary
from seedsort.seeds import Category, Seeds, format_seeds
from seedsort.text.corpus import Corpus, Vocabulary
from seedsort.text.excerpts import excerpt

if TYPE_CHECKING:  # Numba is slow to import
    from seedsort.topics.btm import Topics

_TYPICAL_TEXTS = 2
_TYPICAL_WORDS = 10
_NAME_WORDS = 3
_DRAFT_WORDS = 10
_HEADER = "Topics as a draft. Rename, merge or delete them, then run: seedsort classify TEXTS --seeds THIS_FILE"


def typical_texts(model: Topics, corpus: Corpus, texts: pl.Series) -> dict[str, list[str]]:
    """Texts with a high share of a topic and many of its telling words. The share alone favours very short texts."""
    mixes, held = model.mixes(corpus), corpus.counts().sign().tocsc()
    largest, vocabulary, typical = mixes.argmax(axis=1), Vocabulary(corpus.words), {}
    for topic, (name, words) in enumerate(model.telling_words(_TYPICAL_WORDS).items()):
        scores = mixes[:, topic] * np.sqrt(held[:, vocabulary.find(words)].sum(axis=1)) * (largest == topic)
        best = np.argsort(-scores, kind="stable")[: min(50, np.count_nonzero(scores))]
        typical[name] = texts.gather(best).unique(maintain_order=True)[:_TYPICAL_TEXTS].to_list()
    return typical


def own_words(model: Topics) -> list[tuple[str, list[str]]]:
    """Each topic's name and seeds. A word goes only to the topic that uses it most, or it would tell none apart."""
    rates = model.table[:, : len(model.totals) - model.settings.background]
    own = (
        [word for word in words if rates[model.vocabulary.index[word]].argmax() == topic]
        for topic, words in enumerate(model.fit_summary.words[: rates.shape[1]])
    )
    return [(" ".join(words[:_NAME_WORDS]), words[:_DRAFT_WORDS]) for words in own]


def draft_seeds(summary: FitSummary, seeds: list[tuple[str, list[str]]], typical: dict[str, list[str]]) -> str:
    """`seeds` has each topic's name and words. A topic with no word is left out."""
    categories, comments = [], {}
    for topic, (name, words) in enumerate(seeds):
        if words:
            categories.append(Category(name, tuple(words)))
            examples = (f", such as: {excerpt(text, 160)}" for text in typical[summary.classes[topic]][:1])
            comments[name] = f"{summary.shares[topic]:.0%}{''.join(examples)}"
    return format_seeds(Seeds(tuple(categories)), comments, _HEADER)
