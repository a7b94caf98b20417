"""Vectors that the user has made already. They travel in a batch's column `vector`."""

import numpy as np
import polars as pl

from seedsort.encoders.encoder import CUSTOM, Encoder
from seedsort.errors import SeedsortError
from seedsort.numerics import Array

_VECTORS_CHECKED = 8


def ready_vectors(rows: pl.DataFrame, encoder: Encoder, dimensions: int, n_jobs: int | None) -> Array:
    """The seeds' examples have none, and get the encoder's."""
    if (vectors := rows["vector"].to_numpy(writable=True)).shape[1] != dimensions:
        raise _other_encoder_error(encoder)
    if (is_example := rows["vector"].is_null()).any():
        vectors[is_example.to_numpy()] = encoder.encode(rows["text"].filter(is_example).to_list(), n_jobs)
    return vectors


def check_same_encoder(rows: pl.DataFrame, vectors: Array, encoder: Encoder) -> None:
    """Another model's vectors may have as many dimensions, and would give nonsense."""
    if "vector" not in rows.columns or encoder.name == CUSTOM:
        return
    own = encoder.encode(rows["text"].head(_VECTORS_CHECKED).to_list())
    if np.median((own * vectors[: len(own)]).sum(axis=1)) < 0.6:
        raise _other_encoder_error(encoder)


def _other_encoder_error(encoder: Encoder) -> SeedsortError:
    return SeedsortError(
        f"The vectors were not made by {encoder.name}, which encodes the categories' names. "
        "Pass the encoder that made them as `embeddings`."
    )
