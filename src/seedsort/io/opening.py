"""Opening a file, a folder, a pattern or standard input as a table."""

import glob
import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

from seedsort.errors import SeedsortError, did_you_mean
from seedsort.io.decoding import line_blocks
from seedsort.io.delimited import DelimitedReader, LinesReader
from seedsort.io.excel import ExcelReader
from seedsort.io.formats import READ, USUAL_SUFFIXES, Format, suffix_of
from seedsort.io.headers import contains_name, has_usual_name, hints_at_text
from seedsort.io.json_rows import JsonReader
from seedsort.io.output import writing
from seedsort.io.parquet import ParquetReader
from seedsort.io.source import FormatReader, Source
from seedsort.io.spss import SpssReader
from seedsort.io.table import Table

_SIGNATURES: dict[bytes, Format] = {b"PAR1": "parquet", b"PK\3\4": "excel", b"$FL2": "spss", b"$FL3": "spss"}
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class _Options:
    sheet: str | None
    encoding: str | None
    may_be_unicode: bool
    usual_column: str | None
    text_names: tuple[str, ...]
    is_only_file: bool = True

    def source(self, path: Path, name: str) -> Source:
        return Source(path, name, self.encoding, self.may_be_unicode, self.text_names)


def open_table(
    source: str | Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    may_be_unicode: bool = False,
    usual_column: str | None = None,
    text_names: Iterable[str] = (),
) -> Table:
    """Open a file, a folder or a pattern of files, or `-` for standard input.

    With `may_be_unicode`, `encoding` holds only for a file that is not Unicode. `usual_column` is a regular
    expression for a heading that tells the wanted sheet from a workbook's others. `text_names` are the values of
    --text: a candidate row that has one of them is the header.
    """
    options = _Options(sheet, encoding, may_be_unicode, usual_column, tuple(text_names))
    if str(source) == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise SeedsortError("Nothing is piped to standard input. Pipe texts in, or name a file.")
        return _open_stream(sys.stdin.buffer, "Standard input", options)
    path = Path(source)
    with options.source(path, str(source)).reading("a table"):
        if path.is_fifo():
            with path.open("rb") as pipe:
                return _open_stream(pipe, str(source), options)
        files = _files_of(path)
    options = replace(options, is_only_file=len(files) == 1)
    readers = {
        file: _reader(options.source(file, str(file)), _format(file), options, _partitions(file, path))
        for file in files
    }
    return Table(str(source), readers, encoding)


def _inside(folder: Path) -> list[Path]:
    """With the Parquet files in its Hive partitions, which are folders such as `year=2025`."""
    partitions = [inner for inner in folder.glob("*=*") if inner.is_dir()]
    parts = [file for inner in partitions for file in _inside(inner) if READ.get(suffix_of(file)) == "parquet"]
    return [*folder.iterdir(), *parts]


def _partitions(file: Path, given: Path) -> dict[str, str | None]:
    """The columns that the folders between the given path and the file stand for."""
    folders = [folder.name.partition("=") for folder in reversed(file.parents) if folder not in (given, *given.parents)]
    return {unquote(name): None if value == _HIVE_NULL else unquote(value) for name, sign, value in folders if sign}


def _files_of(path: Path) -> list[Path]:
    if path.is_dir():
        found = _inside(path)
    elif path.exists():
        return [path]
    elif re.search(r"[*?\[]", str(path)):
        found = [Path(match) for match in glob.glob(str(path), recursive=True)]  # noqa: PTH207
    else:
        beside = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
        raise SeedsortError(f"{path} does not exist.{did_you_mean(path.name, beside) or ' Check the path.'}")
    # Hidden files, Excel's lock files and Spark's markers are not data.
    tables = [
        file for file in found if suffix_of(file) in READ and not file.name.startswith((".", "~$")) and file.is_file()
    ]
    if not tables:
        raise SeedsortError(f"{path} has no {USUAL_SUFFIXES} files. Check the path.")
    return sorted(tables)


def _format(path: Path) -> Format:
    if suffix_of(path) == ".js":  # JSON assigned to a variable, as in a Twitter archive
        return "json"
    if suffix_of(path) not in READ:
        raise SeedsortError(f"The format of {path} is not known. Give a {USUAL_SUFFIXES} file.")
    return READ[suffix_of(path)]


def _reader(
    source: Source, kind: Format, options: _Options, partitions: dict[str, str | None] | None = None
) -> FormatReader:
    if kind == "excel":
        return ExcelReader(source, options.sheet, options.usual_column)
    if options.sheet is not None:
        raise SeedsortError(f"{source.name} is not a workbook, so it has no sheets. Leave out --sheet.")
    if kind == "parquet":
        return ParquetReader(source, partitions)
    if kind == "spss":
        return SpssReader(source)
    if kind == "lines":
        return LinesReader(source)
    if kind in ("json", "jsonl"):
        return JsonReader(source, one_row_a_line=kind == "jsonl", keep=options.is_only_file)
    return DelimitedReader(source, "\t" if kind == "tsv" else ",")


def _open_stream(stream: BinaryIO, name: str, options: _Options) -> Table:
    """A pipe can be read only once, so it is copied to a file that lasts as long as the table."""
    with writing(Path(tempfile.gettempdir())):
        folder = tempfile.TemporaryDirectory(prefix="seedsort-", ignore_cleanup_errors=True)
    try:
        source = options.source(Path(folder.name) / "input", name)
        with writing(source.path), source.path.open("wb") as file:
            shutil.copyfileobj(stream, file)
        table = Table(name, {source.path: _reader_by_content(source, options)}, options.encoding)
    except BaseException:
        folder.cleanup()
        raise
    weakref.finalize(table, folder.cleanup)
    return table


def _reader_by_content(source: Source, options: _Options) -> FormatReader:
    with source.path.open("rb") as file:
        signature = file.read(4)
    if signature in _SIGNATURES:
        return _reader(source, _SIGNATURES[signature], options)
    start = next(line_blocks(source), b"")
    if re.match(rb'\s*\{\s*".*\}\s*\n\s*\{', start):
        return _reader(source, "jsonl", options)
    if re.match(rb'\s*(\{\s*"|\[\s*[{"])', start):
        return _reader(source, "json", options)
    reader = _reader(source, "csv", options)
    first, *others = reader.schema
    # A lone first line is a header only if it is `tweet` or `review_body`, say. No text may be lost.
    is_header = hints_at_text(first) and (len(first.split()) == 1 or has_usual_name([first]))
    is_named = contains_name([first], options.text_names)
    has_titles = reader.header is not None and bool(reader.header.titles)
    return reader if others or is_named or (is_header and not has_titles) else LinesReader(source)
