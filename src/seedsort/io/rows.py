"""Small questions about rows of cells that are still text."""

import re
from collections.abc import Sequence

Row = Sequence[str | None]

_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*(?:[AP]M|[eE][-+]?\d+)?(?: (?:GMT|UTC)[-+\d:]*)?")


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell and not cell.isspace()]


def extent(row: Row) -> int:
    """The row's length without the blank cells at its end."""
    return max((index + 1 for index, cell in enumerate(row) if cell and not cell.isspace()), default=0)


def cell_at(row: Row, place: int) -> str:
    return (row[place] or "").strip() if place < len(row) else ""


def column_of(rows: Sequence[Row], place: int) -> list[str]:
    """The column's filled cells."""
    return [cell for row in rows if (cell := cell_at(row, place))]


def is_number(cell: str) -> bool:
    """Dates and times count as numbers."""
    return _NUMBER_OR_DATE.fullmatch(cell.strip()) is not None


def is_prose(row: Row) -> bool:
    """Whether this is a sentence that was split at its commas, each with a space after it."""
    rest = filled(row[1:])
    return bool(rest) and all(cell.startswith(" ") for cell in rest)
