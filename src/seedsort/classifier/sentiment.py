"""The tone of a text towards one of its categories."""

import numpy as np
import polars as pl

from seedsort.classifier.judging import JudgeRecord
from seedsort.model.answers import UNKNOWN_TONE
from seedsort.model.categories import Categories
from seedsort.numerics import Array
from seedsort.text import clean

_CONTEXT_WEIGHT = 0.6
_NEUTRAL_ENTAILMENT = -3.5
_NEUTRAL_LEAD = 2.0


def sentiments(
    found: pl.DataFrame, columns: Array, categories: Categories, judge: JudgeRecord, n_jobs: int | None
) -> Array:
    """-1, 0 or 1 for each row of `ClauseScorer.best_clauses`, or `UNKNOWN_TONE` in a language that the judge lacks.

    The clause alone keeps apart what one sentence praises and blames. Its context settles "it" and "was too".
    """
    names = clean(pl.Series([categories.spoken(name) for name in categories.names])).str.slice(0, 200)
    subjects = ["experience" if place == categories.other else name for place, name in enumerate(names)]
    pairs = [
        pair
        for clause, context, place in zip(clean(found["clause"]), clean(found["in_context"]), columns, strict=True)
        for tone, verdict in (("positive", "good"), ("negative", "bad"))
        for pair in ((clause, f"This example is {tone}."), (context, f"The {subjects[place]} is {verdict}."))
    ]
    positive, good, negative, bad = judge.log_odds(pairs, n_jobs).reshape(-1, 4).T
    lead = positive - negative + _CONTEXT_WEIGHT * (good - bad)
    is_neutral = (np.maximum(good, bad) < _NEUTRAL_ENTAILMENT) & (np.abs(lead) < _NEUTRAL_LEAD)
    tones = np.where(is_neutral, 0, np.sign(lead))
    return np.where(judge.reads(found["in_context"].fill_null("").to_list()), tones, UNKNOWN_TONE).astype(np.int8)
