"""A table of any format and size, read in batches."""

import math
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.io.cells import as_text, common_type
from seedsort.io.columns import find_column, listed
from seedsort.io.extra_rows import count_footers, is_label, marks_text
from seedsort.io.fields import Keys, field_values, fields_of
from seedsort.io.limits import MB
from seedsort.io.long_integers import find_long_numbers
from seedsort.io.rows import cell_at
from seedsort.io.source import FormatReader

BATCH_ROWS = 50_000
BATCH_BYTES = 16 * MB
_LAST_ROWS = 100  # that a total is compared with

Part = tuple[pl.DataFrame, bool]
"""Rows, and whether they are data. The others are subheaders or totals."""


class Table:
    """One or more files with the same columns. Make one with `open_table`."""

    def __init__(self, name: str, readers: dict[Path, FormatReader], encoding: str | None = None) -> None:
        self.name = name
        self.given_encoding = encoding
        self.paths: list[Path] = list(readers)
        self.readers = list(readers.values())
        first = self.readers[0]
        self.columns: list[str] = list(first.schema)
        self.estimated_rows: int = sum(reader.estimated_rows for reader in self.readers)
        self.csv_style = first.csv_style
        for path, reader in readers.items():
            if set(reader.schema) != set(self.columns):
                raise SeedsortError(
                    f"{path} has the columns {listed(list(reader.schema))}, but {self.paths[0]} has "
                    f"{listed(self.columns)}. Give files with the same columns, or one file at a time."
                )
        self._types = dict(first.schema)
        for reader in self.readers[1:]:
            self._types = {name: common_type(dtype, reader.schema[name]) for name, dtype in self._types.items()}
        for name, dtype in self._types.items():
            # One file's floats must not round another file's integers.
            converted = [reader for reader in self.readers if dtype.is_float() and reader.schema[name].is_integer()]
            if any(find_long_numbers(frame[name]) for reader in converted for frame in reader.frames([name])):
                self._types[name] = pl.String()

        self.headers = {path: reader.header for path, reader in readers.items() if reader.header}
        subheaders = first.header.subheaders if first.header else ()
        cells = [(name, cell_at(row, place)) for row in subheaders for place, name in enumerate(self.columns)]
        self.labels = {name: cell for name, cell in cells if is_label(cell)} | dict(first.labels)
        self.marked_as_text = {name for name, cell in cells if marks_text(cell)}

    @cached_property
    def first_rows(self) -> pl.DataFrame:
        """The start of the data."""
        for reader in self.readers:
            skipped = len(reader.header.subheaders) if reader.header else 0
            for frame in reader.frames(self.columns):
                if frame.height > skipped:
                    return self._typed(frame.slice(skipped, BATCH_ROWS), self.columns)
                skipped -= frame.height
        return pl.DataFrame(schema=self._types)

    @cached_property
    def _fields(self) -> dict[str, tuple[str, Keys]]:
        paths = ((column.name, keys) for column in self.first_rows for keys in fields_of(column))
        found = {".".join((name, *keys)): (name, keys) for name, keys in paths}
        return {name: place for name, place in found.items() if name not in self._types}

    def columns_and_fields(self) -> list[str]:
        """With the fields of a column of JSON objects in its place."""
        nested = {name for name, _ in self._fields.values()}
        return [*(name for name in self.columns if name not in nested), *self._fields]

    def column(self, name: str) -> str:
        """The exact name of the column, or of the field `a.b` inside one, that the user means."""
        fields = self._fields if "." in name and name not in self._types else {}
        return find_column([*self.columns, *fields], name, self.labels)

    def values(self, rows: pl.DataFrame, name: str) -> pl.Series:
        """The column or field of that exact name."""
        if name in rows.columns:
            return rows[name]
        column, keys = self._fields[name]
        return field_values(rows[column], keys).alias(keys[-1])

    def parts(self, columns: list[str] | None = None) -> Iterator[Part]:
        """Every row in order, in frames that are never empty and all have the same types."""
        wanted = self._wanted(columns)
        stored = list(dict.fromkeys(name if name in self._types else self._fields[name][0] for name in wanted))
        for reader in self.readers:
            for frame, is_data in _split(reader, stored):
                if frame.height:
                    typed = self._typed(frame, stored)
                    batch = pl.DataFrame({name: self.values(typed, name) for name in wanted})
                    count = math.ceil(max(batch.height / BATCH_ROWS, batch.estimated_size() / BATCH_BYTES))
                    yield from ((rows, is_data) for rows in batch.iter_slices(math.ceil(batch.height / count)))

    def batches(self, columns: list[str] | None = None) -> Iterator[pl.DataFrame]:
        """The parts that are data."""
        return (rows for rows, is_data in self.parts(columns) if is_data)

    def read(self, columns: list[str] | None = None) -> pl.DataFrame:
        """All the data at once."""
        if batches := list(self.batches(columns)):
            return pl.concat(batches)
        return pl.DataFrame(schema={name: self._types.get(name, pl.String) for name in self._wanted(columns)})

    def _wanted(self, columns: list[str] | None) -> list[str]:
        return list(dict.fromkeys(map(self.column, columns or self.columns)))

    def _typed(self, frame: pl.DataFrame, names: list[str]) -> pl.DataFrame:
        return pl.DataFrame({name: _cast(frame[name], self._types[name]) for name in names})


def _cast(column: pl.Series, dtype: pl.DataType) -> pl.Series:
    return as_text(column) if dtype == pl.String else column.cast(dtype)


def _split(reader: FormatReader, columns: list[str]) -> Iterator[Part]:
    if reader.header is None:
        yield from ((frame, True) for frame in reader.frames(columns))
        return
    subheaders, last = len(reader.header.subheaders), pl.DataFrame(schema=reader.schema)
    for frame in reader.frames(columns):
        yield frame[:subheaders], False
        frame, subheaders = frame[subheaders:], max(0, subheaders - frame.height)
        if frame.height >= _LAST_ROWS:
            yield last, True
            last = frame
        else:
            last = pl.concat([last, frame])
            if last.estimated_size() > BATCH_BYTES:
                yield last[:-_LAST_ROWS], True
                last = last[-_LAST_ROWS:]
    end = last.height - count_footers(list(zip(*(as_text(cells) for cells in last.tail(_LAST_ROWS)), strict=True)))
    yield last[:end], True
    yield last[end:], False
