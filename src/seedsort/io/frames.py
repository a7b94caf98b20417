"""Frames in memory as tables, so that a job reads them just as it reads a file."""

from collections.abc import Iterable, Iterator
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.io.cells import as_text
from seedsort.io.opening import open_table
from seedsort.io.source import FormatReader
from seedsort.io.table import Table

Rows = Any
"""A path, a pandas or Polars frame, or an iterable of frames."""


def open_rows(source: Rows, sheet: str | None = None, encoding: str | None = None, **options: Any) -> Table:
    """`options` are those of `open_table`."""
    if isinstance(source, str | PathLike):
        return open_table(Path(source), sheet=sheet, encoding=encoding, **options)
    if sheet is not None:
        raise SeedsortError("A frame has no sheets. Leave out `sheet`.")
    if isinstance(source, pl.LazyFrame):
        source = source.collect_batches()
    frames = iter(source if isinstance(source, Iterable) and not _is_frame(source) else [source])
    first = next(frames, None)
    if not _is_frame(first):
        raise SeedsortError("There are no rows. Give a path, a pandas or Polars frame, or batches of frames.")
    table = Table("The frame", {Path(): _FrameReader(first, frames)})
    table.paths = []
    return table


class _FrameReader(FormatReader):
    """The first frame can be looked at many times, and the rest once."""

    estimated_rows = 0

    def __init__(self, first: Any, rest: Iterator[Any]) -> None:
        self._first, self._rest = first, rest
        self._names = {str(name): name for name in first.columns}
        if len(self._names) < len(first.columns):
            raise SeedsortError("The frame has two columns of one name. Rename one of them.")
        self.schema = dict.fromkeys(self._names, pl.String())

    def frames(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        for frame in chain([self._first], self._rest):
            yield pl.DataFrame({name: _as_polars(frame[self._names[name]]) for name in columns})


def _is_frame(value: object) -> bool:
    return hasattr(value, "columns")


def _as_polars(column: Any) -> pl.Series:
    if isinstance(column, pl.Series):
        return column
    # Polars' own conversion needs PyArrow, and refuses a column of mixed types.
    values = [None if missing else value for value, missing in zip(column, column.isna(), strict=True)]
    return as_text(pl.Series(values, dtype=pl.Object))
