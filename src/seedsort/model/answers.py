"""A text's categories, each with its sentiment, and the two cells in which files hold them."""

from collections import Counter
from collections.abc import Iterator, Mapping

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.model.label_sets import SEPARATOR, join_labels, split_labels
from seedsort.seeds import name_key

Answer = dict[str, str]
"""Each category's sentiment, which is blank where it is not known."""

SENTIMENTS = ("positive", "neutral", "negative")
UNKNOWN_TONE = -2
"""Beside the tones 1, 0 and -1, whose names are `SENTIMENTS[1 - tone]`."""


def from_cells(category: str | None, sentiment: str | None, *, multi_label: bool) -> Answer:
    tones = (sentiment or "").split(SEPARATOR)
    names = split_labels(category, split=multi_label) or ()
    return {name: tones[place].strip().lower() if place < len(tones) else "" for place, name in enumerate(names)}


def to_cells(answer: Answer) -> tuple[str, str]:
    return join_labels(answer), SEPARATOR.join(answer.values()) if any(answer.values()) else ""


def mapped(answer: Answer, names: Mapping[str, str | None]) -> Answer:
    """With these names replaced, or left out. Two that become one keep a sentiment only if they do not disagree."""
    tones: dict[str, set[str]] = {}
    for name, tone in answer.items():
        if (new := names.get(name, name)) is not None:
            tones.setdefault(new, set()).update([tone] if tone else [])
    return {name: found.pop() if len(found) == 1 else "" for name, found in tones.items()}


def known_sentiments(
    labels: pl.Series, sentiments: pl.Series, classes: list[str], multi_label: bool
) -> Iterator[tuple[int, int, int]]:
    """The row, the class and the tone (-1, 0 or 1) of each sentiment that is given."""
    place = {name_key(name): number for number, name in enumerate(classes)}
    for row in sentiments.is_not_null().arg_true():
        for name, tone in from_cells(labels[row], sentiments[row], multi_label=multi_label).items():
            if tone and tone not in SENTIMENTS:
                raise SeedsortError(f"{tone[:40]!r} is no sentiment. Write {', '.join(SENTIMENTS)}, or leave it blank.")
            if tone:
                yield row, place[name_key(name)], 1 - SENTIMENTS.index(tone)


def count_names(cells: pl.Series, *, split: bool) -> Counter[str]:
    counts = Counter[str]()
    for cell, count in cells.rename("").value_counts().sort("").rows():
        counts.update(dict.fromkeys(split_labels(cell, split=split) or (), count))
    return counts
