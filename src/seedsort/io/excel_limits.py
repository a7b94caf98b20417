"""Refuse a workbook that would take all memory, before it is loaded."""

import re
import zipfile
from typing import IO

from seedsort.io.limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, MB, expands_too_far
from seedsort.io.source import Source

_STRING_COUNT = re.compile(rb"""sst\s[^<>]*?uniqueCount\s*=\s*["']\+?0*(\d{1,18})""")
# The column and row of a cell with content. One that only has a style closes itself, and takes no memory.
_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br\s*=\s*["']([A-Za-z]{1,9})[A-Za-z]*+(\d{1,18})[^<>]*+(?<!/)>""")


def column_number(address: str) -> int:
    """Counted from 0: that of `C7` is 2."""
    letters = address.rstrip("0123456789").upper()
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def check_workbook_size(source: Source) -> None:
    if not zipfile.is_zipfile(source.path):
        return
    with zipfile.ZipFile(source.path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if expands_too_far(source.path.stat().st_size, unpacked):
            raise source.overpacked()
        if unpacked > MAX_UNPACKED_BYTES:
            raise source.past_limit(f"unpacks to over {MAX_UNPACKED_BYTES // MB:,} MB", "Save the sheet as CSV.")
        for member in archive.infolist():
            with archive.open(member) as part:
                # fastexcel allocates the declared number of strings before it reads any.
                declared = _STRING_COUNT.search(part.read(MB))
                if declared and int(declared[1]) > member.file_size:
                    raise ValueError("it declares more strings than it holds")
            # Reading each part to its end also shows whether its declared size is true.
            with archive.open(member) as part:
                if _cells_spanned(part) > MAX_SHEET_CELLS:
                    advice = "Delete stray cells far from the table, or save the sheet as CSV."
                    raise source.past_limit(f"has a sheet that spans over {MAX_SHEET_CELLS:,} cells", advice)


def _cells_spanned(part: IO[bytes]) -> int:
    """A sheet is loaded as a full grid, so two cells in opposite corners would take all memory."""
    rows = width = 0
    tail = b""
    while chunk := part.read(4 * MB):
        cells = _CELL.findall(tail + chunk)
        rows = max([rows, *map(int, {row for _, row in cells})])
        for letters in {column.upper() for column, _ in cells}:
            width = max(width, column_number(letters.decode()) + 1)
        tail = chunk[-200:]
    return rows * width
