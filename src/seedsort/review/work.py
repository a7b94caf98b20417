"""A person's work: the categories and the corrections, as the two files hold them at one moment."""

from dataclasses import dataclass
from functools import cached_property

from seedsort.classifier.classifier import ClassifierSettings
from seedsort.commands.corrections import Corrections
from seedsort.model.answers import Answer, from_cells
from seedsort.model.categories import with_other
from seedsort.seeds import Seeds, name_key


@dataclass(frozen=True)
class Work:
    seeds: Seeds
    corrections: Corrections
    settings: ClassifierSettings

    @property
    def multi_label(self) -> bool:
        return self.settings.multi_label

    @property
    def has_sentiment(self) -> bool:
        return self.settings.sentiment

    @cached_property
    def choices(self) -> list[str]:
        """What a text can be corrected to, in the file's order. Where it must have a category, `other` is one."""
        seeds = self.seeds if self.multi_label and not self.settings.other else with_other(self.seeds)
        return [leaf.name for leaf in seeds.leaves()]

    @property
    def can_be_fitted(self) -> bool:
        return len(self.seeds.leaves()) >= (1 if self.settings.other or self.multi_label else 2)

    @cached_property
    def usable(self) -> Corrections:
        return self.corrections.within(self.seeds, split=self.multi_label)

    @cached_property
    def unknown(self) -> dict[str, int]:
        """The names in the corrections that are no category, and how many corrections give each."""
        known = {name_key(leaf.name) for leaf in with_other(self.seeds).leaves()}
        counts = self.corrections.names(split=self.multi_label)
        return {name: count for name, count in counts.items() if name_key(name) not in known}

    def answer(self, key: str) -> Answer | None:
        """The correction of a text, if it has one that counts."""
        found = self.usable.by_key.get(key)
        return None if found is None else from_cells(found.category, found.sentiment, multi_label=self.multi_label)
