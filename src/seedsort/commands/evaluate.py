"""Score a sorted file against a column of true labels, or compare it with another."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, overload

import polars as pl

from seedsort.commands.sorting_model import GivenModel, is_multi_label, opened
from seedsort.errors import SeedsortError, abridged, did_you_mean
from seedsort.io.frames import Rows
from seedsort.model.label_sets import NONE
from seedsort.model.metrics import Names, Scores, score_sets
from seedsort.reporting.comparison import Comparison, compare
from seedsort.reporting.rows_kept import ConfidenceTally, RowsKept
from seedsort.reporting.sorted_file import SortedFile, describe_given_rows
from seedsort.seeds import name_key, unify

_NAMES_IN_A_NOTE = 5


@dataclass(frozen=True, repr=False)
class Evaluation:
    scores: Scores
    notes: list[str]
    multi_label: bool = False
    kept: list[RowsKept] = field(default_factory=list)
    """Accuracy as doubtful rows are left out."""

    def to_dict(self) -> dict[str, Any]:
        kept = [asdict(point) for point in self.kept]
        return self.scores.to_dict() | {"kept": kept, "multi_label": self.multi_label, "notes": self.notes}

    def __repr__(self) -> str:
        found = self.scores
        first = f"micro-F1 {found.micro_f1:.1%}" if self.multi_label else f"accuracy {found.accuracy:.1%}"
        return f"<Evaluation of {found.rows:,} rows: {first}, macro-F1 {found.macro_f1:.1%}>"


@overload
def evaluate(source: Rows, *, label: str, **options: Any) -> Evaluation: ...
@overload
def evaluate(source: Rows, second: Rows, **options: Any) -> Comparison: ...
def evaluate(  # type: ignore[misc]  # The overloads leave the options to this signature.
    source: Rows,
    second: Rows | None = None,
    *,
    label: str | None = None,
    text: str | None = None,
    predicted: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    model: GivenModel = None,
    single_label: bool = False,
    multi_label: bool = False,
) -> Evaluation | Comparison:
    """Rows with a blank label are left out. A row with no category is wrong, unless its label is `(none)`.

    Rows whose category was given, not predicted, are left out too: they have a category but no confidence.
    Cells are split at `|` if `multi_label`, and not if `single_label`. By default the `model` that classified the file
    decides, or else the cells do.
    With a `second` file, the result is what changed from the first to it, and `label` may be left out.
    """
    splits_cells = is_multi_label(opened(model), single_label=single_label, multi_label=multi_label)
    files = [
        SortedFile(rows, sheet, predicted, text=text, encoding=encoding, multi_label=splits_cells)
        for rows in (source, second)
        if rows is not None
    ]
    if second is not None:
        return _compare(files, label)
    if label is None:
        raise SeedsortError("Name the column of true labels with --label, or give a second sorted file to compare.")
    return files[0].read_with(partial(_score, files[0], _label_column(files[0], label)))


def _label_column(file: SortedFile, label: str) -> str:
    if (label := file.column(label)) == file.results.predicted:
        raise SeedsortError(
            f"The column {label!r} cannot be both the prediction and the truth. "
            "Name the true labels with --label, and the predictions with --predicted."
        )
    return label


def _read_for_comparison(file: SortedFile, label: str | None) -> pl.DataFrame:
    column = None if label is None else _label_column(file, label)
    # A spreadsheet may have changed a text's spaces, or put an apostrophe before it.
    key = pl.col("text").fill_null("").str.replace_all(r"[\s']", "").hash()
    batches = file.batches(label=column, text=file.text_column(exclude=filter(None, [column])))
    rows = pl.concat(b.select("categories", "is_given", labels=file.names_in(b["label"]), key=key) for b in batches)
    if column and rows["labels"].is_null().all():
        raise SeedsortError(f"The column {column!r} is empty in one of the files. Fill it in, or leave --label out.")
    return rows


def _compare(files: list[SortedFile], label: str | None) -> Comparison:
    frames = [file.read_with(partial(_read_for_comparison, file, label)) for file in files]
    lists = [frame[side] for side in ("categories", "labels") for frame in frames[::-1]]
    names = unify(name for some in lists for name in some.explode(empty_as_null=False).drop_nulls().unique().sort())
    one_spelling = pl.col("categories", "labels").list.eval(pl.element().replace(names)).list.sort()
    before, after = (frame.with_columns(one_spelling) for frame in frames)
    comparison = compare(before, after, multi_label=any(file.multi_label for file in files))
    comparison.notes.extend(dict.fromkeys(note for file in files for note in file.notes))
    return comparison


def _score(file: SortedFile, label: str) -> Evaluation:
    pairs, by_confidence = Counter[tuple[Names, Names]](), ConfidenceTally()
    unlabelled = given = 0
    for batch in file.batches(label=label):
        scored = batch.with_columns(labels=file.names_in(batch["label"])).drop_nulls("labels")
        unlabelled += batch.height - scored.height
        given += int(scored["is_given"].sum())
        scored = scored.filter(~pl.col("is_given"))
        kinds = scored.group_by("label", "category").agg(pl.first("labels", "categories"), pl.len())
        right = []
        for labels, guesses, rows in kinds.select("labels", "categories", "len").rows():
            pairs[tuple(labels), tuple(guesses)] += rows
            right.append(set(map(name_key, labels)) == set(map(name_key, guesses)))
        if file.results.confidence:
            verdicts = kinds.select("label", "category", right=pl.Series(right, dtype=pl.Boolean))
            by_confidence.add(scored.join(verdicts, ["label", "category"]))
    if given and not pairs:
        raise SeedsortError(
            f"All {given:,} rows with a label in {label!r} were given their category, so there is no prediction to "
            "score. Classify without those labels, or label other rows."
        )
    if not pairs:
        raise SeedsortError(f"The column {label!r} is empty. Name a column of true labels with --label.")

    notes = [*file.notes, *_notes_on_predictions(pairs)]
    if unlabelled:
        notes.append(
            f"Rows left out, as their {label!r} is blank: {unlabelled:,}."
            + (f" Where no category applies, write {NONE}." if file.multi_label else "")
        )
    if given:
        notes.append(describe_given_rows(given))
    return Evaluation(score_sets(pairs), notes, file.multi_label, by_confidence.curve(pairs.total()))


def _notes_on_predictions(pairs: Counter[tuple[Names, Names]]) -> list[str]:
    notes = []
    if unsorted := sum(rows for (truth, guess), rows in pairs.items() if truth and not guess):
        notes.append(f"Rows with no category, which count as wrong: {unsorted:,}.")
    guesses = {name_key(guess): guess for _, some in pairs for guess in some}
    labels = {name_key(label): label for some, _ in pairs for label in some}
    if missed := sorted(labels[key] for key in labels.keys() - guesses.keys()):
        listed = abridged(list(map(repr, missed)), _NAMES_IN_A_NOTE)
        hint = did_you_mean(missed[0], guesses.values()) if len(missed) == 1 else ""
        notes.append(f"Labels that were never predicted: {listed}.{hint}")
    return notes
