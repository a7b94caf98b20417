"""Collapsed Gibbs sampling as the papers print it: BTM, SeedBTM (equation 3) and SeedTBTM (6 to 8).

One sampler serves all three. BTM has δ = 1, and only SeedTBTM has authors and a background topic.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seedsort.errors import SeedsortError
from seedsort.numerics import Array
from seedsort.runtime.compile import kernel
from seedsort.runtime.progress import task
from seedsort.text.biterms import biterms_in
from seedsort.text.corpus import Corpus

MAX_BITERMS = 100_000_000
_STEPS_PER_CALL = 20_000_000  # biterms times topics, so that Ctrl-C is soon noticed


class Priors(NamedTuple):
    alpha: float
    beta: float
    gamma: float
    """0 leaves the background topic out."""


class Counts(NamedTuple):
    word_topic: Array
    topic: Array
    """Words of each topic."""
    seeded_topic: Array
    """Σ_w δ(z, w) (n(w|z) + β): the denominator of equation 8."""
    author_topic: Array
    """Biterms."""
    word_background: Array
    indicator: Array
    """Background words, and topic words."""


@dataclass
class Chain:
    pairs: Array
    """Biterms by two words."""
    authors: Array
    delta: Array
    priors: Priors
    topics: Array
    indicators: Array
    """Biterms by two: 1 for a topic word, 0 for a background word."""

    def __post_init__(self) -> None:
        words, topics = self.delta.shape
        topical = self.indicators.astype(bool)
        cells = (self.pairs.astype(np.int64) * topics + self.topics[:, None])[topical]
        word_topic = np.bincount(cells, minlength=words * topics).reshape(words, topics).astype(np.float64)
        by_author = np.bincount(
            self.authors * np.int64(topics) + self.topics, minlength=(self.authors.max() + 1) * topics
        )
        self.counts = Counts(
            word_topic,
            word_topic.sum(axis=0),
            (self.delta * (word_topic + self.priors.beta)).sum(axis=0),
            by_author.reshape(-1, topics).astype(np.float64),
            np.bincount(self.pairs[~topical], minlength=words).astype(np.float64),
            np.bincount(self.indicators.ravel(), minlength=2).astype(np.float64),
        )

    def sweep(self, random: np.random.Generator) -> None:
        step = max(1, _STEPS_PER_CALL // self.delta.shape[1])
        for start in range(0, len(self.pairs), step):
            part = slice(start, start + step)
            draws = random.random((len(self.pairs[part]), 3 if self.priors.gamma else 1))
            state = self.pairs[part], self.authors[part], self.topics[part], self.indicators[part]
            _sample(*state, draws, self.delta, self.counts, self.priors)


def run_chain(
    corpus: Corpus, window: int, authors: Array, delta: Array, priors: Priors, sweeps: int, random_state: int
) -> Counts:
    """`authors` numbers each text's author from 0."""
    if biterms_in(corpus.lengths, window).sum() > MAX_BITERMS:
        raise SeedsortError(f"Gibbs sampling holds at most {MAX_BITERMS:,} biterms. Leave out --as-published.")
    pairs, texts = list_biterms(corpus, window)
    if not len(pairs):
        raise SeedsortError("No text has two different words, so there is no biterm. Give longer texts.")
    random = np.random.default_rng(random_state)
    topics = random.integers(delta.shape[1], size=len(pairs), dtype=np.int16)
    indicators = random.integers(0 if priors.gamma else 1, 2, pairs.shape, np.int8)
    chain = Chain(pairs, authors.astype(np.int32)[texts], delta.astype(np.float64), priors, topics, indicators)
    with task("Sampling", sweeps) as advance:
        for _ in range(sweeps):
            chain.sweep(random)
            advance(1)
    return chain.counts


def list_biterms(corpus: Corpus, window: int) -> tuple[Array, Array]:
    """Every occurrence of two different words, and its text."""
    ids, text = corpus.ids, corpus.text_of_token.astype(np.int32)
    pairs, texts = [np.zeros((0, 2), np.int32)], [np.zeros(0, np.int32)]
    for gap in range(1, min(window, corpus.lengths.max())):
        kept = (text[:-gap] == text[gap:]) & (ids[:-gap] != ids[gap:])
        pairs.append(np.column_stack([ids[:-gap][kept], ids[gap:][kept]]))
        texts.append(text[gap:][kept])
    return np.concatenate(pairs), np.concatenate(texts)


@kernel
def _sample(
    pairs: Array,
    authors: Array,
    topics: Array,
    indicators: Array,
    draws: Array,
    delta: Array,
    n: Counts,
    priors: Priors,
) -> None:
    alpha, beta, gamma = priors
    word_topic, topic, seeded, author_topic, word_background, indicator = n
    words_beta = len(delta) * beta
    weights = np.empty(delta.shape[1])

    def count(word: int, z: int, y: int, change: float) -> None:
        indicator[y] += change
        if y:
            word_topic[word, z] += change
            topic[z] += change
            seeded[z] += change * delta[word, z]
        else:
            word_background[word] += change

    for b in range(len(pairs)):
        first, second, author, z = pairs[b, 0], pairs[b, 1], authors[b], int(topics[b])
        y1, y2 = indicators[b, 0], indicators[b, 1]
        count(first, z, y1, -1.0)
        count(second, z, y2, -1.0)
        author_topic[author, z] -= 1
        for k in range(len(weights)):
            above = delta[first, k] * delta[second, k] * (author_topic[author, k] + alpha)
            above *= (word_topic[first, k] + beta if y1 else 1.0) * (word_topic[second, k] + beta if y2 else 1.0)
            below = (topic[k] + words_beta if y1 else 1.0) * (topic[k] + words_beta + y1 if y2 else 1.0)
            weights[k] = above / below
        left, z = draws[b, 0] * weights.sum(), 0
        while z < len(weights) - 1 and left >= weights[z]:
            left -= weights[z]
            z += 1
        topics[b] = z
        count(first, z, y1, 1.0)
        count(second, z, y2, 1.0)
        author_topic[author, z] += 1

        for m in range(2 if gamma else 0):
            word = pairs[b, m]
            count(word, z, indicators[b, m], -1.0)
            background = (indicator[0] + gamma) * (word_background[word] + beta) / (indicator[0] + words_beta)
            topical = (indicator[1] + gamma) * delta[word, z] * (word_topic[word, z] + beta) / seeded[z]
            indicators[b, m] = draws[b, m + 1] * (background + topical) >= background
            count(word, z, indicators[b, m], 1.0)
