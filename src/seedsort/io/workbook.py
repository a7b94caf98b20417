"""Writing a table as a workbook, whose cells are never formulas or links."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.io.cells import as_text
from seedsort.io.headers import shown_name, typed_name
from seedsort.io.limits import MAX_COLUMNS, WORKBOOK_CELL_LENGTH, WORKBOOK_ROWS
from seedsort.io.table import Table

_INSTEAD = "Write .csv or .parquet instead."
_EXACT_BELOW = 10**15  # a workbook keeps 15 digits
_DATE_FORMATS = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss", pl.Time: "hh:mm:ss"}


def check_fits_workbook(table: Table, rows: int | None) -> None:
    check_size(rows or 0, len(table.columns))
    seen = 0
    for batch in table.batches():
        _check_cells(as_cells(batch), seen)
        seen += batch.height
        if rows is None:
            check_size(seen, batch.width)


def check_size(rows: int, columns: int) -> None:
    if rows > WORKBOOK_ROWS:
        raise SeedsortError(f"A workbook holds at most {WORKBOOK_ROWS:,} rows, and there are more. {_INSTEAD}")
    if columns > MAX_COLUMNS:
        raise SeedsortError(f"A workbook holds at most {MAX_COLUMNS:,} columns. {_INSTEAD}")


def _check_cells(columns: list[pl.Series], rows_before: int) -> None:
    for column in columns:
        if len(column.name) > WORKBOOK_CELL_LENGTH:
            raise SeedsortError(f"A column's name is longer than a workbook's cell. {_INSTEAD}")
        if column.dtype == pl.String:
            too_long = _too_long(column)
            if len(too_long):
                raise SeedsortError(
                    f"Row {rows_before + too_long[0] + 1:,} of column {shown_name(column.name)!r} is longer "
                    f"than the {WORKBOOK_CELL_LENGTH:,} characters that a workbook's cell holds. {_INSTEAD}"
                )


def _too_long(texts: pl.Series) -> pl.Series:
    """The rows of the texts that no cell holds. Excel counts UTF-16 units, of which an emoji takes two."""
    if not (texts.str.len_bytes() > WORKBOOK_CELL_LENGTH).any():
        return pl.Series([])
    units = texts.str.len_chars() + texts.str.count_matches(r"[\x{10000}-\x{10FFFF}]")
    return (units > WORKBOOK_CELL_LENGTH).arg_true()


def as_cells(frame: pl.DataFrame) -> list[pl.Series]:
    return [column if _has_cell_type(column) else as_text(column) for column in frame]


def _has_cell_type(column: pl.Series) -> bool:
    dtype = column.dtype
    if dtype in (pl.Date, pl.Datetime):
        return not getattr(dtype, "time_zone", None) and column.dt.year().is_between(1901, 9999).all()
    return dtype.is_integer() or dtype.is_float() or dtype in (pl.Boolean, pl.Time)


@contextmanager
def workbook_writer(path: Path) -> Iterator[Callable[[pl.DataFrame], None]]:
    import xlsxwriter

    # Rows wait on disk beside the target: the system's temporary folder may be shared, or small.
    scratch = TemporaryDirectory(prefix=path.name, dir=path.parent, ignore_cleanup_errors=True)
    book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": scratch.name, "use_zip64": True})
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    formats = {dtype: book.add_format({"num_format": pattern}) for dtype, pattern in _DATE_FORMATS.items()}
    rows = None

    def write(frame: pl.DataFrame) -> None:
        nonlocal rows
        columns = as_cells(frame)
        check_size((rows or 0) + frame.height, frame.width)
        _check_cells(columns, rows or 0)
        styles = [formats.get(column.dtype.base_type()) for column in columns]
        if rows is None:
            rows = 0
            for index, name in enumerate(frame.columns):
                write_text(sheet, 0, index, typed_name(name))
                if styles[index]:
                    sheet.set_column(index, index, 19)  # a date in a narrow column shows as ####
        for values in zip(*(column.to_list() for column in columns), strict=True):
            rows += 1
            for index, value in enumerate(values):
                _write_cell(sheet, rows, index, value, styles[index])

    try:
        yield write
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None
    finally:
        with suppress(OSError):
            sheet.row_data_fh.close()
        scratch.cleanup()


def _write_cell(sheet: Any, row: int, column: int, value: Any, date_style: Any) -> None:
    if value is None or value != value:
        return
    if date_style:
        sheet.write_datetime(row, column, value, date_style)
    elif isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif not isinstance(value, str) and abs(value) < _EXACT_BELOW:
        sheet.write_number(row, column, value)
    else:
        write_text(sheet, row, column, str(value))


def write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    if 2 * len(text) > WORKBOOK_CELL_LENGTH:  # only a quotation: a table's long cells were refused
        text = text.encode("utf-16-le")[: 2 * WORKBOOK_CELL_LENGTH].decode("utf-16-le", "ignore")
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy such a text into the file as markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    elif text:
        sheet.write_string(row, column, text, *style)
