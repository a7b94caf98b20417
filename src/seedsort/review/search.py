"""Which texts a view lists, and in what order."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from seedsort.advice.worth_checking import worth_checking
from seedsort.errors import SeedsortError
from seedsort.numerics import Array
from seedsort.review.progress import Progress
from seedsort.review.snapshot import Snapshot
from seedsort.seeds.categories import walk

RANDOM_IN_A_ROUND = 5
SPOT_CHECKS = 25
NEAREST_TEXTS = 200
_TERM = re.compile(r'"([^"]+)"|([^\s"]+)')
_CONFIDENCES = {"low": (0.0, 0.6), "middle": (0.6, 0.9), "high": (0.9, 2.0)}


@dataclass(frozen=True)
class Query:
    """What the page's address holds. A blank is no condition."""

    view: str = "all"
    category: str = ""
    search: str = ""
    by: str = ""
    """`meaning`, or else by word."""
    confidence: str = ""
    column: str = ""
    value: str = ""


def find_rows(now: Snapshot, query: Query) -> Array:
    """One row for each text that matches: the first that does."""
    of_row = now.texts.text_of_row
    matches = pl.Series(of_row >= 0) & _in_view(now, query.view)
    if query.category:
        matches &= _in_category(now, query.category)
    if query.confidence in _CONFIDENCES:
        matches &= now.confidence.is_between(*_CONFIDENCES[query.confidence], closed="left")
    if query.column and query.value:
        matches &= _has_value(now, query.column, query.value)
    if query.by != "meaning":
        for phrase, word in _TERM.findall(query.search):
            matches &= _holds(now.texts.rows["text"], phrase or word)
    rows = np.flatnonzero(matches.fill_null(False).to_numpy())
    rows = np.sort(rows[np.unique(of_row[rows], return_index=True)[1]])
    if query.by == "meaning" and query.search.strip():
        similarity = now.meaning.similarity(query.search)[of_row[rows]]
        return rows[np.argsort(-similarity, kind="stable")[:NEAREST_TEXTS]]
    if query.view == "all":
        return rows
    return rows[np.argsort(now.confidence.fill_null(2.0).to_numpy()[rows], kind="stable")]


def draw_round(now: Snapshot, view: str, skipped: list[int], progress: Progress) -> Array:
    """The rows to check next. Random ones come among the unsure, so that checking also measures the accuracy."""
    if now.fit is None:
        return np.zeros(0, int)
    is_open = now.corrected.is_null().to_numpy()[now.texts.first_rows] & ~now.fit.result.is_known
    is_open[skipped] = False
    order = now.texts.random_order
    at_random = order[is_open[order]][: SPOT_CHECKS if view == "spot" else RANDOM_IN_A_ROUND].tolist()
    progress.offer((now.texts.keys[text] for text in at_random), at_random=True)
    if view == "spot":
        return now.texts.rows_of(at_random)
    is_open[at_random] = False
    texts = worth_checking(now.fit.result, among=is_open & now.fit.result.decisions.is_predicted).tolist()
    progress.offer((now.texts.keys[text] for text in texts), at_random=False)
    for place, text in enumerate(at_random, 1):
        texts.insert(place * (RANDOM_IN_A_ROUND + 1) - 1, text)
    return now.texts.rows_of(texts)


def _in_view(now: Snapshot, view: str) -> pl.Series | bool:
    if view == "moved":
        return now.moved
    if view == "corrected":
        return now.corrected.is_not_null()
    if view == "leftovers":
        return pl.Series(np.isin(now.texts.text_of_row, now.fit.outliers if now.fit else []))
    return True


def _in_category(now: Snapshot, name: str) -> pl.Series:
    """A group has the texts of all its categories."""
    inside = {name} | {one.name for one, above in walk(now.work.seeds.categories) if name in (up.name for up in above)}
    return now.cells.is_in([cell for cell in now.cells.drop_nulls().unique() if inside & set(now.names_in(cell))])


def _has_value(now: Snapshot, column: str, value: str) -> pl.Series:
    """The whole value if some row has it, so that `1` does not find `10`. Otherwise any part of one."""
    if column not in now.texts.columns.columns:
        raise SeedsortError(f"The file has no other column {column!r}. Choose one that is listed.")
    cells, value = now.texts.columns[column].str.strip_chars().str.to_lowercase(), value.strip().lower()
    return cells == value if (cells == value).any() else cells.str.contains(value, literal=True)


def _holds(texts: pl.Series, term: str) -> pl.Series:
    """At the start of a word, in scripts that have case and so spaces: `late` finds "Later" but not "plate"."""
    start = r"(?:^|[\W_])" if term[0].lower() != term[0].upper() else ""
    words = r"\s+".join(re.sub("['’]", "['’]", pl.escape_regex(word)) for word in term.split())
    return texts.str.contains(f"(?i){start}{words}")
