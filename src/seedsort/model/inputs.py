"""The caller's columns as batches: frames with `text`, and maybe `author`, `label`, `weight` and `vector`."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import polars as pl

from seedsort.errors import SeedsortError
from seedsort.io import as_text
from seedsort.io.cells import string_column
from seedsort.io.limits import MAX_TEXT_LENGTH
from seedsort.numerics import Array, unit
from seedsort.runtime.forking import refuse_in_forked_child

Batches = Callable[[], Iterable[pl.DataFrame]]
"""Each call starts from the first row again."""

_ROWS_PER_BATCH = 50_000


def as_column(values: Any, what: str) -> pl.Series:
    """A list, array or column of pandas or Polars, as strings with nulls for what is missing."""
    refuse_in_forked_child()
    if isinstance(values, pl.Series):
        return as_text(values)
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise SeedsortError(f"The {what} must be a list or a column, not a {type(values).__name__}. Put it in a list.")
    shape: tuple[int, ...] = getattr(values, "shape", ())
    if len(shape) > 1:
        if shape[1] != 1:
            raise SeedsortError(f"The {what} have {shape[1]} columns. Pass only one column.")
        values = np.asarray(values, dtype=object).ravel()
    items = values.tolist() if hasattr(values, "tolist") else list(values)
    return string_column([item if type(item) is str else _as_string(item, what) for item in items])


def _as_string(item: Any, what: str) -> str | None:
    if isinstance(item, list | tuple | dict | set | np.ndarray | bytes):
        raise SeedsortError(f"The {what} must be strings, but one is a {type(item).__name__}. Convert them first.")
    if item is None or type(item).__name__ in ("NAType", "NaTType") or item != item:
        return None
    return str(int(item)) if isinstance(item, float | np.floating) and item.is_integer() else str(item)


def make_batch(texts: pl.Series, authors: pl.Series | None = None, labels: pl.Series | None = None) -> pl.DataFrame:
    check_lengths(texts)
    columns = {"text": texts}
    for name, column in (("author", authors), ("label", labels)):
        if column is None:
            continue
        if len(column) != len(texts):
            raise SeedsortError(f"There are {len(texts):,} texts but {len(column):,} {name}s. Give one for each text.")
        columns[name] = column.str.strip_chars().replace("", None)
    return pl.DataFrame(columns)


def check_lengths(texts: pl.Series) -> None:
    if texts.estimated_size() > MAX_TEXT_LENGTH and (texts.str.len_chars() > MAX_TEXT_LENGTH).any():
        raise SeedsortError(f"A text is longer than the limit of {MAX_TEXT_LENGTH:,} characters. Split it into parts.")


def as_numbers(values: Any, what: str, texts: int, dimensions: int) -> Array:
    """One finite number (`dimensions` is 1) or row of numbers (2) for each text."""
    wanted = f"Give one {'number' if dimensions == 1 else 'row of numbers'} for each text."
    try:
        numbers = np.asarray(values)
        with np.errstate(over="ignore"):
            numbers = np.asarray(numbers.tolist() if numbers.dtype == object else numbers, np.float32)
    except TypeError, ValueError:
        raise SeedsortError(f"The {what} are not a dense array of numbers. {wanted}") from None
    if numbers.ndim != dimensions or len(numbers) != texts or 0 in numbers.shape[1:]:
        raise SeedsortError(f"There are {texts:,} texts but the {what} have the shape {numbers.shape}. {wanted}")
    if not np.isfinite(numbers).all():
        raise SeedsortError(f"The {what} hold a missing or infinite value. {wanted}")
    return numbers


def as_weights(values: Any, texts: int) -> Array:
    weights = as_numbers(values, "weights", texts, 1)
    if (weights < 0).any():
        raise SeedsortError("A weight is negative. Give each text a weight of 0 or more.")
    return weights


def batches_of(
    texts: Any, authors: Any = None, labels: Any = None, weights: Any = None, vectors: Any = None
) -> Batches:
    """Vectors are scaled to unit length. Weights are for fitting, so rows of weight 0 are left out."""
    if hasattr(texts, "npartitions"):  # a Dask column, read a partition at a time
        from seedsort.runtime.cluster import partitions

        columns = texts, authors, labels, weights, vectors
        return lambda: (batch for part in partitions(*columns) for batch in batches_of(*part)())
    whole = make_batch(
        as_column(texts, "texts"),
        None if authors is None else as_column(authors, "authors"),
        None if labels is None else as_column(labels, "labels"),
    )
    if vectors is not None:
        whole = whole.with_columns(vector=pl.Series(unit(as_numbers(vectors, "vectors", len(whole), 2))))
    if weights is not None:
        whole = whole.with_columns(weight=pl.Series(as_weights(weights, len(whole)))).filter(pl.col("weight") > 0)
    return lambda: whole.iter_slices(_ROWS_PER_BATCH) if len(whole) > _ROWS_PER_BATCH else [whole]
