"""`suggest`: what would make a model's seeds better."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from seedsort.advice.drift import rows_of_new_themes
from seedsort.advice.seed_words import WORDS_PER_CATEGORY, suggest_seeds
from seedsort.advice.sorted_texts import SortedTexts, TextFeatures
from seedsort.advice.suggestions import Suggestions
from seedsort.advice.themes import find_outliers, find_themes
from seedsort.advice.warnings import find_drifts, find_overlaps
from seedsort.commands.given import given_batches, given_model
from seedsort.errors import SeedsortError
from seedsort.io import check_output
from seedsort.model.base import Model, PredictOptions, check_count
from seedsort.model.decision import decide
from seedsort.model.sample import check_has_text, draw_sample
from seedsort.numerics import repeatable_sums
from seedsort.text import clean, distinct_rows

TEXTS_LOOKED_AT = 10_000


def suggest(
    model: Any,
    texts: Any,
    output: str | PathLike[str] | None = None,
    *,
    n: int = WORDS_PER_CATEGORY,
    text: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    author: Any = None,
    embeddings: str | None = None,
    judge: str | None = None,
    n_jobs: int | None = None,
    random_state: int = 0,
) -> Suggestions:
    """Up to `n` new seeds for each category, overlaps, drifts, and the themes of the texts that fit nothing.

    `model` is a saved model's path or a fitted estimator. `texts` is a path, with `text` and `author` naming
    its columns, or a list or column, with `author` as another. `output` is a new seeds file to write.
    """
    check_count("n", n, 1, 100)
    check_count("random_state", random_state, 0)
    check_output(None if output is None else Path(output), overwrite=False)
    fitted = _with_categories(model)
    fitted = fitted.with_models_at(embeddings, judge)
    sample = draw_sample(given_batches(texts, text, sheet, encoding, author), random_state)
    cleaned = clean(sample.rows["text"])
    rows = sample.rows[distinct_rows(cleaned)[:TEXTS_LOOKED_AT]]
    check_has_text(len(rows))
    with repeatable_sums():
        found = _suggestions(fitted, rows, sample.total, n, n_jobs)
    if output is not None:
        found.save(output)
    return found


def _suggestions(model: Model, rows: pl.DataFrame, total: int, n: int, n_jobs: int | None) -> Suggestions:
    decisions = decide(model, rows, PredictOptions(effort="best", n_jobs=n_jobs))
    result = SortedTexts(TextFeatures(rows["text"], model, n_jobs), model, decisions)
    current, outliers = result.categories.seeds, find_outliers(result)
    new_themes = rows_of_new_themes(result.features, model)
    return Suggestions(
        {leaf.name: suggest_seeds(result, result.names.index(leaf.name), n) for leaf in current.leaves()},
        find_overlaps(result),
        find_drifts(result),
        find_themes(result, outliers, new_themes),
        len(np.unique(np.concatenate([outliers, *new_themes]))),
        len(rows),
        total,
        current,
    )


def _with_categories(model: Any) -> Model:
    fitted = given_model(model)
    if type(fitted).__name__ in ("Topics", "ThemeModel"):  # by name, for importing BTM brings in Numba
        raise SeedsortError(
            "This model has topics, not categories, so it has no seeds to improve. "
            "To turn topics into seeds, run: seedsort topics TEXTS --draft SEEDS.yaml"
        )
    return fitted
