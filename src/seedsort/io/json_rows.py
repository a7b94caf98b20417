"""Reading JSON and JSON Lines, whose rows Polars parses."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import polars as pl

from seedsort.io.cells import common_type
from seedsort.io.decoding import line_blocks
from seedsort.io.json_layouts import as_plain_lines, document_blocks
from seedsort.io.limits import MAX_COLUMNS, MAX_JSON_DEPTH, MB
from seedsort.io.long_integers import FieldPath, find_long_numbers, replace_lossy_floats
from seedsort.io.source import CsvStyle, FormatReader, Source

_FIRST_BYTES = 32 * 1024
_KEPT_BYTES = 256 * MB
# Half an emoji, which Polars would read as NUL, and a quote in a text that looks like the end of a key.
_ODD_ESCAPE = re.compile(rb'\\(?:u[dD][89abAB]..(?!\\u[dD][c-fC-F])|":)')
_LONG_INTEGER = re.compile(rb"[:\[,]\s*-?\d{16,}\s*[,}\]]")
_NOT_A_BRACKET = re.compile(rb'"(?:[^"\\]++|\\.)*+"|[^][{}"]++')
_NEWLINE, _COLON, _QUOTE, _BACKSLASH, _SPACE, _BRACE, _N = b'\n:"\\ {n'


class _Block:
    """Whole lines, and what must be known of them before Polars is trusted with them."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.lines = int(np.count_nonzero(np.frombuffer(data, np.uint8) == _NEWLINE))  # faster than bytes.count
        escapes = _ODD_ESCAPE.findall(data)
        false_keys = escapes.count(b'\\":')
        self.keys = _count_pair(data, b'":') - false_keys
        self.has_half_an_emoji = len(escapes) > false_keys
        self.is_too_deep = _is_too_deep(data, self.lines)


class JsonReader(FormatReader):
    """A key may first occur in the last row, so opening parses every row.

    With `keep`, the frames stay in memory for later passes, unless they are large.
    """

    def __init__(self, source: Source, *, one_row_a_line: bool, keep: bool) -> None:
        self._source = source
        self.schema = {}
        self.estimated_rows = 0
        self.csv_style = CsvStyle(bom=not source.is_plain_utf8)
        self._kept: list[pl.DataFrame] = []
        self._long_paths: set[FieldPath] = set()
        room = _KEPT_BYTES if keep else 0
        try:
            is_document = not one_row_a_line or next(line_blocks(source, 1024), b"").lstrip().startswith(b"[")
            self._document = document_blocks(source) if is_document else []
            for frame in self._parsed(learn=True):
                self.estimated_rows += frame.height
                if (room := room - int(frame.estimated_size())) > 0:
                    self._kept.append(frame)
        except RecursionError:
            raise source.past_limit(f"nests values over {MAX_JSON_DEPTH} deep", "Flatten its rows.") from None
        if not self.schema:
            raise source.empty()
        self.schema = {
            name: replace_lossy_floats(dtype, (name,), self._long_paths) for name, dtype in self.schema.items()
        }
        if room <= 0 or self._kept[0].schema != pl.Schema(self.schema):
            self._kept = []

    def frames(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        return iter(self._kept) if self._kept else self._parsed(learn=False)

    def _parsed(self, *, learn: bool) -> Iterator[pl.DataFrame]:
        line = 1
        for block in _one_ahead(map(_Block, self._document or line_blocks(self._source))):
            frame = None
            if not block.has_half_an_emoji:
                with suppress(pl.exceptions.PolarsError, RecursionError):
                    frame = self._parse(block, learn=learn)
            if frame is None and (plain := as_plain_lines(block.data, line, self._source)):
                with self._source.reading("JSON"):
                    frame = self._parse(_Block(plain), learn=learn)
            if frame is not None:
                if learn:
                    paths = {path for column in frame for path in find_long_numbers(column)} - self._long_paths
                    if paths and _LONG_INTEGER.search(block.data):
                        self._long_paths |= paths
                yield frame
            line += block.lines

    def _parse(self, block: _Block, *, learn: bool) -> pl.DataFrame:
        if block.is_too_deep:
            raise RecursionError
        data = block.data
        if learn:
            # Inferring types takes five times as long as parsing, so it is done only where the known ones fall short.
            if not self.schema:
                self._learn(data[: data.find(b"\n", _FIRST_BYTES) + 1 or None])
            with suppress(pl.exceptions.PolarsError):
                frame = pl.read_ndjson(data, schema=self.schema)
                values = sum(map(_count_values, frame))
                if values == block.keys or values == _keys_with_values(data):
                    return frame
            self._learn(data)
        return pl.read_ndjson(data, schema=self.schema)

    def _learn(self, block: bytes) -> None:
        for name, dtype in pl.scan_ndjson(block, infer_schema_length=None).collect_schema().items():
            self.schema[name] = common_type(self.schema.get(name, dtype), dtype)
        if len(self.schema) > MAX_COLUMNS:
            raise self._source.past_limit(f"has over {MAX_COLUMNS:,} different keys", "Give every row the same keys.")


def _one_ahead(blocks: Iterator[_Block]) -> Iterator[_Block]:
    """Reads and checks the next block while Polars parses this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, blocks, None)
        while block := coming.result():
            coming = pool.submit(next, blocks, None)
            yield block


def _count_pair(block: bytes, pair: bytes) -> int:
    """How often two bytes stand together, at even places and at odd ones."""
    views = (np.frombuffer(block, "<u2", (len(block) - start) // 2, start) for start in (0, 1))
    return sum(int(np.count_nonzero(view == int.from_bytes(pair, "little"))) for view in views)


def _keys_with_values(block: bytes) -> int:
    """Polars passes over a key that its schema lacks. Counting the keys whose value is not null shows if it did."""
    data = np.frombuffer(block, np.uint8)
    colons = np.flatnonzero(data == _COLON)
    colons = colons[(data[colons - 1] == _QUOTE) & (data[colons - 2] != _BACKSLASH)]
    return int(np.count_nonzero(data[colons + 1 + (data[colons + 1] == _SPACE)] != _N))


def _count_values(column: pl.Series) -> int:
    """Counts the column's values that are not null, and those of every key inside them."""
    count = column.count()
    while column.dtype == pl.List:
        column = column.drop_nulls().explode(empty_as_null=False)
        if column.dtype == pl.Null and len(column):
            raise pl.exceptions.SchemaError  # the lists were empty so far, and Polars has blanked these items
    return count + (sum(map(_count_values, column.struct.unnest())) if column.dtype == pl.Struct else 0)


def _is_too_deep(block: bytes, lines: int) -> bool:
    """Polars overflows its stack on deep nesting. Only a line with many brackets needs a closer look."""
    data = np.frombuffer(block, np.uint8)
    is_opening = (data | _SPACE if b"[" in block else data) == _BRACE  # that bit makes `[` into `{`
    openings = np.flatnonzero(is_opening)
    if len(openings) == lines and (data[openings - 1] == _NEWLINE).all():  # only the one that starts each line
        return False
    ends = np.flatnonzero(data == _NEWLINE)
    for line in np.flatnonzero(np.diff(np.searchsorted(openings, ends), prepend=0) > MAX_JSON_DEPTH):
        brackets = _NOT_A_BRACKET.sub(b"", block[ends[line - 1] if line else 0 : ends[line]])
        steps = np.where(np.frombuffer(brackets, np.uint8) | _SPACE == _BRACE, 1, -1)
        if steps.cumsum().max(initial=0) > MAX_JSON_DEPTH:
            return True
    return False
