"""Read .xlsx integers with a zero-padding number format, such as postal codes, as the text that Excel displays."""

import re
import zipfile
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

import polars as pl

from seedsort.io.cells import as_text
from seedsort.io.excel_limits import column_number
from seedsort.io.sheet_xml import find_related_parts, find_sheet_part, find_workbook_part, get_attribute

# A digit placeholder, a quoted or escaped literal, a bare literal, or a locale or colour tag.
_TOKEN = re.compile(r'(0)|"([^"]*)"|\\(.)|([-+() /])|\[[^]<>=]*]|_.')


def apply_zero_padding(columns: list[pl.Series], path: Path, sheet_name: str, top: int, left: int) -> list[pl.Series]:
    """Return `columns`, which start at row `top` and column `left`, with those that have padded cells as text."""
    with zipfile.ZipFile(path) as archive:
        templates = _read_templates(archive)
        if not templates:
            return columns
        xml = archive.read(find_sheet_part(archive, sheet_name)).decode()
    style_ids = "|".join(templates)
    cells = re.finditer(rf"""<(?:\w+:)?c(?=[^>]*\ss=["'](?:{style_ids})["'])([^>]*)(?<!/)>""", xml)
    styles: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for (attributes,) in (cell.groups() for cell in cells):
        if (address := get_attribute(attributes, "r")) and get_attribute(attributes, "t") in ("", "n"):
            row_index = int(re.sub(r"\D", "", address)) - 1 - top
            styles[column_number(address) - left][row_index] = get_attribute(attributes, "s")
    columns = list(columns)
    for index in styles.keys() & range(len(columns)):
        texts = as_text(columns[index])
        padded = pl.Series(
            [
                _format_digits(text, templates[style]) if (style := styles[index].get(row)) and text else text
                for row, text in enumerate(texts)
            ],
            dtype=pl.String,
        )
        if not padded.equals(texts):
            columns[index] = padded
    return columns


def _read_templates(archive: zipfile.ZipFile) -> dict[str, list[str | None]]:
    """Return the template of each cell style that pads with zeros, by style index. None stands for a digit."""
    parts = find_related_parts(archive, find_workbook_part(archive), "styles")
    if not parts or parts[0] not in archive.namelist():
        return {}
    root = ElementTree.fromstring(archive.read(parts[0]))
    codes = {entry.get("numFmtId"): entry.get("formatCode", "") for entry in root.iterfind("{*}numFmts/{*}numFmt")}
    templates = {}
    for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        code = codes.get(style.get("numFmtId"), "").partition(";")[0]
        template = [None if digit else "".join(literals) for digit, *literals in _TOKEN.findall(code)]
        if template.count(None) > 1 and not _TOKEN.sub("", code):
            templates[str(index)] = template
    return templates


def _format_digits(text: str, template: list[str | None]) -> str:
    """Fill `template` from the right. A fraction or a negative number is returned unchanged."""
    if not text.isdecimal():
        return text
    placeholder_count = template.count(None)
    digits = text.zfill(placeholder_count)
    first_length = len(digits) - placeholder_count + 1
    groups = iter([digits[:first_length], *digits[first_length:]])
    return "".join(next(groups) if literal is None else literal for literal in template)
