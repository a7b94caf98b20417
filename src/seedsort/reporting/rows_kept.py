"""Accuracy against the share of rows that a least confidence would keep."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl

_STEPS = 1000  # of confidence


@dataclass(frozen=True)
class RowsKept:
    min_confidence: float
    rows: int
    kept: float
    """As a share of the scored rows."""
    accuracy: float
    """Among the rows that are kept."""


class ConfidenceTally:
    def __init__(self) -> None:
        self._rows, self._right = Counter[int](), Counter[int]()

    def add(self, scored: pl.DataFrame) -> None:
        """Takes `categories`, `confidence` and `right`, for rows whose category was predicted."""
        step = (pl.col("confidence").fill_null(0).clip(0, 1) * _STEPS + 1e-4).floor().cast(int)
        sorted_rows = scored.filter(pl.col("categories").list.len() > 0)
        for level, rows, right in sorted_rows.group_by(step).agg(pl.len(), pl.sum("right")).rows():
            self._rows[level] += rows
            self._right[level] += right

    def curve(self, total: int) -> list[RowsKept]:
        """For all the rows, then nine tenths of them and so on, the highest confidence that keeps that many."""
        levels = sorted(self._rows, reverse=True)
        rows, right = (np.cumsum([counts[level] for level in levels]) for counts in (self._rows, self._right))
        places = np.searchsorted(10 * rows, total * np.arange(10, 0, -1)).clip(max=len(levels) - 1)
        return [
            RowsKept(levels[k] / _STEPS, int(rows[k]), float(rows[k] / total), float(right[k] / rows[k]))
            for k in dict.fromkeys(places.tolist() if levels else [])
        ]
