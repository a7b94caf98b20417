"""SeedBTM and SeedTBTM: δ from word vectors, and the fits that use it."""

import numpy as np

from seedsort.model.author_prior import author_counts, log_lift, other_texts, prior_strength
from seedsort.numerics import Array, shares_of, softmax
from seedsort.runtime.engine import Engine
from seedsort.runtime.progress import task
from seedsort.text.biterms import Shard
from seedsort.text.corpus import Corpus
from seedsort.topics.em import biterms_per_word, sweep, topic_shares, topic_word_table
from seedsort.topics.gibbs import Priors, run_chain
from seedsort.topics.simd import padded
from seedsort.topics.text_topics import text_and_word_counts

TEMPERATURE = 0.6
BETA = 0.1
EM_BETA = 1.5  # with less, a rare category drifts off to take a part of a common one
EM_ALPHA = 500.0  # in biterms: it keeps θ nearly uniform on a few hundred texts
THETA_POWER = 0.85  # under 1, so that a large category cannot absorb a small one
AUTHOR_SWEEPS = 8
FIRST_TOPICAL_RATE = 0.5
_TEXTS_PER_TASK = 20_000


def published_delta(words: Array, seeds: list[Array], epsilon: float) -> Array:
    """Equations 1 and 2, on unit vectors."""
    delta: Array = np.maximum(_best_cosines(words, seeds), epsilon)
    return delta


def relative_delta(words: Array, seeds: list[Array]) -> Array:
    """How much nearer a word is to one category than to the others."""
    return softmax(_best_cosines(words, seeds) / TEMPERATURE)


def _best_cosines(words: Array, seeds: list[Array]) -> Array:
    return np.column_stack([(words @ own.T).max(axis=1) for own in seeds])


def seeded_table(counts: Array, delta: Array) -> Array:
    """δ·φ·√θ, so that a biterm's two words multiply to equation 3.

    δ and θ are scaled to a mean of 1, to be comparable with the background.
    """
    categories = delta.shape[1]
    theta = categories * shares_of(topic_shares(counts.sum(axis=0), EM_ALPHA) ** THETA_POWER)
    table: Array = delta * topic_word_table(counts, EM_BETA) * (categories * np.sqrt(theta)).astype(np.float32)
    return table.astype(np.float32)


def fit_seeded(shards: list[Shard], delta: Array, sweeps: int, engine: Engine) -> Array:
    """Expected counts of words by categories."""
    words, categories = delta.shape
    counts = biterms_per_word(shards, words, engine)[:, None] * shares_of(delta)
    uniform = padded(np.ones(categories))
    with task("Learning from the texts", sweeps) as advance:
        for _ in range(sweeps):
            counts = sweep(shards, padded(seeded_table(counts, delta)), uniform, engine)[:, :categories]
            advance(1)
    return counts


def fit_with_authors(
    corpus: Corpus, window: int, authors: Array, delta: Array, counts: Array, engine: Engine
) -> tuple[Array, Array, Array]:
    """Go on from SeedBTM's counts, with a background topic and a mix for each author (-1 for none).

    Returns the counts, each word's probability in each category with the indicator summed out,
    and the authors' priors, of which the last is everybody else's.
    """
    background = shares_of(counts.sum(axis=1) + BETA)
    topical_rate = FIRST_TOPICAL_RATE
    priors = np.ones((len(corpus), delta.shape[1]))
    parts = np.array_split(np.arange(len(corpus)), -(-len(corpus) // _TEXTS_PER_TASK))
    with task("Learning from the authors", AUTHOR_SWEEPS) as advance:
        for _ in range(AUTHOR_SWEEPS):
            topical = topical_rate * seeded_table(counts, delta)
            table = topical + (1 - topical_rate) * background[:, None]
            work = [(corpus.take(rows), priors[rows]) for rows in parts]
            found = list(engine.map(_count_part, (window, padded(table)), work))
            # Leave out the text's prior, or an author's first estimate would reinforce itself.
            beliefs = shares_of(np.concatenate([by_text for by_text, _ in found]) / priors)
            tokens = np.sum([by_word for _, by_word in found], axis=0)
            counts = tokens * topical / table
            background = shares_of(np.maximum(tokens - counts, 0).sum(axis=1) + BETA)
            topical_rate = float((counts.sum() + 1) / (tokens.sum() + 2))
            others, shares = other_texts(authors, beliefs), beliefs.mean(axis=0)
            strength = prior_strength(others, beliefs)
            priors = softmax(log_lift(others, shares, strength))
            advance(1)
    return counts, table, softmax(log_lift(author_counts(authors, beliefs), shares, strength))


def _count_part(model: tuple[int, Array], part: tuple[Corpus, Array]) -> tuple[Array, Array]:
    return text_and_word_counts(part[0], *model, part[1])


def sample_seeded(
    corpus: Corpus, window: int, authors: Array | None, delta: Array, sweeps: int, random_state: int
) -> tuple[Array, Array, Array]:
    """As published, with the paper's priors. The results are those of `fit_with_authors`."""
    priors = Priors(alpha=50 / delta.shape[1] + 1, beta=BETA, gamma=0.0 if authors is None else 1.0)
    regulars = 0 if authors is None else authors.max() + 1
    writers = np.zeros(len(corpus), np.int64)
    if authors is not None:  # a text with no regular author is its own author
        writers = np.where(authors >= 0, authors, regulars + np.cumsum(authors < 0) - 1)
    n = run_chain(corpus, window, writers, delta, priors, sweeps, random_state)
    topical_rate = (n.indicator[1] + priors.gamma) / (n.indicator.sum() + 2 * priors.gamma)
    background = shares_of(n.word_background + BETA)[:, None]
    table = delta * (topical_rate * topic_word_table(n.word_topic, BETA) + (1 - topical_rate) * background)
    mixes = np.zeros((regulars + 1, delta.shape[1]))
    mixes[: min(regulars, len(n.author_topic))] = n.author_topic[:regulars]
    mixes[-1] = n.author_topic.sum(axis=0)
    return n.word_topic, table, topic_shares(2 * mixes, priors.alpha)
