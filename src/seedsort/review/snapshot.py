"""Everything that the page shows at one moment: the latest fit, with the work since then laid over it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from seedsort.model.answers import Answer, count_names, from_cells
from seedsort.model.label_sets import join_labels, split_labels
from seedsort.review.fits import Fit
from seedsort.review.meaning import Meaning
from seedsort.review.texts import Texts
from seedsort.review.work import Work


@dataclass(frozen=True)
class Snapshot:
    """A cell is a row's categories as `classify` writes them."""

    texts: Texts
    meaning: Meaning
    work: Work
    fit: Fit | None
    """None until there are categories enough."""
    predicted: pl.Series
    """The fit's cells, under the categories' present names."""
    round_start: pl.Series
    """The cells when this round of checking began."""
    revision: int = 0

    @classmethod
    def first(cls, texts: Texts, meaning: Meaning, work: Work, fit: Fit | None) -> Snapshot:
        predicted = predicted_cells(texts, fit)
        return cls(texts, meaning, work, fit, predicted, predicted).with_new_round()

    def with_new_round(self) -> Snapshot:
        return replace(self, round_start=self.cells)

    def names_in(self, cell: str | None) -> tuple[str, ...]:
        return split_labels(cell, split=self.work.multi_label) or ()

    def renamed(self, cells: pl.Series, names: Mapping[str, str]) -> pl.Series:
        if not names:
            return cells
        distinct = cells.drop_nulls().unique()
        return cells.replace(
            {cell: join_labels(names.get(one, one) for one in self.names_in(cell)) for cell in distinct}
        )

    @cached_property
    def corrected(self) -> pl.Series:
        """The cell of each row's correction, or null."""
        return self.work.usable.cells(self.texts.row_keys)["category"]

    @cached_property
    def cells(self) -> pl.Series:
        return self.corrected.fill_null(self.predicted)

    @cached_property
    def confidence(self) -> pl.Series:
        """Null where the category was given, or there is none."""
        if self.fit is None:
            return pl.Series([None] * len(self.cells), dtype=pl.Float64)
        return self.fit.table["confidence"].set(self.corrected.is_not_null(), None)

    def counts(self, cells: pl.Series) -> Counter[str]:
        return count_names(cells, split=self.work.multi_label)

    def differ(self, first: pl.Series, second: pl.Series) -> pl.Series:
        """The order of a cell's categories does not count."""
        cells = pl.concat([first.unique(), second.unique()]).drop_nulls().unique()
        plain = {cell: join_labels(sorted(self.names_in(cell)), if_none="") for cell in cells}
        return first.replace(plain).fill_null("") != second.replace(plain).fill_null("")

    @cached_property
    def moved(self) -> pl.Series:
        return self.differ(self.round_start, self.cells)

    def answer(self, text: int, row: int | None = None) -> Answer:
        """The correction, or else the fit's answer. Sentiments that a correction leaves open are the fit's."""
        row = int(self.texts.first_rows[text]) if row is None else row
        tones = self.fit.table["sentiment"][row] if self.fit and self.work.has_sentiment else None
        predicted = from_cells(self.predicted[row], tones, multi_label=self.work.multi_label)
        given = self.work.answer(self.texts.keys[text])
        if given is None:
            return {name: tone for name, tone in predicted.items() if name in self.work.choices}
        return {name: tone or predicted.get(name, "") for name, tone in given.items()}


def predicted_cells(texts: Texts, fit: Fit | None) -> pl.Series:
    return fit.table["category"] if fit else pl.Series([None] * len(texts.rows), dtype=pl.String)
