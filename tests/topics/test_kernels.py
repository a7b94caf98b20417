"""The kernels against a few lines of NumPy."""

from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from seedsort.runtime.engine import Threads
from seedsort.text.biterms import as_matrix, biterms_in, count_biterms
from seedsort.text.corpus import Corpus
from seedsort.topics.background import join_background, split_background
from seedsort.topics.em import sweep
from seedsort.topics.quality import mean_log_likelihood, npmi
from seedsort.topics.simd import padded
from seedsort.topics.text_topics import text_and_word_counts, text_topics

repeatable = settings(derandomize=True, deadline=None, max_examples=60, database=None)
corpora = st.lists(st.lists(st.sampled_from("abcdefghi"), max_size=12), min_size=1, max_size=8).filter(any)
windows, topic_counts = st.integers(2, 14), st.integers(1, 40)


def biterms(corpus, text, window):
    ids = corpus.ids[corpus.offsets[text] : corpus.offsets[text + 1]]
    return [(ids[i], ids[j]) for i, j in combinations(range(len(ids)), 2) if j - i < window]


def all_biterms(corpus, window):
    return [pair for text in range(len(corpus)) for pair in biterms(corpus, text, window)]


def parameters(corpus, topics, priors=1):
    random = np.random.default_rng(topics)
    return random.uniform(0.01, 1, (len(corpus.words), topics)), random.uniform(0.01, 1, (priors, topics))


def normalised(weights):
    return weights / weights.sum()


@repeatable
@given(corpora, windows)
def test_counts_are_those_of_every_pair_in_the_window(texts, window):
    corpus = Corpus.from_tokens(texts)
    expected = np.zeros((len(corpus.words),) * 2)
    for pair in all_biterms(corpus, window):
        expected[pair] += 1
    np.testing.assert_array_equal(as_matrix(count_biterms(corpus, window)).toarray(), expected + expected.T)
    assert biterms_in(corpus.lengths, window).sum() == expected.sum()


@repeatable
@given(corpora, windows, topic_counts)
def test_a_sweep_is_the_e_step(texts, window, topics):
    corpus = Corpus.from_tokens(texts)
    phi, (theta,) = parameters(corpus, topics)
    expected = np.zeros_like(phi)
    for i, j in all_biterms(corpus, window):
        np.add.at(expected, [i, j], normalised(theta * phi[i] * phi[j]))
    found = sweep(count_biterms(corpus, window), padded(phi), padded(theta), Threads(1))
    np.testing.assert_allclose(found[:, :topics], expected, rtol=1e-4)
    assert not found[:, topics:].any()


@repeatable
@given(corpora, windows, topic_counts)
def test_text_topics_are_equation_4(texts, window, topics):
    corpus = Corpus.from_tokens(texts)
    phi, thetas = parameters(corpus, topics, len(corpus))
    by_text, by_word = np.zeros_like(thetas), np.zeros_like(phi)
    for text, theta in enumerate(thetas):
        if len(texts[text]) == 1:
            by_text[text] = normalised(theta * phi[corpus.words.index(texts[text][0])])
        for i, j in (pairs := biterms(corpus, text, window)):
            by_text[text] += normalised(theta * phi[i] * phi[j]) / len(pairs)
            np.add.at(by_word, [i, j], normalised(theta * phi[i] * phi[j]))
    np.testing.assert_allclose(text_topics(corpus, window, padded(phi), thetas), by_text, rtol=1e-4)
    np.testing.assert_allclose(text_and_word_counts(corpus, window, padded(phi), thetas)[1], by_word, rtol=1e-4)


@repeatable
@given(corpora.filter(lambda texts: max(map(len, texts)) > 1), windows, topic_counts)
def test_likelihood_is_the_mean_over_biterms(texts, window, topics):
    corpus = Corpus.from_tokens(texts)
    phi, (theta,) = parameters(corpus, topics)
    expected = np.mean([np.log(theta @ (phi[i] * phi[j])) for i, j in all_biterms(corpus, window)])
    np.testing.assert_allclose(mean_log_likelihood(count_biterms(corpus, window), phi, theta), expected, atol=1e-6)


def test_npmi_of_words_always_never_by_chance_and_often_together():
    corpus = Corpus.from_tokens([list("abdea"), list("abe"), list("cde"), list("c")])
    pairs = np.array([[corpus.words.index(word) for word in pair] for pair in ("ab", "ac", "ad", "ae")])
    np.testing.assert_allclose(npmi(corpus, pairs), [1, -1, 0, np.log(4 / 3) / np.log(2)], atol=1e-9)


def test_the_background_takes_what_topics_share_and_gives_it_back():
    counts = np.array([[5.0, 10], [5, 0], [0, 10]])
    np.testing.assert_allclose(split_background(counts), [[0, 0, 15], [5, 0, 0], [0, 10, 0]])
    np.testing.assert_allclose(join_background(split_background(counts)), counts)
