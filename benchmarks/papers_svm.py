"""The second paper: BTM+SVM beside LDA+SVM and PCA+SVM. Every method feeds the same machine."""

import time
from functools import cache

import numpy as np
import topica
from common import Table, macro_f1, read_set
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import precision_recall_fscore_support
from threadpoolctl import threadpool_limits

from seedsort import BTM, BTMSVM
from seedsort.numerics import unit
from seedsort.topics.svm import SVMSettings, inverse_document_frequency, text_points
from seedsort.topics.svm_fitting import Trainer

LDA_SWEEPS = 100
PAPER_SWEEPS = 1_000
POSTS_PER_TIMED = 20  # topica is timed on one post in so many, which flatters it: its tables then fit the cache
SWEEPS_TIMED = 10
BOTH = "macro-F1 (the paper's kind)"


class Study:
    """One set. Features are fitted once, on all texts, and see no label."""

    def __init__(self, rows):
        self.texts = rows["text"]
        self.classes, self.labels = np.unique(rows["label"].to_numpy(), return_inverse=True)
        self.test = (rows["split"] == "test").to_numpy()
        self.random_test = np.random.default_rng(0).permutation(len(rows)) < len(rows) / 5
        reading = BTM(1, max_iter=1, n_jobs=1).fit(self.texts).model_
        self.corpus = reading.read(rows).in_vocabulary(reading.vocabulary)
        self.btm, self.lda = cache(self.btm), cache(self.lda)

    def btm(self, topics, **options):
        model = BTM(topics, n_jobs=1, **options).fit(self.texts).model_
        return text_points(self.corpus, model, inverse_document_frequency(self.corpus))

    def lda(self, topics, sweeps=LDA_SWEEPS):
        has_words = self.corpus.lengths > 0
        model = topica.LDA(topics, alpha_sum=5.0)
        tokens = self.corpus.take(np.flatnonzero(has_words)).tokens()
        model.fit(tokens, iters=sweeps, num_samples=3, sample_interval=2, keep_theta_draws=False, progress=False)
        points = np.zeros((len(self.corpus), topics), np.float32)
        points[has_words] = np.sqrt(model.doc_topic)
        return points

    def pca(self, dimensions):
        weights = TfidfTransformer(sublinear_tf=True).fit_transform(self.corpus.counts())
        return unit(TruncatedSVD(dimensions, random_state=0).fit_transform(weights)).astype(np.float32)

    def score(self, points, test=None, most=None):
        test = self.test if test is None else test
        has_words = self.corpus.lengths > 0
        train = np.flatnonzero(~test & has_words)[:most]
        machine = Trainer(
            points[train], self.labels[train], len(self.classes), SVMSettings(), self.corpus.take(train)
        ).fit()
        truth, predicted = self.labels[test], np.where(has_words[test], machine.decide(points[test]).argmax(axis=1), -1)
        precision, recall, *_ = precision_recall_fscore_support(
            truth, predicted, labels=np.unique(truth), average="macro", zero_division=0
        )
        return f"{macro_f1(truth, predicted):.1f} ({200 * precision * recall / (precision + recall):.1f})"


def topics(given):
    table = Table(f"Over the topic count: {BOTH}", "set", "split", "topics", "BTM+SVM", "LDA+SVM", "PCA+SVM")
    for name, counts, splits in [
        ("newsgroups", (180, 40), ("by date", "random")),
        ("thucnews_zh", (90, 60, 20), ("given",)),
    ]:
        study = Study(read_set(given, name))
        for count in counts:
            features = study.btm(count), study.lda(count), study.pca(count)
            for split in splits if count == counts[0] else splits[:1]:
                test = study.random_test if split == "random" else study.test
                table.add(name, split, count, *(study.score(points, test) for points in features))


def iterations(given):
    study = Study(read_set(given, "thucnews_zh"))
    table = Table(f"thucnews_zh, 60 topics: {BOTH}", "most sweeps", "BTM+SVM", "as published", "LDA+SVM")
    for sweeps in (10, 50, 200):
        gibbs = study.btm(60, max_iter=sweeps, as_published=True)
        table.add(sweeps, *map(study.score, (study.btm(60, max_iter=sweeps), gibbs, study.lda(60, sweeps))))


def sizes(given):
    study = Study(read_set(given, "thucnews_zh"))
    table = Table(f"thucnews_zh, 60 topics: {BOTH}", "labelled texts", "BTM+SVM", "LDA+SVM", "PCA+SVM")
    features = study.btm(60), study.lda(60), study.pca(60)
    for size in (100, 500, 2_500):
        table.add(size, *(study.score(points, most=size) for points in features))


def timed(job):
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result


def times(given):
    rows = read_set(given, "newsgroups")
    study = Study(rows)
    labels, tokens = np.where(study.test, None, rows["label"].to_numpy()), study.corpus.tokens()

    def whole_job():
        predicted = BTMSVM(n_jobs=1).fit(rows["text"], labels).predict(rows["text"].filter(study.test))
        return f"{macro_f1(rows['label'].filter(study.test), predicted):.1f}"

    def topica_seconds(sweeps):
        return timed(lambda: topica.BTM(180, iters=sweeps).fit(tokens[::POSTS_PER_TIMED], progress=False))[0]

    table = Table("newsgroups by date, 180 topics, one thread", "job", "seconds", BOTH)
    with threadpool_limits(1):
        ours, score = timed(whole_job)
        table.add("BTMSVM: reading, topics, machine, validation and prediction", ours, score)
        table.add(f"LDA+SVM from tokens, {LDA_SWEEPS} sweeps", *timed(lambda: study.score(study.lda(180))))
        table.add("PCA+SVM from tokens", *timed(lambda: study.score(study.pca(180))))
        start = topica_seconds(1)  # so that setting up is not multiplied
        theirs = POSTS_PER_TIMED * PAPER_SWEEPS * (topica_seconds(1 + SWEEPS_TIMED) - start) / SWEEPS_TIMED
    table.add(f"topica's BTM alone, {PAPER_SWEEPS:,} sweeps, extrapolated", theirs, "")
    print(f"\nBTMSVM takes {ours / theirs:.1%} of topica's time.")
