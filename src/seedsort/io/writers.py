"""Writing a table batch by batch, in the format that its name asks for."""

import gzip
import io
import re
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.io.cells import as_text
from seedsort.io.excel import ExcelReader
from seedsort.io.formats import USUAL_SUFFIXES, WRITTEN, Format, suffix_of
from seedsort.io.formulas import RUNS, guarded
from seedsort.io.headers import shown_name, typed_name
from seedsort.io.output import STANDARD_OUTPUT, atomic_write, check_output, writing
from seedsort.io.parquet import parquet_writer
from seedsort.io.source import CsvStyle
from seedsort.io.spss import SpssReader, library, spss_writer
from seedsort.io.table import Table
from seedsort.io.workbook import check_fits_workbook, workbook_writer
from seedsort.io.workbook_copy import workbook_copier

Write = Callable[[pl.DataFrame], None]
Emit = Callable[[bytes], object]
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


def check_table_output(path: Path | None, table: Table, rows: int | None = None) -> None:
    """Refuse, before the long work, an output that cannot hold the table, or `rows` rows of it."""
    check_output(path, inputs=table.paths)
    kind = "csv" if path is None else _format(path)
    if kind == "spss":
        library()
    elif kind == "excel" and not _is_copied(table, path):
        check_fits_workbook(table, rows)


def _is_copied(table: Table | None, path: Path | None) -> bool:
    """Whether the output is the table's own workbook with columns added."""
    original = _only_reader(table, ExcelReader)
    return path is not None and _format(path) == "excel" and original is not None and original.can_be_extended


def loses_formats(table: Table, path: Path | None) -> bool:
    """Whether a workbook becomes a workbook that is not a copy of it."""
    from_workbook = any(isinstance(reader, ExcelReader) for reader in table.readers)
    return from_workbook and path is not None and _format(path) == "excel" and not _is_copied(table, path)


def holds_extra_rows(path: Path | None) -> bool:
    """Only a sheet has a place for subheaders and totals. In JSON, Parquet or SPSS they would pass for records."""
    return path is None or _format(path) in ("csv", "tsv", "lines", "excel")


@contextmanager
def table_writer(
    path: Path | None,
    extends: Table | None = None,
    *,
    style: CsvStyle | None = None,
    guard: str = RUNS,
    private: bool = False,
) -> Iterator[Write]:
    """Yield a function that appends a frame. The file appears whole, or not at all.

    None stands for CSV on standard output. If the frames are the rows of `extends` with columns added, the file keeps
    what it can of that table's form. In a CSV, cells that match `guard` get an apostrophe.
    """
    style = style or (extends.csv_style if extends else CsvStyle())
    if path is None:
        if sys.stdout.isatty():
            yield _delimited_writer(_to_terminal, replace(style, bom=False), guard)
        else:
            yield _delimited_writer(_to_standard_output, style, guard)
        return
    kind = _format(path)
    with atomic_write(path, private=private) as temporary, ExitStack() as stack:
        if (workbook := _only_reader(extends, ExcelReader)) and _is_copied(extends, path):
            yield stack.enter_context(workbook_copier(temporary, workbook))
        elif kind == "excel":
            yield stack.enter_context(workbook_writer(temporary))
        elif kind == "spss":
            yield stack.enter_context(spss_writer(temporary, _only_reader(extends, SpssReader)))
        elif kind == "parquet":
            write = stack.enter_context(parquet_writer(temporary))
            yield lambda frame: write(_storable(frame, pl.Struct([]), pl.Object, pl.Int128, pl.UInt128))
        else:
            emit = stack.enter_context(_byte_sink(temporary, packed=suffix_of(path).endswith(".gz")))
            if kind == "json":
                yield stack.enter_context(_json_writer(emit))
            elif kind == "jsonl":
                yield lambda frame: _emit_json_lines(frame, emit)
            else:
                yield _delimited_writer(emit, style if kind == "csv" else replace(style, separator="\t"), guard)


def _only_reader[Source](table: Table | None, kind: type[Source]) -> Source | None:
    readers = table.readers if table else []
    return readers[0] if len(readers) == 1 and isinstance(readers[0], kind) else None


def _format(path: Path) -> Format:
    if suffix_of(path) not in WRITTEN:
        raise SeedsortError(f"The format to write {path} in is not known. End its name in {USUAL_SUFFIXES}.")
    return WRITTEN[suffix_of(path)]


def _to_terminal(data: bytes) -> None:
    """A terminal would obey a text's control characters, so they are shown as escapes."""
    _to_standard_output(_CONTROL.sub(lambda found: ascii(found[0])[1:-1], data.decode()).encode())


def _to_standard_output(data: bytes) -> None:
    with writing(STANDARD_OUTPUT):
        sys.stdout.flush()
        if not hasattr(sys.stdout, "buffer"):  # a notebook, or output redirected within Python
            sys.stdout.write(data.decode())
            return
        rest = memoryview(data)
        while rest:  # an unbuffered stream may take only a part
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()


@contextmanager
def _byte_sink(path: Path, *, packed: bool) -> Iterator[Emit]:
    with path.open("wb") as file:
        if packed:
            # With no name and no time inside, the same table gives the same bytes.
            with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0) as stream:
                yield stream.write
        else:
            yield file.write


def _delimited_writer(emit: Emit, style: CsvStyle, guard: str) -> Write:
    started = False

    def emit_rows(frame: pl.DataFrame, *, bom: bool = False) -> None:
        cells = [column if column.dtype.is_numeric() else guarded(as_text(column), guard) for column in frame]
        # Written through Python, which reports a full disk and a closed pipe as what they are.
        buffer = io.BytesIO()
        pl.DataFrame({str(index): column for index, column in enumerate(cells)}).write_csv(
            buffer, separator=style.separator, include_header=False, include_bom=bom
        )
        emit(buffer.getvalue())

    def write(frame: pl.DataFrame) -> None:
        nonlocal started
        if not started:
            emit_rows(pl.DataFrame([[typed_name(name) or None for name in frame.columns]], orient="row"), bom=style.bom)
            started = True
        emit_rows(frame)

    return write


def _holds(dtype: object, lacking: Collection[object]) -> bool:
    if isinstance(dtype, pl.Struct) and dtype.fields:
        return any(_holds(field.dtype, lacking) for field in dtype.fields)
    if isinstance(dtype, pl.List | pl.Array):
        return _holds(dtype.inner, lacking)
    return dtype in lacking


def _storable(frame: pl.DataFrame, *lacking: object) -> pl.DataFrame:
    """With distinct names, and text in place of each column that holds a type that the format lacks."""
    names = [shown_name(name) for name in frame.columns]
    columns = [as_text(cells) if _holds(cells.dtype, lacking) else cells for cells in frame]
    return pl.DataFrame(dict(zip(names if len(set(names)) == len(names) else frame.columns, columns, strict=True)))


def _emit_json_lines(frame: pl.DataFrame, emit: Emit) -> None:
    buffer = io.BytesIO()
    _storable(frame, pl.Binary, pl.Object).write_ndjson(buffer)
    emit(buffer.getvalue())


@contextmanager
def _json_writer(emit: Emit) -> Iterator[Write]:
    before_row = b"\n"

    def emit_rows(lines: bytes) -> None:
        nonlocal before_row
        if lines:
            emit(before_row + lines.rstrip(b"\n").replace(b"\n", b",\n"))
            before_row = b",\n"

    emit(b"[")
    yield lambda frame: _emit_json_lines(frame, emit_rows)
    emit(b"\n]\n")
