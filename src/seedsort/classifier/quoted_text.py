"""Let the labels decide whether the words of quoted replies and signatures are evidence."""

import numpy as np
import polars as pl

from seedsort.classifier.label_model.smoothing import compute_naive_bayes_scores
from seedsort.classifier.preparation import Preparation
from seedsort.numerics import Array
from seedsort.text import Reader, clean

_MAX_ROW_COUNT = 2_000
_MIN_Z_SCORE = 3


def is_quoted_text_informative(texts: pl.Series, preparation: Preparation, members: Array, reader: Reader) -> bool:
    """Return whether naive Bayes is significantly more accurate on the whole `texts` than on the prepared ones."""
    texts, members = texts[:_MAX_ROW_COUNT], members[:_MAX_ROW_COUNT]
    whole, own = clean(texts), preparation.prepare(texts).cleaned
    if (whole != own).sum() < _MIN_Z_SCORE**2:
        return False
    is_correct = []
    for cleaned in (whole, own):
        words = reader.without_stop_words(reader.read_clean(cleaned)).counts().sign().astype(np.float32)
        scores = compute_naive_bayes_scores(words, members.astype(np.float32))
        is_correct.append(members[np.arange(len(members)), scores.argmax(axis=1)])
    gained, lost = (is_correct[0] & ~is_correct[1]).sum(), (is_correct[1] & ~is_correct[0]).sum()
    return bool(gained - lost > _MIN_Z_SCORE * np.sqrt(gained + lost))  # McNemar's test
