"""Match the user's labels to the categories."""

import numpy as np
import polars as pl

from seedsort.errors import SeedsortError, did_you_mean
from seedsort.model.label_sets import SEPARATOR, label_lists
from seedsort.numerics import Array
from seedsort.seeds import Category, Seeds, check_name, name_key

_NUMBERED = " Labels must be the categories' names, not their numbers (which scikit-learn's ensembles pass)."


def categories_of_labels(labels: pl.Series) -> Seeds:
    """A category for each label. Of `Sport` and `sport`, the commoner spelling names it."""
    counts = labels.drop_nulls().rename("label").value_counts().sort("count", "label", descending=[True, False])
    names: dict[str, str] = {}
    for label in counts["label"]:
        check_name(label)
        if SEPARATOR in label:
            raise SeedsortError(
                f"The label {label[:80]!r} names several categories. Pass --multi-label, or, "
                f"if it is one category, rename it without {SEPARATOR!r}."
            )
        names.setdefault(name_key(label), label)
    if len(names) < 2:
        raise SeedsortError(
            f"The labels name {len(names)} categories, and sorting needs at least two. "
            "Label texts of each category, or give the categories' names."
        )
    return Seeds(tuple(Category(name) for name in names.values()))


def label_numbers(labels: pl.Series, classes: list[str]) -> Array:
    """Each label's place among the classes, or -1 where it is blank."""
    place = {name_key(name): number for number, name in enumerate(classes)}
    numbers = {}
    for label in labels.drop_nulls().unique(maintain_order=True):
        if name_key(label) not in place:
            hint = _NUMBERED if label.isdigit() else did_you_mean(label, classes)
            hint = " To give a text several categories, pass --multi-label." if SEPARATOR in label else hint
            raise SeedsortError(
                f"The label {label[:80]!r} is not a category that a text can be given.{hint} "
                "Correct it, clear it, or add it to the categories."
            )
        numbers[label] = place[name_key(label)]
    if not numbers:
        return np.full(len(labels), -1)
    return labels.replace_strict(numbers, default=-1, return_dtype=pl.Int64).to_numpy(writable=True)


def label_matrix(labels: pl.Series, classes: list[str], *, split: bool) -> tuple[Array, Array]:
    """Which rows have a label, and texts by classes, True for each category in it. With `split` it may hold several."""
    names, rows = labels, np.arange(len(labels))
    if split:
        lists = label_lists(labels)
        names, rows = _flat(lists), np.repeat(rows, lists.list.len().fill_null(0))
    numbers, members = label_numbers(names, classes), np.zeros((len(labels), len(classes)), bool)
    members[rows[numbers >= 0], numbers[numbers >= 0]] = True
    return (lists if split else labels).is_not_null().to_numpy(), members


def names_in(labels: pl.Series, *, split: bool) -> pl.Series:
    """Each name of each label."""
    return _flat(label_lists(labels)) if split else labels.drop_nulls()


def _flat(lists: pl.Series) -> pl.Series:
    return lists.explode(empty_as_null=False, keep_nulls=False)
