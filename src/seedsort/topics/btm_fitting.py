"""Fit BTM: on a stream of texts or on tokens, from scratch or online."""

import warnings
from dataclasses import replace
from functools import partial

import numpy as np

from seedsort.errors import SeedsortError
from seedsort.io.limits import MAX_TOPICS
from seedsort.model.base import check_count
from seedsort.model.inputs import Batches
from seedsort.model.sample import Sample
from seedsort.model.vocabulary import count_storable_words
from seedsort.numerics import Array, shares_of
from seedsort.runtime.engine import Engine, in_background
from seedsort.runtime.progress import shown_by, silent, task
from seedsort.text import Reader, resolve_language
from seedsort.text.biterms import Shard, count_biterms
from seedsort.text.corpus import Corpus, Vocabulary, offsets_of
from seedsort.text.near_copies import are_markers, without_repeats
from seedsort.topics.background import join_background, split_background
from seedsort.topics.btm import Topics, TopicSettings
from seedsort.topics.em import Smoothing, Stopping, fit_btm, topic_shares
from seedsort.topics.gibbs import Priors, run_chain
from seedsort.topics.quality import mean_log_likelihood
from seedsort.topics.reading import check_has_biterms, read_sample, read_stream, without_overlong

EM_SWEEPS = 100
GIBBS_SWEEPS = 1_000
_CANDIDATES = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50)
_ENOUGH_GAIN = 0.75  # of the best: beyond it, more topics mostly learn phrases
_CLEAR_GAIN = 0.3  # for each unit of log K. Topics that share no word gain 1, and phrases under 0.2
_LEAST_GAIN = 0.05
_TOKENS_TO_CHOOSE = 200_000
_UNIGRAM_WEIGHTS = (0.1, 0.3, 0.5)
_MAX_EXCLUDED_SHARE = 0.8  # a small corpus of ordinary words can exceed 0.5


def check_settings(settings: TopicSettings) -> None:
    if settings.n_topics is not None:
        check_count("The number of topics", settings.n_topics, 1, MAX_TOPICS)
    check_count("window", settings.window, 2, 1_000)
    check_count("max_iter", 1 if settings.max_iter is None else settings.max_iter, 1)
    check_count("random_state", settings.random_state, 0)
    if not (settings.beta > 0 and settings.alpha_for(1) > 0):
        raise SeedsortError("alpha and beta must be above 0. Leave them out for the usual values.")
    if settings.as_published and settings.background:
        raise SeedsortError("BTM as published has no background topic. Leave out one of the two.")


def fit_topics(batches: Batches, sample: Sample, settings: TopicSettings, engine: Engine) -> tuple[Topics, Corpus]:
    """The model, and the words of the sample's rows."""
    reader = Reader(resolve_language(settings.language, sample.rows["text"]))
    words = read_sample(sample, reader, settings.n_topics or _CANDIDATES[-1])
    corpus = read_stream(batches, sample, words, reader, settings.window, settings.random_state, engine)
    counts, sweeps = _fit(corpus, settings, engine)
    return _topics(settings, reader.language, corpus, counts, np.ones(len(corpus.words), bool), sweeps), words.corpus


def fit_topics_on_tokens(corpus: Corpus, settings: TopicSettings, engine: Engine) -> tuple[Topics, Corpus]:
    """The model, and the `pending` texts for `update_topics`."""
    language = settings.language or "en"
    sharing = partial(_shared_words, corpus, np.zeros(len(corpus.words), bool), language)
    with in_background(sharing, engine.width) as found:  # EM leaves a core idle between its sweeps
        counts, sweeps = _fit(without_overlong(corpus), settings, engine)
        shared, pending = found()
    return _topics(settings, language, corpus, counts, shared, sweeps), pending


def update_topics(model: Topics, corpus: Corpus, pending: Corpus | None, engine: Engine) -> tuple[Topics, Corpus]:
    """Online BTM: what was learnt so far is the prior for these texts, and their new words join.

    `pending` has the earlier texts with a word that is not yet storable, so that its count includes them.
    """
    vocabulary = Vocabulary(list(dict.fromkeys([*model.vocabulary.words, *corpus.words])))
    seen = corpus = corpus.in_vocabulary(vocabulary)
    if pending is not None:  # the vocabulary only grows, so their ids still hold
        seen = Corpus(corpus.words, np.r_[pending.ids, corpus.ids], offsets_of(np.r_[pending.lengths, corpus.lengths]))
    corpus, new = without_overlong(corpus), len(vocabulary) - len(model.vocabulary)
    shared, pending = _shared_words(seen, np.pad(model.shared, (0, new)), model.language)
    earlier = np.pad(join_background(model.counts) if model.settings.background else model.counts, ((0, new), (0, 0)))
    counts, sweeps = _run_em(corpus, earlier.shape[1], model.settings, engine, earlier)
    return _topics(model.settings, model.language, corpus, counts, shared, model.sweeps + sweeps), pending


