"""How well predicted categories agree with true labels."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from seedsort.seeds import unify

Names = tuple[str, ...]


@dataclass(frozen=True)
class CategoryScore:
    category: str
    rows: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Confusion:
    label: str
    predicted: str | None
    rows: int


@dataclass(frozen=True)
class Scores:
    """Figures from 0 to 1. Macro figures average over the categories among the true labels."""

    rows: int
    correct: int
    """The rows whose categories are all right, with none missing."""
    accuracy: float
    macro_precision: float
    macro_recall: float
    macro_f1: float
    micro_precision: float
    micro_recall: float
    micro_f1: float
    labels_per_row: float
    predicted_per_row: float
    categories: list[CategoryScore]
    confusions: list[Confusion]
    """The commonest first."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def score(pairs: Mapping[tuple[str, str | None], int]) -> Scores:
    """Score the number of rows with each (true label, prediction). A prediction of None is wrong."""
    return score_sets({((label,), (guess,) if guess else ()): rows for (label, guess), rows in pairs.items()})


def score_sets(pairs: Mapping[tuple[Names, Names], int]) -> Scores:
    """Score the number of rows with each (true labels, predictions). Either may be empty."""
    commonest = sorted(pairs, key=lambda pair: (-pairs[pair], pair))
    name = unify(dict.fromkeys(one for side in (1, 0) for pair in commonest for one in pair[side]))
    actual, guessed, right = Counter[str](), Counter[str](), Counter[str]()
    wrong = Counter[tuple[str, str | None]]()
    correct = 0
    for pair in commonest:
        labels, guesses = (dict.fromkeys((name[one] for one in side), pairs[pair]) for side in pair)
        actual.update(labels)
        guessed.update(guesses)
        right.update({label: rows for label, rows in labels.items() if label in guesses})
        missed, extra = [one for one in labels if one not in guesses], guesses.keys() - labels.keys()
        correct += 0 if missed or extra else pairs[pair]
        # Among several mistakes in one row there is no telling which was taken for which.
        if not guesses or len(missed) == len(extra) == 1:
            wrong.update({(label, next(iter(extra), None)): pairs[pair] for label in missed})

    categories = [
        CategoryScore(label, rows, *_precision_recall_f1(right[label], guessed[label], rows))
        for label, rows in actual.most_common()
    ]
    total = sum(pairs.values())
    precision, recall, f1 = _precision_recall_f1(right.total(), guessed.total(), actual.total())
    return Scores(
        rows=total,
        correct=correct,
        accuracy=correct / total,
        macro_precision=fmean([category.precision for category in categories] or [0]),
        macro_recall=fmean([category.recall for category in categories] or [0]),
        macro_f1=fmean([category.f1 for category in categories] or [0]),
        micro_precision=precision,
        micro_recall=recall,
        micro_f1=f1,
        labels_per_row=actual.total() / total,
        predicted_per_row=guessed.total() / total,
        categories=categories,
        confusions=[Confusion(label, guess, rows) for (label, guess), rows in wrong.most_common()],
    )


def _precision_recall_f1(right: int, guessed: int, actual: int) -> tuple[float, float, float]:
    return right / max(guessed, 1), right / max(actual, 1), 2 * right / max(guessed + actual, 1)
