"""Decide from a file's cells whether `|` separates categories or is part of a category's name."""

import polars as pl

from seedsort.model.label_sets import SEPARATOR
from seedsort.seeds import name_key


class SeparatorEvidence:
    """`|` is a separator if a part of a cell also occurs alone or at another index, or if sentiments are joined."""

    def __init__(self) -> None:
        self._is_separator = self._has_repeated_cell = False
        self._cells = set[str]()
        self._positions: dict[str, int | None] = {}
        """Each part's index in its cell, or None if it is the whole cell."""

    def add(self, batch: pl.DataFrame) -> None:
        """Add a batch with the column `category`, and optionally `label` and `sentiment`."""
        if self._is_separator:
            return
        if "sentiment" in batch.columns and batch["sentiment"].str.contains(SEPARATOR, literal=True).any():
            self._is_separator = True
        for cell, row_count in batch["category"].drop_nulls().value_counts().rows():
            self._has_repeated_cell |= row_count > 1 or cell in self._cells
            self._cells.add(cell)
            self._add_parts(cell)
        for cell in batch["label"].drop_nulls().unique() if "label" in batch.columns else ():
            self._add_parts(cell)

    def find_whole_name(self) -> str | None:
        """Return a cell whose `|` is part of its name, or None to split. Cells that never repeat are no evidence."""
        if self._is_separator or not self._has_repeated_cell:
            return None
        return min((cell for cell in self._cells if SEPARATOR in cell), default=None)

    def _add_parts(self, cell: str) -> None:
        parts = cell.split(SEPARATOR)
        for index, part in enumerate(parts):
            position = index if len(parts) > 1 else None
            self._is_separator |= self._positions.setdefault(name_key(part), position) != position
