"""The names of the columns that seedsort adds to a file, and how to find them again."""

import re
from dataclasses import dataclass

from seedsort.errors import SeedsortError
from seedsort.io import find_column
from seedsort.io.columns import listed
from seedsort.io.headers import column_key

PREFIX = "seedsort_"
_PREDICTION = re.compile(rf"(?P<start>(?:{PREFIX})*(?:(?P<text>.+)_)??)category(?P<rank>_\d+)?")
_ADDED = re.compile(r"(category|confidence)(_\d+)?|code|sentiment|parent|because")

_LIKELY_INPUTS = ("code", "sentiment", "parent")  # before the prediction, these are the user's own columns


@dataclass(frozen=True)
class ResultColumns:
    predicted: str
    confidence: str | None
    added: tuple[str, ...]
    """Every column that came with the prediction, and so cannot be the text."""
    parent: str | None = None
    sentiment: str | None = None
    text: str | None = None
    """The column that was sorted, where the prediction is named after it."""


def new_column_names(existing: list[str], wanted: list[str]) -> dict[str, str]:
    """The name that each wanted column gets: if any is taken, all take a prefix."""
    taken = {column_key(name) for name in existing}
    prefix = ""
    while any(column_key(prefix + name) in taken for name in wanted):
        prefix += PREFIX
    return {name: prefix + name for name in wanted}


def find_result_columns(columns: list[str], predicted: str | None = None, text: str | None = None) -> ResultColumns:
    """The prediction and what came with it in a sorted file.

    `predicted` names the column outright. Where several columns were sorted, the name of one, `text`, will do.
    """
    if predicted is not None:
        return _columns_around(find_column(columns, predicted), columns)
    found = [
        result
        for name in columns
        if (match := _PREDICTION.fullmatch(column_key(name))) and not match["rank"]
        if (result := _columns_around(name, columns)).confidence or not match["text"]  # not `product_category`
    ]
    if not found:
        raise SeedsortError(
            f"There is no 'category' column among {listed(columns)}. "
            "Give a file that `seedsort classify` wrote, or name the column with --predicted."
        )
    # New columns go last, so of those for one text the last complete pair is the newest.
    newest = {result.text: result for result in [result for result in found if result.confidence] or found}
    if text is not None and text in newest:
        return newest[text]
    if text is not None and None in newest:
        return newest[None]
    if len(newest) > 1:
        raise SeedsortError(
            f"Several columns were sorted, into {listed([result.predicted for result in newest.values()])}. "
            "Choose one with --predicted, or name its texts with --text."
        )
    return newest.popitem()[1]


def _columns_around(predicted: str, columns: list[str]) -> ResultColumns:
    match = _PREDICTION.fullmatch(column_key(predicted))
    if match is None:
        return ResultColumns(predicted, None, (predicted,))
    start = match["start"]
    added = {
        role: name
        for place, name in enumerate(columns)
        if column_key(name).startswith(start) and _ADDED.fullmatch(role := column_key(name).removeprefix(start))
        if role not in _LIKELY_INPUTS or place > columns.index(predicted)
    }
    confidence = added.get(f"confidence{match['rank'] or ''}")
    text = next((name for name in columns if column_key(name) == match["text"]), match["text"]) if confidence else None
    beside = {} if match["rank"] else added  # a runner-up has no parent or sentiment
    return ResultColumns(
        predicted, confidence, tuple(added.values()), beside.get("parent"), beside.get("sentiment"), text
    )
