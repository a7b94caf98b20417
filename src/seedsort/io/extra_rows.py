"""Rows of a sheet that are not data: more header rows, as survey tools write, and totals at the end.

They are kept in the output, but never sorted or counted.
"""

import math
import re
from collections.abc import Sequence

from seedsort.io.rows import Row, cell_at, column_of, filled, is_number

_QUALTRICS_ID = re.compile(r"""\{\s*["']ImportId["']\s*:""")
_QUALTRICS_TEXT = re.compile(r"""\{\s*["']ImportId["']\s*:\s*["'][^"']*[_-]TEXT["']""")
_OPEN_ENDED = "open-ended response"
_SURVEYMONKEY_KINDS = {_OPEN_ENDED, "response", "other (please specify)"}
_QUESTION_CODE = re.compile(r"Q\d[\w.]*", re.IGNORECASE)
_COUNTED = "rows?|records?|responses?|tickets?|items?"
_AMOUNT = re.compile(rf"(?:[A-Z]{{3}} ?)?\W*\d[\d\W]*(?:[A-Z]{{3}}|[eE][-+]?\d+|(?i:{_COUNTED})\)?)?|P[\dDTHMS.]+|=.*")
_TOTAL = re.compile(
    r"\W*(?:(?:grand|overall|sub)\W?)?"
    r"(?:totals?|totale|totaal|totalt|totaux|sum|summe|summa|suma|soma|gesamt(?:summe|ergebnis)?|insgesamt|ergebnis"
    r"|razem|celkem|toplam|yhteensä|итого|всего|合计|总计|合計|総計|합계|average|mean|count)"
    rf"(?:[\W\d]+(?:général|general|geral|amount|count|{_COUNTED}))?[\W\d]*",
    re.IGNORECASE,
)
NO_ANSWER = re.compile(r"n/?a|nan|null|none|unknown|no .*|not .*|don.t .*", re.IGNORECASE)
_AVERAGE = re.compile("average|mean|count", re.IGNORECASE)
_MOST_FOOTER_ROWS = 6


def count_subheaders(header: Row, body: Sequence[Row]) -> int:
    """How many of the first rows of `body` describe the columns."""
    for count, row in enumerate(body[:2], start=1):
        if any(_QUALTRICS_ID.match(cell) for cell in filled(row)):
            return count
    if not body or len(header) < 2 or any(map(is_number, filled(body[0]))):
        return 0
    row, below = body[0], body[1:]
    if (cell_at(header, 0), _letters(cell_at(row, 0))) == ("V1", "responseid"):  # Qualtrics' older layout
        return 1
    return int(any(test(header, row, below) for test in (_names_answers, _restates, _asks, _gives_units)))


def _names_answers(header: Row, row: Row, below: Sequence[Row]) -> bool:
    """Whether `row` names the answers of questions that span several columns, as in SurveyMonkey's exports."""
    cells = [cell.strip().casefold() for cell in filled(row)]
    if _OPEN_ENDED in cells:
        return True
    if filled(row[:1]) or not filled(header[:1]) or not below or len(column_of(below, 0)) < len(below):
        return False
    unnamed = [place for place in range(len(row)) if not cell_at(header, place) and cell_at(row, place)]
    return bool(_SURVEYMONKEY_KINDS.intersection(cells)) or (bool(unnamed) and bool(cell_at(row, unnamed[0] - 1)))


def _restates(header: Row, row: Row, below: Sequence[Row]) -> bool:
    """`Start Date` under `StartDate`. A ticked box repeats its heading too, but its column has blanks or repeats."""
    restated = 0
    for place, name in enumerate(header):
        cell, others = cell_at(row, place), column_of(below, place)
        if name and _letters(name) == _letters(cell) != "" and len(others) == len(below) > 0 and cell not in others:
            restated += 2 if len(cell.split()) != len(name.split()) or all(map(is_number, others)) else 1
    return restated >= 2


