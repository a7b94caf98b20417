"""Corrections: a CSV of texts with their right categories, which act as labels wherever those texts occur."""

import csv
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import polars as pl

from seedsort.errors import SeedsortError
from seedsort.io import as_text, atomic_write, open_table
from seedsort.io.formulas import guarded
from seedsort.io.headers import column_key, typed_name
from seedsort.model.answers import count_names, from_cells, mapped, to_cells
from seedsort.model.categories import with_other
from seedsort.seeds import Seeds, check_name, name_key
from seedsort.text import clean

COLUMNS = ["text", "category"]


def on_one_line(texts: pl.Series) -> pl.Series:
    """Also without the apostrophe that keeps a spreadsheet from reading a text as a formula or a number."""
    return texts.str.replace_all(r"[\s\p{Cc}\ufeff]+", " ").str.strip_chars_start("' ").str.strip_chars_end()


def text_keys(texts: pl.Series) -> pl.Series:
    """Texts that the model cannot tell apart share a key, and no spreadsheet's tidying changes it."""
    return clean(on_one_line(texts))


class Correction(NamedTuple):
    text: str
    category: str
    sentiment: str = ""


@dataclass(frozen=True)
class _Sheet:
    """The file as it was read, so that a write keeps its other columns and their order."""

    rows: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=dict.fromkeys(COLUMNS, pl.String)))
    headings: dict[str, str] = field(default_factory=lambda: {name: name for name in COLUMNS})
    """The column of each of a correction's fields."""
    separator: str = ","

    @cached_property
    def keys(self) -> pl.Series:
        return text_keys(self.rows[self.headings["text"]])

    def with_corrections(self, given: pl.DataFrame) -> pl.DataFrame:
        """A row whose correction is gone stays, with a blank category, if it holds anything of the user's own."""
        headings = ({"sentiment": "sentiment"} if given["sentiment"].count() else {}) | self.headings
        text, category = pl.col(headings["text"]), pl.col(headings["category"])
        marked = pl.when(pl.col("text").str.contains(r"^\p{L}")).then("text").otherwise("'" + pl.col("text"))
        cells = given.with_columns(text=marked).select(**{column: name for name, column in headings.items()})
        places = dict(zip(given["key"], range(len(given)), strict=True)) if len(self.rows) else {}
        now = cells[pl.Series([places.get(key) for key in self.keys], dtype=pl.UInt32)]
        is_given, has_key = now[headings["category"]].is_not_null(), self.keys != ""
        own = [pl.col(name).fill_null("") != "" for name in self.rows.columns if name not in headings.values()]
        stays = self.rows.select(pl.any_horizontal(is_given, ~has_key, category.fill_null("") == "", *own)).to_series()
        updated = self.rows.with_columns(
            pl.when(is_given).then(now[column]).otherwise(text if name == "text" else None).alias(column)
            for name, column in headings.items()
        )
        if not has_key.all():  # such a row is no correction, and stays as it was typed
            updated = updated.with_columns(
                updated[name].zip_with(has_key, self.rows[name]) for name in self.rows.columns
            )
        return pl.concat(
            [updated.filter(stays), cells.filter(~given["key"].is_in(self.keys.implode()))], how="diagonal"
        )


