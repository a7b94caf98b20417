"""The sampler against the posterior found by enumeration, and against the equations written out plainly."""

from collections import Counter
from itertools import product
from math import lgamma

import numpy as np
import pytest

from seedsort.errors import SeedsortError
from seedsort.text.corpus import Corpus
from seedsort.topics.gibbs import Chain, Priors, list_biterms, run_chain
from seedsort.topics.seeded_inference import published_delta


def exact_posterior(pairs, words, topics, alpha, beta):
    """Of every assignment, from the joint probability with θ and φ integrated out."""
    weights = {}
    for state in product(range(topics), repeat=len(pairs)):
        log_joint = 0
        for z in range(topics):
            held = [word for pair, topic in zip(pairs, state, strict=True) if topic == z for word in pair]
            log_joint += lgamma(state.count(z) + alpha) - lgamma(len(held) + words * beta)
            log_joint += sum(lgamma(held.count(word) + beta) for word in range(words))
        weights[state] = np.exp(log_joint)
    return {state: weight / sum(weights.values()) for state, weight in weights.items()}


@pytest.mark.parametrize(
    ("pairs", "topics", "alpha", "beta"),
    [([(0, 1), (0, 1), (2, 3), (1, 2)], 2, 0.7, 0.3), ([(0, 1), (0, 2), (2, 3)], 3, 2.0, 0.1)],
)
def test_btm_visits_each_state_as_often_as_the_posterior_says(pairs, topics, alpha, beta):
    zeros, topical = np.zeros(len(pairs), np.int32), np.ones((len(pairs), 2), np.int8)
    priors = Priors(alpha, beta, 0.0)
    chain = Chain(np.array(pairs, np.int32), zeros, np.ones((4, topics)), priors, zeros.astype(np.int16), topical)
    random, visits, sweeps = np.random.default_rng(0), Counter(), 50_000
    for _ in range(sweeps):
        chain.sweep(random)
        visits[tuple(chain.topics.tolist())] += 1
    exact = exact_posterior(pairs, 4, topics, alpha, beta)
    assert sum(abs(visits[state] / sweeps - share) for state, share in exact.items()) / 2 < 0.02


class Transcription:
    """Counts everything afresh for every draw."""

    def __init__(self, chain):
        self.pairs, self.authors, self.delta = chain.pairs.tolist(), chain.authors.tolist(), chain.delta.tolist()
        self.z, self.y = chain.topics.tolist(), chain.indicators.tolist()
        self.alpha, self.beta, self.gamma = chain.priors
        self.V, self.K = chain.delta.shape

    def words(self, y, without, z=None):
        places = product(range(len(self.pairs)), (0, 1))
        return [
            self.pairs[b][m]
            for b, m in places
            if (b, m) not in without and self.y[b][m] == y and z in (None, self.z[b])
        ]

    def equation_3(self, b, z):
        (i, j), held = self.pairs[b], self.words(1, [(b, 0), (b, 1)], z)
        n_z = sum(topic == z for other, topic in enumerate(self.z) if other != b)
        above = (held.count(i) + self.beta) * (held.count(j) + self.beta)
        below = (len(held) + 1 + self.V * self.beta) * (len(held) + self.V * self.beta)
        return self.delta[i][z] * self.delta[j][z] * (n_z + self.alpha) * above / below

    def equation_6(self, b, z):
        (i, j), (y1, y2), held = self.pairs[b], self.y[b], self.words(1, [(b, 0), (b, 1)], z)
        own = [other for other, author in enumerate(self.authors) if author == self.authors[b] and other != b]
        first = (held.count(i) + self.beta) / (len(held) + y1 * y2 + self.V * self.beta)
        second = (held.count(j) + self.beta) / (len(held) + self.V * self.beta)
        n_z = sum(self.z[other] == z for other in own)
        return self.delta[i][z] * self.delta[j][z] * (n_z + self.alpha) * first**y1 * second**y2

    def equation_7(self, b, m):
        held = self.words(0, [(b, m)])
        return (len(held) + self.gamma) * (held.count(self.pairs[b][m]) + self.beta) / (len(held) + self.V * self.beta)

    def equation_8(self, b, m):
        held = self.words(1, [(b, m)], self.z[b])
        weights = [self.delta[w][self.z[b]] * (held.count(w) + self.beta) for w in range(self.V)]
        return (len(self.words(1, [(b, m)])) + self.gamma) * weights[self.pairs[b][m]] / sum(weights)

    def sweep(self, random):
        def pick(weights):
            return int(np.searchsorted(np.cumsum(weights), random.random() * sum(weights), side="right"))

        for b in range(len(self.pairs)):
            equation = self.equation_6 if self.gamma else self.equation_3
            self.z[b] = pick([equation(b, z) for z in range(self.K)])
            for m in (0, 1) if self.gamma else ():
                self.y[b][m] = pick([self.equation_7(b, m), self.equation_8(b, m)])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("authors", "gamma"), [(1, 0.0), (3, 1.0)], ids=["SeedBTM", "SeedTBTM"])
def test_seeded_samplers_follow_the_equations_draw_for_draw(authors, gamma, seed):
    random = np.random.default_rng(seed)
    chain = Chain(
        np.array([random.choice(7, 2, replace=False) for _ in range(20)], np.int32),
        random.integers(authors, size=20, dtype=np.int32),
        random.uniform(0.05, 1, (7, 3)),
        Priors(0.8, 0.1, gamma),
        random.integers(3, size=20, dtype=np.int16),
        random.integers(0 if gamma else 1, 2, (20, 2), np.int8),
    )
    plain, ours, theirs = Transcription(chain), np.random.default_rng(9), np.random.default_rng(9)
    for _ in range(10):
        chain.sweep(ours)
        plain.sweep(theirs)
        assert chain.topics.tolist() == plain.z
        assert chain.indicators.tolist() == plain.y


def test_delta_is_the_best_cosine_with_a_floor():
    words = np.array([[1, 0], [0.6, 0.8], [-1, 0]])
    delta = published_delta(words, [np.eye(2), words[2:]], 0.01)
    np.testing.assert_allclose(delta, [[1, 0.01], [0.8, 0.01], [0.01, 1]])


def test_biterms_are_different_words_within_one_text_and_window():
    pairs, texts = list_biterms(Corpus.from_tokens([list("aabc"), ["d"], list("ca")]), 3)
    found = sorted(zip(texts.tolist(), map(tuple, pairs.tolist()), strict=True))
    assert found == [(0, (0, 1)), (0, (0, 1)), (0, (0, 2)), (0, (1, 2)), (2, (2, 0))]


def test_a_corpus_with_no_biterm_is_refused():
    with pytest.raises(SeedsortError, match="no biterm"):
        run_chain(Corpus.from_tokens([["a", "a"]]), 5, np.zeros(1), np.ones((1, 2)), Priors(1.0, 0.1, 0.0), 1, 0)