def _shared_words(corpus: Corpus, already: Array, language: str) -> tuple[Array, Corpus]:
    """Return whether a model may store each word, and the texts that contain any other word."""
    markers = are_markers(corpus.words)
    corpus = without_repeats(corpus, markers)
    shared = already | (count_storable_words(corpus, language, markers) > 0)
    return shared, corpus.take(np.flatnonzero(corpus.sum_over_words(~shared)))


def _fit(corpus: Corpus, settings: TopicSettings, engine: Engine) -> tuple[Array, int]:
    """Counts of words by topics, with the largest topic first, and the number of sweeps."""
    check_has_biterms(corpus)
    topics = settings.n_topics or choose_topic_count(corpus, settings, engine)
    if topics > len(corpus):
        raise SeedsortError(f"There are more topics ({topics}) than texts ({len(corpus)}). Ask for fewer.")
    if settings.as_published:
        sweeps = settings.max_iter or GIBBS_SWEEPS
        priors = Priors(float(settings.alpha_for(topics)), float(settings.beta), gamma=0.0)
        nobody, unseeded = np.zeros(len(corpus), np.int32), np.ones((len(corpus.words), topics))
        counts = run_chain(corpus, settings.window, nobody, unseeded, priors, sweeps, settings.random_state).word_topic
    else:
        counts, sweeps = _run_em(corpus, topics, settings, engine)
    return counts.take(np.argsort(-counts.sum(axis=0), kind="stable"), axis=1), sweeps


def _topics(
    settings: TopicSettings, language: str, corpus: Corpus, counts: Array, shared: Array, sweeps: int
) -> Topics:
    counts = np.ascontiguousarray(split_background(counts) if settings.background else counts, np.float32)
    totals = counts.sum(axis=0, dtype=np.float64)
    if (excluded_share := counts[~shared].sum() / max(totals.sum(), 1)) > _MAX_EXCLUDED_SHARE:
        warnings.warn(
            f"transform and save ignore {excluded_share:.0%} of the tokens, which look like identifiers or are rare "
            f"and not in the dictionary of language={language!r}. Set language, or replace numeric tokens with words.",
            stacklevel=2,
        )
    return Topics(settings, language, Vocabulary(corpus.words), counts, totals, len(counts), shared, sweeps)


def _run_em(
    corpus: Corpus, topics: int, settings: TopicSettings, engine: Engine, earlier: Array | None = None
) -> tuple[Array, int]:
    return fit_btm(
        engine.hold(count_biterms(corpus, settings.window, engine)),
        len(corpus.words),
        topics,
        Smoothing(settings.alpha_for(topics), float(settings.beta)),
        Stopping(settings.max_iter or EM_SWEEPS, settings.tol),
        engine,
        earlier=earlier,
        random_state=settings.random_state,
    )


def choose_topic_count(corpus: Corpus, settings: TopicSettings, engine: Engine) -> int:
    """The fewest topics that give most of the best gain in held-out likelihood, or more while each gains clearly."""
    rows = np.random.default_rng(settings.random_state).permutation(np.flatnonzero(corpus.lengths > 1))
    rows = rows[: max(100, np.searchsorted(np.cumsum(corpus.lengths[rows]), _TOKENS_TO_CHOOSE))]
    candidates = [count for count in _CANDIDATES if count <= len(rows) // 10]
    if len(candidates) < 2:
        return min(2, len(corpus))
    held, rest = corpus.take(rows[: len(rows) // 5]), corpus.take(rows[len(rows) // 5 :])
    is_seen = np.bincount(rest.ids, minlength=len(rest.words)) > 0
    held_out = count_biterms(held.keep_tokens(is_seen[held.ids]), settings.window)
    plain, gains = replace(settings, max_iter=None, tol=1), np.zeros(len(candidates))
    with task("Choosing the number of topics", len(candidates)) as advance, shown_by(silent):
        for place, count in enumerate(candidates):
            gains[place] = _held_out_gain(held_out, _run_em(rest, count, plain, engine)[0])
            advance(1)
    if not gains.max() >= _LEAST_GAIN:  # too few texts to tell, so go by their number
        return int(np.clip(np.cbrt(len(rows)), 2, candidates[-1]))
    enough, clear = gains >= _ENOUGH_GAIN * gains.max(), gains - _CLEAR_GAIN * np.log(candidates)
    return candidates[max(np.argmax(enough), np.argmax(clear))]


def _held_out_gain(held_out: list[Shard], counts: Array) -> float:
    """In log-likelihood, over one topic. NaN if nothing is held out.

    Each topic is mixed with the words' overall rates. Without that, the rare words of sparse texts decide.
    """
    topics, unigram = shares_of(counts, axis=0), shares_of(counts.sum(axis=1, keepdims=True), axis=0)
    shares = topic_shares(counts.sum(axis=0), 1)
    mixed = (topics + weight * (unigram - topics) for weight in _UNIGRAM_WEIGHTS)
    best = max(mean_log_likelihood(held_out, table, shares) for table in mixed)
    return best - mean_log_likelihood(held_out, unigram, np.ones(1))
