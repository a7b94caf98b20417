"""Finding the header among a sheet's first rows, and naming the columns."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import median_high

from seedsort.io.cells import folded
from seedsort.io.extra_rows import NO_ANSWER, count_subheaders
from seedsort.io.rows import Row, cell_at, column_of, extent, filled, is_number, is_prose

# Names that mean the text itself, and names that often stand beside it.
TEXT_NAMES = frozenset(
    {"text", "texts", "tweet", "tweets", "full text", "tweet text", "texte", "texto", "testo", "文本"}
)
USUAL_NAMES = TEXT_NAMES | frozenset(
    re.findall(
        r"\w+",
        "headline headlines title titles message messages comment comments review reviews body content "
        "description feedback sentence sentences question questions query utterance post posts subject "
        "summary response answer snippet complaint document titel kommentar nachricht beschreibung "
        "titre commentaire comentario mensaje 标题 内容 评论",
    )
)
_MAX_TITLE_ROWS = 30
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/]\d\d)?")
_CODE = re.compile(r"[A-Za-z]{1,5}[-_#]?\d+")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me)\b")
# Frames need distinct names, so a repeat becomes `name_2`. This invisible sign lets writers undo that.
_RENAMED = "\u2063"


@dataclass(frozen=True)
class Header:
    names: list[str]
    first_row: int  # the one below the header
    is_named: bool = True  # False where the file has no header
    in_doubt: bool = False  # the row could also be a record or a title
    subheaders: Sequence[Row] = ()  # the first rows below it, if they too describe the columns
    titles: Sequence[Row] = ()  # the non-blank rows above it
    alternative: Row = ()  # a later row that could be the header instead


def column_key(name: str) -> str:
    return folded(shown_name(name))


def shown_name(name: str) -> str:
    return name.replace(_RENAMED, "")


def typed_name(name: str) -> str:
    return name.partition(_RENAMED)[0]


def name_words(name: str) -> str:
    return column_key(re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]", " ", typed_name(name)))


def has_usual_name(row: Row) -> bool:
    return any(name_words(cell) in USUAL_NAMES for cell in filled(row))


def hints_at_text(name: str) -> bool:
    """True of `Customer feedback` and `review_body`."""
    words = name_words(name).split()
    return 0 < len(words) <= 3 and (words[-1] in USUAL_NAMES or words[0] in TEXT_NAMES)


def contains_name(row: Row, names: Collection[str]) -> bool:
    """Return whether a cell, or its first line, equals one of `names` regardless of case and spacing."""
    keys = {column_key(name.replace("\\n", " ")) for name in names}
    return any(keys & {column_key(cell), column_key(cell.partition("\n")[0])} for cell in filled(row))


def find_header(rows: Sequence[Row], text_names: Collection[str] = ()) -> Header:
    """Return the header of a table that starts with `rows`, at least one of which is not blank.

    The header is the first plausible row, unless another has one of `text_names`, the values of --text.
    """
    indices = [index for index, row in enumerate(rows) if filled(row)]
    table = [rows[index] for index in indices]
    after_blank = [n for n in range(1, min(len(table), _MAX_TITLE_ROWS)) if indices[n] > indices[n - 1] + 1]
    start, alternative = _skip_titles(table, after_blank)
    is_header = _is_header(table[start], table[start + 1 :])
    in_doubt = is_header is None or alternative != start
    candidates = [start, *range(min(len(table), _MAX_TITLE_ROWS) if in_doubt else start)]
    named = [n for n in candidates if contains_name(table[n], text_names)]
    start = named[0] if named else start
    row, body = table[start], table[start + 1 :]
    # Trailing columns with no name and no values are padding.
    row = row[: max([extent(row), *(extent(other[: len(row)]) for other in body)])]
    subheaders = body[: count_subheaders(row, body)]
    if named or subheaders:
        return Header(_distinct(row), indices[start] + 1, subheaders=subheaders, titles=table[:start])
    default_names = [f"column_{number + 1}" for number in range(max(len(row), extent(table[alternative])))]
    if is_header is False or (in_doubt and contains_name(default_names, text_names)):
        return Header(default_names, indices[0], is_named=False)
    other_row = table[alternative] if alternative != start else ()
    return Header(_distinct(row), indices[start] + 1, in_doubt=in_doubt, titles=table[:start], alternative=other_row)


def _skip_titles(table: list[Row], after_blank: list[int]) -> tuple[int, int]:
    """Return the index of the first plausible header, and that of another candidate (the same if there is none)."""
    width = median_high(map(extent, table))
    # A single name after one empty cell is a header above an unnamed index column.
    spans = [extent(row) >= width and (len(filled(row)) > 1 or extent(row) == width == 2) for row in table]
    start = spans.index(True) if any(spans[:_MAX_TITLE_ROWS]) else 0
    row, body = table[start], table[start + 1 :]
    if start and not _is_certain_header(row, body):
        if width == 1:
            return 0, 0
        # Narrow rows directly above the table may be its header and first records.
        for index in range(max((n for n in after_blank if n <= start), default=0), start):
            above = table[index]
            if has_usual_name(above) or (len(filled(above)) > 1 and _is_names(above) and not is_prose(above)):
                return index, start if _is_usual_header(row, body) else index
        if not _is_header(row, body) or (_has_question(table[start - 1]) and start not in after_blank):
            return 0, start
    if has_usual_name(row) or _has_question(row):
        return start, start
    # A full-width row can still be a title, or name groups of columns.
    later = [start + 1] * (bool(body) and len(filled(row)) < width) + [n for n in after_blank if n > start]
    for index in later:
        if len(filled(table[index])) >= width and _is_certain_header(table[index], table[index + 1 :]):
            return index if index == start + 1 else start, index
    is_plausible = _is_names(row) and len(filled(row)) >= max(width, 2)
    return start, next((n for n in later if not is_plausible and _is_usual_header(table[n], table[n + 1 :])), start)


def _is_header(row: Row, body: Sequence[Row]) -> bool | None:
    """Return True for a header, False for a record, and None if the row could be either."""
    columns, width = _pair_with_columns(row, body), extent(row)
    has_number = any(is_number(cell) and _has_same_pattern(cell, values) for cell, values in columns)
    has_repeat = any(cell in values for cell, values in columns)
    if _has_word_above_numbers(columns):
        return True
    if columns and _has_same_pattern(*columns[0]) and (has_number or not _is_short(row)):  # an id
        return False
    has_hint = any(hints_at_text(cell) and cell not in dict(columns).get(cell, ()) for cell in filled(row))
    if has_hint or (_has_question(row) and not (has_repeat and width == 2)):
        return not has_number or _is_short(row) or None
    if width == 1:
        return len(cell_at(row, 0).split()) == 1 or None
    # A checkbox column repeats its heading between blanks, and a categorical column never contains its heading.
    has_checkbox = any(set(values) == {cell} and len(values) < len(body) for cell, values in columns)
    has_category = any(cell not in values and len(values) >= 10 * len(set(values)) for cell, values in columns)
    if not has_number and (has_checkbox or has_category):
        return True
    if has_number or has_repeat:
        return False if width == 2 or (has_number and not _is_short(row)) else None
    return _is_short(row) or None


def _is_certain_header(row: Row, body: Sequence[Row]) -> bool:
    """Return whether the evidence for `row` justifies discarding the rows above it."""
    columns = _pair_with_columns(row, body)
    if not _is_names(row) or any(_has_same_pattern(cell, values) for cell, values in columns):
        return False
    text_columns = [values for cell, values in columns if name_words(cell) in TEXT_NAMES]
    has_text = any(median_high(len(value.split()) for value in values) > 1 for values in text_columns)
    return has_text or _has_word_above_numbers(columns)


def _is_usual_header(row: Row, body: Sequence[Row]) -> bool:
    has_record_pattern = any(_has_same_pattern(*pair) for pair in _pair_with_columns(row, body))
    return _is_names(row) and _is_short(row) and has_usual_name(row) and not has_record_pattern


def _pair_with_columns(row: Row, body: Sequence[Row]) -> list[tuple[str, list[str]]]:
    """Return each non-blank cell with the non-blank values below it, if there are any."""
    body = [other for other in body if filled(other) != filled(row)]  # concatenated files repeat their header
    pairs = ((cell_at(row, index), column_of(body, index)) for index in range(len(row)))
    return [(cell, values) for cell, values in pairs if cell and values]


def _has_word_above_numbers(columns: list[tuple[str, list[str]]]) -> bool:
    """Codes such as `T-1` count as numbers below a word that has no digits."""
    return any(
        all(map(is_number, values)) or (not re.search(r"\d", cell) and all(map(_CODE.fullmatch, values)))
        for cell, values in columns
        if not is_number(cell) and not NO_ANSWER.fullmatch(cell)
    )


def _has_same_pattern(cell: str, values: list[str]) -> bool:
    """Return whether `cell` is a number above numbers, or a code such as `T-1` above `T-2`."""
    if is_number(cell):
        return all(map(is_number, values)) and not _is_year_heading(cell, values)
    return cell != values[0] and re.sub(r"\d+", "0", cell) == re.sub(r"\d+", "0", values[0])


def _is_year_heading(cell: str, values: list[str]) -> bool:
    return bool(_YEAR.fullmatch(cell)) and not any(re.match(r"[12]\d{3}(?!\d)", value) for value in values)


def _has_question(row: Row) -> bool:
    """A question in the first person is a customer's, not a survey's."""
    return any(cell.rstrip(" *").endswith(("?", "？")) and not _FIRST_PERSON.search(cell) for cell in filled(row))


def _is_names(row: Row) -> bool:
    return not any(is_number(cell) and not _YEAR.fullmatch(cell) for cell in filled(row))


def _is_short(row: Row) -> bool:
    return not is_prose(row) and all(len(cell.split()) < 4 for cell in filled(row))


def _distinct(row: Row) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for cell in row:
        name = typed_name(cell or "")
        seen[name] += 1
        # Polars reads `*` and `^...$` as patterns rather than names.
        is_pattern = name == "*" or (name.startswith("^") and name.endswith("$"))
        names.append(f"{name}{_RENAMED}_{seen[name]}" if seen[name] > 1 or is_pattern else name)
    return names
