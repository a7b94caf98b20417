"""Merged cells, whose value belongs to each of their rows."""

import zipfile
from collections import defaultdict

import numpy as np
import polars as pl

from seedsort.io.limits import MB
from seedsort.io.source import Source

Range = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of the first cell and of the last, counted from 0."""


def is_xlsx(source: Source) -> bool:
    """By its content, and with macros or without."""
    if not zipfile.is_zipfile(source.path):
        return False
    with zipfile.ZipFile(source.path) as archive:
        return "xl/workbook.xml" in archive.namelist()


def merged_ranges(source: Source, sheet: str) -> list[Range]:
    """fastexcel does not report them. calamine does, but loads the sheet again, so it is spared where it can be."""
    if is_xlsx(source) and not _mentions_merging(source):
        return []
    import python_calamine as calamine

    with source.reading("a workbook", calamine.CalamineError), source.path.open("rb") as file:
        try:
            return calamine.load_workbook(file).get_sheet_by_name(sheet, load_merged_cells=True).merged_cell_ranges
        except calamine.MergedCellsNotSupported:  # .ods
            return []


def _mentions_merging(source: Source) -> bool:
    with zipfile.ZipFile(source.path) as archive:
        for name in archive.namelist():
            with archive.open(name) as part:
                while "sheets/" in name and (chunk := part.read(4 * MB)):
                    if b"mergeCell" in chunk:  # one merge has the word thrice, so a cut cannot hide it
                        return True
    return False


def filled_down(columns: list[pl.Series], ranges: list[Range], top: int, left: int) -> list[pl.Series]:
    """`columns` start at the sheet's row `top` and column `left`."""
    spans = defaultdict(list)
    for (first, column), (last, _) in ranges:
        if top <= first < last:
            spans[column - left].append((first - top, last - top))
    columns = list(columns)
    for place in spans.keys() & range(len(columns)):
        origin = np.arange(len(columns[place]))
        for first, last in spans[place]:
            origin[first : last + 1] = first
        columns[place] = columns[place].gather(origin)
    return columns
