"""Changes to the work, and their reversal. A reversal never takes back what was done elsewhere since."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from seedsort.commands.corrections import Correction
from seedsort.errors import SeedsortError
from seedsort.model.label_sets import split_labels
from seedsort.review.files import Content
from seedsort.review.work import Work
from seedsort.seeds import Seeds, changes, name_key
from seedsort.seeds.reverting import reverted

Rows = Mapping[str, Correction | None]
"""Corrections by their texts' keys. None is no correction."""


@dataclass(frozen=True)
class Change:
    title: str
    seeds: Seeds | None = None
    rows: Rows = field(default_factory=dict)
    renamed: Mapping[str, str] = field(default_factory=dict)

    def applied_to(self, work: Work) -> Work:
        corrections = work.corrections.changed(self.rows)
        return replace(work, seeds=work.seeds if self.seeds is None else self.seeds, corrections=corrections)


@dataclass(frozen=True)
class Step:
    """A change that was saved, with what it replaced."""

    change: Change
    old_seeds: Seeds
    old_rows: Rows
    contents: tuple[Content, Content]
    """Of the seeds file, before and after."""

    def reversal(self, work: Work) -> Change:
        change = self.change
        for old, new in change.renamed.items():
            return renaming(work, new, old, change.title)
        rows = {key: row for key, row in self.old_rows.items() if work.corrections.by_key.get(key) == change.rows[key]}
        if change.seeds is not None:
            return Change(change.title, reverted(work.seeds, self.old_seeds, change.seeds), rows)
        if not rows:
            raise SeedsortError("Its texts have been corrected again.")
        gone = {leaf.name for leaf in self.old_seeds.leaves()} - set(work.choices)
        for row in filter(None, rows.values()) if gone else ():
            for name in gone.intersection(split_labels(row.category, split=work.multi_label) or ()):
                raise SeedsortError(f"{name!r} is no longer a category that a text can be given.")
        return Change(change.title, rows=rows)


@dataclass
class History:
    """Of one tab."""

    done: list[Step] = field(default_factory=list)
    undone: list[Step] = field(default_factory=list)


def renaming(work: Work, name: str, new: str, title: str) -> Change:
    old = changes.find(work.seeds, name).name
    return Change(title, changes.rename(work.seeds, old, new), following(work, old, new), {old: new})


def following(work: Work, name: str, new: str | None) -> dict[str, Correction | None]:
    """The corrections that give a category, with another in its place, or without it."""
    return work.corrections.with_names(
        lambda one: new if name_key(one) == name_key(name) else one, split=work.multi_label
    )
