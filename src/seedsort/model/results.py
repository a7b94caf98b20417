"""Run a model over batches, and lay its decisions out as the columns that users get."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from seedsort.io.headers import column_key
from seedsort.model.answers import SENTIMENTS
from seedsort.model.base import Model, PredictOptions
from seedsort.model.decision import CONFIDENCE_DIGITS, NO_CATEGORY, Decisions, decide
from seedsort.model.label_sets import NONE, SEPARATOR
from seedsort.numerics import Array
from seedsort.runtime.engine import Engine, Threads


@dataclass(frozen=True)
class Predictor:
    model: Model
    options: PredictOptions
    top: int = 1

    @cached_property
    def columns(self) -> list[str]:
        classes = len(self.model.fit_summary.classes)
        nothing, no_rows = np.zeros((0, classes), bool), np.zeros(0, bool)
        sentiments = np.zeros((0, classes), np.int8) if self.model.reads_sentiment else None
        because: list[list[str]] | None = [] if self.options.explain else None
        return self.laid_out(Decisions(np.zeros((0, classes)), no_rows, no_rows, nothing, sentiments, because)).columns

    def over[Result](
        self, method: Callable[[Predictor, pl.DataFrame], Result], batches: Iterable[pl.DataFrame], engine: Engine
    ) -> Iterator[Result]:
        """`method` is `Predictor.decisions` or `Predictor.table`."""
        if not isinstance(engine, Threads):
            return engine.map(method, replace(self, options=replace(self.options, n_jobs=1)), batches)
        if self.model.embeds_every_text(self.options):
            engine = Threads(1)  # the encoder spreads each batch over the threads itself
        return engine.map(method, self, batches)

    def decisions(self, batch: pl.DataFrame) -> Decisions:
        return decide(self.model, batch, self.options)

    def table(self, batch: pl.DataFrame) -> pl.DataFrame:
        """Return the result columns. A given `(none)` stays, so that `evaluate` can tell it from a prediction."""
        decisions = self.decisions(batch)
        is_given_none = pl.Series(decisions.is_known & ~decisions.members.any(axis=1))
        category = pl.when(is_given_none).then(pl.lit(NONE)).otherwise("category")
        return self.laid_out(decisions).with_columns(category=category)

    def laid_out(self, found: Decisions) -> pl.DataFrame:
        """Cells are empty where the model decided nothing. A known label has no confidence."""
        summary, (rows, places) = self.model.fit_summary, found.ranked
        joined = partial(_joined, rows, len(found.members))
        chances = found.probabilities * found.is_predicted[:, None]
        least = np.zeros(len(chances))
        least[rows] = chances[rows, places]  # of a row's several, the last stays, which is the least sure

        columns = {"category": joined(names_at(summary.classes, places)), "confidence": _confidence(least)}
        if found.sentiments is not None:
            columns["sentiment"] = joined(names_at(SENTIMENTS, 1 - found.sentiments[rows, places]))
        categories = getattr(self.model, "categories", None)
        if any(codes := [leaf.code for leaf in categories.leaves] if categories else []):
            columns["code"] = joined(names_at(codes, places))
        if summary.parents:
            columns["parent"] = joined(names_at(summary.parents, places), once=True)
        if self.top > 1:
            columns |= self._runners_up(chances * ~found.members)
        if found.because is not None:
            columns["because"] = self._because(found.because, found.is_predicted)
        for place, name in enumerate(summary.classes if self.options.indicators else []):
            while column_key(name) in map(column_key, columns):
                name += "_indicator"
            columns[name] = pl.Series(found.members[:, place], dtype=pl.Int8)
        return pl.DataFrame(columns)

    def _runners_up(self, chances: Array) -> dict[str, pl.Series]:
        classes, rows, columns = self.model.fit_summary.classes, np.arange(len(chances)), {}
        chances *= chances.round(CONFIDENCE_DIGITS) >= self.options.min_confidence
        for rank in range(2, min(self.top, len(classes)) + 1):
            best = np.where(chances.any(axis=1), chances.argmax(axis=1), NO_CATEGORY)
            columns[f"category_{rank}"] = names_at(classes, best)
            columns[f"confidence_{rank}"], chances[rows, best] = _confidence(chances[rows, best]), 0
        return columns

    def _because(self, reasons: list[list[str]], is_predicted: Array) -> pl.Series:
        between = SEPARATOR if self.model.is_multi_label else ", "
        cells = [between.join(one.replace(SEPARATOR, "/") for one in some) for some in reasons]
        return pl.Series([cell if ok else None for cell, ok in zip(cells, is_predicted, strict=True)], dtype=pl.String)


def _confidence(chances: Array) -> pl.Series:
    return pl.Series(np.where(chances > 0, chances.round(CONFIDENCE_DIGITS), np.nan), nan_to_null=True)


def _joined(rows: Array, height: int, values: pl.Series, *, once: bool = False) -> pl.Series:
    """A cell for each of `height` rows, with its values in order, or null if it has none. `rows` never fall."""
    if (np.diff(rows) == 0).any():
        value = pl.col("value").fill_null("")
        cell = (value.unique(maintain_order=True) if once else value).str.join(SEPARATOR)
        cells = pl.DataFrame({"row": rows, "value": values}).group_by("row", maintain_order=True).agg(cell)
        rows, values = cells["row"].to_numpy(), cells["value"]
    places = np.full(height, NO_CATEGORY)
    places[rows] = np.arange(len(rows))
    return values.extend_constant(None, 1).gather(places)


def names_at(names: Sequence[str | None], places: Array) -> pl.Series:
    """Null at `NO_CATEGORY`, and just past the last name."""
    return pl.Series([*names, None], dtype=pl.String).gather(places)
