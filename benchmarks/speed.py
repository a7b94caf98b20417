"""Speed beside the fastest peers, in one run."""

import time

import numpy as np
from common import Table, arguments, read_set
from sklearn.metrics import normalized_mutual_info_score
from yardsticks import PEER_SWEEPS

from seedsort import BTM
from seedsort.text import Reader
from seedsort.text.biterms import count_biterms
from seedsort.text.corpus import Corpus, Vocabulary
from seedsort.topics.quality import mean_log_likelihood

WORKLOADS = [("searchsnippets", 8), ("huff_ecmc", 12), ("biomedical", 20), ("agnews", 40), ("clinc150", 100)]
BITERMPLUS_SWEEPS = 10  # it has one thread, so its 300 are extrapolated


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def quality(tokens, labels, words, topic_words, shares, mixes):
    """The mean log-likelihood of a biterm, and the NMI of each text's largest topic with its label."""
    biterms = count_biterms(Corpus.from_tokens(tokens).in_vocabulary(Vocabulary(list(words))), 15)
    likelihood = mean_log_likelihood(biterms, np.array(topic_words, np.float32).T.copy(), np.array(shares))
    return likelihood, 100 * normalized_mutual_info_score(labels, np.argmax(mixes, axis=1))


def bitermplus_seconds(tokens, topics):
    import bitermplus

    texts = [" ".join(word.replace(" ", "_") for word in text) for text in tokens]
    counts, words, _ = bitermplus.get_words_freqs(texts, token_pattern=r"\S+")
    biterms = bitermplus.get_biterms(bitermplus.get_vectorized_docs(texts, words))
    model = bitermplus.BTM(counts, words, T=topics, alpha=50 / topics, beta=0.01, seed=1)
    return (
        timed(lambda: model.fit(biterms, iterations=BITERMPLUS_SWEEPS, verbose=False))[1]
        * PEER_SWEEPS
        / BITERMPLUS_SWEEPS
    )


def labelled_tokens(rows):
    """Of the texts that have a biterm."""
    corpus = Reader("en").read(rows["text"])
    return corpus.take(np.flatnonzero(corpus.lengths > 1)).tokens(), rows["label"].filter(corpus.lengths > 1)


def compare_btm(rows, topics):
    import topica

    tokens, labels = labelled_tokens(rows)
    peer = topica.BTM(topics, iters=PEER_SWEEPS, num_threads=2)
    peer_seconds = timed(lambda: peer.fit(tokens, progress=False))[1]
    runs = [timed(lambda: BTM(topics, n_jobs=2).fit(tokens)) for _ in range(3)]
    ours, seconds = runs[0][0], np.median([seconds for _, seconds in runs])
    theirs = quality(tokens, labels, peer.vocabulary, peer.topic_word, peer.theta, peer.doc_topic)
    mine = quality(tokens, labels, ours.vocabulary_, ours.components_, ours.topic_shares_, ours.transform(tokens))
    return (
        bitermplus_seconds(tokens, topics),
        peer_seconds,
        f"{seconds:.3f}",
        peer_seconds / seconds,
        f"{theirs[0]:.3f}, {mine[0]:.3f}",
        f"{theirs[1]:.1f}, {mine[1]:.1f}",
    )


def btm(given):
    BTM(2).fit([["a", "b"], ["a", "b", "c"]])  # load the kernels
    headings = "bitermplus s", "topica s", "seedsort s", "times faster", "likelihood: topica, ours", "NMI: topica, ours"
    table = Table("BTM from lists of tokens, on two threads", "set, topics", *headings)
    for name, topics in WORKLOADS:
        table.add(f"{name}, {topics}", *compare_btm(read_set(given, name), topics))
    print(f"\nGeometric mean: {np.exp(np.mean([np.log(row[3]) for row in table.rows.values()])):.0f} times faster.")


if __name__ == "__main__":
    btm(arguments(__doc__))