@dataclass(frozen=True)
class Corrections:
    by_key: dict[str, Correction] = field(default_factory=dict)
    _sheet: _Sheet = field(default_factory=_Sheet, compare=False, repr=False)
    _met: set[str] = field(default_factory=set, compare=False, repr=False)

    @classmethod
    def read(cls, path: Path, encoding: str | None = None) -> Corrections:
        """Columns go by name, and blank categories are skipped. Of two rows for one text, the later wins."""
        table = open_table(path, encoding=encoding, may_be_unicode=True)
        present = set(map(column_key, table.columns))
        if not set(COLUMNS) <= present:
            raise SeedsortError(
                f"{path} is not a corrections file, which has the columns 'text' and 'category'. "
                "Give the file that `seedsort review` wrote, or another name."
            )
        headings = {name: table.column(name) for name in Correction._fields if name in present}
        frame = pl.DataFrame({column.name: as_text(column) for column in table.read()})
        sheet = _Sheet(frame, headings, table.csv_style.separator)
        texts, *answers = (frame[column].fill_null("").str.strip_chars() for column in headings.values())
        rows = map(Correction, on_one_line(texts), *answers, strict=False)
        by_key = {key: row for key, row in zip(sheet.keys, rows, strict=True) if key and row.category}
        for name in {row.category for row in by_key.values()}:
            check_name(name)
        return cls(by_key, sheet)

    def write(self, path: Path) -> None:
        rows = self._sheet.with_corrections(self._frame)
        # The byte order mark tells Excel that this is UTF-8.
        with atomic_write(path, private=True) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, delimiter=self._sheet.separator, quoting=csv.QUOTE_ALL, lineterminator="\n")
            writer.writerow(guarded(pl.Series(map(typed_name, rows.columns))))
            writer.writerows(zip(*(guarded(column).to_list() for column in rows), strict=True))

    @cached_property
    def _frame(self) -> pl.DataFrame:
        rows = list(self.by_key.values())
        columns = {name: [row[place] or None for row in rows] for place, name in enumerate(Correction._fields)}
        return pl.DataFrame({"key": list(self.by_key), **columns}, dict.fromkeys(["key", *columns], pl.String))

    def changed(self, rows: Mapping[str, Correction | None]) -> Corrections:
        """With the corrections of these keys. None takes one back."""
        if not rows:
            return self
        return Corrections({key: row for key, row in {**self.by_key, **rows}.items() if row}, self._sheet)

    def with_category(self, text: str, category: str | None) -> Corrections:
        line = on_one_line(pl.Series([text]))
        return self.changed({text_keys(line)[0]: None if category is None else Correction(line[0], category)})

    def with_names(self, new: Callable[[str], str | None], *, split: bool) -> dict[str, Correction | None]:
        """The corrections that change if each name is replaced, or left out for None.

        One that is left with no category goes: that its categories are gone does not show that no other applies.
        """
        cells: dict[tuple[str, str], tuple[str, str] | None] = {}
        for old in self._frame.select("category", "sentiment").unique().fill_null("").rows():
            answer = from_cells(*old, multi_label=split)
            names = {name: new(name) for name in answer}
            if list(names) != list(names.values()):
                cells[old] = to_cells(kept) if (kept := mapped(answer, names)) else None
        rows = ((key, row) for key, row in self.by_key.items() if row[1:] in cells) if cells else ()
        return {key: (changed := cells[row[1:]]) and Correction(row.text, *changed) for key, row in rows}

    def within(self, seeds: Seeds, *, split: bool) -> Corrections:
        """With names as the seeds spell them, and without those that no text can be given."""
        spelling = {name_key(leaf.name): leaf.name for leaf in with_other(seeds).leaves()}
        return self.changed(self.with_names(lambda name: spelling.get(name_key(name)), split=split))

    def names(self, *, split: bool) -> Counter[str]:
        """How many corrections give each name."""
        return count_names(self._frame["category"], split=split)

    def cells(self, keys: pl.Series) -> pl.DataFrame:
        """The `category` and `sentiment` of each of these keys, or nulls."""
        return keys.to_frame("key").join(self._frame.drop("text"), "key", "left", maintain_order="left")

    def apply(self, batch: pl.DataFrame, keys: pl.Series | None = None) -> pl.DataFrame:
        """The batch with its corrections as labels, and any sentiments. A correction overrules a label."""
        if not self.by_key:
            return batch
        keys, labels, sentiments = self.cells(text_keys(batch["text"]) if keys is None else keys)
        self._met.update(keys.filter(labels.is_not_null()).unique())
        batch = batch.with_columns(label=labels.fill_null(batch["label"]) if "label" in batch.columns else labels)
        return batch.with_columns(sentiments) if self._frame["sentiment"].count() else batch

    def notes(self) -> list[str]:
        """Once every batch has been through `apply`."""
        if not (unmet := len(self.by_key) - len(self._met)):
            return []
        return [
            f"Corrections whose text is not in this file, and so taught nothing: {unmet:,} of {len(self.by_key):,}. "
            "To carry them to new texts, --save a model on the corrected file, and run `seedsort predict`."
        ]
