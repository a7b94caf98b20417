"""Themes by meaning beside k-means and BERTopic on the same vectors, and beside BTM."""

import time

import numpy as np
from common import CACHE, Table, arguments, read_set
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score, normalized_mutual_info_score

from seedsort import BTM, Themes
from seedsort.text import clean

SETS = ["nhs_themes", "job_titles", "it_tickets", "bill_titles", "banking77", "stackoverflow"]
CHOSEN_SETS = [*SETS, "reuters10", "huff_ecmc", "crisis6"]
RUNS = 3


def by_meaning(texts, vectors, count, seed):
    themes = Themes(count, random_state=seed)
    themes._cache = CACHE
    return themes.fit_predict(texts)


def by_k_means(texts, vectors, count, seed):
    return KMeans(count, n_init=10, random_state=seed).fit_predict(vectors)


def by_bertopic(texts, vectors, count, seed):
    """At its defaults, whose UMAP is unseeded. Its `nr_topics` counts the outliers, which are then assigned."""
    from bertopic import BERTopic

    model, texts = BERTopic(nr_topics=count + 1), texts.to_list()
    found, _ = model.fit_transform(texts, vectors)
    return model.reduce_outliers(texts, found, strategy="embeddings", embeddings=vectors) if -1 in found else found


def by_btm(texts, vectors, count, seed):
    return BTM(count, random_state=seed).fit_transform(texts).argmax(axis=1)


METHODS = {"meaning": by_meaning, "k-means": by_k_means, "bertopic": by_bertopic, "btm": by_btm}


def measured(method, rows, count, seed):
    """NMI, CPU seconds without embedding, and the number of themes."""
    vectors = CACHE.encoders.choose(None).encode(clean(rows["text"]).to_list())
    start = time.process_time()
    found = method(rows["text"], vectors, count, seed)
    spent = time.process_time() - start
    return 100 * normalized_mutual_info_score(rows["label"], found), spent, len(set(found) - {""})


def given_number(given, part):
    table = Table(f"{part}, given the true number; the mean of {RUNS} runs", "set", "NMI", "CPU seconds", "themes")
    for name in SETS:
        rows, method = read_set(given, name), METHODS[part]
        count = rows["label"].n_unique()
        if name in (SETS[0], "banking77"):  # compiles the kernels: BERTopic's differ for small sets and for large
            measured(method, rows, count, 0)
        table.add(name, *np.mean([measured(method, rows, count, seed) for seed in range(RUNS)], axis=0))
    table.add_mean("mean", SETS)


def chosen_number(given):
    """By adjusted mutual information, for NMI rises with the number of themes."""
    headings = [f"{method}: {what}" for method in ("meaning", "btm") for what in ("chosen", "AMI", "given the true")]
    table = Table("The number of themes left out", "set", "true number", *headings)
    for name in CHOSEN_SETS:
        rows = read_set(given, name)
        true, cells = rows["label"].n_unique(), []
        for method in by_meaning, by_btm:
            chosen, told = (method(rows["text"], None, count, 0) for count in (None, true))
            scores = (100 * adjusted_mutual_info_score(rows["label"], found) for found in (chosen, told))
            cells += [len(set(chosen) - {""}), *scores]
        table.add(name, true, *cells)
    table.add_mean("mean", CHOSEN_SETS)


def main():
    given = arguments(__doc__, [*METHODS, "chosen"])
    for part in given.parts:
        chosen_number(given) if part == "chosen" else given_number(given, part)


if __name__ == "__main__":
    main()
