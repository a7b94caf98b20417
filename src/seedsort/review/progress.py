"""How the review is going, judged by the checks of this run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import polars as pl

from seedsort.advice.worth_checking import ROUND
from seedsort.reporting.intervals import rate_interval
from seedsort.review.snapshot import Snapshot

LEAST_RANDOM_CHECKS = 5
_LATEST_RANDOM_CHECKS = 200  # older ones were of a fit that has since improved
_WORTH_A_ROUND = 0.01  # of the unchecked texts, moved by the last round


@dataclass(frozen=True)
class Accuracy:
    checked: int
    right: int
    low: float
    high: float


@dataclass(frozen=True)
class Payoff:
    corrections: int
    moved: float
    """The share of the other texts that those corrections moved. They can have mended no more than that."""
    pays: bool


@dataclass
class Progress:
    offered: dict[str, bool] = field(default_factory=dict)
    """The keys of the texts that were offered for checking, and whether each was drawn at random."""
    first_answers: dict[str, frozenset[str]] = field(default_factory=dict)
    """What the fit said of each, when the user first gave an answer."""
    trail: list[tuple[int, pl.Series]] = field(default_factory=list)
    """Recent fits of the present categories: how many corrections each had, and its cells."""

    def offer(self, keys: Iterable[str], *, at_random: bool) -> None:
        for key in keys:
            if key not in self.first_answers:
                self.offered[key] = at_random or self.offered.get(key, False)

    def note_answers(self, before: Snapshot, keys: Iterable[str]) -> None:
        for key in self.offered.keys() & keys:
            if before.work.answer(key) is None:
                self.first_answers.setdefault(key, frozenset(before.answer(before.texts.by_key[key])))

    def note_renaming(self, names: Mapping[str, str]) -> None:
        for key, answer in self.first_answers.items() if names else ():
            self.first_answers[key] = frozenset(names.get(name, name) for name in answer)

    def note_fit(self, now: Snapshot, *, has_new_seeds: bool) -> None:
        """Keeps one fit that is a round behind, and the later ones."""
        count = len(now.fit.work.usable.by_key) if now.fit else 0
        trail = [] if has_new_seeds else [one for one in self.trail if one[0] < count]
        behind = sum(earlier <= count - ROUND for earlier, _ in trail)
        self.trail = [*trail[max(behind - 1, 0) :], (count, now.predicted)]

    def verdicts(self, now: Snapshot, *, at_random: bool) -> list[bool]:
        """Whether the fit was right, in order. Checks that were undone, or gave a name since removed, do not count."""
        choices = set(now.work.choices)
        return [
            said == given.keys()
            for key, said in list(self.first_answers.items())
            if self.offered[key] == at_random and said <= choices and (given := now.work.answer(key)) is not None
        ]

    def accuracy(self, now: Snapshot) -> Accuracy | None:
        """From the random checks alone: the unsure texts are chosen because they are hard."""
        verdicts = self.verdicts(now, at_random=True)[-_LATEST_RANDOM_CHECKS:]
        if len(verdicts) < LEAST_RANDOM_CHECKS:
            return None
        low, high = rate_interval(sum(verdicts), len(verdicts), len(now.texts.keys))
        return Accuracy(len(verdicts), sum(verdicts), float(low), float(high))

    def payoff(self, now: Snapshot) -> Payoff | None:
        if not (trail := self.trail) or (corrections := trail[-1][0] - trail[0][0]) < ROUND:
            return None
        moved = now.differ(trail[0][1], trail[-1][1]).filter(now.corrected.is_null())
        share = float(moved.sum()) / max(len(moved), 1)
        return Payoff(corrections, share, share * ROUND / corrections >= _WORTH_A_ROUND)
