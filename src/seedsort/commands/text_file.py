"""A file of texts, and which of its columns are the text, the author and the label."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from seedsort.commands.corrections import Corrections
from seedsort.errors import SeedsortError
from seedsort.io import Table, as_text, find_text_column, open_table
from seedsort.io.columns import described
from seedsort.io.rows import filled
from seedsort.model.inputs import make_batch
from seedsort.model.label_sets import normalize_labels
from seedsort.seeds import as_seeds

_log = logging.getLogger("seedsort")


@dataclass(frozen=True)
class TextFile:
    table: Table
    texts: list[str]
    author: str | None
    label: str | None
    corrections: Corrections = field(default_factory=Corrections)
    join: bool = False

    @classmethod
    def open(
        cls,
        source: str | Path,
        *,
        text: str | Sequence[str] | None = None,
        join: bool = False,
        author: str | None = None,
        label: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        corrections: Path | None = None,
    ) -> TextFile:
        text_names = [text] if isinstance(text, str) else list(text or ())
        table = open_table(source, sheet=sheet, encoding=encoding, text_names=text_names)
        _log_title_rows(table)
        author, label = (None if name is None else table.column(name) for name in (author, label))
        taken = [name for name in (author, label) if name is not None]
        texts = [table.column(name) for name in text_names] or [find_text_column(table, None, exclude=taken)]
        if len({*texts, *taken}) < len(texts) + len(taken):
            raise SeedsortError("The texts, the author and the label must be different columns. Name each once.")
        if join and len(texts) < 2:
            raise SeedsortError("--join makes one text of several columns. Name each of them with --text.")
        if label is not None and len(texts) > 1 and not join:
            raise SeedsortError("One --label column cannot label several texts a row. Pass --join, or one --text.")
        if corrections is not None:
            table.paths.append(corrections)  # an input too, so no output may replace it
        read = Corrections() if corrections is None else Corrections.read(corrections, encoding)
        return cls(table, texts, author, label, read, join)

    def with_corrections_within(self, categories: object, encoding: str | None, *, split: bool) -> TextFile:
        seeds = as_seeds(categories, at_least=1, encoding=encoding)
        return replace(self, corrections=self.corrections.within(seeds, split=split))

    @property
    def separate_texts(self) -> list[str]:
        """The columns, if there are several and each is sorted on its own."""
        return [] if self.join or len(self.texts) == 1 else self.texts

    def batch_of(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Separate texts follow one another: all of the first column's, then all of the second's."""
        author, label = (None if name is None else self._cells(rows, name) for name in (self.author, self.label))
        label = None if label is None else normalize_labels(label)
        columns = [self._cells(rows, name) for name in self.texts]
        if self.join:
            columns = [pl.select(pl.concat_str(map(pl.lit, columns), separator="\n", ignore_nulls=True)).to_series()]
        return self.corrections.apply(pl.concat(make_batch(texts, author, label) for texts in columns))

    def _cells(self, rows: pl.DataFrame, name: str) -> pl.Series:
        return as_text(self.table.values(rows, name))

    @property
    def described(self) -> str:
        """The columns of texts, for a summary."""
        return " and ".join(described(name, self.table.labels) for name in self.texts)

    def batches(self) -> Iterator[pl.DataFrame]:
        columns = [name for name in (*self.texts, self.author, self.label) if name is not None]
        return map(self.batch_of, self.table.batches(columns))


def _log_title_rows(table: Table) -> None:
    if titles := [row for header in table.headers.values() for row in header.titles]:
        _log.info(
            "Title rows above the header of %s, which are not classified or counted: %d, starting with %s.",
            table.name,
            len(titles),
            described(filled(titles[0])[0]),
        )
