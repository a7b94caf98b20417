"""Format 3: the topic models. They are apart from the rest because Numba is slow to import."""

from seedsort.storage.parts import Part
from seedsort.storage.schema import AUTHORS, CALIBRATION, CATEGORIES, NAME_ONLY, SUMMARY, WORDS
from seedsort.topics.btm import Topics, TopicSettings
from seedsort.topics.seeded_btm import SeedBTMSettings, SeededTopics, SeedTBTMSettings
from seedsort.topics.svm import KernelSVM, SVMSettings, TopicSVM

_USUAL = ("as_published", "max_iter", "language", "random_state")

BTM = Part(
    Topics,
    "language",
    "lexicon",
    "counts",
    "totals",
    "words_fitted",
    "shared",
    "sweeps",
    settings=("settings", Part(TopicSettings, *_USUAL, "n_topics", "window", "background", "alpha", "beta", "tol")),
    words=("vocabulary", WORDS),
)
BTMSVM = Part(
    TopicSVM,
    settings=("settings", Part(SVMSettings, *_USUAL, "n_topics", "C")),
    summary=("fit_summary", SUMMARY),
    topics=("topics", BTM),
    idf="idf",
    svm=("svm", Part(KernelSVM, "landmarks", "gamma", "weights", "bias")),
    calibration=("calibration", CALIBRATION),
)


def _seeded(settings: type) -> Part:
    return Part(
        SeededTopics,
        "table",
        settings=("settings", Part(settings, *_USUAL, "categories", "epsilon", embeddings=("embeddings", NAME_ONLY))),
        summary=("fit_summary", SUMMARY),
        categories=("categories", CATEGORIES),
        words=("vocabulary", WORDS),
        authors=("authors", AUTHORS),
    )


TOPIC_MODELS = {
    "btm": BTM,
    "btmsvm": BTMSVM,
    "seedbtm": _seeded(SeedBTMSettings),
    "seedtbtm": _seeded(SeedTBTMSettings),
}
