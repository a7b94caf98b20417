"""Workbooks whose sheets are formatted tables, and in which text stays text."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import Any

import xlsxwriter
from rich.cells import cell_len

from seedsort.io.workbook import write_text

Cell = str | float | None

_TALLEST_ROW = 409  # points

TEXT = {"text_wrap": True}
COUNT = {"num_format": "#,##0"}
PERCENT = {"num_format": "0.0%"}
HEADING = {"bold": True, "font_color": "white", "bg_color": "#1F6F8B", "text_wrap": True}


@dataclass(frozen=True)
class Column:
    heading: str
    width: int
    style: dict[str, Any]


@contextmanager
def new_workbook(path: Path) -> Iterator[Any]:
    # Made in memory, so that a full disk is a plain OSError and no text is left in temporary files.
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        yield book
    path.write_bytes(content.getvalue())


def fit_height(sheet: Any, line: int, cells: Iterable[tuple[Cell, int]]) -> None:
    """Make room for each cell's text at its column's width, which LibreOffice does not do on opening."""
    lines = max((_wrapped_lines(cell, width) for cell, width in cells if isinstance(cell, str)), default=1)
    if lines > 1:
        sheet.set_row(line, min(15 * lines, _TALLEST_ROW))


def _wrapped_lines(text: str, width: int) -> int:
    return sum(ceil(cell_len(part) / (0.85 * width)) or 1 for part in text.splitlines())


def add_table(book: Any, name: str, columns: Sequence[Column], rows: Iterable[Sequence[Cell]]) -> Any:
    """Add a sheet with a frozen heading and filters, and return it."""
    sheet = book.add_worksheet(name)
    for place, column in enumerate(columns):
        sheet.set_column(place, place, column.width, book.add_format({"valign": "top"} | column.style))
        side = "left" if column.style.get("text_wrap") else "right"
        sheet.write_string(0, place, column.heading, book.add_format(HEADING | {"align": side}))
    line, widths = 0, [column.width for column in columns]
    fit_height(sheet, line, ((column.heading, column.width) for column in columns))
    for line, row in enumerate(rows, start=1):
        fit_height(sheet, line, zip(row, widths, strict=False))
        for place, cell in enumerate(row):
            if isinstance(cell, str):
                write_text(sheet, line, place, cell)
            elif cell is not None:
                sheet.write_number(line, place, cell)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, line, len(columns) - 1)
    sheet.repeat_rows(0)
    sheet.fit_to_pages(1, 0)
    return sheet
