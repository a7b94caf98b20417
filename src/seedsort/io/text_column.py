"""Finding the column that holds the texts. Where several could be meant, the user is asked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.io.cells import as_text
from seedsort.io.columns import listed
from seedsort.io.headers import TEXT_NAMES, column_key, hints_at_text, name_words
from seedsort.io.rows import filled
from seedsort.io.table import Table

_SAMPLE_ROWS = 2_000
# Scripts that put no spaces between words count two characters as one.
_WORD = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,2}|\S*\p{L}\S*"
_DATE = r"^\s*\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ ,T]+[\d:.]+(\s*[APap]\.?[Mm]\.?)?(\s*[A-Z]{1,4})?[-+\d: ]*$"
_ADDRESS = r"^\s*(\S+@\S+|https?://\S+)\s*$"
_IDENTIFIER = r"^[!-~]*\d[!-~]*$"
_COMMON_WORD = r"(?:^|\s)\p{Ll}{2,}\b|\p{Lo}{2}"  # not capitalised, unlike a proper noun
_ENTITY_HEADING = re.compile(r"(?:.* )?(?:\w*name|nom|nombre|author|user|who|customer|respondent|company|address)s?")


@dataclass(frozen=True)
class _Profile:
    name: str
    heading: str  # of a field inside JSON, its last key
    words: float = 0  # in a cell
    distinct: int = 0
    filled: int = 0
    has_common_words: bool = False

    @property
    def is_free_text(self) -> bool:
        """False for a categorical column, and for the names of people or organisations."""
        is_entity = self.words < 8 and _ENTITY_HEADING.fullmatch(name_words(self.heading))
        return self.distinct >= min(30, self.filled / 4) and not is_entity

    @property
    def has_sentences(self) -> bool:
        return self.is_free_text and self.words >= (3 if self.has_common_words else 6)

    @property
    def has_only_codes(self) -> bool:
        return self.words < 0.5 or (self.words <= 1 and self.distinct <= min(3, self.filled - 1))


def find_text_column(table: Table, name: str | None, *, exclude: Iterable[str] = ()) -> str:
    """The column or field called `name`, or else the only one outside `exclude` that can be meant."""
    if name is not None:
        return table.column(name)
    excluded = {column_key(column) for column in exclude}
    _check_header(table, is_named=bool(excluded))
    prefixes = tuple(f"{key}." for key in excluded)
    fields = [
        name
        for name in table.columns_and_fields()
        if name in table.columns or not column_key(name).startswith(prefixes)
    ]
    columns = [column for column in fields if column_key(column) not in excluded]
    if not columns:
        raise SeedsortError(
            f"{table.name} has no column left for the texts, only {listed(table.columns)}. "
            "Check the columns given to the other options."
        )
    candidates = columns if len(columns) == 1 else _candidates(table, columns)
    if len(candidates) != 1:
        raise SeedsortError(
            f"Several columns of {table.name} could be the text: {listed(candidates, table.labels)}. "
            "Pass --text to choose one."
            if candidates
            else f"No column of {table.name} looks like text. Pass --text with one of {listed(columns)}."
        )
    return candidates[0]


def _check_header(table: Table, *, is_named: bool) -> None:
    """Raise if the header is ambiguous. With `is_named`, another option has matched one of its cells."""
    header = next(iter(table.headers.values()), None)
    if header is None or not header.in_doubt or is_named:
        return
    if header.alternative:
        raise SeedsortError(
            f"The header of {table.name} could be {listed(filled(table.columns))}, or the later row "
            f"{listed(filled(header.alternative))}. Pass --text with the text column's name in the header."
        )
    raise SeedsortError(
        f"The first row of {table.name}, {listed(table.columns)}, could be a header or a text. If it is the header, "
        "pass --text with the column's name. If not, pass --text column_N, where N is the column's number from 1."
    )


def _candidates(table: Table, columns: list[str]) -> list[str]:
    sample = table.first_rows.gather_every(max(1, table.first_rows.height // _SAMPLE_ROWS))
    profiles = [_profile(name, table.values(sample, name)) for name in columns]
    named_text = [one for one in profiles if name_words(one.heading) in TEXT_NAMES]
    if named_text:  # a record's own text, not that of a tweet quoted inside it
        depth = min(one.name.count(".") for one in named_text)
        named_text = [one for one in named_text if one.name.count(".") == depth]
    if len(named_text) == 1 and not (named_text[0].has_only_codes and any(one.has_sentences for one in profiles)):
        return [named_text[0].name]
    if sample.is_empty():
        raise SeedsortError(f"{table.name} has a header but no rows. Give a file that holds texts.")
    with_words = [one for one in profiles if one.words >= 0.5]
    if marked := [one.name for one in with_words if one.name in table.marked_as_text]:
        return marked
    likely = [one for one in with_words if one.has_sentences or hints_at_text(one.heading)]
    return [one.name for one in with_words if not likely or one in likely or _is_alternative(one, likely)]


def _is_alternative(column: _Profile, likely: list[_Profile]) -> bool:
    """Return whether `column` could hold short answers beside `likely` columns such as job titles or products."""
    longest = max(likely, key=lambda profile: profile.words)
    if longest.words >= 4:
        return column.is_free_text and column.has_common_words and column.words >= longest.words / 2
    has_named_text = longest.has_common_words and hints_at_text(longest.heading)
    return column.is_free_text and (column.has_common_words or not has_named_text)


def _profile(name: str, column: pl.Series) -> _Profile:
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum, pl.Binary):
        return _Profile(name, column.name)
    texts = as_text(column).drop_nulls().str.head(500)
    texts = texts.filter(~texts.str.contains(r"^(-\d+)?$"))  # blanks and missing-value codes
    if texts.str.contains(f"{_DATE}|{_ADDRESS}").sum() > 0.9 * len(texts):
        return _Profile(name, column.name)
    words = int(texts.str.replace(_IDENTIFIER, "").str.count_matches(_WORD).sum()) / max(len(texts), 1)
    common = texts.str.contains(_COMMON_WORD).sum() > len(texts) / 2
    return _Profile(name, column.name, words, texts.n_unique(), len(texts), common)
