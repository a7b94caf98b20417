"""Parse numbers with a decimal point or a decimal comma, with or without thousands separators."""

from typing import Literal

import polars as pl

from seedsort.errors import SeedsortError

DecimalMark = Literal["point", "comma"]

_CHARACTERS = {"point": ".", "comma": ","}
_LEADING_DIGITS = r"^[-+]?[1-9]\d{0,2}"
_SPACE = r"[ \u00a0\u202f'’]"


class NumberReader:
    """Parse the batches of one column.

    `1,250` and `1.250` are ambiguous. Unless `decimal_mark` is given, they follow the cells of the column in which the
    same character is unambiguous. Without such cells the point is the decimal mark, or the comma if `prefers_comma`.
    With `strict_column`, the column's name, raise SeedsortError instead of guessing.
    """

    def __init__(
        self, decimal_mark: DecimalMark | None = None, *, prefers_comma: bool = False, strict_column: str | None = None
    ) -> None:
        self._decimal_mark, self._prefers_comma, self._strict_column = decimal_mark, prefers_comma, strict_column
        self._evidence = {character: set[bool]() for character in ".,"}
        """For each character: True if it was seen as a decimal mark, False if as a thousands separator."""
        self._decisions: dict[str, tuple[bool, str]] = {}
        """For each character: whether it is the decimal mark in ambiguous cells, and the first such cell."""

    def __call__(self, cells: pl.Series) -> pl.Series:
        """Return null where a cell is not a finite number."""
        numbers = cells.cast(pl.Float64, strict=False)
        uses_comma = self._prefers_comma or self._decimal_mark == "comma" or any(self._evidence.values())
        if uses_comma or self._decisions or numbers.null_count() > cells.null_count():
            numbers = self._normalize_separators(cells).cast(pl.Float64, strict=False)
        return numbers.set(~numbers.is_finite().fill_null(True), None)

    def _normalize_separators(self, cells: pl.Series) -> pl.Series:
        has_spaces = cells.str.contains(rf"{_LEADING_DIGITS}({_SPACE}\d{{3}})+([.,]\d+)?$")
        cells = cells.str.replace_all(_SPACE, "").zip_with(has_spaces, cells)
        ambiguous, grouped = {}, {}
        for character, other in (".,", ",."):
            ambiguous[character] = cells.str.contains(rf"{_LEADING_DIGITS}[{character}]\d{{3}}$")
            grouped[character] = cells.str.contains(rf"{_LEADING_DIGITS}([{character}]\d{{3}})+([{other}]\d+)?$")
            if (grouped[character] & ~ambiguous[character]).any():
                self._evidence[character].add(False)
                self._evidence[other].add(True)
            if (cells.str.contains(rf"^[-+]?\d*[{character}]\d+$") & ~ambiguous[character]).any():
                self._evidence[character].add(True)
        for character in ".,":
            if self._is_decimal_mark(character, cells.filter(ambiguous[character])):
                grouped[character] &= ~ambiguous[character]
            cells = cells.str.replace_all(character, "", literal=True).zip_with(grouped[character], cells)
        return cells.str.replace(",", ".", literal=True)

    def _is_decimal_mark(self, character: str, ambiguous_cells: pl.Series) -> bool:
        if self._decimal_mark:
            return character == _CHARACTERS[self._decimal_mark]
        evidence = self._evidence[character]
        if character not in self._decisions:
            if ambiguous_cells.is_empty():
                return True
            default = (character == ",") == self._prefers_comma
            self._decisions[character] = next(iter(evidence)) if len(evidence) == 1 else default, ambiguous_cells[0]
        is_decimal, cell = self._decisions[character]
        is_plain_point = character == "." and not (self._prefers_comma or evidence or self._evidence[","])
        if self._strict_column is not None and evidence != {is_decimal} and not is_plain_point:
            raise SeedsortError(
                f"{cell!r} in column {self._strict_column!r} is ambiguous: it can be "
                f"{float(cell.replace(',', '.')):g} or {cell.replace(character, '')}. "
                "Pass --decimal-mark comma or --decimal-mark point."
            )
        return is_decimal
