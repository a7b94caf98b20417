"""Detect records that two unrelated quotes have merged into one valid multi-line cell."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from seedsort.io.rows import Row, extent


def find_merged_records(frame: pl.DataFrame, separator: str | None, cell_count: int) -> Iterator[tuple[str, bool]]:
    """Yield each multi-line cell whose lines all have the shape of a record, and whether the evidence is conclusive.

    It is conclusive if another column has digits in every such record, as an id or a score does.
    `cell_count` includes trailing padding. `separator` is None for a single column.
    """
    for index, column in enumerate(frame):
        is_multi_line = column.str.contains("\n", literal=True)
        if not is_multi_line.any():
            continue
        candidates = frame.filter(is_multi_line)
        if separator:
            cells = candidates.to_series(index)
            is_first_line_full = _count_separators(cells.str.extract("^(.*)"), separator) == cell_count - 1 - index
            candidates = candidates.filter(is_first_line_full & (_count_separators(cells, separator) > 0))
        for row in candidates.iter_rows():
            records = _split_records(row, index, separator)
            if all(len(record) == cell_count for record in records[:-1]) and index < len(records[-1]) <= cell_count:
                digit_flags = _collect_digit_flags(records, index)
                if all(len(flags) == 1 for flags in digit_flags) and not _has_split_number(row[index], cell_count):
                    yield row[index], {True} in digit_flags


def _count_separators(cells: pl.Series, separator: str) -> pl.Series:
    """A separator before a space is punctuation, and is not counted."""
    return cells.str.count_matches(separator, literal=True) - cells.str.count_matches(f"{separator} ", literal=True)


def _split_records(row: Row, index: int, separator: str | None) -> list[list[str]]:
    """Return the records that `row` would be if the quotes around its cell `index` were literal."""
    lines = [line for line in (row[index] or "").split("\n") if line.strip()] or [""]
    records = [re.split(f"{re.escape(separator)}(?! )", line) if separator else [line] for line in lines]
    records[0][:0] = [cell or "" for cell in row[:index]]
    records[-1] += [cell or "" for cell in row[index + 1 : extent(row)]]
    return records if len(records) > 1 else [[]]


def _collect_digit_flags(records: Sequence[Sequence[str]], text_index: int) -> list[set[bool]]:
    """Return, for each other column that every record fills, whether its cells have digits."""
    columns = (cells for index, cells in enumerate(zip(*records, strict=False)) if index != text_index)
    return [{any(map(str.isdigit, cell)) for cell in cells} for cells in columns if all(map(str.strip, cells))]


def _has_split_number(cell: str, cell_count: int) -> bool:
    """With two columns, a line such as `1,500 dollars` has the shape of a record."""
    return cell_count == 2 and cell.count("\n") == 1 and re.search(r"\d,\d", cell) is not None
