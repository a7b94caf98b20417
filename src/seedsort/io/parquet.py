"""Reading and writing Parquet. PyArrow does both: Polars cannot append, and a damaged page can crash it."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from seedsort.io.limits import MAX_UNPACKED_BYTES, MB, expands_too_far
from seedsort.io.source import FormatReader, Source

_ROWS_A_FRAME = 50_000


class ParquetReader(FormatReader):
    def __init__(self, source: Source, partitions: dict[str, str | None] | None = None) -> None:
        """`partitions` are the columns that the file's folders hold, as in `year=2025/part-0.parquet`."""
        self._source = source
        with self._reading(), self._open() as file:
            _check_size(file.metadata, source)
            self.estimated_rows: int = file.metadata.num_rows
            self.schema: dict[str, pl.DataType] = dict(_as_frame(file.read_row_groups([])).schema)
        if not self.schema:
            raise source.empty()
        self._partitions = {name: value for name, value in (partitions or {}).items() if name not in self.schema}
        self.schema |= dict.fromkeys(self._partitions, pl.String())

    def frames(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        with self._reading(), self._open() as file:
            # To PyArrow, a dot in a name means a field inside another.
            wanted = None if any("." in name or not name or name in self._partitions for name in columns) else columns
            rows = 0
            for batch in file.iter_batches(_ROWS_A_FRAME, columns=wanted):
                batch.validate(full=True)
                rows += batch.num_rows
                constants = (pl.lit(value, pl.String).alias(name) for name, value in self._partitions.items())
                yield _as_frame(batch).with_columns(constants)
            if rows != self.estimated_rows:  # a page of an unknown kind is skipped without a word
                raise ValueError(f"it holds {rows:,} of its {self.estimated_rows:,} rows")

    def _open(self) -> Any:
        from pyarrow import parquet  # slow to import

        # In nanoseconds, Spark's dates would wrap around after the year 2262.
        return parquet.ParquetFile(
            self._source.path, pre_buffer=False, buffer_size=MB, coerce_int96_timestamp_unit="us"
        )

    def _reading(self) -> AbstractContextManager[None]:
        from pyarrow import ArrowException

        return self._source.reading("Parquet", ArrowException, ValueError)


def _as_frame(table: Any) -> pl.DataFrame:
    names = table.schema.names
    table = table.rename_columns([str(place) for place in range(table.num_columns)])
    for place, column in enumerate(table.columns):
        if (readable := _readable(column)) is not column:
            table = table.set_column(place, str(place), readable)
    frame = pl.DataFrame(table)
    frame.columns = names  # only now, or a column with no name would get one
    return frame


def _readable(column: Any) -> Any:
    """Polars has no 256-bit decimals, and of the zones that are offsets, only whole hours."""
    import pyarrow as pa
    from pyarrow import compute

    kind = column.type
    if pa.types.is_timestamp(kind) and _is_odd_offset(kind):
        return compute.strftime(column, "%Y-%m-%d %H:%M:%S" + kind.tz)  # as text, which keeps the local day
    return column if _readable_type(kind) == kind else column.cast(_readable_type(kind))


def _readable_type(kind: Any) -> Any:
    import pyarrow as pa

    if pa.types.is_decimal256(kind):
        return pa.decimal128(kind.precision, kind.scale) if kind.precision <= 38 else pa.large_string()
    if pa.types.is_timestamp(kind) and _is_odd_offset(kind):
        return pa.timestamp(kind.unit, "UTC")
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_readable_type(field.type)) for field in kind])
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        inner = _readable_type(kind.value_type)
        return kind if inner == kind.value_type else pa.large_list(inner)
    return kind


def _is_odd_offset(timestamp: Any) -> bool:
    return re.fullmatch(r"[-+]\d\d:?(?!00)\d\d", timestamp.tz or "") is not None


def _check_size(footer: Any, source: Source) -> None:
    groups = map(footer.row_group, range(footer.num_row_groups))
    sizes = [max(group.num_rows, group.total_byte_size) for group in groups]  # a run of equal values takes no bytes
    if expands_too_far(source.path.stat().st_size, sum(sizes)):
        raise source.overpacked()
    if max(sizes, default=0) > MAX_UNPACKED_BYTES:
        raise source.past_limit(f"has a row group of over {MAX_UNPACKED_BYTES // MB:,} MB", "Write smaller ones.")


@contextmanager
def parquet_writer(path: Path) -> Iterator[Callable[[pl.DataFrame], None]]:
    from pyarrow import parquet

    with ExitStack() as stack:
        file = stack.enter_context(path.open("wb"))  # through Python, which reports a full disk as what it is
        writer = None

        def write(frame: pl.DataFrame) -> None:
            nonlocal writer
            table = frame.to_arrow()
            writer = writer or stack.enter_context(parquet.ParquetWriter(file, table.schema, compression="zstd"))
            writer.write_table(table)

        yield write
