"""Reading CSV, TSV and one text a line."""

import logging
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import polars as pl

from seedsort.errors import SeedsortError
from seedsort.io.decoding import line_blocks
from seedsort.io.dialect import sniff
from seedsort.io.limits import MAX_COLUMNS, MAX_ROW_BYTES, MB
from seedsort.io.records import records
from seedsort.io.rows import filled
from seedsort.io.source import CsvStyle, FormatReader, Source
from seedsort.io.stray_quotes import find_merged_records

_log = logging.getLogger("seedsort")
_SAMPLE_BYTES = MB // 4
_UNUSED_SEPARATOR = "\x1f"
_QUOTE, _LF, _CR = b'"\n\r'


class LinesReader(FormatReader):
    def __init__(self, source: Source) -> None:
        self._source = source
        self.schema: dict[str, pl.DataType] = {"text": pl.String()}
        self.estimated_rows = source.count_lines()
        if next(line_blocks(source, _SAMPLE_BYTES), None) is None:
            raise source.empty()
        self.csv_style = CsvStyle(bom=not source.is_plain_utf8)

    def frames(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        for block in line_blocks(self._source):
            lines = pl.Series("text", [block[:-1].decode()]).str.split("\n")[0]
            yield lines.str.strip_chars_end("\r").to_frame("text")


class DelimitedReader(FormatReader):
    """Polars parses the blocks that are well formed. It would misread stray quotes, so `records` parses the others."""

    def __init__(self, source: Source, usual_separator: str) -> None:
        self._source = source
        lines = source.count_lines()
        sample = b""
        for block in line_blocks(source, _SAMPLE_BYTES):
            sample += block
            if len(sample) > _SAMPLE_BYTES // 2:
                break
        first_line = sample.partition(b"\n")[0]
        if max(map(first_line.count, b",;\t|")) >= MAX_COLUMNS:
            raise source.past_limit(f"has over {MAX_COLUMNS:,} columns", "Check that it holds one text a row.")
        dialect = sniff(sample.decode(), usual_separator, source.text_names)
        if dialect is None:
            raise source.empty()
        self._dialect = dialect
        self._has_logged_quote = False
        self.schema: dict[str, pl.DataType] = dict.fromkeys(dialect.header.names, pl.String())
        self.header = dialect.header
        # A .tsv that is written as .csv is being converted.
        keeps = usual_separator == "," and dialect.separator in (";", "\t", "|")
        self.csv_style = CsvStyle(str(dialect.separator) if keeps else ",", bom=not source.is_plain_utf8)
        self.estimated_rows = max(lines - dialect.preamble.count("\n"), 0)

    def frames(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        to_skip = len(self._dialect.preamble.encode())
        line = 1 + self._dialect.preamble.count("\n")
        rest = b""
        for block in line_blocks(self._source):
            rest += block[to_skip:]
            to_skip = max(0, to_skip - len(block))
            frame, end = self._parse_strictly(rest) or self._parse_forgivingly(rest, line, more_follows=True)
            line_count = rest.count(b"\n", 0, end)
            if line_count > frame.height:
                self._check_quotes(frame, rest, line)
            yield self._without_empty_rows(frame)
            line += line_count
            rest = rest[end:]
            if len(rest) > MAX_ROW_BYTES:
                raise SeedsortError(
                    f"{self._source.name} has a quote at line {line:,} that is never closed. Close it or remove it."
                )
        if rest:
            frame, _ = self._parse_forgivingly(rest, line, more_follows=False)
            self._check_quotes(frame, rest, line)
            yield self._without_empty_rows(frame)

    def _check_quotes(self, frame: pl.DataFrame, block: bytes, first_line: int) -> None:
        """Raise if stray quotes merged records of `block`. Log the first case that may be one multi-line text."""
        if self._has_logged_quote and frame.width == 1:
            return
        for cell, is_conclusive in find_merged_records(frame, self._dialect.separator, self._dialect.cells):
            if is_conclusive or not self._has_logged_quote:
                quoted = '"' + cell.partition("\n")[0].replace('"', '""') + "\n"
                line = first_line + block.count(b"\n", 0, block.find(quoted.encode()))
                line_count = cell.count("\n") + 1
                message = (
                    f"The quote at line {line:,} of {self._source.name} joins {line_count:,} lines into one cell, "
                    "but each line has the shape of a row. If they are separate rows, remove the quote."
                )
                if is_conclusive:
                    raise SeedsortError(f"{message} If they are one text, save the file as .xlsx or .jsonl.")
                _log.info("%s", message)
                self._has_logged_quote = True

    def _without_empty_rows(self, frame: pl.DataFrame) -> pl.DataFrame:
        if frame.width == 1:
            # As "", an empty text is written in quotes, and so is still a row when the output is read.
            return frame.fill_null("")
        if all(column.has_nulls() for column in frame.get_columns()[1:]):
            # Three backticks end a table that was pasted from Markdown.
            no_content = pl.first().str.contains(r"^(\s+|```)$").fill_null(True)
            frame = frame.filter(~no_content | pl.any_horizontal(pl.nth(range(1, frame.width)).is_not_null()))
        if all((column == "").any() for column in frame):  # where every cell has quotes, an empty row has too
            frame = frame.filter(pl.any_horizontal(pl.all().ne_missing("")))
        return frame

    def _parse_strictly(self, block: bytes) -> tuple[pl.DataFrame, int] | None:
        dialect = self._dialect
        separator = dialect.separator or _UNUSED_SEPARATOR
        if dialect.separator is None and separator.encode() in block:
            return None
        if b"\r" in block and block.count(b"\r") != block.count(b"\r\n"):
            return None
        end = _end_of_well_quoted_rows(block, ord(separator)) if dialect.quoted else len(block)
        if not end:
            return None
        # A header of our own fixes the width, and stops Polars from taking the first bytes for a signature.
        header = separator.join(f"c{index}" for index in range(dialect.cells)) + "\n"
        with suppress(pl.exceptions.PolarsError):
            frame = pl.read_csv(
                header.encode() + block[:end],
                separator=separator,
                quote_char='"' if dialect.quoted else None,
                infer_schema=False,
                truncate_ragged_lines=False,
            )
            cells = frame.get_columns()
            if all(padding.null_count() == frame.height for padding in cells[len(self.schema) :]):
                return pl.DataFrame(dict(zip(self.schema, cells, strict=False))), end
        return None

    def _parse_forgivingly(self, block: bytes, line: int, *, more_follows: bool) -> tuple[pl.DataFrame, int]:
        text, width, dialect = block.decode(), len(self.schema), self._dialect
        rows = []
        start = 0
        for row, end in records(text, dialect.separator, quoted=dialect.quoted, more_follows=more_follows):
            if len(row) > width and filled(row[width:]):
                line += text.count("\n", 0, start)
                raise SeedsortError(
                    f"Line {line:,} of {self._source.name} has {len(row)} cells, but the header has {width}. "
                    f"Put double quotes around a cell that holds {dialect.separator!r}, or give every "
                    "column a name."
                )
            rows.append(row[:width] + [None] * (width - len(row)))
            start = end
        frame = pl.DataFrame(rows, schema=self.schema, orient="row")
        return frame, len(text[:start].encode())


def _end_of_well_quoted_rows(block: bytes, separator: int) -> int:
    """Where the last whole row ends, or 0 unless every quote opens a cell, closes one or is doubled."""
    if b'"' not in block:
        return len(block)
    data = np.frombuffer(block, np.uint8)
    quotes = np.flatnonzero(data == _QUOTE)
    # Before the first byte comes the last, which is a line feed.
    before_opening, after_closing = data[quotes[::2] - 1], data[quotes[1::2] + 1]
    if not (
        np.isin(before_opening, (separator, _LF, _QUOTE)).all()
        and np.isin(after_closing, (separator, _LF, _CR, _QUOTE)).all()
    ):
        return 0
    if len(quotes) % 2 == 0:
        return len(block)
    line_ends = np.flatnonzero(data == _LF)
    row_ends = line_ends[np.searchsorted(quotes, line_ends) % 2 == 0]
    return int(row_ends[-1]) + 1 if len(row_ends) else 0
