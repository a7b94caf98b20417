"""Finding the column that a user means."""

from collections.abc import Mapping

from seedsort.errors import SeedsortError, abridged, did_you_mean
from seedsort.io.headers import column_key, shown_name

_MOST_LISTED = 40
_SHOWN_CHARACTERS = 80
_SHORTEST_START = 20  # characters


def described(name: str, labels: Mapping[str, str] | None = None) -> str:
    """A column's name for a message, on one line and with its label: `'Q2' (What went wrong?)`."""
    shown, label = (" ".join(shown_name(text).splitlines()) for text in (name, (labels or {}).get(name, "")))
    return repr(shown[:_SHOWN_CHARACTERS]) + (f" ({label[:_SHOWN_CHARACTERS]})" if label else "")


def listed(columns: list[str], labels: Mapping[str, str] | None = None) -> str:
    return abridged([described(name, labels) for name in columns], _MOST_LISTED)


def find_column(columns: list[str], name: str, labels: Mapping[str, str] | None = None) -> str:
    """The column of that name or label, whatever its case and spaces. The start of a long one is enough."""
    if name in columns:
        return name
    key = column_key(name.replace("\\n", " "))
    titles = [*zip(columns, columns, strict=True), *(labels or {}).items()]
    matches = (
        [column for column in columns if column_key(column) in (key, column_key(name))]
        or [column for column, title in titles if key in (column_key(title), column_key(title.partition("\n")[0]))]
        or [column for column, title in titles if len(key) >= _SHORTEST_START and column_key(title).startswith(key)]
    )
    if len(set(matches)) > 1:
        raise SeedsortError(f"{name!r} could mean any of {listed(matches, labels)}. Give the name exactly.")
    if not matches:
        raise SeedsortError(
            f"There is no column {name!r}.{did_you_mean(name, map(shown_name, columns))} "
            f"The columns are {listed(columns, labels)}."
        )
    return matches[0]
