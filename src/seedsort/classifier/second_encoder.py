"""A second encoder, which reads tone where the first reads only the subject."""

from dataclasses import dataclass

import numpy as np

from seedsort.encoders.source import EncoderRecord
from seedsort.numerics import Array, unit


@dataclass(frozen=True)
class SecondEncoder:
    record: EncoderRecord
    centre: Array
    """Most of the corpus's mean vector. This encoder's vectors all point one way until it is subtracted."""

    def beside(self, first: Array, texts: list[str], n_jobs: int | None) -> Array:
        return side_by_side(first, self.record.encoder.encode(texts, n_jobs) - self.centre)


def side_by_side(first: Array, second: Array) -> Array:
    return unit(np.hstack([first, unit(second)]))
