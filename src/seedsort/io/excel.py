"""Reading a sheet of a workbook."""

import logging
import zipfile
from collections.abc import Iterator
from datetime import date, time
from functools import partial
from typing import TYPE_CHECKING
from xml.etree.ElementTree import ParseError

import polars as pl

from seedsort.errors import SeedsortError, did_you_mean
from seedsort.io.cells import as_text
from seedsort.io.excel_limits import check_workbook_size
from seedsort.io.headers import column_key, find_header, hints_at_text
from seedsort.io.merged_cells import filled_down, is_xlsx, merged_ranges
from seedsort.io.padded_numbers import apply_zero_padding
from seedsort.io.rows import filled
from seedsort.io.source import FormatReader, Source

if TYPE_CHECKING:
    import fastexcel

logging.getLogger("fastexcel").setLevel(logging.ERROR)  # it warns of every empty column

_log = logging.getLogger("seedsort")
_SAMPLE_ROWS = 500
_NOTE_LINES = 3


class ExcelReader(FormatReader):
    """Rows and columns count from 0."""

    def __init__(self, source: Source, sheet: str | None, usual_column: str | None = None) -> None:
        import fastexcel

        zip_errors = (zipfile.BadZipFile, RuntimeError, ValueError, ParseError)
        with source.reading("a workbook", fastexcel.FastExcelError, *zip_errors):
            check_workbook_size(source)
            book = fastexcel.read_excel(source.path.read_bytes())
            self.sheet, left, texts = _choose_sheet(book, sheet, usual_column, source)
            blank = next(index for index, row in enumerate(texts.iter_rows()) if filled(row))
            self.header = header = find_header(texts.slice(blank, _SAMPLE_ROWS).rows(), source.text_names)
            top = blank + header.first_row
            cells = _cells(book, self.sheet, texts, top)
            if is_xlsx(source):
                cells = apply_zero_padding(cells, source.path, self.sheet, top, left)
            self.can_be_extended = header.is_named and is_xlsx(source)
            merged = merged_ranges(source, self.sheet)
        width = max((index + 1 for index, column in enumerate(cells) if column.count()), default=0)
        names = header.names + [f"column_{index + 1}" for index in range(len(header.names), width)]
        frame = pl.DataFrame(dict(zip(names, filled_down(cells, merged, top, left), strict=False)))
        is_row = frame.select(pl.any_horizontal(pl.all().is_not_null()) | (frame.width == 1)).to_series()
        self._frame = frame.filter(is_row)
        self.schema = dict(frame.schema)
        self.estimated_rows = self._frame.height
        self.path, self.header_row, self.first_free_column = source.path, top - 1, left + frame.width
        self.row_numbers = is_row.arg_true() + top

    def frames(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        yield self._frame


def _choose_sheet(
    book: fastexcel.ExcelReader, wanted: str | None, usual_column: str | None, source: Source
) -> tuple[str, int, pl.DataFrame]:
    """The sheet's name, its first used column, and its cells as text. `usual_column` marks one among several."""
    names = book.sheet_names
    if wanted is not None:
        matches = [name for name in names if column_key(name) == column_key(wanted)]
        if not matches:
            raise SeedsortError(
                f"{source.name} has no sheet {wanted!r}.{did_you_mean(wanted, names)} "
                f"Its sheets are {', '.join(map(repr, names))}."
            )
        names = matches[:1]
    visible: dict[str, tuple[int, pl.DataFrame]] = {}
    hidden: dict[str, tuple[int, pl.DataFrame]] = {}
    for name in names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        cells = sheet.to_polars()
        if any(map(filled, cells.iter_rows())):
            (visible if sheet.visible == "visible" else hidden)[name] = (
                sheet.available_columns()[0].absolute_index,
                cells,
            )
    found = visible or hidden
    if not found:
        raise source.empty()
    if len(found) > 1 and usual_column:
        found = {name: one for name, one in found.items() if _has_heading(one[1], usual_column)} or found
    if len(found) > 1 and len(tables := [name for name in found if not _is_note(found[name][1])]) == 1:
        _log.info("Reading the sheet %r, the only table in %s. Pass --sheet for another.", tables[0], source.name)
        found = {tables[0]: found[tables[0]]}
    if len(found) > 1:
        raise SeedsortError(
            f"{source.name} has several sheets: {', '.join(map(repr, found))}. Pass --sheet to choose one."
        )
    name, (left, cells) = found.popitem()
    return name, left, cells


def _is_note(cells: pl.DataFrame) -> bool:
    """A few lines, such as who exported the file, with no heading such as `text`."""
    lines = [line for row in cells.head(_SAMPLE_ROWS).iter_rows() if (line := filled(row))]
    return len(lines) <= _NOTE_LINES and max(map(len, lines), default=0) == 1 and not hints_at_text(lines[0][0])


def _has_heading(cells: pl.DataFrame, pattern: str) -> bool:
    return any(column.str.contains(pattern).any() for column in cells.head(_SAMPLE_ROWS))


def _cells(book: fastexcel.ExcelReader, name: str, texts: pl.DataFrame, first_row: int) -> list[pl.Series]:
    """The columns below the header."""
    texts = texts.slice(first_row)
    if texts.is_empty():
        return texts.get_columns()
    load = partial(book.load_sheet, name, header_row=None, skip_rows=first_row)
    columns = list(map(_typed_if_lossless, load(schema_sample_rows=None).to_polars(), texts, strict=False))
    if any(column.dtype == pl.String and column.cast(pl.Float64, strict=False).count() for column in columns):
        return list(map(_with_all_digits, columns, load(dtypes="float").to_polars(), strict=False))
    return columns


def _with_all_digits(column: pl.Series, numbers: pl.Series) -> pl.Series:
    """fastexcel rounds a number that stands among texts to nine decimals."""
    if column.dtype != pl.String:
        return column
    rounded = column.cast(pl.Float64, strict=False) != numbers
    return as_text(numbers).zip_with(rounded.fill_null(False), column)


def _typed_if_lossless(typed: pl.Series, texts: pl.Series) -> pl.Series:
    """The column in its own type if that loses nothing, else as text."""
    # fastexcel empties cells such as `NA` that stand among numbers.
    if typed.dtype in (pl.String, pl.Null) or typed.count() != texts.count():
        return texts
    if typed.dtype.is_float():
        if texts.is_in(["true", "false"]).any():
            return texts
        if ((typed == typed.round()) & (typed.abs() < 2**53)).all():
            return typed.cast(pl.Int64)
    if typed.dtype == pl.Datetime:
        # A workbook keeps a time of day as a date on day zero, which is in 1899 or, from an old Mac, 1904.
        if ((typed.dt.year() < 1900) | (typed.dt.date() == date(1904, 1, 1))).all():
            return typed.dt.time()
        if (typed.dt.time() == time()).all():
            return typed.dt.date()
    return typed
