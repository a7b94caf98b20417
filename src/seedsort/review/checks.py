"""Refuse options and changes that would strand a person's answers, or that could not be fitted."""

from seedsort.errors import SeedsortError
from seedsort.model.categories import Categories
from seedsort.model.label_sets import NONE, SEPARATOR
from seedsort.review.snapshot import Snapshot
from seedsort.review.work import Work
from seedsort.seeds import name_key


def check_form(work: Work) -> None:
    """Without the option, such corrections would be offered for removal as mistakes."""
    has_none = any(name_key(row.category) == NONE for row in work.corrections.by_key.values())
    if not work.multi_label and (has_none or any(SEPARATOR in name for name in work.unknown)):
        raise SeedsortError("Some corrections give a text several categories, or none. Add --multi-label.")


def check_change(now: Snapshot, work: Work) -> None:
    """`work` is the change's result."""
    if work.seeds.categories:
        Categories(work.seeds, now.meaning.language).check_usable()
    if work.multi_label and (name := next((name for name in work.choices if SEPARATOR in name), None)):
        raise SeedsortError(f"{name!r} holds `{SEPARATOR}`, which separates a text's categories. Leave it out.")
    lost = set(map(name_key, now.work.choices)) - set(map(name_key, work.choices))
    for name, count in work.unknown.items():
        if name_key(name) in lost:
            raise SeedsortError(
                f"{name!r} would take no texts, but has corrections ({count:,}). Merge or split it, or move them first."
            )
    labels = now.texts.rows.get_column("label", default=None)
    for cell in [] if labels is None else labels.drop_nulls().unique():
        for name in now.names_in(cell):
            if name_key(name) in lost:
                raise SeedsortError(
                    f"The file's column of labels gives {name!r}, and a review never changes that file. "
                    "Change the name there and in the seeds, then start `seedsort review` again."
                )
