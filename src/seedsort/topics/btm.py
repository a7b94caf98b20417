"""A fitted BTM."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from seedsort.model.base import TELLING_WORDS, FitSummary, Model, PredictOptions, Scores
from seedsort.model.decision import decide_scores
from seedsort.model.explain import deciding_words
from seedsort.numerics import Array, shares_of
from seedsort.text import Reader
from seedsort.text.biterms import count_biterms
from seedsort.text.corpus import Corpus, Vocabulary, telling_words
from seedsort.text.lexicon import LEXICON
from seedsort.topics.em import topic_shares
from seedsort.topics.quality import mean_log_likelihood, npmi
from seedsort.topics.reading import WINDOW
from seedsort.topics.simd import padded
from seedsort.topics.text_topics import text_topics

_COHERENCE_WORDS = 10


@dataclass(frozen=True)
class TopicSettings:
    """`BTM` documents these."""

    n_topics: int | None = None
    window: int = WINDOW
    background: bool = False
    alpha: float | None = None
    beta: float = 0.01
    max_iter: int | None = None
    tol: float = 0.018
    as_published: bool = False
    language: str | None = None
    random_state: int = 0

    def alpha_for(self, topics: int) -> float:
        return 50 / topics if self.alpha is None else self.alpha


@dataclass(frozen=True)
class Topics(Model):
    settings: TopicSettings
    language: str
    vocabulary: Vocabulary
    counts: Array
    """Words by topics."""
    totals: Array
    """The sum of each topic's counts, including those of words that are not stored."""
    words_fitted: int
    shared: Array
    """False for a word that `model.vocabulary` excludes. Such a word is never used to predict, nor stored."""
    sweeps: int
    lexicon: int = LEXICON
    calibration = None

    @cached_property
    def table(self) -> Array:
        """φ, as words by topics."""
        beta = self.settings.beta
        table: Array = ((self.counts + beta) / (self.totals + self.words_fitted * beta)).astype(np.float32)
        return table

    @cached_property
    def shares(self) -> Array:
        return topic_shares(self.totals, self.settings.alpha_for(len(self.totals)))

    @cached_property
    def word_roots(self) -> Array:
        """The square roots of P(z | w), on which Euclidean distance is Hellinger distance."""
        return np.sqrt(shares_of(self.table * self.shares.astype(np.float32)))

    @cached_property
    def _biterm_model(self) -> tuple[Array, Array]:
        """φ and θ of a biterm. The background is no biterm's topic: either word may come from it."""
        if not self.settings.background:
            return self.table, self.shares
        common = np.float32(self.shares[-1])
        return (1 - common) * self.table[:, :-1] + common * self.table[:, -1:], shares_of(self.shares[:-1])

    @cached_property
    def _padded_table(self) -> Array:
        return padded(self._biterm_model[0])

    @cached_property
    def _chance_of_background(self) -> Array:
        return shares_of(self.table * self.shares)[:, -1:]

    @cached_property
    def fit_summary(self) -> FitSummary:  # type: ignore[override]
        kept = self.for_storing()
        words = telling_words(kept.counts.T, kept.vocabulary.words, TELLING_WORDS)
        names = [f"{number}: {', '.join(some[:3])}".rstrip(": ") for number, some in enumerate(words, 1)]
        if self.settings.background:
            names[-1] = f"{len(names)}: background"
        return FitSummary(names, self.shares, words)

    def for_storing(self) -> Topics:
        if self.shared.all():
            return self
        # A caller's tokens are in the order of first occurrence, which would reproduce a text's phrases.
        words = self.vocabulary.words
        indices = sorted(np.flatnonzero(self.shared).tolist(), key=lambda index: str(words[index]))
        vocabulary = Vocabulary([words[index] for index in indices])
        return replace(self, vocabulary=vocabulary, counts=self.counts[indices], shared=self.shared[indices])

    def read(self, batch: pl.DataFrame) -> Corpus:
        return Reader(self.language, lexicon=self.lexicon).read(batch["text"])

    def score(self, batch: pl.DataFrame, options: PredictOptions) -> Scores:
        return self.score_words(self.read(batch), explain=options.explain)

    def mixes(self, corpus: Corpus) -> Array:
        """Texts by topics."""
        return decide_scores(self, self.score_words(corpus)).probabilities

    def score_words(self, corpus: Corpus, *, explain: bool = False) -> Scores:
        corpus = corpus.in_vocabulary(self.vocabulary)
        corpus = corpus.keep_tokens(self.shared[corpus.ids])
        mixes = text_topics(corpus, self.settings.window, self._padded_table, self._biterm_model[1][None])
        if self.settings.background:
            common = corpus.sum_over_words(self._chance_of_background) / np.maximum(corpus.lengths, 1)[:, None]
            mixes = np.hstack([(1 - common) * mixes, common])
        explainer = partial(deciding_words, corpus, np.log(self.table)) if explain else None
        return Scores(mixes, corpus.lengths > 0, explainer)

    def perplexity(self, corpus: Corpus) -> float:
        """Per word of a biterm, over the words that the model knows."""
        shards = count_biterms(corpus.in_vocabulary(self.vocabulary), self.settings.window)
        return float(np.exp(-mean_log_likelihood(shards, *self._biterm_model) / 2))

    def coherence(self, corpus: Corpus) -> Array:
        """Each topic's NPMI over its ten likeliest words."""
        likeliest = np.argsort(-self.counts, axis=0, kind="stable")[:_COHERENCE_WORDS].T
        return npmi(corpus.in_vocabulary(self.vocabulary), likeliest)

    def describe(self) -> str:
        return (
            f"A biterm topic model found {len(self.totals)} topics in the pairs of words that texts share. "
            "Each text was given its largest topic, and each topic is named by its most telling words."
        )
