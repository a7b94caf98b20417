"""What changed between two sorted files, and whether it is more than chance."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from seedsort.model.label_sets import SEPARATOR
from seedsort.model.metrics import Scores, score_sets
from seedsort.reporting.intervals import Floats
from seedsort.reporting.significance import LEVEL, SMALL_BASE, compare_shares, paired_p_value, significant
from seedsort.reporting.sorted_file import describe_given_rows

_SAME_ROWS = 0.9  # of the longer file, for the two to be compared row by row


@dataclass(frozen=True)
class Change:
    before: float
    after: float
    p_value: float
    differs: int
    """1 or -1 for a significant rise or fall, else 0."""


@dataclass(frozen=True)
class Move:
    before: str
    after: str
    rows: int


@dataclass(frozen=True, repr=False)
class Comparison:
    """`paired` files hold the same texts. Only they have `changed`, `moves`, `fixed` and `broken`."""

    paired: bool
    rows: tuple[int, int]
    shares: dict[str, Change]
    """Of each category, with the largest change first. Rows with no category are the category ""."""
    accuracy: Change | None
    scores: tuple[Scores, Scores] | None
    changed: int | None
    fixed: int | None
    broken: int | None
    moves: list[Move]
    multi_label: bool
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"shares": [{"category": name} | asdict(one) for name, one in self.shares.items()]}

    def __repr__(self) -> str:
        differing = sum(bool(change.differs) for change in self.shares.values())
        return f"<Comparison of {self.rows[0]:,} and {self.rows[1]:,} rows: {differing} shares differ>"


def compare(before: pl.DataFrame, after: pl.DataFrame, *, multi_label: bool) -> Comparison:
    """Each has a text's `key`, `is_given`, and sorted lists of `categories` and `labels` with unified spellings."""
    before, after = (rows.with_columns(copy=pl.int_range(pl.len()).over("key")) for rows in (before, after))
    both = before.join(after, ["key", "copy"], suffix="_after")
    paired = both.height >= _SAME_ROWS * max(before.height, after.height)
    notes = []
    if paired:
        if alone := before.height + after.height - 2 * both.height:
            notes.append(f"Rows left out, as their text is in only one of the files: {alone:,}.")
        labels = pl.coalesce("labels_after", "labels")
        is_given = pl.col("is_given") | pl.col("is_given_after")
        before, after = (
            both.select(categories=side, labels=labels, is_given=is_given)
            for side in ("categories", "categories_after")
        )
    elif both.height > (1 - _SAME_ROWS) * min(before.height, after.height):
        notes.append(
            f"Texts in both files: {both.height:,}. The tests take no account of that, so they may miss a change."
        )

    sizes = before.height, after.height
    accuracy = scores = changed = fixed = broken = None
    moves: list[Move] = []
    labelled = [rows.drop_nulls("labels") for rows in (before, after)]
    scored = [rows.filter(~pl.col("is_given")) for rows in labelled]
    if given_count := sum(int(rows["is_given"].sum()) for rows in labelled[: 1 if paired else 2]):
        notes.append(describe_given_rows(given_count))
    if all(rows.height for rows in scored):
        scores = old, new = _scores(scored[0]), _scores(scored[1])
        if paired:
            was_right, is_right = (rows["categories"] == rows["labels"] for rows in scored)
            fixed, broken = int((is_right & ~was_right).sum()), int((was_right & ~is_right).sum())
            p = float(paired_p_value(fixed, broken))
        else:
            p = float(_compare_samples(new.accuracy, new.rows, old.accuracy, old.rows))
        accuracy = _change(old.accuracy, new.accuracy, p, passed=p <= LEVEL)
    if paired:
        cells = both.select(pl.col("categories", "categories_after").list.join(SEPARATOR))
        moved = cells.filter(pl.col("categories") != pl.col("categories_after"))
        commonest = moved.group_by(moved.columns).len().sort("len", *moved.columns, descending=[True, False, False])
        changed, moves = moved.height, [Move(*row) for row in commonest.rows()]
    shares = _share_changes(before["categories"], after["categories"], paired=paired)
    return Comparison(paired, sizes, shares, accuracy, scores, changed, fixed, broken, moves, multi_label, notes)


def _compare_samples(share: ArrayLike, row_count: int, other_share: ArrayLike, other_row_count: int) -> Floats:
    is_small = min(row_count, other_row_count) < SMALL_BASE
    return compare_shares(share, row_count, other_share, other_row_count, exact=is_small).p_value


def _change(before: float, after: float, p: float, *, passed: bool) -> Change:
    return Change(float(before), float(after), float(p), int(np.sign(after - before)) if passed else 0)


def _scores(rows: pl.DataFrame) -> Scores:
    pairs = rows.group_by("labels", "categories").len().rows()
    return score_sets({(tuple(labels), tuple(given)): count for labels, given, count in pairs})


def _share_changes(before: pl.Series, after: pl.Series, *, paired: bool) -> dict[str, Change]:
    lines = [
        lists.to_frame("name").with_row_index().explode("name", empty_as_null=True).fill_null("")
        for lists in (before, after)
    ]
    counts = [Counter(dict(some["name"].value_counts().rows())) for some in lines]
    names = sorted(counts[0] | counts[1])
    old, new = (np.array([some[name] for name in names]) for some in counts)
    if paired:
        stayed = dict(lines[0].join(lines[1], ["index", "name"])["name"].value_counts().rows())
        same = np.array([stayed.get(name, 0) for name in names])
        p = paired_p_value(new - same, old - same)
    else:
        p = _compare_samples(new / len(after), len(after), old / len(before), len(before))
    changes = {
        name: _change(old[k] / len(before), new[k] / len(after), p[k], passed=passed)
        for k, (name, passed) in enumerate(zip(names, significant(p), strict=True))
    }
    return dict(sorted(changes.items(), key=lambda item: -round(abs(item[1].after - item[1].before), 12)))
