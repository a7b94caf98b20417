"""Working out a delimited file's separator and header from its start."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import islice

from seedsort.io.headers import Header, contains_name, find_header, has_usual_name
from seedsort.io.records import Record, records
from seedsort.io.rows import filled, is_prose

_SAMPLE_ROWS = 500
_DECLARED = re.compile(r'"?sep=([,;\t|:^~ ])"?[,;\t]*\r*\n', re.IGNORECASE)
_FENCE = re.compile(r"```\w*\r*\n(?!```)")  # around a table that was pasted from Markdown
_QUOTED_CELL = re.compile(r'"(?:[^"]++|"")*+"\r*')


@dataclass(frozen=True)
class Dialect:
    separator: str | None  # None for one column, where a comma is only a comma
    quoted: bool
    header: Header
    cells: int  # in a row, padding included
    preamble: str  # all that comes before the data


def sniff(sample: str, usual_separator: str, text_names: Collection[str]) -> Dialect | None:
    """None if the sample holds nothing but separators and spaces."""
    if not sample.strip(',;|" \t\r\n'):
        return None
    if fence := _FENCE.match(sample):
        content = sample[fence.end() :].rstrip().removesuffix("```").rstrip("\r\n") + "\n"
        inner = sniff(content, usual_separator, text_names)
        return inner and replace(inner, preamble=fence[0] + inner.preamble)
    if declared := _DECLARED.match(sample):
        reading = _read_as(sample, declared[1], text_names, start=declared.end())
        return reading[0] if reading else None
    readings = [
        reading
        for separator in dict.fromkeys([usual_separator, ",", ";", "\t", "|"])
        if separator in sample and (reading := _read_as(sample, separator, text_names))
    ]
    scored = [(score, dialect) for dialect, rows in readings if (score := _score(dialect, rows, text_names))]
    if scored:
        return max(scored, key=lambda pair: pair[0])[1]
    reading = _read_as(sample, None, text_names)
    return reading[0] if reading else None


def _read_as(
    sample: str, separator: str | None, text_names: Collection[str], start: int = 0
) -> tuple[Dialect, list[Record]] | None:
    text = sample[start:]
    quoted = not (separator == "\t" and _has_bare_quotes(text))
    found = list(islice(records(text, separator, quoted=quoted), _SAMPLE_ROWS))
    rows = [row for row, _ in found]
    if not any(map(filled, rows)):
        return None
    header = find_header(rows, text_names)
    end = found[header.first_row - 1][1] if header.first_row else 0
    cells = max(len(header.names), len(rows[min(header.first_row, len(rows) - 1)]))
    return Dialect(separator, quoted, header, cells, sample[: start + end]), rows


def _has_bare_quotes(text: str) -> bool:
    """Many programs write tab-separated files with no quoting at all: a line is a row, whatever it holds."""
    lines = [line.split("\t") for line in text.split("\n") if line.strip()]
    return len({len(cells) for cells in lines}) == 1 and any(
        '"' in cell and not _QUOTED_CELL.fullmatch(cell) for cells in lines for cell in cells
    )


def _score(dialect: Dialect, rows: list[Record], text_names: Collection[str]) -> float:
    """How well a separator explains the rows; 0 if it is only punctuation."""
    header = dialect.header
    at = header.first_row - header.is_named
    first = rows[at]
    if len(first) < 2:
        # A title may have been taken for the header. The reading is kept so that the error lists both candidates.
        widths = [len(row) for row in rows[at + 1 :] if filled(row)]
        is_table = len(header.alternative) > 1 and not is_prose(header.alternative) and not has_usual_name(first)
        return int(is_table and widths.count(len(header.alternative)) >= 0.7 * len(widths) > 2)
    body = [row for row in rows[at + 1 :] if filled(row)]
    agreement = sum(len(row) == len(first) for row in body) / len(body) if body else 1
    is_sure = header.is_named and not header.in_doubt
    is_usual = is_sure and (has_usual_name(first) or contains_name(first, text_names))
    # Taking rows for titles drops them, so that needs the most evidence.
    if titles := len(header.titles):
        set_apart = not filled(rows[at - 1]) or len(rows[0]) == len(first)
        if is_prose(first) and not (is_usual and set_apart and agreement >= 0.9):
            return 0
        fits = is_usual or ((is_sure or set_apart) and agreement >= 0.8 and len(body) >= titles)
    elif is_prose(first):
        fits = is_usual or (is_sure and agreement >= 0.9)
    else:
        fits = is_sure or agreement >= 0.8
    return 1 + agreement + is_usual + (0 if titles else 0.75) if fits else 0