def _asks(header: Row, row: Row, below: Sequence[Row]) -> bool:
    """The questions' wording under their codes, `Q1` and `Q2`."""
    places = [place for place, name in enumerate(header) if _QUESTION_CODE.fullmatch(name or "")]
    asked = [place for place in places if "?" in cell_at(row, place)]
    answers = [cell for place in asked for cell in column_of(below, place)]
    return len(asked) > max(1, len(places) / 2) and sum("?" in cell for cell in answers) < len(answers) / 4


def _gives_units(header: Row, row: Row, below: Sequence[Row]) -> bool:
    """`kg` or `%` above columns of numbers, and nothing above the others."""
    columns = [column_of(below, place) for place in range(len(row)) if cell_at(row, place)]
    are_short = all(len(cell.split()) <= 2 and not NO_ANSWER.fullmatch(cell) for cell in filled(row))
    return are_short and all(column and all(map(is_number, column)) for column in columns) and _has_gap(row, below)


def _letters(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).casefold()


def marks_text(cell: str) -> bool:
    """Whether a subheader's cell says that its column holds typed answers."""
    return cell.casefold() == _OPEN_ENDED or _QUALTRICS_TEXT.match(cell) is not None


def is_label(cell: str) -> bool:
    """Whether a subheader's cell says what its column is about, and not only what kind it is."""
    return bool(cell) and cell.casefold() not in (_OPEN_ENDED, "response") and not _QUALTRICS_ID.match(cell)


def count_footers(rows: Sequence[Row]) -> int:
    """How many of a table's last `rows` are a total, or the totals and remarks below one."""
    for count in range(min(_MOST_FOOTER_ROWS, len(rows) - 1), 0, -1):
        above, (first, *rest) = rows[:-count], rows[-count:]
        if _is_total(first, above) and all(_follows_total(row, above) for row in rest):
            return count
    return 0


def _is_total(row: Row, above: Sequence[Row]) -> bool:
    """The word alone is too little, for "Total" may be someone's whole answer."""
    words = [cell for cell in filled(row) if any(map(str.isalpha, cell)) and not _is_amount(cell)]
    labels = list(filter(_TOTAL.fullmatch, words))
    if len(row) < 2 or (words and not labels):
        return False
    has_sum = any(_is_sum(cell_at(row, place), column_of(above, place)) for place in range(len(row)))
    if len(labels) < len(words):  # a column that was filled down to the end, such as a currency
        return has_sum and _has_gap(row, above) and all(len(cell.split()) <= 2 for cell in words)
    if not words:
        return has_sum and not cell_at(row, 0) and _has_gap(row, above)  # a first column counts rows, if anything
    place = list(row).index(words[0])
    if has_sum or all(map(is_number, column_of(above, place))):
        return True
    # A row with an id is someone's answer. So is "Average" under a question.
    heads_row = place == 0 and not _AVERAGE.search(words[0])
    return (heads_row or not cell_at(row, 0)) and _has_gap(row, above)


def _follows_total(row: Row, above: Sequence[Row]) -> bool:
    """Another total, an average, or a remark in the first column."""
    others = filled(row[1:])
    is_average = bool(_TOTAL.fullmatch(cell_at(row, 0))) and all(map(_is_amount, others))
    return is_average or _is_total(row, above) or (not others and _has_gap(row, above))


def _has_gap(row: Row, above: Sequence[Row]) -> bool:
    """Whether the row is blank in a column that every other row fills."""
    return any(not cell_at(row, place) and len(column_of(above, place)) == len(above) for place in range(len(row)))


def _is_amount(cell: str) -> bool:
    return _AMOUNT.fullmatch(cell) is not None


def _is_sum(cell: str, column: list[str]) -> bool:
    """`column` may be only the end of a long table, so the total may be greater than its sum."""
    try:
        total, *parts = (
            float(re.sub(r"(?![eE][-+]?\d)[^\d.-]", "", re.sub(r",(?=\d\d?\b)", ".", one))) for one in (cell, *column)
        )
    except ValueError:
        return False
    return len(parts) > 1 and (
        math.isclose(total, sum(parts), rel_tol=1e-3) or (len(parts) > 50 and total > sum(parts))
    )
