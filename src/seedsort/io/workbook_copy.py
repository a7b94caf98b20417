"""A copy of a workbook with columns added to one sheet.

The sheet's XML is edited and every other part is copied. Libraries that load and save a workbook drop what they do not
model, such as formulas' saved values, shapes and threaded comments.
"""

import re
import shutil
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any

import polars as pl

from seedsort.io.excel import ExcelReader
from seedsort.io.excel_limits import column_number
from seedsort.io.sheet_xml import find_related_parts, find_sheet_part, get_attribute
from seedsort.io.workbook import as_cells, check_size

_WIDTH = 18  # characters
_ROW = re.compile(r"<(\w+:|)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_CELL = re.compile(r"<(\w+:|)c\b([^>]*?)(?:/>|>.*?</\1c>)", re.DOTALL)
_COLUMN = re.compile(r"<(?:\w+:)?col\s[^>]*/>")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# XML turns white space in an attribute into spaces, and a table column's name must equal its header cell.
_NOT_IN_ATTRIBUTE = re.compile(rf"[\t\n]|{_NOT_IN_XML.pattern}")
_FORMULA_OR_ERROR = re.compile(r"""<(?:\w+:)?f\b|\st=["']e["']""")
_MACRO_ENTRY = re.compile(rb"<[^<>]*vbaProject[^<>]*/>")
_MACRO_TYPE = b"application/vnd.ms-excel.sheet.macroEnabled.main+xml"
_PLAIN_TYPE = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"


@contextmanager
def workbook_copier(path: Path, original: ExcelReader) -> Iterator[Callable[[pl.DataFrame], None]]:
    """Yield a function that takes the sheet's rows in order, each with its new cells at the end."""
    frames: list[pl.DataFrame] = []
    yield lambda frame: frames.append(frame[:, len(original.schema) :])
    added = pl.concat(frames)
    with zipfile.ZipFile(original.path) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        edited = _edit_parts(old, original, added)
        for name in dict.fromkeys(old.namelist()):
            if name in edited:
                new.writestr(name, edited[name])
            elif name == "[Content_Types].xml" or name.endswith("workbook.xml.rels"):  # .xlsx may hold no macros
                new.writestr(name, _MACRO_ENTRY.sub(b"", old.read(name)).replace(_MACRO_TYPE, _PLAIN_TYPE))
            elif "vbaProject" not in name:
                with old.open(name) as part, new.open(name, "w") as copy:
                    shutil.copyfileobj(part, copy)


def _edit_parts(archive: zipfile.ZipFile, original: ExcelReader, added: pl.DataFrame) -> dict[str, str]:
    """Return the new XML of the sheet and its tables, by part name."""
    sheet = find_sheet_part(archive, original.sheet)
    xml = archive.read(sheet).decode()
    first_column = _find_first_free_column(xml, original)
    check_size(0, first_column + added.width)
    addition = _Addition(original, added, first_column)
    tables = find_related_parts(archive, sheet, "table")
    return {part: addition.edit_table(archive.read(part).decode()) for part in tables} | {
        sheet: addition.edit_sheet(xml)
    }


class _Addition:
    """Rows and columns count from 0."""

    def __init__(self, original: ExcelReader, added: pl.DataFrame, first_column: int) -> None:
        self._names, self._header_row, self._first = added.columns, original.header_row, first_column
        self._letters = [_letters(self._first + place) for place in range(added.width)]
        rows = zip(*(column.to_list() for column in as_cells(added)), strict=True)
        self._cells: dict[int, Sequence[Any]] = dict(zip(original.row_numbers, rows, strict=True))
        self._cells[self._header_row] = self._names
        self._row = -1

    def edit_sheet(self, xml: str) -> str:
        xml = re.sub(r'(<(?:\w+:)?dimension ref="\w+:)[A-Z]+', rf"\g<1>{self._letters[-1]}", xml, count=1)
        before, start, rest = re.split(r"(<(?:\w+:)?sheetData\b)", xml, maxsplit=1)
        before = self._with_widths(before, prefix=start[1:].removesuffix("sheetData"))
        return before + start + self._widened("autoFilter", _ROW.sub(self._edited_row, rest))

    def _with_widths(self, xml: str, prefix: str) -> str:
        """The new columns are visible and wide enough, whatever was set for the empty ones in their place."""
        first, last = self._first + 1, self._first + len(self._names)
        spans = [(first, f'<{prefix}col min="{first}" max="{last}" width="{_WIDTH}" customWidth="1"/>')]
        for tag in _COLUMN.findall(xml):
            low, high = int(get_attribute(tag, "min")), int(get_attribute(tag, "max"))
            for start, end in (low, min(high, first - 1)), (max(low, last + 1), high):
                if start <= end:
                    spans.append(
                        (start, re.sub(r'\s(?:min|max)="\d+"', "", tag)[:-2] + f' min="{start}" max="{end}"/>')
                    )
        xml = re.sub(r"</?(?:\w+:)?cols\s*/?>", "", _COLUMN.sub("", xml))
        return f"{xml}<{prefix}cols>{''.join(tag for _, tag in sorted(spans))}</{prefix}cols>"

    def _edited_row(self, match: re.Match[str]) -> str:
        prefix, attributes, content = match.groups("")
        self._row = _get_row_index(attributes, self._row)
        if self._row not in self._cells:
            return match[0]
        before, after, style = [], [], ""
        for column, cell in _iterate_cells(content):
            if column < self._first:
                before.append(cell[0])
                style = get_attribute(cell[2], "s")
            elif column >= self._first + len(self._names):  # those between are empty, and give way
                after.append(cell[0])
        style = f' s="{style}"' if style and self._row == self._header_row else ""
        cells = zip(self._letters, self._cells[self._row], strict=True)
        new = [_cell(prefix, f'r="{letters}{self._row + 1}"{style}', value) for letters, value in cells]
        attributes = re.sub(r'\sspans="[^"]*"', "", attributes)
        return f"<{prefix}row{attributes}>{''.join(before + new + after)}</{prefix}row>"

    def _widened(self, tags: str, xml: str) -> str:
        """A filter or table takes in the new columns, or sorting it would part them from their rows."""
        start = rf'<(?:\w+:)?(?:{tags})\s[^>]*?\bref="[A-Z]+{self._header_row + 1}:'
        return re.sub(rf"({start}){_letters(self._first - 1)}(?=\d)", rf"\g<1>{self._letters[-1]}", xml)

    def edit_table(self, xml: str) -> str:
        if (widened := self._widened("table|autoFilter", xml)) == xml:
            return xml
        numbers = [int(get_attribute(tag, "id")) for tag in re.findall(r"<(?:\w+:)?tableColumn\s[^>]*>", xml)]
        count = len(numbers) + len(self._names)
        widened = re.sub(r'(tableColumns\s+count=")\d+', rf"\g<1>{count}", widened)

        def with_new_columns(end: re.Match[str]) -> str:
            names = (_escape_text(name, _NOT_IN_ATTRIBUTE) for name in self._names)
            new = enumerate(names, start=max(numbers) + 1)
            return "".join(f'<{end[1]}tableColumn id="{n}" name="{name}"/>' for n, name in new) + end[0]

        return re.sub(r"</(\w+:|)tableColumns>", with_new_columns, widened)


def _iterate_cells(row_content: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield each cell with its column index."""
    column = -1
    for cell in _CELL.finditer(row_content):
        address = get_attribute(cell[2], "r")
        column = column_number(address) if address else column + 1
        yield column, cell


def _find_first_free_column(xml: str, original: ExcelReader) -> int:
    """Return the column after the last with content. The reader sees no formula that lacks a saved value, or error."""
    first_free, row_index = original.first_free_column, -1
    for row in _ROW.finditer(xml):
        row_index = _get_row_index(row[2], row_index)
        content = row[3] or ""
        last_tag = content[content.rfind(f"<{row[1]}c ") :].partition(">")[0]
        last_address = get_attribute(last_tag, "r")
        if row_index >= original.header_row and (not last_address or column_number(last_address) >= first_free):
            used = [column + 1 for column, cell in _iterate_cells(content) if _FORMULA_OR_ERROR.search(cell[0])]
            first_free = max([first_free, *used])
    return first_free


def _get_row_index(attributes: str, previous_index: int) -> int:
    return int(get_attribute(attributes, "r") or previous_index + 2) - 1


def _escape_text(text: str, pattern: re.Pattern[str] = _NOT_IN_XML) -> str:
    return escape(pattern.sub(lambda match: f"_x{ord(match[0]):04x}_", text))


def _cell(prefix: str, attributes: str, value: Any) -> str:
    if value is None or value != value or value == "":
        return ""
    if isinstance(value, int | float):
        return f"<{prefix}c {attributes}><{prefix}v>{value + 0}</{prefix}v></{prefix}c>"
    text = _escape_text(str(value))
    inline = f'<{prefix}is><{prefix}t xml:space="preserve">{text}</{prefix}t></{prefix}is>'
    return f'<{prefix}c {attributes} t="inlineStr">{inline}</{prefix}c>'


def _letters(column: int) -> str:
    from xlsxwriter.utility import xl_col_to_name

    return str(xl_col_to_name(column))
